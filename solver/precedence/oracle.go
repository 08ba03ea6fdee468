// Package precedence decides which orders of events a test can show without
// breaking a ban.
//
// Bans on two events make a partial order, which a topological sort settles.
// Longer bans make the question NP-complete. Each becomes a clause over "a comes
// before b", and transitivity is added only for the cycles that turn up.
package precedence

import (
	"context"
	"math/bits"
	"slices"

	"github.com/covary/covary/internal/bitset"
	"github.com/covary/covary/model"
	"github.com/covary/covary/solver"
)

// Oracle answers for one set of events. It is not safe for concurrent use.
type Oracle struct {
	ctx         context.Context
	direct      [][]int      // of each event, those that a ban on two puts before it
	earlier     []bitset.Set // the closure of direct
	long        []model.Ban
	constrained bitset.Set
	known       map[key]bool // whether some orders of constrained events are possible

	sat  *solver.SAT
	lits map[edge]solver.Lit
	work int64
}

// edge says that one event comes before another.
type edge struct{ first, second int }

// key holds an order's events, each plus one.
type key [model.MaxSequenceStrength]uint16

const maxKnown = 1 << 20

// New returns an oracle, or a *model.VoidError when the bans leave no test.
func New(ctx context.Context, events *model.Events) (*Oracle, error) {
	n := len(events.Names)
	o := newOracle(ctx, n, events.Bans)
	test, err := o.Complete(nil, Identity(n))
	if err != nil {
		return nil, err
	}
	if test == nil {
		return nil, conflict(ctx, n, events.Bans)
	}
	o.earlier = make([]bitset.Set, n)
	for _, event := range test {
		o.earlier[event] = bitset.New(n)
		for _, before := range o.direct[event] {
			o.earlier[event].Add(before)
			for w, word := range o.earlier[before] {
				o.earlier[event][w] |= word
			}
		}
	}
	return o, nil
}

func newOracle(ctx context.Context, n int, bans []model.Ban) *Oracle {
	o := &Oracle{ctx: ctx, direct: make([][]int, n), constrained: bitset.New(n), known: map[key]bool{}}
	for _, ban := range bans {
		for _, event := range ban.Order {
			o.constrained.Add(event)
		}
		if len(ban.Order) == 2 {
			o.direct[ban.Order[0]] = append(o.direct[ban.Order[0]], ban.Order[1])
		} else {
			o.long = append(o.long, ban)
		}
	}
	return o
}

// conflict narrows bans that leave no test until none can be left out.
func conflict(ctx context.Context, n int, bans []model.Ban) error {
	// Long runs are tried first, so that a few conflicting bans among many are soon found.
	for run := 1 << bits.Len(uint(len(bans)/2)); run > 0; run /= 2 {
		for to := len(bans); to > 0; to -= run {
			rest := slices.Concat(bans[:max(to-run, 0)], bans[to:])
			if test, err := newOracle(ctx, n, rest).Complete(nil, Identity(n)); err != nil {
				return err
			} else if test == nil {
				bans = rest
			}
		}
	}
	void := &model.VoidError{Model: &model.Model{}}
	for i, ban := range slices.CompactFunc(slices.Clone(bans), func(a, b model.Ban) bool { return a.Text == b.Text }) {
		void.Model.Constraints = append(void.Model.Constraints, model.Constraint{Text: ban.Text})
		void.Conflict = append(void.Conflict, i)
	}
	return void
}

// Work returns the effort spent so far, in deterministic units of about a nanosecond.
func (o *Oracle) Work() int64 { return o.work }

// Identity returns n events in their declared order.
func Identity(n int) model.Ordering {
	o := make(model.Ordering, n)
	for i := range o {
		o[i] = i
	}
	return o
}

// Possible reports whether a valid test can hold up to model.MaxSequenceStrength
// distinct events in this order.
func (o *Oracle) Possible(order model.Ordering) (bool, error) {
	var k key
	n := 0
	for i, event := range order {
		if !o.constrained.Has(event) {
			continue // it fits anywhere
		}
		k[n], n = uint16(event+1), n+1
		for _, later := range order[i+1:] {
			if o.earlier[event].Has(later) {
				return false, nil
			}
		}
	}
	if n < 2 || len(o.long) == 0 {
		return true, nil
	}
	return o.decide(k, n)
}

// decide first asks about each order with one event less, which many share.
func (o *Oracle) decide(k key, n int) (possible bool, err error) {
	possible, ok := o.known[k]
	if ok {
		return possible, nil
	}
	possible = true
	for i := 0; i < n && n > 2 && possible; i++ {
		var shorter key
		copy(shorter[copy(shorter[:], k[:i]):], k[i+1:])
		if possible, err = o.decide(shorter, n-1); err != nil {
			return false, err
		}
	}
	if possible {
		order := make(model.Ordering, n)
		for i := range order {
			order[i] = int(k[i]) - 1
		}
		test, err := o.Complete(order, Identity(len(o.direct)))
		if err != nil {
			return false, err
		}
		possible = test != nil
	}
	if len(o.known) == maxKnown {
		clear(o.known)
	}
	o.known[k] = possible
	return possible, nil
}
