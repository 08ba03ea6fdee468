package solver

import (
	"errors"
	"slices"
	"testing"

	"github.com/covary/covary/internal/modeltest"
	"github.com/covary/covary/internal/rng"
	"github.com/covary/covary/model"
)

// evaluated hides a few constraints from the flattener, behind arithmetic that is wide and always zero.
func evaluated(m *model.Model) *model.Model {
	always := make([]*model.Expr, 40)
	for i := range always {
		always[i] = model.Call(model.OpTrue)
	}
	count := model.Call(model.OpCount, always...)
	wide := model.Call(model.OpEq, model.Call(model.OpSub, count, count), model.Number(0))
	m = m.With()
	for i := 0; i < len(m.Constraints); i += 2 {
		m.Constraints[i].Expr = model.Call(model.OpAnd, wide, m.Constraints[i].Expr)
	}
	return m
}

func TestEnginesAgreeWithBruteForce(t *testing.T) {
	t.Run("auto", func(t *testing.T) { agree(t, 600, Auto, (*model.Model).Positive) })
	t.Run("evaluated", func(t *testing.T) { agree(t, 600, Auto, evaluated) })
	t.Run("sat", func(t *testing.T) { agree(t, 1200, WithSAT, (*model.Model).Positive) })
	t.Run("mft", func(t *testing.T) { agree(t, 500, WithMFT, (*model.Model).Positive) })
	t.Run("z3", func(t *testing.T) { modeltest.NeedZ3(t); agree(t, 50, WithZ3, (*model.Model).Positive) })
}

func agree(t *testing.T, seeds int, validity Validity, prepare func(*model.Model) *model.Model) {
	for seed := range seeds {
		valid, m := modeltest.ValidRows(modeltest.Lapsing(seed)), prepare(modeltest.Lapsing(seed))
		o, err := New(t.Context(), m, Options{Validity: validity})
		if void, ok := errors.AsType[*model.VoidError](err); ok {
			checkConflict(t, seed, void)
			continue
		} else if err != nil || len(valid) == 0 {
			t.Fatalf("seed %d: %d valid rows, error %v", seed, len(valid), err)
		}
		if seed%2 == 0 {
			o = o.Fork()
		}
		checkQuestions(t, seed, m, o, valid)
		checkGroups(t, seed, m, o, valid)
		if validity == WithMFT && o.Calls() > 0 {
			t.Fatalf("seed %d: %d solver calls", seed, o.Calls())
		}
		checkWitnesses(t, seed, m, o, valid)
		if o.Close(); o.Err() != nil {
			t.Fatalf("seed %d: %v", seed, o.Err())
		}
	}
}

func TestAutoLooksUpOnlyTheGroupsWithFewTuples(t *testing.T) {
	// Beside the pigeons, a=1 needs b=1, which needs c=1.
	m := pigeons(6)
	m.Constraints = m.Constraints[1:] // two may share
	a := len(m.Params)
	for _, name := range []string{"a", "b", "c"} {
		m.Params = append(m.Params, model.Param{Name: name, Kind: model.Bool, Values: model.BoolValues()})
	}
	for p := a; p < a+2; p++ {
		m = m.With(model.Constraint{Expr: model.Call(model.OpImplies, model.Is(p, model.True), model.Is(p+1, model.True))})
	}
	o, err := New(t.Context(), m, Options{})
	if err != nil {
		t.Fatal(err)
	}
	for want, tuple := range map[answer]model.Tuple{
		no:      {{Param: a, Value: model.True}, {Param: a + 2, Value: model.False}},
		yes:     {{Param: a, Value: model.False}, {Param: a + 2, Value: model.True}},
		unknown: {{Param: a, Value: model.True}, {Param: 0, Value: model.False}},
	} {
		if o.lookUp(o.literals(tuple)) != want {
			t.Errorf("looking up %s must give %d", m.Describe(tuple), want)
		}
	}
	if o.listed.covers[o.Lit(model.Setting{Param: 1}).Var()] {
		t.Error("the pigeons' tuples were listed")
	}
}

