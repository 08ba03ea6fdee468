package gen_test

import (
	"context"
	"slices"
	"testing"
	"time"

	"github.com/covary/covary/gen"
	"github.com/covary/covary/gen/bound"
	"github.com/covary/covary/gen/ipog"
	"github.com/covary/covary/gen/space"
	"github.com/covary/covary/internal/modeltest"
	"github.com/covary/covary/model"
	"github.com/covary/covary/solver"
)

// coverable reports, by exhaustive search, whether n of the rows cover the tuples.
func coverable(covers []map[string]bool, tuples []string, n int) bool {
	if len(tuples) == 0 || n == 0 {
		return len(tuples) == 0
	}
	return slices.ContainsFunc(covers, func(row map[string]bool) bool {
		return row[tuples[0]] && coverable(covers, slices.DeleteFunc(slices.Clone(tuples), func(t string) bool { return row[t] }), n-1)
	})
}

func TestBoundsAreProofsAndSmallSuitesOptimal(t *testing.T) {
	tried := 0
	for seed := 0; tried < 80; seed++ {
		m := modeltest.Random(seed)
		valid, goals := modeltest.ValidRows(m), modeltest.Everything(m, 1+seed%3)
		if len(valid) < 4 || len(valid) > 12 {
			continue
		}
		tried++
		result, err := gen.Generate(t.Context(), m, goals, gen.Options{})
		if err != nil {
			t.Fatal(err)
		}
		var covers []map[string]bool
		for _, row := range valid {
			covers = append(covers, modeltest.Tuples(m, []model.Row{row}, goals))
		}
		var tuples []string
		for tuple := range modeltest.Tuples(m, valid, goals) {
			tuples = append(tuples, tuple)
		}
		if slices.Sort(tuples); result.LowerBound > len(result.Rows) || coverable(covers, tuples, len(result.Rows)-1) {
			t.Errorf("seed %d: %d rows with a bound of %d, and fewer rows may do", seed, len(result.Rows), result.LowerBound)
		}
		// Given the smallest suite, gini must refute a smaller one; given one row more, it must find one.
		oracle, _ := solver.New(t.Context(), m, solver.Options{})
		s := space.New(m, oracle, goals)
		for extra := 0; extra < 2 && len(result.Rows) <= 6 && len(s.Goals) > 0 && oracle.CNF() != nil; extra++ {
			rows, _ := ipog.Build(t.Context(), s, ipog.Options{Fixed: slices.Concat(result.Rows, valid[:extra])})
			smaller, impossible, _ := bound.Exact(t.Context(), s, rows, nil, nil, 1e9)
			if impossible != (extra == 0) || extra == 1 && len(modeltest.Tuples(m, smaller, goals)) != len(tuples) {
				t.Errorf("seed %d, %d extra rows: impossible is %v, and the smaller suite %v", seed, extra, impossible, smaller)
			}
		}
	}
}

func uniform(params, values int) *model.Model {
	m := &model.Model{}
	for p := range params {
		m.Params = append(m.Params, model.Param{Name: string(rune('a' + p))})
		for v := range values {
			m.Params[p].Values = append(m.Params[p].Values, model.Value{Text: string(rune('a' + v))})
		}
	}
	return m
}

// These covering array numbers are known, and lie above the product of two domains.
func TestKnownOptimaAreProved(t *testing.T) {
	for _, c := range []struct{ params, values, rows int }{{4, 2, 5}, {10, 2, 6}, {11, 2, 7}, {26, 2, 8}} {
		m := uniform(c.params, c.values)
		result, err := gen.Generate(t.Context(), m, modeltest.Everything(m, 2), gen.Options{})
		if err != nil || len(result.Rows) != c.rows || result.LowerBound != c.rows {
			t.Errorf("%+v: %d rows, bound %d, error %v", c, len(result.Rows), result.LowerBound, err)
		}
	}
}

func TestShrinkingEndsWithACompleteSuite(t *testing.T) {
	m := uniform(9, 6)
	goals := modeltest.Everything(m, 2)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	interrupt := func(p gen.Progress) {
		if p.Shrinking {
			cancel()
		}
	}
	for _, opt := range []gen.Options{{Deadline: time.Now()}, {Deadline: time.Now().Add(time.Hour), Progress: interrupt}} {
		result, err := gen.Generate(ctx, m, goals, opt)
		if err != nil || len(modeltest.Tuples(m, result.Rows, goals)) != 36*36 || result.Interrupted != (opt.Progress != nil) {
			t.Errorf("%d rows, interrupted %v, error %v", len(result.Rows), result.Interrupted, err)
		}
	}
}
