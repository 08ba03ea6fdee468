package solver

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/covary/covary/internal/modeltest"
	"github.com/covary/covary/internal/rng"
	"github.com/covary/covary/model"
)

// budgets returns a model with sums of many terms, some of them under conditions.
func budgets(seed int) *model.Model {
	r, m := rng.Rand(seed), &model.Model{}
	for p := range 6 {
		param := model.Param{Name: fmt.Sprint("p", p), Kind: model.Int}
		for v := range 1 + r.Intn(4) {
			param.Values = append(param.Values, model.Value{Text: fmt.Sprint(v), Int: int64(r.Intn(7) - 2)})
		}
		m.Params = append(m.Params, param)
	}
	setting := func() *model.Expr {
		p := r.Intn(len(m.Params))
		is := model.Is(p, r.Intn(len(m.Params[p].Values)))
		return []*model.Expr{is, model.Not(is)}[r.Intn(2)]
	}
	comparison := func() *model.Expr {
		sum := model.Call(model.OpCount, setting(), setting())
		for p := range m.Params {
			term := model.Call(model.OpMul, model.Number(int64(r.Intn(4))), model.ValueOf(p))
			sum = model.Call(model.OpAdd+model.Op(r.Intn(2)), sum, term)
		}
		return model.Call(model.OpEq+model.Op(r.Intn(6)), sum, model.Number(int64(r.Intn(9)-4)))
	}
	for range 1 + r.Intn(3) {
		forms := []*model.Expr{
			comparison(), model.Not(comparison()), model.Call(model.OpImplies, setting(), comparison()),
			model.Call(model.OpImplies, comparison(), setting()), model.Call(model.OpOr, setting(), setting()),
			model.Call(model.OpIff, setting(), comparison()), model.Not(model.Call(model.OpIff, comparison(), setting())),
			model.Call(model.OpOr, setting(), model.Call(model.OpAnd, comparison(), comparison()), setting()),
		}
		m.Constraints = append(m.Constraints, model.Constraint{Expr: forms[r.Intn(len(forms))]})
	}
	return m
}

func TestScalesAgreeWithBruteForce(t *testing.T) {
	weighed := 0
	for seed := range 600 {
		m := budgets(seed)
		valid := modeltest.ValidRows(m)
		o, err := New(t.Context(), m, Options{})
		if _, void := errors.AsType[*model.VoidError](err); void && len(valid) == 0 {
			continue
		} else if err != nil || len(valid) == 0 {
			t.Fatalf("seed %d: %d valid rows, error %v", seed, len(valid), err)
		}
		checkQuestions(t, seed, m, o, valid)
		checkWitnesses(t, seed, m, o, valid)
		if o.opaque != nil && o.opaque.rules[0].scale != nil {
			weighed++
		}
	}
	if weighed < 200 {
		t.Errorf("only %d models had a scale", weighed)
	}
}

func TestValuesThatAreTooHeavyFitNoValidRow(t *testing.T) {
	named := 0
	for seed := range 600 {
		m, r := budgets(seed), rng.Rand(seed)
		valid := modeltest.ValidRows(m)
		if len(valid) == 0 {
			continue
		}
		o, err := New(t.Context(), m, Options{})
		if err != nil {
			t.Fatal(err)
		}
		row, witness := valid[r.Intn(len(valid))], o.NewWitness()
		for p, v := range row {
			l := o.Lit(model.Setting{Param: p, Value: int(v)})
			if !o.Force(witness, []Lit{l}) {
				t.Fatalf("seed %d: %v is refused", seed, row[:p+1])
			}
			witness.Pin(l)
			o.TooHeavy(witness, p, func(heavy Lit) {
				named++
				s := o.setting[heavy]
				if slices.ContainsFunc(valid, func(other model.Row) bool {
					return slices.Equal(other[:p+1], row[:p+1]) && int(other[s.Param]) == s.Value
				}) {
					t.Errorf("seed %d: %v fits beside %v", seed, s, row[:p+1])
				}
			})
		}
	}
	if named < 200 {
		t.Errorf("only %d values were too heavy", named)
	}
}

func TestLargeCountsAreWeighedUnlessTheyExcludePairs(t *testing.T) {
	m, count := &model.Model{}, model.Call(model.OpCount)
	for p := range 100 {
		m.Params = append(m.Params, model.Param{Name: fmt.Sprint("p", p), Kind: model.Bool, Values: model.BoolValues()})
		count.Args = append(count.Args, model.Is(p, model.True))
	}
	for most, weighed := range map[int]bool{1: false, 3: true} {
		o, err := New(t.Context(), m.With(model.Constraint{Expr: model.Call(model.OpLe, count, model.Number(int64(most)))}), Options{})
		if err != nil || (o.opaque != nil) != weighed {
			t.Fatalf("at most %d: weighed is not %v (%v)", most, weighed, err)
		}
		var on model.Tuple
		for n := 1; n <= 4; n++ {
			if on = append(on, model.Setting{Param: 24 * n, Value: model.True}); o.Possible(on) != (n <= most) {
				t.Errorf("at most %d: wrong about %d", most, n)
			}
		}
	}
}
