// Package order puts tests best first: each next test is the one that holds the
// most combinations, or the most weight, that no earlier one does.
//
// What every test would add is kept exact. Taking a test lowers it for just the
// tests that share a new combination, so no test is ever scored twice.
package order

import (
	"context"
	"math"

	"github.com/covary/covary/internal/memory"
)

// Step is a test's place in an order.
type Step struct {
	Test   int     // its position in the suite
	Tuples int64   // that no earlier step holds
	Weight float64 // of those tuples; without weights, their number
}

// Value is something that tests hold.
type Value struct {
	Weight float64 // above zero; a tuple weighs the product of its values
	Group  int     // from 0; see Goal.Across
}

// Goal is the tuples of some values.
type Goal struct {
	Values   []Value
	Strength int
	// Across leaves out the tuples whose values are all of one group.
	Across bool
	// Factor multiplies the weight of every tuple. Zero means 1.
	Factor float64
	// Held appends to list the positions in Values of what a test holds, each once.
	Held func(list []int32, test int) []int32
}

// Rank orders n tests. The first given ones keep their places, and so do, among
// themselves, tests that add the same. A tuple of several goals counts for each.
func Rank(ctx context.Context, n, given int, goals []Goal) ([]Step, error) {
	s := newScores(n, goals)
	ledgers := make([]*ledger, len(goals))
	for i, goal := range goals {
		var err error
		if ledgers[i], err = newLedger(ctx, goal, s); err != nil {
			return nil, err
		}
	}
	steps, taken := make([]Step, 0, n), make([]bool, n)
	for len(steps) < n {
		test := len(steps)
		if test >= given {
			if test = s.best(); test < 0 {
				break
			}
		}
		steps, taken[test] = append(steps, s.take(test)), true
		for _, l := range ledgers {
			if err := l.cover(ctx, test); err != nil {
				return nil, err
			}
		}
	}
	for test := range n {
		if !taken[test] {
			steps = append(steps, Step{Test: test})
		}
	}
	return steps, nil
}

// scores holds what each test would add.
type scores struct {
	tuples  []int64   // not above zero for a test that is taken
	weights []float64 // nil if every tuple weighs 1
	bounds  []float64 // for each block of tests, no less than its best score

	// agree has, word by word, a mask for each test of the values that it shares
	// with the test being taken. It is all zero between steps.
	agree []uint64

	memory memory.Gauge // of all the ledgers
}

const blockTests = 64

func newScores(n int, goals []Goal) *scores {
	s := &scores{tuples: make([]int64, n), bounds: make([]float64, (n+blockTests-1)/blockTests)}
	for b := range s.bounds {
		s.bounds[b] = math.Inf(1)
	}
	for _, goal := range goals {
		if goal.weighted() {
			s.weights = make([]float64, n)
			break
		}
	}
	return s
}

func (g Goal) weighted() bool {
	for _, v := range g.Values {
		if v.Weight != 1 {
			return true
		}
	}
	return g.Factor != 0 && g.Factor != 1
}

// of is above zero exactly when the test adds a tuple, whatever rounding did to its weight.
func (s *scores) of(test int) float64 {
	switch {
	case s.tuples[test] <= 0:
		return 0
	case s.weights == nil:
		return float64(s.tuples[test])
	}
	return max(s.weights[test], math.SmallestNonzeroFloat64)
}

// best returns the first test of the highest score, or -1 if none adds anything.
// Scores only fall, so a block that was no better before need not be looked at.
func (s *scores) best() int {
	best, highest := -1, 0.0
	for b, bound := range s.bounds {
		if bound <= highest {
			continue
		}
		bound = 0
		for test := b * blockTests; test < min((b+1)*blockTests, len(s.tuples)); test++ {
			if score := s.of(test); score > bound {
				if bound = score; score > highest {
					best, highest = test, score
				}
			}
		}
		s.bounds[b] = bound
	}
	return best
}

func (s *scores) take(test int) Step {
	step := Step{test, s.tuples[test], s.of(test)}
	s.tuples[test] = 0
	return step
}
