package uvl

import (
	"math/big"
	"slices"
	"strings"

	"github.com/covary/covary/lang/expr"
	"github.com/covary/covary/model"
)

// term is a side of a comparison, with its names resolved.
type term struct {
	op         model.Op // one of those below, or a binary arithmetic operator
	number     *big.Rat
	text       string
	owners     []*model.Expr // features, as the conditions that they are selected
	typed      *typedValue
	args       [2]*term
	readsValue bool // of a typed feature, here or below
	factors    int  // multiplications on the way down, which bounds the size of exact numbers
}

const (
	opConstant model.Op = iota + 128 // number
	opWeighted                       // number, for each of the owners that is selected
	opValue                          // the number that typed holds
	opLength                         // the length of the text that typed holds
	opFloor                          // of args[0]
	opLiteral                        // text, if its owners are selected
	opText                           // the text that typed holds
)

func (t *term) isText() bool { return t.op == opLiteral || t.op == opText }

func constant(n int) *term { return &term{op: opConstant, number: big.NewRat(int64(n), 1)} }

func apply(op model.Op, a, b *term) *term {
	t := &term{op: op, args: [2]*term{a, b}, readsValue: a.readsValue || b.readsValue, factors: max(a.factors, b.factors)}
	if op == model.OpMul || op == model.OpDiv {
		t.factors = a.factors + b.factors + 1
	}
	return t
}

// total adds terms one at a time, which makes the fewest clauses. Very long sums
// are halved first, to stay shallow.
func total(terms []*term) *term {
	const longestChain = 1000
	switch n := len(terms); {
	case n == 0:
		return constant(0)
	case n > longestChain:
		return apply(model.OpAdd, total(terms[:n/2]), total(terms[n/2:]))
	}
	sum := terms[0]
	for _, t := range terms[1:] {
		sum = apply(model.OpAdd, sum, t)
	}
	return sum
}

// comparison waits for the values of typed features. Then its result replaces slot.
type comparison struct {
	op          model.Op
	left, right *term
	values      []*typedValue // that it reads
	selects     bool          // it also depends on which features are selected
	required    bool          // no valid row in which it reads its values breaks it
	binding     bool          // it is required, and leaving a feature out is no way around it for the others
	wanted      outcomes
	slot        *model.Expr
	pos         model.Pos
}

func (b *binder) compare(n *expr.Node, wanted outcomes) (_ *model.Expr, err error) {
	c := &comparison{op: n.Op, wanted: wanted, slot: new(model.Expr), pos: b.pos}
	values, selects := len(b.values), b.selects
	b.selects = false
	if c.left, err = b.operand(&n.Args[0]); err != nil {
		return nil, err
	}
	if c.right, err = b.operand(&n.Args[1]); err != nil {
		return nil, err
	}
	switch {
	case c.left.isText() != c.right.isText():
		return nil, b.errorf(n, "cannot compare text with a number")
	case c.left.isText() && c.op != model.OpEq && c.op != model.OpNe:
		return nil, b.errorf(n, "text can only be compared with == and !=")
	case max(c.left.factors, c.right.factors) > model.MaxFactors:
		return nil, model.Limitf(b.pos, "this comparison multiplies or divides more than %d numbers together", model.MaxFactors)
	}
	c.values = slices.Compact(slices.SortedFunc(slices.Values(b.values[values:]), func(v, w *typedValue) int { return v.index - w.index }))
	c.selects, b.selects = b.selects, b.selects || selects
	// Where a feature is left out, a guard or a != holds whatever the other values are.
	required, strict := wanted&needed != 0, !b.guarded && c.op != model.OpNe
	c.required, c.binding = required && (strict || len(c.values) == 1), required && (strict || len(c.values) == 1 && !c.selects)
	b.comparisons = append(b.comparisons, c)
	return c.slot, nil
}

func (b *binder) operand(n *expr.Node) (*term, error) {
	b.visited++
	switch n.Op {
	case expr.Number, expr.String:
		return literal(&expr.Atom{Op: n.Op, Text: n.Text}, b.module.src.Pos(n.Offset))
	case expr.Name, expr.Quoted:
		return b.named(n)
	case expr.Call:
		return b.function(n)
	case model.OpNeg:
		t, err := b.number(&n.Args[0])
		if err != nil {
			return nil, err
		}
		return negated(t), nil
	case model.OpAdd, model.OpSub, model.OpMul, model.OpDiv:
		args, err := b.numbers(n.Args)
		if err != nil {
			return nil, err
		}
		return apply(n.Op, args[0], args[1]), nil
	}
	return nil, b.errorf(n, "expected a number or text, found a condition")
}

func negated(t *term) *term { return apply(model.OpSub, constant(0), t) }

func (b *binder) number(n *expr.Node) (*term, error) {
	t, err := b.operand(n)
	if err == nil && t.isText() {
		return nil, b.errorf(n, "expected a number, found text")
	}
	return t, err
}

func (b *binder) numbers(nodes []expr.Node) (terms []*term, err error) {
	terms = make([]*term, len(nodes))
	for i := range nodes {
		if terms[i], err = b.number(&nodes[i]); err != nil {
			return nil, err
		}
	}
	return terms, nil
}

// literal reads a number, text, or true and false as 1 and 0.
func literal(a *expr.Atom, pos model.Pos) (*term, error) {
	truth, isTruth := expr.Truth(a.Text)
	switch {
	case a.Op == expr.Name && isTruth && truth:
		return constant(1), nil
	case a.Op == expr.Name && isTruth:
		return constant(0), nil
	case a.Op != expr.Number:
		return &term{op: opLiteral, text: a.Text}, nil
	}
	const digits = 40
	if len(a.Text) <= digits && strings.Trim(a.Text, "+-.0123456789") == "" {
		if number, ok := new(big.Rat).SetString(a.Text); ok {
			return &term{op: opConstant, number: number}, nil
		}
	}
	return nil, model.Errorf(pos, "write %.50s as a plain decimal number of at most %d digits", a.Text, digits)
}

func (b *binder) named(n *expr.Node) (*term, error) {
	if _, ok := b.truth(n); ok {
		return literal((*expr.Atom)(n), b.pos)
	}
	in, attribute, err := b.reference(n)
	switch {
	case err != nil:
		return nil, err
	case attribute != nil:
		return b.attribute(in, attribute, n)
	case in.typed == nil:
		b.selects = true
		return &term{op: opWeighted, number: big.NewRat(1, 1), owners: []*model.Expr{b.Selected(in.param)}}, nil
	}
	b.values = append(b.values, in.typed)
	if in.kind == textual {
		return &term{op: opText, typed: in.typed}, nil
	}
	return &term{op: opValue, typed: in.typed, readsValue: true}, nil
}

// attribute is the value that a feature has while it is selected.
func (b *binder) attribute(in *instance, v *value, at *expr.Node) (*term, error) {
	if v.Atom == nil {
		return nil, b.errorf(at, "this attribute of %q is a list, not a number or text", in.name)
	}
	t, err := literal(v.Atom, in.pos)
	if err != nil {
		return nil, err
	}
	b.selects, t.owners = true, []*model.Expr{b.Selected(in.param)}
	if t.op == opConstant {
		t.op = opWeighted
	}
	return t, nil
}
