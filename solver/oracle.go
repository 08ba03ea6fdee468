// Package solver is the validity oracle: it says which combinations of values a
// valid row can hold, and changes valid rows into other valid rows.
//
// It asks in this order: does a forbidden tuple refute it; can a known row be
// repaired to show it; and only then a solver, for the one group of constraints concerned.
package solver

import (
	"context"
	"math"
	"slices"
	"sync/atomic"

	"github.com/covary/covary/flatten"
	"github.com/covary/covary/internal/rng"
	"github.com/covary/covary/mft"
	"github.com/covary/covary/model"
)

// Oracle answers questions about one model. It serves one goroutine; see Fork.
type Oracle struct {
	*facts
	repairer
	evaluator
	propagator *propagator // built on first use in a fork
	solvers    map[int32]*SAT
	refuted    mft.Index
	scratch    Witness // the row that questions are tried on
	hard       bool    // the last refutation took a long search
	lits       []Lit
	sorted     []Lit
	ctx        context.Context
	err        error
}

// facts are fixed once New returns, and shared by all forks.
type facts struct {
	plan
	settled     []bool // by literal: true in every valid row
	groups      partition
	base        Witness
	setting     []model.Setting // by literal; Param is -1 where it stands for no value
	constrained []bool
	calls       *atomic.Int64
}

// A question goes to gini after this many conflicts, which cost about as much as one solve.
const conflictsBeforeSolver = 300

var thorough = Budget{Conflicts: conflictsBeforeSolver, Flips: math.MaxInt}

// A refutation that took this many conflicts is added to the clauses, so that repairs need not find it again.
const conflictsWorthLearning = 8

// Fork returns an oracle for another goroutine. It must not overlap other calls on o.
func (o *Oracle) Fork() *Oracle {
	f := &Oracle{facts: o.facts, ctx: o.ctx, err: o.err, scratch: slices.Clone(o.base)}
	f.formula = o.formula.fork()
	f.prepare()
	return f
}

// Seed sets the random state that picks between equally good repairs.
func (o *Oracle) Seed(seed uint64) { o.rand = rng.Rand(seed) }

// Calls returns how often this oracle and its forks have called a solver.
func (o *Oracle) Calls() int { return int(o.calls.Load()) }

// Work returns the effort spent so far, in deterministic units of about a nanosecond.
func (o *Oracle) Work() int64 { return 2 * o.ticks }

// Err returns the reason if the oracle has had to give up. Its answers since then mean nothing.
func (o *Oracle) Err() error {
	if o.err == nil {
		o.err = o.ctx.Err()
	}
	return o.err
}

// Lit returns the literal that says a row has this setting.
func (o *Oracle) Lit(s model.Setting) Lit { return o.cnf.Values[s.Param][s.Value] }

// CNF returns the model's clauses, or nil if some constraints were not flattened.
func (o *Oracle) CNF() *flatten.CNF {
	if o.opaque != nil {
		return nil
	}
	return o.cnf
}

// Literals returns one more than the greatest literal.
func (o *Oracle) Literals() int { return len(o.of) }

// Live reports whether any valid row has this setting.
func (o *Oracle) Live(s model.Setting) bool { return !o.settled[o.Lit(s).Not()] }

// Constrained reports whether a parameter's choice among its live values may depend on other parameters.
func (o *Oracle) Constrained(param int) bool { return o.constrained[param] }

// Group numbers the independent groups of constraints: parameters of different groups combine freely.
func (o *Oracle) Group(param int) int {
	lits := o.cnf.Values[param]
	open := slices.IndexFunc(lits, func(l Lit) bool { return !o.settled[l.Not()] })
	return int(o.groups.groupOf[lits[open].Var()])
}

func (o *Oracle) literals(t model.Tuple) []Lit {
	o.lits = o.lits[:0]
	for _, s := range t {
		o.lits = append(o.lits, o.Lit(s))
	}
	return o.lits
}

// Possible reports whether a valid row can hold these values.
func (o *Oracle) Possible(t model.Tuple) bool { return o.Allows(o.literals(t)) }

// longestRemembered bounds the tuples whose refutations are minimized and kept.
const longestRemembered = 8

// Refuted reports whether forbidden tuples, listed or remembered, rule these literals out.
func (o *Oracle) Refuted(lits []Lit) bool { return o.lookUp(lits) == no }

// Allows is Possible for literals.
func (o *Oracle) Allows(lits []Lit) bool {
	return o.allows(lits, false)
}

// allows leaves the literals in the scratch row, if they are possible and a witness is wanted.
func (o *Oracle) allows(lits []Lit, witness bool) bool {
	if known := o.lookUp(lits); known == no || known == yes && !witness {
		return known == yes
	}
	if o.ask(o.scratch, lits, witness) {
		return true
	}
	if len(lits) <= longestRemembered && o.err == nil {
		o.remember(lits)
	}
	return false
}

