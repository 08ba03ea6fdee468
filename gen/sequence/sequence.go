// Package sequence builds sequence covering arrays: tests that each hold every
// event once, and between them hold every possible order of any t events.
package sequence

import (
	"cmp"
	"context"
	"math/bits"
	"slices"
	"time"

	"github.com/covary/covary/internal/memory"
	"github.com/covary/covary/internal/rng"
	"github.com/covary/covary/model"
	"github.com/covary/covary/solver/precedence"
)

// Options say how long to shrink.
type Options struct {
	Work     int64     // in units of about a nanosecond; see NormalWork
	Deadline time.Time // when set, shrinking also ends then
	Seed     uint64
	Progress func(Progress) // called often; may be nil
}

// Progress is the state of a run.
type Progress struct {
	Tests, LowerBound int
	Shrinking         bool // the tests are complete
}

// Result is a complete array.
type Result struct {
	Tests       []model.Ordering
	LowerBound  int
	Interrupted bool // ctx ended while shrinking
}

// NormalWork is a short budget for shrinking, which grows with the number of orders.
func NormalWork(events, t int) int64 {
	return min(20_000*min(codes(events, t), model.MaxOrderings), 1e9)
}

// codes is the size of a table that has an order of t events at the number whose
// digits in base n are its events.
func codes(n, t int) int64 {
	size := int64(1)
	for range t {
		size *= int64(n)
	}
	return size
}

// job is what building and shrinking share.
type job struct {
	ctx    context.Context
	n, t   int
	oracle *precedence.Oracle
	bans   [][]model.Ban // by event
	rng    rng.Rand
	report func(tests int, shrinking bool)
}

// Generate returns an array of strength t, from 2 to model.MaxSequenceStrength
// and at most the number of events. If ctx ends after the first array is
// complete, it returns the best so far and no error.
func Generate(ctx context.Context, events *model.Events, t int, opt Options) (Result, error) {
	n := len(events.Names)
	closedForm := len(events.Bans) == 0 && t <= 3
	if !closedForm && codes(n, t) > model.MaxOrderings {
		most := t
		for codes(most+1, t) <= model.MaxOrderings {
			most++
		}
		return Result{}, model.Limitf(model.Pos{}, "%d events are too many at strength %d, where the limit is %d; lower the strength", n, t, most)
	}
	if size := codes(n, t); opt.Work > 0 && size <= maxShrinkCodes {
		if err := memory.Check(float64(size*cellBytes), "use --effort fast, or lower the strength"); err != nil {
			return Result{}, err
		}
	}
	oracle, err := precedence.New(ctx, events)
	if err != nil {
		return Result{}, err
	}
	j := &job{ctx: ctx, n: n, t: t, oracle: oracle, bans: make([][]model.Ban, n), rng: rng.Rand(opt.Seed)}
	for _, ban := range events.Bans {
		for _, event := range ban.Order {
			j.bans[event] = append(j.bans[event], ban)
		}
	}
	var r Result
	if r.LowerBound, err = j.lowerBound(); err != nil {
		return Result{}, err
	}
	j.report = func(tests int, shrinking bool) {
		if opt.Progress != nil {
			opt.Progress(Progress{tests, r.LowerBound, shrinking})
		}
	}
	if closedForm {
		r.Tests = construct(n, t)
	} else if r.Tests, err = j.greedy(); err != nil {
		return Result{}, err
	}
	r.Tests = j.shrink(r, opt)
	r.Interrupted = ctx.Err() != nil
	return r, nil
}

// lowerBound counts the possible orders of the t events with the fewest bans.
// No test holds two of them.
func (j *job) lowerBound() (int, error) {
	events := precedence.Identity(j.n)
	slices.SortStableFunc(events, func(a, b int) int { return cmp.Compare(len(j.bans[a]), len(j.bans[b])) })
	orders := []model.Ordering{nil}
	for _, event := range events[:j.t] {
		var longer []model.Ordering
		for _, order := range orders {
			for place := range len(order) + 1 {
				candidate := slices.Insert(slices.Clone(order), place, event)
				if possible, err := j.oracle.Possible(candidate); err != nil {
					return 0, err
				} else if possible {
					longer = append(longer, candidate)
				}
			}
		}
		orders = longer
	}
	return len(orders), nil
}

// construct returns an array of strength 2 or 3 for events without bans.
//
// Strength 3 is Tarui's. Give each event a different half of r marks. For each
// mark, put the events that have it first, with both parts rising in one test and
// falling in another. To find a, b, c, take a mark that a has and c lacks: b
// shares a part with one of them, and one of the two tests has that pair right.
func construct(n, t int) []model.Ordering {
	rising := precedence.Identity(n)
	falling := reversed(rising)
	if t == 2 {
		return []model.Ordering{rising, falling}
	}
	var halves []uint
	marks := 1
	for len(halves) < n {
		marks, halves = marks+1, halves[:0]
		for set := range uint(1) << marks {
			if bits.OnesCount(set) == marks/2 {
				halves = append(halves, set)
			}
		}
	}
	var tests []model.Ordering
	for mark := range marks {
		for _, base := range []model.Ordering{rising, falling} {
			test := slices.Clone(base)
			slices.SortStableFunc(test, func(a, b int) int { return cmp.Compare(halves[b]>>mark&1, halves[a]>>mark&1) })
			tests = append(tests, test)
		}
	}
	return tests
}
