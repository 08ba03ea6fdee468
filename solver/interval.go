package solver

import "github.com/covary/covary/model"

// interval bounds what an expression can give while some parameters are open.
// A condition lies between 0 and 1. It is exact once all parameters are fixed.
type interval struct {
	lo, hi int64 // lo > hi when there is never a number
	lapse  bool  // there may be no number, as after a division by zero
}

var noNumber = interval{1, 0, true}

func exactly(n int64) interval {
	if n == model.NaN {
		return noNumber
	}
	return interval{lo: n, hi: n}
}

func truth(surely, possibly bool) (t interval) {
	if surely {
		t.lo = 1
	}
	if possibly {
		t.hi = 1
	}
	return t
}

// cell is what is known of a parameter.
type cell struct {
	value  int32    // its position in the row
	fixed  bool     // it keeps that value
	number interval // of that value
	open   interval // of all values
}

// bound evaluates e on intervals. They lie within those of Model.Range, so nothing overflows.
func bound(e *model.Expr, cells []cell) interval {
	switch e.Op {
	case model.OpFalse, model.OpTrue:
		return truth(e.Op == model.OpTrue, e.Op == model.OpTrue)
	case model.OpIs:
		c := &cells[e.Param]
		holds := int64(c.value) == e.Int
		return truth(c.fixed && holds, !c.fixed || holds)
	case model.OpInt:
		return interval{lo: e.Int, hi: e.Int}
	case model.OpParam:
		if c := &cells[e.Param]; c.fixed {
			return c.number
		}
		return cells[e.Param].open
	case model.OpAnd, model.OpOr, model.OpCount:
		var sum interval
		for _, a := range e.Args {
			x := bound(a, cells)
			if e.Op == model.OpAnd && x.hi == 0 || e.Op == model.OpOr && x.lo == 1 {
				return x
			}
			sum.lo, sum.hi = sum.lo+x.lo, sum.hi+x.hi
		}
		if e.Op == model.OpCount {
			return sum
		}
		return truth(e.Op == model.OpAnd && sum.lo == int64(len(e.Args)), e.Op == model.OpAnd || sum.hi > 0)
	}
	a := bound(e.Args[0], cells)
	switch e.Op {
	case model.OpNot:
		return interval{lo: 1 - a.hi, hi: 1 - a.lo}
	case model.OpNeg:
		return interval{-a.hi, -a.lo, a.lapse}
	}
	b := bound(e.Args[1], cells)
	switch {
	case e.Op == model.OpImplies:
		return truth(a.hi <= b.lo, a.lo <= b.hi)
	case e.Op == model.OpIff:
		return compare(model.OpEq, a, b)
	case e.IsComparison():
		return compare(e.Op, a, b)
	}
	return compute(e.Op, a, b)
}

func compare(op model.Op, a, b interval) interval {
	if a.lo > a.hi || b.lo > b.hi {
		return truth(op == model.OpNe, op == model.OpNe)
	}
	whole := !a.lapse && !b.lapse
	switch op {
	case model.OpLt, model.OpLe:
		return truth(whole && model.Compare(op, a.hi, b.lo), model.Compare(op, a.lo, b.hi))
	case model.OpGt, model.OpGe:
		return truth(whole && model.Compare(op, a.lo, b.hi), model.Compare(op, a.hi, b.lo))
	}
	same, overlap := whole && a.lo == b.hi && a.hi == b.lo, a.lo <= b.hi && b.lo <= a.hi
	if op == model.OpNe {
		return truth(!overlap, !same)
	}
	return truth(same, overlap)
}

func compute(op model.Op, a, b interval) interval {
	lapse := a.lapse || b.lapse
	switch {
	case a.lo > a.hi || b.lo > b.hi:
		return noNumber
	case op == model.OpAdd:
		return interval{a.lo + b.lo, a.hi + b.hi, lapse}
	case op == model.OpSub:
		return interval{a.lo - b.hi, a.hi - b.lo, lapse}
	case a.lo == a.hi && b.lo == b.hi:
		x := exactly(model.Arithmetic(op, a.lo, b.lo))
		return interval{x.lo, x.hi, x.lapse || lapse}
	case op == model.OpMul, op == model.OpDiv && (b.lo > 0 || b.hi < 0):
		w, x := model.Arithmetic(op, a.lo, b.lo), model.Arithmetic(op, a.lo, b.hi)
		y, z := model.Arithmetic(op, a.hi, b.lo), model.Arithmetic(op, a.hi, b.hi)
		return interval{min(w, x, y, z), max(w, x, y, z), lapse}
	case b.lo == 0 && b.hi == 0:
		return noNumber
	}
	lapse = lapse || b.lo <= 0 && b.hi >= 0
	lo, hi := min(a.lo, 0), max(a.hi, 0)
	if op == model.OpMod {
		most := max(-b.lo, b.hi) - 1
		lo, hi = max(lo, -most), min(hi, most)
	} else if b.lo < 0 {
		lo, hi = min(lo, -hi), max(hi, -lo)
	}
	return interval{lo, hi, lapse}
}
