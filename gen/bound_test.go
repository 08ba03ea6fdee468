package gen_test

import (
	"slices"
	"testing"
	"time"

	"github.com/covary/covary/gen"
	"github.com/covary/covary/internal/modeltest"
	"github.com/covary/covary/model"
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
	for _, c := range []struct{ params, values, rows int }{{4, 2, 5}, {10, 2, 6}, {11, 2, 7}, {5, 3, 11}} {
		m := uniform(c.params, c.values)
		for _, opt := range []gen.Options{{Effort: gen.High}, {Deadline: time.Now().Add(5 * time.Second)}} {
			result, err := gen.Generate(t.Context(), m, modeltest.Everything(m, 2), opt)
			if err != nil || len(result.Rows) != c.rows || result.LowerBound != c.rows {
				t.Errorf("%+v: %d rows, bound %d, error %v", c, len(result.Rows), result.LowerBound, err)
			}
		}
	}
}
