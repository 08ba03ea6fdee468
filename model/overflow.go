package model

import "math/big"

// CheckOverflow returns an error for the first constraint whose arithmetic may
// leave the 64-bit range. It reasons on each term's least and greatest value.
func (m *Model) CheckOverflow() error {
	known := map[int32][2]int64{}
	for _, c := range m.Constraints {
		if _, _, ok := m.bounds(c.Expr, known); !ok {
			return Errorf(c.Pos, "arithmetic in this constraint can overflow a 64-bit integer")
		}
	}
	return nil
}

// Range bounds the values of a number; a condition ranges from 0 to 1.
// It reports false when some term of e may overflow.
func (m *Model) Range(e *Expr) (lo, hi int64, ok bool) { return m.bounds(e, map[int32][2]int64{}) }

// bounds keeps the least and greatest value of each parameter that it has met.
func (m *Model) bounds(e *Expr, known map[int32][2]int64) (lo, hi int64, ok bool) {
	var los, his [2]int64
	for i, a := range e.Args {
		if los[i&1], his[i&1], ok = m.bounds(a, known); !ok {
			return 0, 0, false
		}
	}
	switch e.Op {
	case OpInt:
		return e.Int, e.Int, e.Int != NaN
	case OpParam:
		if ends, met := known[e.Param]; met {
			return ends[0], ends[1], true
		}
		values := m.Params[e.Param].Values
		lo, hi = values[0].Int, values[0].Int
		for i := range values {
			lo, hi = min(lo, values[i].Int), max(hi, values[i].Int)
		}
		known[e.Param] = [2]int64{lo, hi}
		return lo, hi, lo != NaN
	case OpCount:
		return 0, int64(len(e.Args)), true
	case OpNeg:
		return -his[0], -los[0], true
	case OpDiv, OpMod:
		most := max(-los[0], his[0])
		if e.Op == OpMod {
			most = min(most, max(-los[1], his[1]))
		}
		if los[0] >= 0 && los[1] >= 0 {
			return 0, most, true
		}
		return -most, most, true
	case OpAdd:
		return corners((*big.Int).Add, los, his)
	case OpSub:
		return corners((*big.Int).Sub, los, his)
	case OpMul:
		return corners((*big.Int).Mul, los, his)
	}
	return 0, 1, true
}

// corners bounds an operator whose extremes lie at the ends of its operands' ranges.
func corners(op func(z, x, y *big.Int) *big.Int, los, his [2]int64) (lo, hi int64, ok bool) {
	lo, hi = -(NaN + 1), NaN
	for _, a := range [...]int64{los[0], his[0]} {
		for _, b := range [...]int64{los[1], his[1]} {
			z := op(new(big.Int), big.NewInt(a), big.NewInt(b))
			if !z.IsInt64() || z.Int64() == NaN {
				return 0, 0, false
			}
			lo, hi = min(lo, z.Int64()), max(hi, z.Int64())
		}
	}
	return lo, hi, true
}
