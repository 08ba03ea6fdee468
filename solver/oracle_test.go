package solver

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/covary/covary/internal/modeltest"
	"github.com/covary/covary/internal/rng"
	"github.com/covary/covary/model"
)

func randomTuple(r *rng.Rand, m *model.Model) (t model.Tuple) {
	for p, param := range m.Params {
		if r.Intn(2) == 0 {
			t = append(t, model.Setting{Param: p, Value: r.Intn(len(param.Values))})
		}
	}
	return t
}

func anyHolds(rows []model.Row, t ...model.Setting) bool {
	return slices.ContainsFunc(rows, func(row model.Row) bool { return row.Holds(t) })
}

func checkConflict(t *testing.T, seed int, void *model.VoidError) {
	for skip := -1; skip < len(void.Conflict); skip++ {
		part := &model.Model{Params: void.Model.Params}
		for i, c := range void.Conflict {
			if i != skip {
				part.Constraints = append(part.Constraints, void.Model.Constraints[c])
			}
		}
		if (len(modeltest.ValidRows(part)) == 0) != (skip < 0) {
			t.Fatalf("seed %d: %v is not a minimal conflict", seed, void.Conflict)
		}
	}
}

func checkQuestions(t *testing.T, seed int, m *model.Model, o *Oracle, valid []model.Row) {
	r := rng.Rand(seed)
	for range 30 {
		tuple := randomTuple(&r, m)
		want := anyHolds(valid, tuple...)
		row, ok := o.Complete(tuple, valid[r.Intn(len(valid))])
		if o.Possible(tuple) != want || ok != want || ok && (m.Broken(row) >= 0 || !row.Holds(tuple)) {
			t.Fatalf("seed %d: %s is possible: %v; completed to %v", seed, m.Describe(tuple), want, row)
		}
		if len(tuple) == 0 {
			continue
		}
		if o.Live(tuple[0]) != anyHolds(valid, tuple[0]) {
			t.Fatalf("seed %d: wrong about %s", seed, m.Describe(tuple[:1]))
		}
		for _, s := range o.Excludes(tuple[0]) {
			if anyHolds(valid, tuple[0], s) {
				t.Fatalf("seed %d: %v does not exclude %v", seed, tuple[0], s)
			}
		}
	}
}

// pigeons says that, once the first parameter is true, n+1 parameters of n values all differ.
func pigeons(n int) *model.Model {
	m := &model.Model{Params: []model.Param{{Name: "on", Kind: model.Bool, Values: model.BoolValues()}}}
	for p := 1; p <= n+1; p++ {
		param := model.Param{Name: fmt.Sprint("p", p), Kind: model.Int}
		for v := range n {
			param.Values = append(param.Values, model.Value{Text: fmt.Sprint(v), Int: int64(v)})
		}
		m.Params = append(m.Params, param)
		for q := 1; q < p; q++ {
			differ := model.Call(model.OpNe, model.ValueOf(p), model.ValueOf(q))
			m.Constraints = append(m.Constraints, model.Constraint{Expr: model.Call(model.OpImplies, model.Is(0, model.True), differ)})
		}
	}
	return m
}

func TestHardQuestionsGoToTheSolver(t *testing.T) {
	o, err := New(t.Context(), pigeons(6), Options{})
	if err != nil || o.Live(model.Setting{Param: 0, Value: model.True}) || o.Calls() == 0 {
		t.Fatalf("error %v, or seven pigeons fit six holes, or no solver call was counted", err)
	}
}

func TestCancellationStopsTheSolver(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	go cancel()
	if _, err := New(ctx, pigeons(14), Options{}); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v", err)
	}
}

// Random 3-SAT near its threshold drives the repairer through deep searches and into gini.
func TestRepairAgreesWithGini(t *testing.T) {
	const vars = 120
	for seed := range 12 {
		r, m, reference := rng.Rand(seed), &model.Model{}, NewSAT(vars)
		for p := range vars {
			m.Params = append(m.Params, model.Param{Name: fmt.Sprint(p), Kind: model.Bool, Values: model.BoolValues()})
		}
		pick := func() (t model.Tuple, lits []Lit) {
			for range 3 {
				s := model.Setting{Param: r.Intn(vars), Value: r.Intn(2)}
				t, lits = append(t, s), append(lits, Lit(2*s.Param+3-s.Value))
			}
			return t, lits
		}
		for range vars * 39 / 10 {
			t, lits := pick()
			reference.Add(lits...)
			m.Constraints = append(m.Constraints, model.Constraint{Expr: model.Call(model.OpOr,
				model.Is(t[0].Param, t[0].Value), model.Is(t[1].Param, t[1].Value), model.Is(t[2].Param, t[2].Value))})
		}
		o, err := New(t.Context(), m, Options{})
		if err != nil {
			t.Fatal(err)
		}
		for range 40 {
			tuple, lits := pick()
			want, _ := reference.Solve(context.Background(), lits...)
			if row, ok := o.Complete(tuple, nil); ok != want || o.Possible(tuple) != want || ok && m.Broken(row) >= 0 {
				t.Fatalf("seed %d: %v is possible: %v", seed, tuple, want)
			}
		}
	}
}
