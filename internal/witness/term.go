package witness

import (
	"fmt"
	"math/big"

	"github.com/covary/covary/internal/boundary"
	"github.com/covary/covary/model"
)

// Term is exact arithmetic: a constant (model.OpInt), a variable (model.OpParam),
// OpFloor of one argument, or a sum, difference, product or quotient of two.
type Term struct {
	Op     model.Op
	Number *big.Rat
	Var    int
	Args   []*Term
}

// OpFloor rounds down.
const OpFloor = model.OpMod + 1

func (t *Term) walk(visit func(*Term)) {
	visit(t)
	for _, a := range t.Args {
		a.walk(visit)
	}
}

// at returns nil after a division by zero.
func (t *Term) at(point []*big.Rat) *big.Rat {
	switch t.Op {
	case model.OpInt:
		return t.Number
	case model.OpParam:
		return point[t.Var]
	}
	a := t.Args[0].at(point)
	if a == nil {
		return nil
	} else if t.Op == OpFloor {
		return boundary.Floor(a)
	}
	switch b, z := t.Args[1].at(point), new(big.Rat); {
	case b == nil, t.Op == model.OpDiv && b.Sign() == 0:
		return nil
	case t.Op == model.OpAdd:
		return z.Add(a, b)
	case t.Op == model.OpSub:
		return z.Sub(a, b)
	case t.Op == model.OpMul:
		return z.Mul(a, b)
	default:
		return z.Quo(a, b)
	}
}

// degree is 0 for a constant, 1 for a linear term, and more for any other, in the variables that count.
func (t *Term) degree(counts func(v int) bool) int {
	switch t.Op {
	case model.OpInt:
		return 0
	case model.OpParam:
		if counts(t.Var) {
			return 1
		}
		return 0
	case OpFloor:
		return 2 * min(t.Args[0].degree(counts), 1)
	}
	a, b := t.Args[0].degree(counts), t.Args[1].degree(counts)
	switch t.Op {
	case model.OpMul:
		return min(a+b, 2)
	case model.OpDiv:
		return min(a+2*b, 2)
	}
	return max(a, b)
}

var smtSigns = [...]string{
	model.OpEq: "=", model.OpLt: "<", model.OpLe: "<=", model.OpGt: ">", model.OpGe: ">=",
	model.OpAdd: "+", model.OpSub: "-", model.OpMul: "*", model.OpDiv: "/",
}

// smt writes t as a Real, and adds to nonzero that its divisors are not zero.
func (t *Term) smt(nonzero *[]string) string {
	switch t.Op {
	case model.OpInt:
		return smtNumber(t.Number)
	case model.OpParam:
		return name(t.Var)
	case OpFloor:
		return "(to_real (to_int " + t.Args[0].smt(nonzero) + "))"
	}
	a, b := t.Args[0].smt(nonzero), t.Args[1].smt(nonzero)
	if t.Op == model.OpDiv {
		*nonzero = append(*nonzero, "(distinct "+b+" 0.0)")
	}
	return call(smtSigns[t.Op], a, b)
}

func name(v int) string { return fmt.Sprint("x", v) }

func smtNumber(x *big.Rat) string {
	if x.Sign() < 0 {
		return call("-", smtNumber(new(big.Rat).Neg(x)))
	} else if x.IsInt() {
		return x.Num().String() + ".0"
	}
	return fmt.Sprintf("(/ %v.0 %v.0)", x.Num(), x.Denom())
}
