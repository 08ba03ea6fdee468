package gen_test

import (
	"errors"
	"maps"
	"reflect"
	"slices"
	"testing"

	"github.com/covary/covary/gen"
	"github.com/covary/covary/internal/modeltest"
	"github.com/covary/covary/internal/rng"
	"github.com/covary/covary/model"
)

// randomJob draws goals, fixed rows and values that earn no coverage for a random model.
func randomJob(seed int) (m *model.Model, valid []model.Row, goals []model.Goal, fixed []model.Row) {
	m = modeltest.Random(seed)
	r := rng.Rand(seed)
	if p := &m.Params[r.Intn(len(m.Params))]; p.Kind != model.Bool && len(p.Values) > 1 && r.Intn(3) == 0 {
		p.Values[r.Intn(len(p.Values))].Role = model.NotApplicable
	}
	valid = modeltest.ValidRows(m)
	if goals = modeltest.Everything(m, 1+r.Intn(5)); r.Intn(4) == 0 {
		goals = nil
	}
	for len(goals) == 0 || r.Intn(3) == 0 {
		params := slices.DeleteFunc(modeltest.Everything(m, 1)[0].Params, func(int) bool { return r.Intn(3) == 0 })
		if len(params) > 0 {
			goals = append(goals, model.Goal{Params: params, Strength: 1 + r.Intn(len(params))})
		}
	}
	for len(valid) > 0 && r.Intn(3) == 0 {
		row := slices.Clone(valid[r.Intn(len(valid))])
		for range r.Intn(4) {
			row[r.Intn(len(row))] = model.Free
		}
		fixed = append(fixed, row)
	}
	return m, valid, goals, fixed
}

func TestSuitesAreValidAndComplete(t *testing.T) {
	for seed := range 1500 {
		m, valid, goals, fixed := randomJob(seed)
		opt := gen.Options{Effort: gen.Fast, Fixed: fixed, Seed: uint64(seed)}
		if seed%25 == 0 {
			opt.Effort = gen.Normal
		}
		result, err := gen.Generate(t.Context(), m, goals, opt)
		if _, void := errors.AsType[*model.VoidError](err); void && len(valid) == 0 {
			continue
		} else if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		for r, row := range result.Rows {
			if slices.Contains(row, model.Free) || m.Broken(row) >= 0 || r < len(fixed) && !row.Holds(fixed[r].Settings()) {
				t.Fatalf("seed %d: row %d is %v", seed, r, row)
			}
		}
		if !maps.Equal(modeltest.Tuples(m, result.Rows, goals), modeltest.Tuples(m, valid, goals)) {
			t.Fatalf("seed %d: tuples are missing", seed)
		}
		if len(result.Rows) < result.LowerBound {
			t.Fatalf("seed %d: %d rows, under the bound of %d", seed, len(result.Rows), result.LowerBound)
		}
		if seed%50 == 0 {
			opt.Jobs = 1
			if again, _ := gen.Generate(t.Context(), m, goals, opt); !reflect.DeepEqual(again.Rows, result.Rows) {
				t.Fatalf("seed %d: one thread gives other rows", seed)
			}
		}
	}
}
