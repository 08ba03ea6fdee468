package cover

import (
	"context"
	"slices"

	"github.com/covary/covary/internal/parallel"
	"github.com/covary/covary/model"
)

// Sorted tells a suite's rows apart. Each list ascends.
type Sorted struct {
	Positive []int // valid, with no Invalid value
	Negative []int // valid, with one Invalid value
	Faults   []Fault
}

func (c *checked) sorted() Sorted {
	s := Sorted{Faults: c.faults()}
	for r, row := range c.rows {
		switch {
		case c.verdicts[r] != sound:
		case c.invalidValues(row) == 0:
			s.Positive = append(s.Positive, r)
		default:
			s.Negative = append(s.Negative, r)
		}
	}
	return s
}

// Pick returns the rows at some positions.
func Pick(rows []model.Row, positions []int) []model.Row {
	picked := make([]model.Row, len(positions))
	for i, r := range positions {
		picked[i] = rows[r]
	}
	return picked
}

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
	sorted := c.sorted()
	v := verifier{checked: c, limit: limit, listed: map[string]bool{}, Report: Report{Faults: sorted.Faults}}
	for _, goal := range goals {
		if err := v.cover(ctx, Pick(rows, sorted.Positive), goal, nil, c.positive); err != nil {
			return nil, err
		}
	}
	for _, invalid := range c.invalid {
		holding := slices.DeleteFunc(Pick(rows, sorted.Negative), func(row model.Row) bool { return int(row[invalid.Param]) != invalid.Value })
		for _, goal := range goals {
			if err := v.coverNegative(ctx, holding, goal, invalid); err != nil {
				return nil, err
			}
		}
	}
	if v.More {
		v.Covered = 0
	}
	return &v.Report, nil
}

type verifier struct {
	*checked
	Report
	limit  int
	listed map[string]bool // goals may overlap
}

func (v *verifier) coverNegative(ctx context.Context, rows []model.Row, goal model.Goal, invalid model.Setting) error {
	at, owed := slices.BinarySearch(goal.Params, invalid.Param)
	if !owed {
		return nil
	}
	given := model.Tuple{invalid}
	if len(rows) == 0 {
		oracle, err := v.negative.of(ctx, 0)
		if err != nil {
			return err
		}
		if !oracle.Possible(given) {
			return oracle.Err()
		}
	}
	switch {
	case goal.Strength > 1:
		others := model.Goal{Params: slices.Concat(goal.Params[:at], goal.Params[at+1:]), Strength: goal.Strength - 1}
		return v.cover(ctx, rows, others, given, v.negative)
	case len(rows) == 0:
		v.list(given)
	default:
		v.Covered++
	}
	return nil
}

func (v *verifier) cover(ctx context.Context, rows []model.Row, goal model.Goal, given model.Tuple, o *oracles) error {
	if v.More {
		return nil
	}
	space, err := newSpace(ctx, v.model, rows, goal, given, o, v.jobs)
	if err != nil {
		return err
	}
	type tally struct {
		covered int64
		_       [7]int64 // keeps the workers off each other's cache line
	}
	tallies := make([]tally, parallel.Workers(v.jobs))
	// By first parameter, so that the list does not depend on the workers' pace.
	missing := make([][]model.Tuple, len(v.model.Params))
	err = space.Walk(ctx, Walk{Strength: goal.Strength, Visit: func(f *Fan) bool {
		tallies[f.Worker].covered += int64(f.Possible.Count())
		if isEmpty(f.Missing) {
			return true
		}
		for tuple := range space.Tuples(f, f.Missing) {
			tallies[f.Worker].covered--
			own := &missing[tuple[0].Param]
			if *own = append(*own, tuple); len(*own) > v.limit {
				return false
			}
		}
		return true
	}})
	for _, t := range tallies {
		v.Covered += t.covered
	}
	for _, tuple := range slices.Concat(missing...) {
		v.list(slices.Concat(tuple, given))
	}
	return err
}

func (v *verifier) list(tuple model.Tuple) {
	slices.SortFunc(tuple, func(a, b model.Setting) int { return a.Param - b.Param })
	switch key := v.model.Describe(tuple); {
	case v.listed[key]:
	case len(v.Missing) >= v.limit:
		v.More = true
	default:
		v.listed[key] = true
		v.Missing = append(v.Missing, tuple)
	}
}
