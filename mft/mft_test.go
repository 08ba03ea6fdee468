package mft

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/covary/covary/internal/modeltest"
	"github.com/covary/covary/model"
)

// byDefinition grows the possible tuples a value at a time, and returns the
// impossible ones whose parts are all possible.
func byDefinition(m *model.Model) (minimum []model.Tuple) {
	valid := modeltest.ValidRows(m)
	possible := func(t model.Tuple) bool {
		return slices.ContainsFunc(valid, func(row model.Row) bool { return row.Holds(t) })
	}
	var grow func(t model.Tuple, from int)
	grow = func(t model.Tuple, from int) {
		if !possible(t) {
			for i := range t {
				if !possible(slices.Concat(t[:i], t[i+1:])) {
					return
				}
			}
			minimum = append(minimum, slices.Clone(t))
			return
		}
		for p := from; p < len(m.Params); p++ {
			for v := range m.Params[p].Values {
				grow(append(t, model.Setting{Param: p, Value: v}), p+1)
			}
		}
	}
	grow(nil, 0)
	slices.SortFunc(minimum, compare)
	return minimum
}

func TestDeriveAgreesWithTheDefinition(t *testing.T) {
	for seed := range 400 {
		m := modeltest.Random(seed)
		var all []model.Tuple
		for _, part := range m.Parts() {
			tuples, err := Derive(t.Context(), m, part, model.MaxDerivation)
			if err != nil {
				t.Fatalf("seed %d: %v", seed, err)
			}
			all = append(all, tuples...)
		}
		if slices.SortFunc(all, compare); len(all) > 0 && len(all[0]) == 0 {
			all = all[:1]
		}
		if want := byDefinition(m); !slices.EqualFunc(all, want, slices.Equal) {
			t.Fatalf("seed %d: derived %v, want %v", seed, all, want)
		}
	}
}

func booleans(n int) (m *model.Model, chosen []*model.Expr) {
	m = &model.Model{}
	for p := range n {
		m.Params = append(m.Params, model.Param{Name: fmt.Sprintf("%c", 'A'+p), Kind: model.Bool, Values: model.BoolValues()})
		chosen = append(chosen, model.Is(p, model.True))
	}
	return m, chosen
}

func TestImpliedTuple(t *testing.T) {
	m, is := booleans(3)
	m = m.With(model.Constraint{Expr: model.Call(model.OpOr, is[0], is[2])}, model.Constraint{Expr: model.Call(model.OpImplies, is[2], is[1])})
	tuples, err := Derive(t.Context(), m, m.Parts()[0], 1000)
	if err != nil || len(tuples) != 3 || m.Describe(tuples[0]) != "A=false, B=false" {
		t.Fatalf("derived %v, error %v", tuples, err)
	}
}

func TestBudgetAndCancellation(t *testing.T) {
	m, is := booleans(40)
	m = m.With(model.Constraint{Expr: model.Call(model.OpLe, model.Call(model.OpCount, is...), model.Number(20))})
	_, err := Derive(t.Context(), m, m.Parts()[0], 500_000)
	if _, ok := errors.AsType[*model.LimitError](err); !ok {
		t.Errorf("over budget gave %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Derive(ctx, m, m.Parts()[0], 1<<60); !errors.Is(err, context.Canceled) {
		t.Errorf("cancellation gave %v", err)
	}
}
