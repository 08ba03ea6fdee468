package sequence

import (
	"slices"

	"github.com/covary/covary/internal/bitset"
	"github.com/covary/covary/internal/rng"
	"github.com/covary/covary/model"
	"github.com/covary/covary/solver/precedence"
)

// builder makes one test at a time, around the first order that is not yet covered.
type builder struct {
	*job
	covered bitset.Set // by code
	others  []int      // the settled events, in the order of the test
	steps   []int      // how the gain changes from each gap among them to the next
}

func (j *job) greedy() ([]model.Ordering, error) {
	size := int(codes(j.n, j.t))
	b := builder{job: j, covered: bitset.New(size), steps: make([]int, j.n+2)}
	// Without bans, a test's mirror image gains as much as the test, at no cost.
	mirror := !slices.ContainsFunc(j.bans, func(bans []model.Ban) bool { return len(bans) > 0 })
	var tests []model.Ordering
	add := func(test model.Ordering) {
		tests = append(tests, test)
		j.eachOrder(test, func(code int, lasts model.Ordering) {
			for _, last := range lasts {
				b.covered.Add(code + last)
			}
		})
	}
	order := make(model.Ordering, j.t)
	for code := range size {
		if b.covered.Has(code) {
			continue
		}
		if j.decode(order, code); repeats(order) {
			continue
		}
		if possible, err := j.oracle.Possible(order); err != nil {
			return nil, err
		} else if !possible {
			continue
		}
		test, err := b.around(order)
		if err != nil {
			return nil, err
		}
		if add(test); mirror {
			add(reversed(test))
		}
		j.report(len(tests), false)
	}
	return tests, nil
}

func repeats(order model.Ordering) bool {
	for i, event := range order {
		if slices.Contains(order[:i], event) {
			return true
		}
	}
	return false
}

// polishBelow is the table size up to which a second pass over each test costs little.
const polishBelow = 1 << 22

// around starts from a valid test that holds the order, and settles the other
// events one by one where they gain most among those already settled.
func (b *builder) around(order model.Ordering) (model.Ordering, error) {
	queue := precedence.Identity(b.n)
	rng.Shuffle(&b.rng, queue)
	events, err := b.oracle.Complete(order, queue)
	if err != nil {
		return nil, err
	}
	x, settled := newTest(events), make([]bool, b.n)
	for _, event := range order {
		settled[event] = true
	}
	rng.Shuffle(&b.rng, queue)
	passes := 1
	if codes(b.n, b.t) <= polishBelow {
		passes = 2
	}
	for range passes {
		for _, event := range queue {
			if !slices.Contains(order, event) {
				b.settle(x, event, settled)
			}
		}
	}
	return x.events, nil
}

// settle moves an event to the valid place where it makes most new orders with the settled events.
func (b *builder) settle(x test, event int, settled []bool) {
	settled[event], b.others = false, b.others[:0]
	for _, other := range x.events {
		if settled[other] {
			b.others = append(b.others, other)
		}
	}
	clear(b.steps)
	for slot := range b.t {
		b.tally(event, slot, 0, 0, 0, 0, len(b.others))
	}
	x.move(event, 0)
	best, most, ties := 0, -1, 0
	for place, gap, gain := 0, 0, b.steps[0]; ; place++ {
		if gain >= most && b.keepsBans(x, event) {
			if gain > most {
				most, ties = gain, 0
			}
			if ties++; b.rng.Intn(ties) == 0 {
				best = place
			}
		}
		if place == b.n-1 {
			break
		}
		if x.swap(place); settled[x.events[place]] {
			gap++
			gain += b.steps[gap]
		}
	}
	x.move(event, best)
	settled[event] = true
}

// tally finds the uncovered orders that have the event in the given slot and
// settled events in the others. Each gains in the gaps from low to high. The first
// filled slots make code, and the next takes one of b.others[from:].
func (b *builder) tally(event, slot, filled, code, from, low, high int) {
	if filled == slot {
		code, filled, low = code*b.n+event, filled+1, from
	}
	switch {
	case filled == b.t-1: // the last slot is open
		fresh := 0
		for i := from; i < len(b.others); i++ {
			open := b.uncovered(code*b.n + b.others[i])
			if fresh += open; slot == filled-1 {
				b.steps[i+1] -= open
			}
		}
		if b.steps[low] += fresh; slot != filled-1 {
			b.steps[high+1] -= fresh
		}
	case filled == b.t-2 && slot == b.t-1: // the event follows the open slot
		for i := from; i < len(b.others); i++ {
			b.steps[i+1] += b.uncovered((code*b.n+b.others[i])*b.n + event)
		}
	default:
		for i := from; i < len(b.others)-1; i++ {
			if slot == filled-1 {
				high = i
			}
			b.tally(event, slot, filled+1, code*b.n+b.others[i], i+1, low, high)
		}
	}
}

// uncovered is 1 or 0, so that the inner loops need no branch on it.
func (b *builder) uncovered(code int) int { return int(^b.covered[code>>6] >> (code & 63) & 1) }
