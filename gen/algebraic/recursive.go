package algebraic

import "slices"

// fuse drops the lowest symbols of an array, and their constant rows, to leave v of q.
func fuse(p plan, k, q, v int) plan {
	gone := min(p.constants, q-v)
	return plan{rows: p.rows - gone, constants: p.constants - gone, parts: p.parts, build: func() array {
		return rename(p.build()[gone:], k, func(_ int, x uint16) uint16 {
			if int(x) < q-v {
				return free
			}
			return x - uint16(q-v)
		})
	}}
}

// pairProduct has a column for each pair of a column of a and one of b. Columns
// that are copies in one part show each symbol twice there, so a constant row is
// needed in only one of the parts.
func pairProduct(s shape, width int, a, b plan) plan {
	dropped := min(b.constants, s.v-a.constants)
	both := b.constants - dropped // symbols with a constant row in both parts
	return plan{rows: a.rows + b.rows - a.constants - dropped, constants: both, build: func() array {
		// Turning the symbols of b makes its constant rows the ones that a lacks.
		top := spread(a.build()[a.constants:], s.k, func(c int) int { return c % width })
		low := spread(b.build()[b.constants:], s.k, func(c int) int { return c / width })
		low = rename(low, s.k, func(_ int, x uint16) uint16 { return uint16((int(x) + s.v - dropped) % s.v) })
		return slices.Concat(constantRows(both, s.k), top, low)
	}}
}

// turan is the most pairs of unequal symbols in a tuple of t symbols out of v.
func turan(t, v int) int {
	pairs := choose(t, 2)
	for class := range min(t, v) {
		pairs -= choose((t+class)/min(t, v), 2)
	}
	return pairs
}

// compose stacks copies of a narrow array. Each column of the result is a row of
// the orthogonal array code, which names the column that it takes in each copy.
// Any two rows of the code agree so seldom that, for any tuple, some copy keeps
// apart all the columns that need unequal symbols.
func compose(k, copies int, code func() array, narrow plan) plan {
	rows := narrow.constants + times(copies, narrow.rows-narrow.constants)
	return plan{rows: rows, constants: narrow.constants, build: func() array {
		words, body := code(), narrow.build()[narrow.constants:]
		a := constantRows(narrow.constants, k)
		for i := range copies {
			a = append(a, spread(body, k, func(c int) int { return int(words[c][i]) })...)
		}
		return a
	}}
}

// multiply makes q copies of each column at strength 3 (Cohen, Colbourn and
// Ling). The copies are equal in triples, differ by a linear function of the
// copy's number in pairs, and are a quadratic function of it in the last rows.
func multiply(k, q int, triples, pairs plan) plan {
	rows := triples.rows + times(q-1, pairs.rows) + times(q-1, q*q)
	return plan{rows: rows, constants: triples.constants, build: func() array {
		f := newField(q)
		original := func(c int) int { return c / q }
		a := spread(triples.build(), k, original)
		copies := spread(pairs.build(), k, original)
		for slope := 1; slope < q; slope++ {
			a = append(a, rename(copies, k, func(c int, x uint16) uint16 {
				return f.add(x, f.mul(uint16(slope), uint16(c%q)))
			})...)
		}
		return append(a, spread(bush(q, q, 3)[q*q:], k, func(c int) int { return c % q })...)
	}}
}

// doubled is Roux's construction, as Chateauneuf and Kreher extended it to more
// symbols. Columns 2i and 2i+1 are twins, with sizes[2i] symbols. They are equal
// in full, of strength t, and differ by each amount in turn in lower, of strength
// t-1. Tuples with two pairs of twins come from twins, of strength t-2, whose
// symbols are pairs of symbols.
func doubled(sizes []int, full, lower, twins array) array {
	k := len(sizes)
	original := func(c int) int { return c / 2 }
	a := spread(full, k, original)
	lower = spread(lower, k, original)
	for shift := 1; shift < sizes[0]; shift++ {
		a = append(a, rename(lower, k, func(c int, x uint16) uint16 {
			return uint16((int(x) + c%2*shift) % sizes[c&^1])
		})...)
	}
	return append(a, rename(spread(twins, k, original), k, func(c int, x uint16) uint16 {
		v := uint16(sizes[c&^1])
		if c%2 == 0 {
			return x % v
		}
		return x / v
	})...)
}
