package count

import (
	"math/big"
	"testing"

	"github.com/covary/covary/flatten"
	"github.com/covary/covary/internal/modeltest"
	"github.com/covary/covary/internal/rng"
	"github.com/covary/covary/model"
)

func rows(t *testing.T, m *model.Model, budget int64) *big.Int {
	t.Helper()
	n, err := Rows(t.Context(), m, budget)
	if err != nil {
		t.Fatal(err)
	}
	return n
}

// clauses returns booleans under random clauses and at-most-one lists, where components recur.
func clauses(seed, vars, n int) *model.Model {
	r, m := rng.Rand(seed), &model.Model{Params: make([]model.Param, vars)}
	for p := range m.Params {
		m.Params[p] = model.Param{Kind: model.Bool, Values: model.BoolValues()}
	}
	for range n {
		args := make([]*model.Expr, 2+r.Intn(3))
		for i := range args {
			args[i] = model.Is(r.Intn(vars), r.Intn(2))
		}
		e := model.Call(model.OpOr, args...)
		if r.Intn(6) == 0 {
			e = model.Call([]model.Op{model.OpEq, model.OpLe}[r.Intn(2)], model.Call(model.OpCount, args...), model.Number(1))
		}
		m.Constraints = append(m.Constraints, model.Constraint{Expr: e})
	}
	return m
}

func TestAgreesWithBruteForce(t *testing.T) {
	for seed := range 600 {
		for _, m := range []*model.Model{modeltest.Random(seed), clauses(seed, 10, seed%16)} {
			cnf, _ := flatten.Exact(m)
			byClauses, _ := solutions(t.Context(), cnf, 1e9)
			if got, want := rows(t, m, 1e9), len(modeltest.ValidRows(m)); got.Int64() != int64(want) || got.Cmp(byClauses) != 0 {
				t.Fatalf("seed %d: %d rows and %d solutions, want %d", seed, got, byClauses, want)
			}
		}
	}
}

// Rising numbers are a choice of that many out of all, and take a trial that remembers.
func TestChainOfComparisons(t *testing.T) {
	const params, values = 7, 200
	m := &model.Model{}
	for p := range params {
		param := model.Param{Kind: model.Int}
		for v := range int64(values) {
			param.Values = append(param.Values, model.Value{Int: v})
		}
		if m.Params = append(m.Params, param); p > 0 {
			m.Constraints = append(m.Constraints, model.Constraint{Expr: model.Call(model.OpLt, model.ValueOf(p-1), model.ValueOf(p))})
		}
	}
	if got, want := rows(t, m, 2e6), new(big.Int).Binomial(values, params); got == nil || got.Cmp(want) != 0 {
		t.Errorf("%d rows, want %d", got, want)
	}
}

func TestBudgetGivesTheCountOrNothing(t *testing.T) {
	m := clauses(1, 60, 50)
	want, refused := rows(t, m, 1e9), 0
	for budget := int64(1); budget < 1e9; budget *= 2 {
		if got := rows(t, m, budget); got == nil {
			refused++
		} else if got.Cmp(want) != 0 {
			t.Fatalf("budget %d: %d solutions, want %d", budget, got, want)
		}
	}
	if refused == 0 {
		t.Error("no budget was too small")
	}
}