// checkGroups crosses valid rows: one group's cells, or one unconstrained cell, may come from another row.
func checkGroups(t *testing.T, seed int, m *model.Model, o *Oracle, valid []model.Row) {
	r := rng.Rand(seed)
	for p := range m.Params {
		row, other := slices.Clone(valid[r.Intn(len(valid))]), valid[r.Intn(len(valid))]
		for q := range row {
			if q == p || o.Constrained(p) && o.Group(q) == o.Group(p) {
				row[q] = other[q]
			}
		}
		if m.Broken(row) >= 0 {
			t.Fatalf("seed %d: parameter %d depends on another group", seed, p)
		}
	}
}

// checkWitnesses changes and pins one row again and again, by each of the ways to do so.
func checkWitnesses(t *testing.T, seed int, m *model.Model, o *Oracle, valid []model.Row) {
	r, w := rng.Rand(seed), o.NewWitness()
	var pinned model.Tuple
	for step := range 24 {
		tuple := randomTuple(&r, m)
		tuple = tuple[:min(len(tuple), 1+r.Intn(3))]
		lits, before := slices.Clone(o.literals(tuple)), slices.Clone(w)
		// Sometimes the question also rules a value out.
		fits := func(row model.Row) bool { return row.Holds(pinned) && row.Holds(tuple) }
		if p := r.Intn(len(m.Params)); r.Intn(3) == 0 {
			banned, rest := model.Setting{Param: p, Value: r.Intn(len(m.Params[p].Values))}, fits
			lits, fits = append(lits, o.Lit(banned).Not()), func(row model.Row) bool { return rest(row) && int(row[p]) != banned.Value }
		}
		want, got := slices.ContainsFunc(valid, fits), false
		switch step % 3 {
		case 0:
			got = o.Force(w, lits)
		case 1:
			got = o.Try(w, lits, Budget{Conflicts: r.Intn(3), Flips: r.Intn(9), Cost: func(l Lit) int { return int(l) % 3 }})
			want = want && got
		case 2: // as if repair had given up
			o.repair(w, nil, thorough)
			got = o.consult(w, lits, true)
		}
		row := make(model.Row, len(m.Params))
		for p := range row {
			row[p] = uint16(o.Value(w, p))
		}
		if got != want || m.Broken(row) >= 0 || !row.Holds(pinned) || got && !fits(row) {
			t.Fatalf("seed %d, step %d: %v beside %v gave %v and the row %v", seed, step, tuple, pinned, got, row)
		}
		if before.Toggle(o.Changed()); !slices.Equal(before, w) || slices.ContainsFunc(o.Changed(), func(l Lit) bool { return !w.Holds(l) }) {
			t.Fatalf("seed %d, step %d: the changes are not %v", seed, step, o.Changed())
		}
		if got && len(tuple) > 0 && r.Intn(4) == 0 {
			w.Pin(lits[0])
			pinned = append(pinned, tuple[0])
		}
	}
}

// A pigeonhole makes searches run deep, and remainders leave intervals little to go on.
func TestEnginesAgreeWithEachOther(t *testing.T) {
	modeltest.NeedZ3(t)
	for seed := range 12 {
		r, m := rng.Rand(seed), pigeons(4)
		for range 3 {
			value := func() *model.Expr { return model.ValueOf(1 + r.Intn(5)) }
			sum := model.Call(model.OpAdd, model.Call(model.OpMul, value(), value()), value())
			m.Constraints = append(m.Constraints, model.Constraint{Expr: model.Call(model.OpNe, model.Call(model.OpMod, sum, model.Number(4)), value())})
		}
		var oracles []*Oracle
		for validity := range validityNames {
			o, err := New(t.Context(), m, Options{Validity: Validity(validity)})
			if err != nil {
				t.Fatalf("seed %d, %v: %v", seed, Validity(validity), err)
			}
			defer o.Close()
			oracles = append(oracles, o)
		}
		for range 100 {
			tuple := randomTuple(&r, m)
			for validity, o := range oracles {
				if o.Possible(tuple) != oracles[0].Possible(tuple) || o.Err() != nil {
					t.Fatalf("seed %d: %v differs from auto about %s; error %v", seed, Validity(validity), m.Describe(tuple), o.Err())
				}
			}
		}
	}
}
