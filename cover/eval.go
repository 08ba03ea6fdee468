package cover

import (
	"math/bits"

	"github.com/covary/covary/model"
)

// block has a bit for each of blockRows rows.
type block [blockWords]uint64

const (
	keep = uint64(0)
	flip = ^uint64(0)
)

func (b *block) fill(word uint64) {
	for i := range b {
		b[i] = word
	}
}

// or adds the bits of other, or with flip their opposites.
func (b *block) or(other *block, sign uint64) {
	b[0] |= other[0] ^ sign
	b[1] |= other[1] ^ sign
	b[2] |= other[2] ^ sign
	b[3] |= other[3] ^ sign
	b[4] |= other[4] ^ sign
	b[5] |= other[5] ^ sign
	b[6] |= other[6] ^ sign
	b[7] |= other[7] ^ sign
}

func (b *block) full() bool { return b[0]&b[1]&b[2]&b[3]&b[4]&b[5]&b[6]&b[7] == flip }

// evaluator evaluates conditions on a block of complete rows at once.
type evaluator struct {
	model *model.Model
	index *index
	rows  []model.Row
	word  int // where the block starts in a column
}

// addConstraint sets in out the rows that meet a constraint.
func (v *evaluator) addConstraint(out *block, c *model.Constraint) {
	if c.Tabulated() == nil {
		v.add(out, c.Expr, keep)
		return
	}
	holds := v.rowByRow(out, func(row model.Row) bool { return v.model.Meets(c, row) })
	out.or(&holds, keep)
}

// rowByRow returns the rows that pass a test, of those that are not settled.
func (v *evaluator) rowByRow(settled *block, test func(model.Row) bool) (passed block) {
	rows := v.rows[64*v.word:]
	for r, row := range rows[:min(len(rows), blockRows)] {
		if bit := uint64(1) << (r & 63); settled[r>>6]&bit == 0 && test(row) {
			passed[r>>6] |= bit
		}
	}
	return passed
}

// add sets in out the rows on which e holds or, with flip, those on which it does
// not. It may skip rows that are set already. A clause thus needs no temporary.
func (v *evaluator) add(out *block, e *model.Expr, sign uint64) {
	switch {
	case e.Op == model.OpIs:
		symbol := v.index.first[v.index.place[e.Param]] + int(e.Int)
		out.or((*block)(v.index.columns[symbol*v.index.height+v.word:]), sign)
	case e.Op == model.OpNot:
		v.add(out, e.Args[0], ^sign)
	case e.Op == model.OpOr && sign == keep, e.Op == model.OpAnd && sign == flip:
		for _, a := range e.Args {
			v.add(out, a, sign)
		}
	case e.Op == model.OpImplies && sign == keep:
		v.add(out, e.Args[0], flip)
		v.add(out, e.Args[1], keep)
	default:
		v.addOther(out, e, sign)
	}
}

func (v *evaluator) addOther(out *block, e *model.Expr, sign uint64) {
	var a, b block
	switch e.Op {
	case model.OpTrue:
		out.or(&a, ^sign)
	case model.OpFalse:
		out.or(&a, sign)
	case model.OpAnd, model.OpOr, model.OpImplies:
		a = *out // rows that are settled need no arithmetic
		v.add(&a, e, ^sign)
		out.or(&a, flip)
	case model.OpIff:
		v.add(&a, e.Args[0], keep)
		v.add(&b, e.Args[1], flip)
		for i := range a {
			a[i] ^= b[i]
		}
		out.or(&a, sign)
	default:
		v.addComparison(out, e, sign)
	}
}

func (v *evaluator) addComparison(out *block, e *model.Expr, sign uint64) {
	left, right := e.Args[0], e.Args[1]
	var holds block
	switch {
	case left.Op == model.OpCount && right.Op == model.OpInt:
		v.compareCount(&holds, left, right.Int, func(order int64) bool { return model.Compare(e.Op, order, 0) })
	case left.Op == model.OpInt && right.Op == model.OpCount:
		v.compareCount(&holds, right, left.Int, func(order int64) bool { return model.Compare(e.Op, 0, order) })
	default:
		holds = v.rowByRow(out, func(row model.Row) bool { return v.model.Holds(e, row) })
	}
	out.or(&holds, sign)
}

// compareCount sets the rows on which the count is below, at or above n, as far as
// wanted accepts -1, 0 or 1. The counts are kept as binary numbers, a block for each digit.
func (v *evaluator) compareCount(out *block, count *model.Expr, n int64, wanted func(order int64) bool) {
	var storage [32]block
	digits := storage[:bits.Len(uint(len(count.Args)+1))]
	for _, a := range count.Args {
		var term block
		v.add(&term, a, keep)
		for i, carry := range &term {
			for d := 0; carry != 0; d++ {
				digits[d][i], carry = digits[d][i]^carry, digits[d][i]&carry
			}
		}
	}
	var below, equal, above block
	if n < 0 {
		above.fill(flip)
	} else {
		n = min(n, int64(len(count.Args)+1))
		equal.fill(flip)
	}
	for d := len(digits) - 1; d >= 0; d-- {
		bound := -uint64(n >> d & 1)
		for i, digit := range &digits[d] {
			below[i] |= equal[i] & bound &^ digit
			above[i] |= equal[i] & digit &^ bound
			equal[i] &^= digit ^ bound
		}
	}
	for order, rows := range []*block{&below, &equal, &above} {
		if wanted(int64(order - 1)) {
			out.or(rows, keep)
		}
	}
}
