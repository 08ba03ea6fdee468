package lint

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/covary/covary/internal/modeltest"
	"github.com/covary/covary/internal/rng"
	"github.com/covary/covary/model"
)

// randomModel alternates between every operator and many short clauses, which interact more.
// Constraint i stands on line i+1.
func randomModel(seed int) *model.Model {
	m := modeltest.Random(seed)
	if seed%2 == 0 {
		return m
	}
	r := rng.Rand(seed)
	m.Params = nil
	for p := range 7 {
		m.Params = append(m.Params, model.Param{Name: fmt.Sprint("p", p), Kind: model.Bool, Values: model.BoolValues()})
	}
	m.Constraints = make([]model.Constraint, 3+r.Intn(20))
	for i := range m.Constraints {
		args := make([]*model.Expr, 2+r.Intn(3))
		for j := range args {
			args[j] = model.Is(r.Intn(len(m.Params)), r.Intn(2))
		}
		e := model.Call(model.OpImplies, args[0], model.Call(model.OpOr, args[1:]...))
		m.Constraints[i] = model.Constraint{Expr: e, Pos: model.Pos{File: "random", Line: int32(i + 1)}}
	}
	return m
}

// truth answers by looking at every row.
type truth struct {
	*testing.T
	m    *model.Model
	rows []model.Row
}

func newTruth(t *testing.T, m *model.Model) truth { return truth{t, m, modeltest.AllRows(m)} }

// forbids reports whether every row that meets e breaks one of the constraints.
func (t truth) forbids(constraints []model.Constraint, e *model.Expr) bool {
	part := &model.Model{Params: t.m.Params, Constraints: constraints}
	return !slices.ContainsFunc(t.rows, func(row model.Row) bool { return part.Holds(e, row) && part.Broken(row) < 0 })
}

func (t truth) impossible(tuple model.Tuple) bool { return t.forbids(t.m.Constraints, allOf(tuple)) }

func without[S ~[]E, E any](s S, i int) S { return slices.Delete(slices.Clone(s), i, i+1) }

func (t truth) minimal(tuple model.Tuple) bool {
	for i := range tuple {
		if t.impossible(without(tuple, i)) {
			return false
		}
	}
	return t.impossible(tuple)
}

func (t truth) wantMinimalCause(because []Reason, e *model.Expr) {
	t.Helper()
	var cause []model.Constraint
	for _, r := range because {
		cause = append(cause, t.m.Constraints[r.Pos.Line-1])
	}
	if !t.forbids(cause, e) {
		t.Fatalf("%s: %v does not forbid %s", t.m.Name, because, t.m.Format(e))
	}
	for i := range cause {
		if t.forbids(without(cause, i), e) {
			t.Fatalf("%s: reason %d of %v is not needed against %s", t.m.Name, i, because, t.m.Format(e))
		}
	}
}

// tuples returns those of one to three values.
func (t truth) tuples() []model.Tuple {
	all := []model.Tuple{nil}
	for p, param := range t.m.Params {
		for _, shorter := range all {
			for v := 0; v < len(param.Values) && len(shorter) < 3; v++ {
				all = append(all, append(slices.Clip(shorter), model.Setting{Param: p, Value: v}))
			}
		}
	}
	return all[1:]
}

func (t truth) checkTuples(r *Report) {
	reported := map[string]bool{}
	for _, f := range r.Findings {
		if f.Values != nil {
			if t.wantMinimalCause(f.Because, allOf(f.Values)); len(f.Values) <= 3 {
				reported[t.m.Describe(f.Values)] = true
			}
		}
	}
	var pairs, excluded int64
	for _, tuple := range t.tuples() {
		want := t.minimal(tuple) && (len(tuple) == 1 || !slices.ContainsFunc(t.m.Constraints, func(c model.Constraint) bool {
			return t.forbids([]model.Constraint{c}, allOf(tuple))
		}))
		if reported[t.m.Describe(tuple)] != want {
			t.Fatalf("%s: a finding on %s: want %v", t.m.Name, t.m.Describe(tuple), want)
		}
		if len(tuple) == 2 {
			if pairs++; t.impossible(tuple) {
				excluded++
			}
		}
	}
	if r.Pairs.Total != pairs || r.Pairs.Excluded != excluded {
		t.Fatalf("%s: %d of %d pairs excluded, want %d of %d", t.m.Name, r.Pairs.Excluded, r.Pairs.Total, excluded, pairs)
	}
}

