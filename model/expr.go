package model

// Op is the operator of an expression.
type Op uint8

// Conditions.
const (
	OpFalse   Op = iota
	OpTrue       //
	OpIs         // parameter Param holds the value at position Int
	OpNot        // one argument
	OpAnd        // any number of arguments
	OpOr         // any number of arguments
	OpImplies    // two arguments
	OpIff        // two arguments
	OpEq         // this and the next five compare two numbers
	OpNe
	OpLt
	OpLe
	OpGt
	OpGe
)

// Numbers. Division truncates, and a remainder has the sign of the dividend.
// Dividing by zero, like reading a parameter that does not apply, gives no
// number: every comparison with the result is false except OpNe.
const (
	OpInt   Op = iota + OpGe + 1 // the constant Int
	OpParam                      // the value of the Int parameter Param
	OpCount                      // how many of the argument conditions hold
	OpNeg                        // one argument
	OpAdd                        // this and the rest take two arguments
	OpSub
	OpMul
	OpDiv
	OpMod
)

// Expr is a well-typed condition or number. Readers resolve comparisons of
// text into OpIs, so engines see only booleans and integers. Nodes may be shared.
type Expr struct {
	Op Op
	// Shared marks an OpAnd, OpOr or OpIs as a node of a decision diagram, which
	// many others may refer to. It is a hint for compilers, and changes no meaning.
	Shared bool
	Param  int32
	Int    int64
	Args   []*Expr
}

// IsNumber reports whether e gives a number rather than a truth value.
func (e *Expr) IsNumber() bool { return e.Op >= OpInt }

// IsComparison reports whether e compares two numbers.
func (e *Expr) IsComparison() bool { return OpEq <= e.Op && e.Op <= OpGe }

// Call applies an operator.
func Call(op Op, args ...*Expr) *Expr { return &Expr{Op: op, Args: args} }

// Is says that a parameter holds the value at a position.
func Is(param, value int) *Expr { return &Expr{Op: OpIs, Param: int32(param), Int: int64(value)} }

// Not negates a condition.
func Not(e *Expr) *Expr { return Call(OpNot, e) }

// Number is an integer constant.
func Number(n int64) *Expr { return &Expr{Op: OpInt, Int: n} }

// ValueOf is the number that an Int parameter holds.
func ValueOf(param int) *Expr { return &Expr{Op: OpParam, Param: int32(param)} }

// Walk calls visit for e and everything below it, parents first.
func (e *Expr) Walk(visit func(*Expr)) {
	visit(e)
	for _, a := range e.Args {
		a.Walk(visit)
	}
}

// Params returns the parameters that e mentions, in order of first mention.
func (e *Expr) Params() []int {
	var params []int
	seen := map[int32]bool{}
	e.Walk(func(x *Expr) {
		if (x.Op == OpIs || x.Op == OpParam) && !seen[x.Param] {
			seen[x.Param] = true
			params = append(params, int(x.Param))
		}
	})
	return params
}
