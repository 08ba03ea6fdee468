package solver

import (
	"context"
	"slices"
	"sync/atomic"

	"github.com/covary/covary/flatten"
	"github.com/covary/covary/internal/bitset"
	"github.com/covary/covary/mft"
	"github.com/covary/covary/model"
)

// Options configures an Oracle.
type Options struct {
	Validity Validity
}

// New analyses a model. It returns a *model.VoidError if no row is valid.
// The oracle gives up when ctx ends; see Err.
func New(ctx context.Context, m *model.Model, opt Options) (*Oracle, error) {
	plan, err := newPlan(ctx, m, opt.Validity)
	if err != nil {
		return nil, err
	}
	cnf := plan.cnf
	plan.cnf = simplify(cnf)
	o := &Oracle{ctx: ctx, facts: &facts{plan: plan, settled: make([]bool, 2*cnf.Vars+2), calls: new(atomic.Int64)}}
	o.settled[flatten.True] = true
	o.listSettings()
	if !o.start() {
		if o.err != nil {
			return nil, o.err
		}
		if o.listed != nil { // tuples do not say which constraints they come from
			return New(ctx, m, Options{Validity: WithSAT})
		}
		return nil, explainVoid(ctx, m, cnf)
	}
	if o.opaque != nil {
		if err := o.startOpaque(); err != nil {
			o.Close()
			return nil, err
		}
	}
	o.findBackbone()
	o.describeParams()
	return o, o.Err()
}

// start settles what propagation can, and finds a first valid row.
func (o *Oracle) start() bool {
	o.formula = index(o.cnf, o.settled)
	o.propagator = newPropagator(o.formula, o.settled)
	for _, l := range o.units {
		if !o.propagator.assume(l) {
			return false
		}
	}
	copy(o.settled, o.propagator.isTrue)
	if o.muchSettled(len(o.propagator.trail)) {
		o.reindex()
	}
	o.groups = split(o.formula, o.links())
	o.prepare()
	o.base = make(Witness, bitset.Words(len(o.of)))
	for l, settled := range o.settled {
		if settled && !o.base.Holds(Lit(l)) {
			o.base.flip(Lit(l))
		}
	}
	for g := range o.groups.members {
		if !o.guessGroup(int32(g)) && !o.solveGroup(o.base, int32(g), nil) {
			return false
		}
	}
	o.listOccurrences()
	o.scratch = slices.Clone(o.base)
	return true
}

// muchSettled reports whether so many variables were settled that it pays to build the formula again.
func (o *Oracle) muchSettled(vars int) bool { return vars > 0 && len(o.arena) < 20_000+4_000*vars }

func (o *Oracle) reindex() {
	o.formula = index(o.cnf, o.settled)
	o.propagator = newPropagator(o.formula, o.settled)
}

// prepare makes the state that each fork of an oracle has to itself.
func (o *Oracle) prepare() {
	o.valueVars = o.cnf.ValueVars
	o.solvers = map[int32]*SAT{}
	o.refuted = mft.NewIndex(len(o.of))
	if o.opaque != nil {
		o.evaluator = newEvaluator(o.opaque.m)
	}
	o.why = make([]blame, o.cnf.Vars+1)
	for l, settled := range o.settled {
		if settled {
			o.why[Lit(l).Var()] = given
		}
	}
}

// guessGroup tries to complete a group by propagation alone, never going back on a choice.
func (o *Oracle) guessGroup(group int32) bool {
	p := o.propagator
	mark := len(p.trail)
	defer p.retract(mark)
	for _, v := range o.groups.members[group] {
		if l := flatten.Positive(int(v)); !p.assume(l.Not()) && !p.assume(l) {
			return false
		}
	}
	for _, l := range p.trail[mark:] {
		if !l.Negative() {
			o.base.flip(l)
		}
	}
	return true
}

// findBackbone settles the values that no valid row holds. One row wanders
// through the solutions, and each value that it shows on the way needs no question.
func (o *Oracle) findBackbone() {
	seen, found := make([]bool, len(o.of)), 0
	for _, lits := range o.cnf.Values {
		for _, l := range lits {
			if seen[l] || o.settled[l.Not()] || o.base.Holds(l) {
				continue
			}
			if o.Err() != nil {
				return
			}
			if o.decide(o.scratch, []Lit{l}) {
				for _, m := range o.flipped {
					seen[m] = true
				}
			} else if o.err == nil {
				found += o.settle(l.Not())
			}
		}
	}
	if o.muchSettled(found) {
		o.reindex()
		o.listOccurrences()
		o.groups = split(o.formula, o.links())
		o.prepare()
	}
}

// settle records that l is true in every valid row, and returns how many variables that settles.
func (o *Oracle) settle(l Lit) int {
	p := o.propagator
	mark := len(p.trail)
	p.assume(l)
	for _, m := range p.trail[mark:] {
		o.settled[m], o.why[m.Var()] = true, given
	}
	return len(p.trail) - mark
}

// listSettings fills in the table that leads from literals back to parameters.
func (o *Oracle) listSettings() {
	o.setting = slices.Repeat([]model.Setting{{Param: -1}}, 2*o.cnf.ValueVars+2)
	for p, lits := range o.cnf.Values {
		for v, l := range lits {
			o.setting[l] = model.Setting{Param: p, Value: v}
		}
	}
}

// describeParams finds the parameters that share a group with another.
func (o *Oracle) describeParams() {
	o.constrained = make([]bool, len(o.cnf.Values))
	firstOf := slices.Repeat([]int{-1}, len(o.groups.members))
	for p, lits := range o.cnf.Values {
		for _, l := range lits {
			if o.settled[l] || o.settled[l.Not()] {
				continue
			}
			if first := &firstOf[o.groups.groupOf[l.Var()]]; *first < 0 {
				*first = p
			} else if *first != p {
				o.constrained[p], o.constrained[*first] = true, true
			}
		}
	}
}
