package flatten_test

import (
	"errors"
	"fmt"
	"testing"

	"github.com/covary/covary/flatten"
	"github.com/covary/covary/internal/modeltest"
	"github.com/covary/covary/model"
	"github.com/go-air/gini"
	"github.com/go-air/gini/z"
)

// accepts reports whether the clauses have a solution with the row, and whether they have two.
func accepts(f *flatten.CNF, row model.Row) (one, two bool) {
	// Every clause hangs on a switch, so that gini never holds a void formula.
	on := z.Var(f.Vars + 1).Pos()
	g := gini.NewV(f.Vars + 2)
	add := func(lits ...flatten.Lit) {
		for _, l := range lits {
			g.Add(z.Lit(l))
		}
		g.Add(on.Not())
		g.Add(0)
	}
	for i := range f.Clauses.Len() {
		add(f.Clauses.At(i)...)
	}
	for p, v := range row {
		add(f.Values[p][v])
	}
	if g.Assume(on); g.Solve() != 1 {
		return false, false
	}
	var other []flatten.Lit
	for v := 1; v <= f.Vars; v++ {
		l := flatten.Positive(v)
		if g.Value(z.Lit(l)) {
			l = l.Not()
		}
		other = append(other, l)
	}
	add(other...)
	g.Assume(on)
	return true, g.Solve() == 1
}

func TestClausesAcceptExactlyTheValidRows(t *testing.T) {
	for seed := range 600 {
		m := modeltest.Random(seed)
		loose, err := flatten.Model(m)
		if err != nil {
			t.Fatal(err)
		}
		exact, _ := flatten.Exact(m)
		loose, exact = loose.Plain(), exact.Plain()
		rows := modeltest.AllRows(m)
		for i := 0; i < len(rows); i += 1 + len(rows)/13 {
			valid := m.Broken(rows[i]) < 0
			if got, _ := accepts(loose, rows[i]); got != valid {
				t.Fatalf("seed %d, row %v: accepted %v, valid %v", seed, rows[i], got, valid)
			}
			if got, twice := accepts(exact, rows[i]); got != valid || twice {
				t.Fatalf("seed %d, row %v: exact form accepted %v, twice %v, valid %v", seed, rows[i], got, twice, valid)
			}
		}
	}
}

func numbers(params, values int, step int64) *model.Model {
	m := &model.Model{}
	for p := range params {
		param := model.Param{Name: fmt.Sprint("n", p), Kind: model.Int}
		for v := range int64(values) {
			param.Values = append(param.Values, model.Value{Text: fmt.Sprint(v * step), Int: v * step})
		}
		m.Params = append(m.Params, param)
	}
	return m
}

func fold(m *model.Model, op model.Op) *model.Model {
	total := model.ValueOf(0)
	for p := 1; p < len(m.Params); p++ {
		total = model.Call(op, total, model.ValueOf(p))
	}
	return m.With(model.Constraint{Expr: model.Call(model.OpLe, total, model.Number(50))})
}

func TestSizeFollowsTheTerms(t *testing.T) {
	less := model.Constraint{Expr: model.Call(model.OpLt, model.ValueOf(0), model.ValueOf(1))}
	for name, m := range map[string]*model.Model{
		"sum of twelve": fold(numbers(12, 10, 1), model.OpAdd),
		"wide ordering": numbers(2, 2000, 1).With(less),
	} {
		if f, err := flatten.Model(m); err != nil || f.Clauses.Len() > 25_000 {
			t.Errorf("%s: error %v, or too many clauses", name, err)
		}
	}
}

func TestOverflowAndBlowUpAreErrors(t *testing.T) {
	_, err := flatten.Model(fold(numbers(3, 2, 1<<22), model.OpMul))
	if _, ok := errors.AsType[*model.Diagnostic](err); !ok {
		t.Errorf("overflow gave %v", err)
	}
	_, err = flatten.Model(fold(numbers(2, 5000, 1), model.OpMul))
	if _, ok := errors.AsType[*model.LimitError](err); !ok {
		t.Errorf("blow-up gave %v", err)
	}
}
