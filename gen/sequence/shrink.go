package sequence

import (
	"math"
	"slices"
	"time"

	"github.com/covary/covary/model"
)

// maxShrinkCodes keeps the search's table within 256 MiB. A larger array is left as built.
const maxShrinkCodes = 1 << 26

// search is a weighted local search over a fixed number of tests.
type search struct {
	*job
	*table
	tests   []test
	moved   []int // test, event: the step at which it last moved
	step    int
	order   model.Ordering
	nearby  []move
	waiting bool // a move was left out of nearby for being tabu
}

// move takes an event of a test to another place.
type move struct{ test, event, to, distance int }

// shrink drops a test, moves events in the others until they cover what it
// covered, and repeats. It returns the last complete array.
func (j *job) shrink(start Result, opt Options) []model.Ordering {
	best := start.Tests
	if opt.Work <= 0 || len(best) <= start.LowerBound || len(best) >= math.MaxUint16 || codes(j.n, j.t) > maxShrinkCodes {
		return best
	}
	over := func() bool {
		j.report(len(best), true)
		return j.ctx.Err() != nil || !opt.Deadline.IsZero() && time.Now().After(opt.Deadline)
	}
	s := &search{job: j, table: newTable(j.n, j.t), moved: make([]int, len(best)*j.n), step: tabu, order: make(model.Ordering, j.t)}
	for _, events := range best {
		if over() {
			return best
		}
		s.tests = append(s.tests, newTest(slices.Clone(events)))
		j.eachOrder(events, s.cover)
	}
	s.excuseUncovered()
	for s.work < opt.Work && (s.step%16 != 0 || !over()) {
		s.step++
		if code := s.pickUncovered(&j.rng); code >= 0 {
			if s.mend(code) != nil {
				break
			}
			continue
		}
		if len(s.tests) < len(best) {
			best = nil
			for _, x := range s.tests {
				best = append(best, slices.Clone(x.events))
			}
			if len(best) == start.LowerBound {
				break
			}
		}
		// The builder's last tests cover least.
		last := len(s.tests) - 1
		j.eachOrder(s.tests[last].events, s.uncover)
		s.tests = s.tests[:last]
	}
	return best
}

const (
	tabu  = 10 // steps for which a moved event is left alone
	tried = 6  // of the shortest moves that cover an order
)

// mend makes the best of the short moves that cover an order, or if that would
// lose weight, raises the order's weight.
func (s *search) mend(code int) error {
	s.decode(s.order, code)
	if s.findMoves(); len(s.nearby) == 0 {
		if s.waiting {
			return nil
		}
		return s.rewrite(s.tests[s.rng.Intn(len(s.tests))], code)
	}
	best, least := move{}, math.MaxInt
	for _, m := range s.nearby {
		if loss := s.loss(s.tests[m.test], m.event, m.to); loss < least {
			best, least = m, loss
		}
	}
	if least > 0 {
		s.raise(code)
		return nil
	}
	s.carry(s.tests[best.test], best.event, best.to)
	s.moved[best.test*s.n+best.event] = s.step
	return nil
}

// findMoves lists the shortest valid moves of one event that make a test hold s.order.
func (s *search) findMoves() {
	s.nearby, s.waiting = s.nearby[:0], false
	s.work += int64(50 + 7*s.t*len(s.tests))
	first := s.rng.Intn(len(s.tests))
	for i := range s.tests {
		if i += first; i >= len(s.tests) {
			i -= len(s.tests)
		}
		x := s.tests[i]
		// at[1] to at[t] are the events' places, between two sentinels.
		var at [model.MaxSequenceStrength + 2]int
		at[0], at[s.t+1] = -1, s.n
		descents, top := 0, 0
		for k, event := range s.order {
			if at[k+1] = x.places[event]; at[k] > at[k+1] {
				descents, top = descents+1, k
			}
		}
		if descents != 1 {
			continue
		}
		// Either the event before the descent moves back, or the one after it moves on.
		if at[top-1] < at[top+1] {
			s.offer(move{i, s.order[top-1], at[top+1], at[top] - at[top+1]})
		}
		if at[top] < at[top+2] {
			s.offer(move{i, s.order[top], at[top], at[top] - at[top+1]})
		}
	}
}

func (s *search) offer(m move) {
	s.work += int64(5 + 4*len(s.bans[m.event]) + 4*m.distance*min(len(s.bans[m.event]), 1))
	i := len(s.nearby)
	for i > 0 && s.nearby[i-1].distance > m.distance {
		i--
	}
	if s.step-s.moved[m.test*s.n+m.event] <= tabu {
		s.waiting = true
	} else if i < tried && s.allows(s.tests[m.test], m.event, m.to) {
		s.nearby = slices.Insert(s.nearby[:min(len(s.nearby), tried-1)], i, m)
	}
}

// rewrite is mend for an order that bans put beyond any single move: the oracle
// rearranges a test to hold it.
func (s *search) rewrite(x test, code int) error {
	before := s.oracle.Work()
	events, err := s.oracle.Complete(s.order, x.events)
	s.work += s.oracle.Work() - before
	old, loss := slices.Clone(x.events), 0
	for place, event := range events {
		loss += s.loss(x, event, place)
		s.carry(x, event, place)
	}
	if loss > 0 {
		s.raise(code)
		for place, event := range old {
			s.carry(x, event, place)
		}
	}
	return err
}
