package mft

import (
	"context"
	"slices"

	"github.com/covary/covary/flatten"
	"github.com/covary/covary/model"
)

// deriver holds forbidden tuples of which none contains another. A tuple is its
// values' literals in ascending order. A helper variable of the clauses counts as
// one more two-valued parameter.
type deriver struct {
	domains [][]flatten.Lit // by parameter
	setting []model.Setting // by literal; Value is -1 for the negation of a many-valued parameter's value

	tuples  []stored
	index   Index     // also keeps dropped tuples, which are no less forbidden
	holding [][]int32 // by literal: the tuples that hold it, dropped ones included
	count   []int     // by literal: those not dropped
	dead    []bool    // by literal: forbidden on its own
	void    bool

	ctx    context.Context
	budget int // what is left
	polls  int
}

type stored struct {
	lits      []flatten.Lit // nil once dropped
	signature uint64
}

func newDeriver(ctx context.Context, cnf *flatten.CNF, budget int) *deriver {
	n := 2*cnf.Vars + 2
	d := &deriver{
		domains: slices.Clone(cnf.Values), setting: make([]model.Setting, n),
		index: NewIndex(n), holding: make([][]int32, n), count: make([]int, n), dead: make([]bool, n),
		ctx: ctx, budget: budget,
	}
	for v := cnf.ValueVars + 1; v <= cnf.Vars; v++ {
		d.domains = append(d.domains, []flatten.Lit{flatten.Positive(v).Not(), flatten.Positive(v)})
	}
	for p, lits := range d.domains {
		for v, l := range lits {
			if d.setting[l] = (model.Setting{Param: p, Value: v}); len(lits) != 2 {
				d.setting[l.Not()] = model.Setting{Param: p, Value: -1}
			}
		}
	}
	return d
}

func (d *deriver) stopped() bool { return d.budget < 0 || d.void }

// spend takes steps from the budget, and reports whether the work may go on.
func (d *deriver) spend(steps int) bool {
	d.budget -= steps
	if d.polls++; d.polls%1024 == 0 && d.ctx.Err() != nil {
		d.budget = -1
	}
	return !d.stopped()
}

// forbid adds a copy of a tuple unless it contains another, and drops those that contain it.
func (d *deriver) forbid(lits []flatten.Lit) {
	if d.void = d.void || len(lits) == 0; !d.spend(len(lits)) || d.index.Forbids(lits) {
		return
	}
	added, rarest := stored{lits: slices.Clone(lits)}, lits[0]
	for _, l := range lits {
		if added.signature |= filterBit(l); len(d.holding[l]) < len(d.holding[rarest]) {
			rarest = l
		}
	}
	const storing = 8 // steps for each literal kept, so that the budget bounds memory too
	d.spend(storing*len(lits) + len(d.holding[rarest])/8)
	for _, i := range d.live(rarest) {
		if t := d.tuples[i]; added.signature&^t.signature == 0 && subset(lits, t.lits) {
			d.drop(i)
		}
	}
	for _, l := range lits {
		d.holding[l] = append(d.holding[l], int32(len(d.tuples)))
		d.count[l]++
	}
	d.tuples = append(d.tuples, added)
	d.index.Add(lits)
	d.dead[lits[0]] = len(lits) == 1
}

// live returns the tuples that hold a literal.
func (d *deriver) live(l flatten.Lit) []int32 {
	if len(d.holding[l]) > d.count[l] {
		d.holding[l] = slices.DeleteFunc(d.holding[l], func(i int32) bool { return d.tuples[i].lits == nil })
	}
	return d.holding[l]
}

func (d *deriver) drop(i int32) {
	for _, l := range d.tuples[i].lits {
		d.count[l]--
	}
	d.tuples[i] = stored{}
}

func subset(small, large []flatten.Lit) bool {
	for _, l := range large {
		if len(small) > 0 && small[0] == l {
			small = small[1:]
		}
	}
	return len(small) == 0
}