// remember keeps the part of an impossible tuple that makes it so.
func (o *Oracle) remember(lits []Lit) {
	core, hard := slices.Sorted(slices.Values(lits)), o.hard
	// Single values are settled already, so a pair is as short as it gets.
	for i := 0; i < len(core) && len(core) > 2; {
		rest := slices.Delete(slices.Clone(core), i, i+1)
		// Nothing but these tuples spares a solver the next question about an opaque constraint.
		if result := o.attempt(o.scratch, rest, thorough); result == no || result == unknown && o.opaque != nil && !o.consult(o.scratch, rest, false) {
			core = rest
		} else {
			i++
		}
	}
	core = slices.Compact(core)
	o.refuted.Add(core)
	if hard {
		for i := range core {
			core[i] = core[i].Not()
		}
		o.learn(core)
	}
}

// decide makes the row hold lits if its pins allow, by repair or else by a solver.
func (o *Oracle) decide(row Witness, lits []Lit) bool { return o.ask(row, lits, true) }

// ask is decide, except that the row need not change unless a witness is wanted.
func (o *Oracle) ask(row Witness, lits []Lit, witness bool) bool {
	result := o.attempt(row, lits, thorough)
	o.hard = conflictsBeforeSolver-o.budget.Conflicts >= conflictsWorthLearning
	if result != unknown {
		return result == yes
	}
	return o.consult(row, lits, witness)
}

// consult puts a question that repair left open to the engine of each group concerned.
func (o *Oracle) consult(row Witness, lits []Lit, witness bool) bool {
	var asked []int32
	for _, l := range lits {
		group := o.groups.groupOf[l.Var()]
		if row.Holds(l) || slices.Contains(asked, group) {
			continue
		}
		asked = append(asked, group)
		ok := o.err == nil
		if part := o.partOf(l); ok && part != nil {
			ok = o.solvePart(row, part, lits, witness)
		} else if ok {
			ok = o.solveGroup(row, group, lits)
		}
		if !ok {
			o.unflip(0)
			return false
		}
	}
	return true
}

// NewWitness returns a valid row without pins.
func (o *Oracle) NewWitness() Witness { return slices.Clone(o.base) }

// WitnessOf returns a valid row without pins that holds lits, if there is one.
func (o *Oracle) WitnessOf(lits []Lit) (Witness, bool) {
	if !o.allows(lits, true) {
		return nil, false
	}
	return slices.Clone(o.scratch), true
}

// Force makes the row hold lits, keeping its pins, or reports that no valid row does.
func (o *Oracle) Force(row Witness, lits []Lit) bool { return o.decide(row, lits) }

// Try is Force without the solver: when it reports false, the budget may have run out.
func (o *Oracle) Try(row Witness, lits []Lit, budget Budget) bool {
	return o.attempt(row, lits, budget) == yes
}

// Changed returns the literals that the last Try or Force made true, until the next question.
func (o *Oracle) Changed() []Lit { return o.flipped }

// Toggle undoes, or does again, the changes that Changed listed.
func (w Witness) Toggle(changed []Lit) {
	for _, l := range changed {
		w.flip(l)
	}
}

// Value reads a parameter's value from a witness.
func (o *Oracle) Value(row Witness, param int) int {
	lits := o.cnf.Values[param]
	if len(lits) != 2 {
		return int(row.next(lits[0], lits[len(lits)-1])-lits[0]) / 2
	} else if row.Holds(lits[1]) {
		return 1
	}
	return 0
}

// Complete returns a valid row that holds the fixed values. It keeps the values
// of near, which may be nil or have free cells, wherever that is easy.
func (o *Oracle) Complete(fixed model.Tuple, near model.Row) (model.Row, bool) {
	w := o.NewWitness()
	if !o.decide(w, o.literals(fixed)) {
		return nil, false
	}
	for _, l := range o.lits {
		w.Pin(l)
	}
	for p, v := range near {
		if v != model.Free && o.Try(w, o.cnf.Values[p][v:v+1], thorough) {
			w.Pin(o.cnf.Values[p][v])
		}
	}
	row := make(model.Row, len(o.cnf.Values))
	for p := range row {
		row[p] = uint16(o.Value(w, p))
	}
	return row, true
}

// Implied calls visit with the literals that propagation draws from a live literal, itself first.
// The slice is valid only during the call. A call from within visit adds to the outer literals.
func (o *Oracle) Implied(l Lit, visit func([]Lit)) {
	p := o.propagating()
	mark := len(p.trail)
	if p.assume(l); o.opaque != nil && o.setting[l].Param >= 0 {
		o.excludeByTables(o.setting[l])
	}
	visit(p.trail[mark:])
	p.retract(mark)
}

func (o *Oracle) propagating() *propagator {
	if o.propagator == nil {
		o.propagator = newPropagator(o.formula, o.settled)
	}
	return o.propagator
}

// Excludes returns the live values of other parameters that propagation rules out
// beside a live value. That is nearly all of them, but a few may need Possible.
func (o *Oracle) Excludes(s model.Setting) (excluded []model.Setting) {
	o.Implied(o.Lit(s), func(implied []Lit) {
		for _, l := range implied {
			if l.Var() <= o.valueVars {
				if other := o.setting[l.Not()]; other.Param >= 0 && other.Param != s.Param {
					excluded = append(excluded, other)
				}
			}
		}
	})
	return excluded
}
