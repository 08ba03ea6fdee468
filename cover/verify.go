package cover

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/covary/covary/internal/parallel"
	"github.com/covary/covary/model"
)

// Report is what is wrong with a suite.
type Report struct {
	Faults  []Fault
	Missing []model.Tuple // goal by goal, those with an Invalid value last
	More    bool          // more are missing than were asked for
	Covered int64         // the sum over the goals; not counted if More is set
}

// OK reports whether all rows are valid and nothing is missing.
func (r *Report) OK() bool { return len(r.Faults) == 0 && len(r.Missing) == 0 && !r.More }

// Verify finds the invalid rows, and the first limit tuples that a valid row
// could hold and none does.
//
// A row with an Invalid value covers no tuple of a goal. Instead each Invalid
// value of a goal's parameters is owed with every possible tuple, shorter by one,
// of the others.
func Verify(ctx context.Context, m *model.Model, rows []model.Row, goals []model.Goal, limit, jobs int) (*Report, error) {
	c, err := check(ctx, m, rows, jobs)
	if err != nil {
		return nil, err
	}
	report, listed := &Report{Faults: c.faults()}, map[string]bool{} // goals may overlap
	err = c.eachOwed(ctx, goals, func(p part, goal model.Goal) error {
		count, missing, err := c.count(ctx, p, goal, limit+1)
		if err != nil {
			return err
		}
		report.Covered += count.Covered()
		for _, tuple := range missing {
			if key := fmt.Sprint(tuple); !listed[key] {
				if len(report.Missing) >= limit {
					return errStop
				}
				listed[key], report.Missing = true, append(report.Missing, tuple)
			}
		}
		return nil
	})
	if errors.Is(err, errStop) {
		report.More, report.Covered = true, 0
	} else if err != nil {
		return nil, err
	}
	return report, nil
}

// Reach counts all the tuples that Verify asks for. One that two goals share counts for each.
func Reach(ctx context.Context, m *model.Model, rows []model.Row, goals []model.Goal, jobs int) (total Count, err error) {
	c, err := check(ctx, m, rows, jobs)
	if err != nil {
		return total, err
	}
	err = c.eachOwed(ctx, goals, func(p part, goal model.Goal) error {
		count, _, err := c.count(ctx, p, goal, 0)
		total.add(count)
		return err
	})
	return total, err
}

// count counts a part's tuples of a goal. Unless wanted is zero it also lists the missing
// ones, and may stop counting once it has the first so many.
func (c *checked) count(ctx context.Context, p part, goal model.Goal, wanted int) (total Count, missing []model.Tuple, err error) {
	if goal.Strength == 0 {
		if len(p.members) == 0 {
			return Count{Possible: 1, Missing: 1}, []model.Tuple{p.given}, nil
		}
		return Count{Possible: 1}, nil, nil
	}
	space, err := c.space(ctx, p, goal)
	if err != nil {
		return total, nil, err
	}
	counts := make([]struct {
		Count
		_ [6]int64 // keeps the workers off each other's cache line
	}, parallel.Workers(c.jobs))
	// By first parameter, so that the list does not depend on the workers' pace.
	lists := make([][]model.Tuple, len(goal.Params))
	err = space.Walk(ctx, Walk{Strength: goal.Strength, Visit: func(f *Fan) bool {
		counts[f.Worker].Possible += int64(f.Possible.Count())
		if isEmpty(f.Missing) {
			return true
		}
		if counts[f.Worker].Missing += int64(f.Missing.Count()); wanted == 0 {
			return true
		}
		list := &lists[0]
		if len(f.Prefix) > 0 {
			list = &lists[space.place[f.Prefix[0].Param]]
		}
		for symbol := range f.Missing.All() {
			if *list = append(*list, space.tuple(nil, f, symbol)); len(*list) >= wanted {
				return false
			}
		}
		return true
	}})
	for _, worker := range counts {
		total.add(worker.Count)
	}
	return total, slices.Concat(lists...), err
}