func (t truth) checkConstraints(r *Report) {
	kept, vacuous := slices.Clone(t.m.Constraints), map[int32]bool{}
	for _, f := range r.Findings {
		switch f.Kind {
		case Redundant, Duplicate, Tautology:
			t.wantMinimalCause(f.Because, model.Not(t.m.Constraints[f.Pos.Line-1].Expr))
			kept = slices.DeleteFunc(kept, func(c model.Constraint) bool { return c.Pos == f.Pos })
		case Vacuous:
			vacuous[f.Pos.Line] = true
		}
	}
	for i, c := range kept {
		if t.forbids(without(kept, i), model.Not(c.Expr)) {
			t.Fatalf("%s: line %d is redundant", t.m.Name, c.Pos.Line)
		}
	}
	for _, c := range t.m.Constraints {
		if !t.forbids(kept, model.Not(c.Expr)) {
			t.Fatalf("%s: deleting the redundant constraints loses line %d", t.m.Name, c.Pos.Line)
		}
		if c.Expr.Op == model.OpImplies && vacuous[c.Pos.Line] != t.forbids(kept, c.Expr.Args[0]) {
			t.Fatalf("%s: line %d is vacuous: got %v", t.m.Name, c.Pos.Line, vacuous[c.Pos.Line])
		}
	}
}

func TestFindingsAgreeWithBruteForce(t *testing.T) {
	for seed := range 300 {
		m := randomModel(seed)
		want := newTruth(t, m)
		if len(want.rows) > 600 {
			continue
		}
		r, err := Run(t.Context(), m, Options{})
		if err != nil {
			t.Fatal(err)
		}
		valid := len(modeltest.ValidRows(m))
		if r.Configurations.Int64() != int64(valid) || r.Reaches(Error) != (valid == 0) || r.Notes != nil {
			t.Fatalf("%s: %d configurations, want %d; notes %v", m.Name, r.Configurations, valid, r.Notes)
		}
		if valid == 0 {
			want.wantMinimalCause(r.Findings[0].Because, allOf(nil))
			continue
		}
		want.checkTuples(r)
		want.checkConstraints(r)
	}
}

// Long lists of numbers take the nudger, and their count a trial.
func TestLongListsAgreeWithBruteForce(t *testing.T) {
	conditions := []string{"a < b", "b <= c", "a + b = c", "a * c > 40", "a % 3 != b % 4", "p => a - c > 5", "p || b > 9", "a != 7", "c - b < 4"}
	for seed := range 30 {
		r := rng.Rand(seed)
		rng.Shuffle(&r, conditions)
		m := read(t, "[Parameter]\na (int): 1..18\np (boolean)\nb (int): 1..20\nc (int): 3..19\n[Constraint]\n"+strings.Join(conditions[:3], "\n"))
		valid, held := modeltest.ValidRows(m), map[[2]model.Setting]bool{}
		for _, row := range valid {
			settings := row.Settings()
			for i, a := range settings {
				for _, b := range settings[:i] {
					held[[2]model.Setting{a, b}] = true
				}
			}
		}
		got := run(t, m, Options{MaxImplied: 1})
		if p := got.Pairs; !p.Exact || p.Total-p.Excluded != int64(len(held)) || got.Configurations.Int64() != int64(len(valid)) {
			t.Fatalf("%q: %d pairs and %d rows, want %d and %d", conditions[:3], p.Total-p.Excluded, got.Configurations, len(held), len(valid))
		}
	}
}

// Both provers must explain alike, though a model is rarely wide enough to need the second.
func TestExplanationsAgreeWithBruteForce(t *testing.T) {
	for seed := range 200 {
		m, r := randomModel(seed), rng.Rand(seed)
		want := newTruth(t, m)
		tuple := want.rows[r.Intn(len(want.rows))].Settings()[r.Intn(2):]
		e, err := Explain(t.Context(), m, tuple)
		if err != nil {
			t.Fatal(err)
		}
		if e.Row != nil {
			if m.Broken(e.Row) >= 0 || !e.Row.Holds(tuple) {
				t.Fatalf("%s: %v does not complete %v", m.Name, e.Row, tuple)
			}
			continue
		}
		if !want.minimal(e.Conflict) {
			t.Fatalf("%s: %v is not a minimal conflict", m.Name, e.Conflict)
		}
		want.wantMinimalCause(e.Because, allOf(e.Conflict))
		if a, err := analyse(t.Context(), m, nil); err == nil {
			if a.prover, err = newOracleProver(t.Context(), a.whole); err != nil {
				t.Fatal(err)
			}
			defer a.close()
			want.wantMinimalCause(a.because(a.positive, e.Conflict), allOf(e.Conflict))
		}
	}
}

