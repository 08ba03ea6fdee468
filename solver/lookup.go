package solver

import "slices"

// lookUp answers whether a valid row can hold some values. It has no answer about
// a literal that only rules a value out.
func (o *Oracle) lookUp(lits []Lit) answer {
	o.sorted = append(o.sorted[:0], lits...)
	slices.Sort(o.sorted)
	o.sorted = slices.Compact(o.sorted)
	o.ticks += int64(8 * len(lits))
	if o.listed.Forbids(o.sorted) {
		return no
	}
	for i, l := range o.sorted {
		if o.setting[l].Param < 0 {
			return unknown
		}
		if i > 0 && o.setting[l].Param == o.setting[o.sorted[i-1]].Param {
			return no
		}
	}
	return yes
}

// completeGroup is solveGroup without search. Where each minimum forbidden tuple is
// a clause, propagation rules out every value that does not fit, so any other will do.
func (o *Oracle) completeGroup(row Witness, group int32, lits []Lit) answer {
	p, members := o.propagating(), o.groups.members[group]
	defer p.retract(len(p.trail))
	o.ticks += int64(16 * len(members))
	for _, l := range lits {
		if !p.assume(l) {
			return no
		}
	}
	for _, v := range members {
		if l := current(row, v); row.pinned(l) && !p.assume(l) {
			return no
		}
	}
	for _, v := range members {
		if l := current(row, v); o.setting[l].Param >= 0 && !p.assume(l) {
			p.assume(l.Not())
		}
	}
	for _, v := range members {
		// Only literals that rule values out, with no tuple behind them, can lead to a dead end.
		if l := current(row, v); !p.assume(l.Not()) && !p.assume(l) {
			return unknown
		}
	}
	for _, v := range members {
		if l := current(row, v); !p.isTrue[l] {
			row.flip(l)
			o.flipped = append(o.flipped, l.Not())
		}
	}
	return yes
}
