package mft

import (
	"slices"

	"github.com/covary/covary/flatten"
)

// state forbids the tuples that break a clause outright.
func (d *deriver) state(cnf *flatten.CNF) {
	var falsifying, tuple []flatten.Lit
	forbidAll := func() {
		slices.Sort(falsifying)
		tuple = slices.Grow(tuple, len(falsifying))
		d.expand(falsifying, tuple)
	}
	for i := 0; i < cnf.Clauses.Len() && !d.stopped(); i++ {
		falsifying = falsifying[:0]
		for _, l := range cnf.Clauses.At(i) {
			falsifying = append(falsifying, l.Not())
		}
		forbidAll()
	}
	for i := range cnf.AtMostOne.Len() {
		lits := cnf.AtMostOne.At(i)
		if i < len(cnf.Values) && len(lits) > 0 && slices.Equal(lits, d.domains[d.setting[lits[0]].Param]) {
			continue // no tuple has two values of one parameter anyway
		}
		for j := 0; j < len(lits) && !d.stopped(); j++ {
			for _, other := range lits[:j] {
				falsifying = append(falsifying[:0], lits[j], other)
				forbidAll()
			}
		}
	}
}

// expand forbids each extension of a tuple that makes the sorted literals true.
// One that only rules a value out leaves a choice among the other values.
func (d *deriver) expand(lits, tuple []flatten.Lit) {
	if len(lits) == 0 {
		d.forbid(tuple)
		return
	}
	param, n := d.setting[lits[0]].Param, 0
	choices := d.domains[param]
	for ; n < len(lits) && d.setting[lits[n]].Param == param; n++ {
		if d.setting[lits[n]].Value < 0 {
			continue
		}
		if len(choices) == 1 && choices[0] != lits[n] {
			return
		}
		choices = lits[n : n+1]
	}
	for _, l := range choices {
		if _, ruledOut := slices.BinarySearch(lits[:n], l.Not()); d.spend(1) && !ruledOut {
			d.expand(lits[n:], append(tuple, l))
		}
	}
}