func TestMixedProverFindsWhatTheClausesDo(t *testing.T) {
	mixed := 0
	for seed := range 400 {
		m := modeltest.Random(seed)
		a, err := analyse(t.Context(), m, nil)
		if err != nil || !slices.ContainsFunc(m.Constraints, func(c model.Constraint) bool { return hasArithmetic(c.Expr) }) {
			continue
		}
		mixed++
		redundancies := func() (found []string) {
			for c := range int32(len(m.Constraints)) {
				others := slices.Clone(a.positive)
				others.set(c, false)
				minimal, ok := a.prove(others, a.prover.ways(c)...)
				found = append(found, fmt.Sprint(ok, len(minimal) > 0))
			}
			return found
		}
		want := redundancies()
		if a.prover, err = newMixedProver(t.Context(), a.whole, a.valid, a.positive); err != nil {
			t.Fatal(err)
		}
		if got := redundancies(); !slices.Equal(got, want) {
			t.Errorf("seed %d: got %v, want %v", seed, got, want)
		}
		a.close()
	}
	if mixed < 20 {
		t.Errorf("only %d models had arithmetic", mixed)
	}
}

// More pigeons than holes take more conflicts than the searcher is allowed, so gini must step in.
func TestHardRefutation(t *testing.T) {
	const holes = 7
	m := &model.Model{Params: []model.Param{{Name: "apart", Kind: model.Bool, Values: model.BoolValues()}}}
	for p := 1; p <= holes+1; p++ {
		m.Params = append(m.Params, model.Param{Name: fmt.Sprint("p", p), Values: make([]model.Value, holes)})
	}
	for hole := range holes {
		e := model.Call(model.OpCount)
		for p := 1; p <= holes+1; p++ {
			e.Args = append(e.Args, model.Is(p, hole))
		}
		m.Constraints = append(m.Constraints, model.Constraint{Expr: model.Call(model.OpImplies, model.Is(0, model.True), model.Call(model.OpLe, e, model.Number(1)))})
	}
	m.Constraints = append(m.Constraints, model.Constraint{Expr: model.Call(model.OpOr, model.Is(0, model.False), model.Is(0, model.True))})
	a, err := analyse(t.Context(), m, nil)
	if err != nil {
		t.Fatal(err)
	}
	if because := a.because(a.positive, model.Tuple{selected(0)}); len(because) != holes || a.prover.(*clauseProver).sat == nil {
		t.Errorf("got %d reasons, want %d, by way of gini", len(because), holes)
	}
}

func TestChangesAgreeWithBruteForce(t *testing.T) {
	for seed := 1; seed < 300; seed += 2 {
		old, edited := randomModel(seed), randomModel(seed)
		edited.Constraints[0] = randomModel(seed + 1000).Constraints[0]
		shared := len(old.Params) - seed/2%3
		for p := shared; p < len(old.Params); p++ {
			edited.Params[p].Name += "x"
		}
		r, err := Run(t.Context(), edited, Options{Against: old, Budget: 10})
		if err != nil {
			t.Fatal(err)
		}
		for kind, pair := range map[Kind][2]*model.Model{NowForbidden: {old, edited}, NowAllowed: {edited, old}} {
			other := newTruth(t, pair[1])
			lost := func(row model.Row) bool { return pair[0].Broken(row) < 0 && other.impossible(row[:shared].Settings()) }
			found := false
			for _, f := range r.Findings {
				if found = found || f.Kind == kind; f.Kind == kind && !lost(f.Example.Row) {
					t.Fatalf("seed %d: %v is no example that %s", seed, f.Example.Row, f.Message)
				}
			}
			if want := slices.ContainsFunc(other.rows, lost); found != want {
				t.Fatalf("seed %d: %s: got %v, want %v", seed, kind, found, want)
			}
		}
	}
}
