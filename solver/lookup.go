package solver

import (
	"context"
	"errors"
	"slices"

	"github.com/covary/covary/flatten"
	"github.com/covary/covary/mft"
	"github.com/covary/covary/model"
)

// Auto looks up a group's answers when its minimum forbidden tuples are few. The first two
// bounds spare it a hopeless attempt, and the third keeps a failed one to some tens of microseconds.
const (
	fewConstraints = 32
	fewValues      = 128 // of all its parameters
	fewSteps       = 2_000
	fewTuples      = 64
)

// In a model of more constraints, finding the small groups costs more than look-up saves.
const mostGrouped = 500

// derivation is a group of constraints with all its minimum forbidden tuples.
type derivation struct {
	model.Part
	tuples []model.Tuple
}

// deriveTuples returns the groups that are to be decided by look-up.
func deriveTuples(ctx context.Context, m *model.Model, validity Validity) (derived []derivation, _ error) {
	budget := model.MaxDerivation
	if validity == Auto && len(m.Constraints) <= mostGrouped {
		budget = fewSteps
	} else if validity != WithMFT {
		return nil, nil
	}
	for _, part := range m.Parts() {
		if validity == Auto && !isSmall(m, part) {
			continue
		}
		tuples, err := mft.Derive(ctx, m, part, budget)
		if _, overBudget := errors.AsType[*model.LimitError](err); validity == Auto && (overBudget || len(tuples) > fewTuples) {
			continue
		} else if err != nil {
			return nil, err
		}
		derived = append(derived, derivation{part, tuples})
	}
	return derived, nil
}

func isSmall(m *model.Model, part model.Part) bool {
	values := 0
	for _, p := range part.Params {
		values += len(m.Params[p].Values)
	}
	return len(part.Constraints) <= fewConstraints && values <= fewValues &&
		!slices.ContainsFunc(part.Constraints, func(c int) bool { return isOpaque(m, &m.Constraints[c]) })
}

// listing holds the minimum forbidden tuples of some groups.
type listing struct {
	mft.Index
	covers []bool // by variable: it belongs to one of those groups
}

// list indexes the tuples, and adds a clause for each to cnf.
func list(cnf *flatten.CNF, derived []derivation) *listing {
	listed := &listing{mft.NewIndex(2*cnf.Vars + 2), make([]bool, cnf.Vars+1)}
	var lits []Lit
	for _, d := range derived {
		for _, p := range d.Params {
			for _, l := range cnf.Values[p] {
				listed.covers[l.Var()] = true
			}
		}
		for _, t := range d.tuples {
			lits = lits[:0]
			for _, s := range t {
				lits = append(lits, cnf.Values[s.Param][s.Value])
			}
			if slices.Sort(lits); len(lits) > 0 {
				listed.Add(lits)
			}
			for i := range lits {
				lits[i] = lits[i].Not()
			}
			cnf.Clauses.Add(int32(d.Constraints[0]), lits...)
		}
	}
	return listed
}

// lookUp answers whether a valid row can hold some values. It cannot vouch for a
// value of a group that is not listed, nor for a literal that only rules a value out.
func (o *Oracle) lookUp(lits []Lit) answer {
	if o.listed == nil && (o.refuted.Empty() || len(lits) > longestRemembered) {
		return unknown
	}
	o.sorted = append(o.sorted[:0], lits...)
	slices.Sort(o.sorted)
	o.sorted = slices.Compact(o.sorted)
	if o.refuted.Forbids(o.sorted) || o.listed != nil && o.listed.Forbids(o.sorted) {
		return no
	}
	for i, l := range o.sorted {
		if o.listed == nil || l.Var() > o.valueVars || o.setting[l].Param < 0 {
			return unknown
		}
		param := o.setting[l].Param
		if o.settled[l.Not()] || i > 0 && param == o.setting[o.sorted[i-1]].Param {
			return no
		}
		if o.constrained[param] && !o.listed.covers[l.Var()] {
			return unknown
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
