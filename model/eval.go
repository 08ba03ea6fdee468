package model

import "math"

// NaN is the result of a division by zero. CheckOverflow keeps true results clear of it.
const NaN = math.MinInt64

// Holds evaluates a condition on a row that has a value for each parameter it mentions.
func (m *Model) Holds(e *Expr, row Row) bool {
	switch e.Op {
	case OpFalse, OpTrue:
		return e.Op == OpTrue
	case OpIs:
		return int64(row[e.Param]) == e.Int
	case OpNot:
		return !m.Holds(e.Args[0], row)
	case OpAnd, OpOr:
		decisive := e.Op == OpOr
		for _, a := range e.Args {
			if m.Holds(a, row) == decisive {
				return decisive
			}
		}
		return !decisive
	case OpImplies:
		return !m.Holds(e.Args[0], row) || m.Holds(e.Args[1], row)
	case OpIff:
		return m.Holds(e.Args[0], row) == m.Holds(e.Args[1], row)
	}
	return Compare(e.Op, m.Eval(e.Args[0], row), m.Eval(e.Args[1], row))
}

// Eval evaluates a number on a row.
func (m *Model) Eval(e *Expr, row Row) int64 {
	switch e.Op {
	case OpInt:
		return e.Int
	case OpParam:
		return m.Params[e.Param].Values[row[e.Param]].Number()
	case OpCount:
		var n int64
		for _, a := range e.Args {
			if m.Holds(a, row) {
				n++
			}
		}
		return n
	case OpNeg:
		return Arithmetic(OpSub, 0, m.Eval(e.Args[0], row))
	}
	return Arithmetic(e.Op, m.Eval(e.Args[0], row), m.Eval(e.Args[1], row))
}

// Number is what the value counts as in arithmetic.
func (v *Value) Number() int64 {
	if v.Role == NotApplicable {
		return NaN
	}
	return v.Int
}

// Meets is Holds for a constraint's condition.
func (m *Model) Meets(c *Constraint, row Row) bool {
	if t := c.Tabulated(); t != nil {
		return t.Allows(m, row) && m.Holds(t.Rest, row)
	}
	return m.Holds(c.Expr, row)
}

// Broken returns the position of the first constraint that a complete row breaks, or -1.
func (m *Model) Broken(row Row) int {
	for i := range m.Constraints {
		if !m.Meets(&m.Constraints[i], row) {
			return i
		}
	}
	return -1
}

// Compare applies a comparison operator.
func Compare(op Op, a, b int64) bool {
	if a == NaN || b == NaN {
		return op == OpNe
	}
	switch op {
	case OpEq:
		return a == b
	case OpNe:
		return a != b
	case OpLt:
		return a < b
	case OpLe:
		return a <= b
	case OpGt:
		return a > b
	}
	return a >= b
}

// Arithmetic applies a binary arithmetic operator.
func Arithmetic(op Op, a, b int64) int64 {
	switch {
	case a == NaN || b == NaN:
		return NaN
	case op == OpAdd:
		return a + b
	case op == OpSub:
		return a - b
	case op == OpMul:
		return a * b
	case b == 0:
		return NaN
	case op == OpDiv:
		return a / b
	}
	return a % b
}
