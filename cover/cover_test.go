package cover

import (
	"errors"
	"maps"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/covary/covary/internal/modeltest"
	"github.com/covary/covary/internal/rng"
	"github.com/covary/covary/model"
)

// randomModel is modeltest's, on every third seed with invalid values.
func randomModel(seed int, r *rng.Rand) *model.Model {
	m := modeltest.Random(seed)
	for p := range m.Params {
		if param := &m.Params[p]; seed%3 == 0 && param.Kind != model.Bool && len(param.Values) > 1 && r.Intn(2) == 0 {
			param.Values[r.Intn(len(param.Values))].Role = model.Invalid
		}
	}
	return m
}

// sample draws rows, valid or not; some get free cells.
func sample(all []model.Row, n int, r *rng.Rand) []model.Row {
	rows := make([]model.Row, n)
	for i := range rows {
		rows[i] = slices.Clone(all[r.Intn(len(all))])
		for r.Intn(10) == 0 {
			rows[i][r.Intn(len(rows[i]))] = model.Free
		}
	}
	return rows
}

func invalidIn(m *model.Model, row model.Row) model.Tuple {
	return slices.DeleteFunc(row.Settings(), func(s model.Setting) bool { return m.Params[s.Param].Values[s.Value].Role != model.Invalid })
}

func isValid(m *model.Model, valid []model.Row, row model.Row) bool {
	n, settings := len(invalidIn(m, row)), row.Settings()
	if len(settings) == len(row) {
		return n < 2 && m.Broken(row) < 0
	}
	return n < 2 && slices.ContainsFunc(valid, func(full model.Row) bool { return full.Holds(settings) && len(invalidIn(m, full)) == n })
}

// owed returns the tuples that valid rows earn, negative ones included.
func owed(m *model.Model, rows []model.Row, t int) map[string]bool {
	earned := map[string]bool{}
	for _, row := range rows {
		settings, invalid := row.Settings(), invalidIn(m, row)
		var choose func(tuple model.Tuple, from int)
		choose = func(tuple model.Tuple, from int) {
			if len(tuple) == t {
				if len(invalid) == 0 || len(invalid) == 1 && slices.Contains(tuple, invalid[0]) {
					earned[m.Describe(tuple)] = true
				}
				return
			}
			for i := from; i < len(settings); i++ {
				choose(append(tuple, settings[i]), i+1)
			}
		}
		choose(make(model.Tuple, 0, t), 0)
	}
	return earned
}

func TestInvalidAgreesWithTheEvaluator(t *testing.T) {
	for seed := range 600 {
		r := rng.Rand(seed)
		m := randomModel(seed, &r)
		valid := modeltest.ValidRows(m)
		rows := sample(modeltest.AllRows(m), []int{1, 64, 65, 100, 600}[seed%5]+seed/590*4000, &r)
		faults, err := Invalid(t.Context(), m, rows, 1+seed%3)
		if err != nil {
			t.Fatal(seed, err)
		}
		blamed := map[int]int{}
		for _, f := range faults {
			blamed[f.Row] = f.Constraint
		}
		for i, row := range rows {
			constraint, faulty := blamed[i]
			if faulty == isValid(m, valid, row) {
				t.Fatalf("seed %d: row %v is called invalid: %v", seed, row, faulty)
			}
			if faulty && !slices.Contains(row, model.Free) && constraint != SeveralInvalid && constraint != m.Broken(row) {
				t.Fatalf("seed %d: row %v breaks constraint %d, not %d", seed, row, m.Broken(row), constraint)
			}
		}
	}
}

func TestVerifyAgreesWithBruteForce(t *testing.T) {
	for seed := range 500 {
		r := rng.Rand(seed)
		m := randomModel(seed, &r)
		goals := modeltest.Everything(m, 1+r.Intn(5))
		strength, valid := goals[0].Strength, modeltest.ValidRows(m)
		rows := sample(modeltest.AllRows(m), r.Intn(1<<r.Intn(10)), &r)
		report, err := Verify(t.Context(), m, rows, goals, 1<<30, 1+seed%3)
		if _, void := errors.AsType[*model.VoidError](err); void != (len(modeltest.ValidRows(m.Positive())) == 0) {
			t.Fatalf("seed %d: got error %v", seed, err)
		} else if void {
			continue
		} else if err != nil {
			t.Fatal(seed, err)
		}
		held := owed(m, slices.DeleteFunc(slices.Clone(rows), func(row model.Row) bool { return !isValid(m, valid, row) }), strength)
		want := owed(m, valid, strength)
		maps.DeleteFunc(want, func(tuple string, _ bool) bool { return held[tuple] })
		got := map[string]bool{}
		for _, tuple := range report.Missing {
			got[m.Describe(tuple)] = true
		}
		if !maps.Equal(got, want) || report.Covered != int64(len(held)) {
			t.Fatalf("seed %d: %d covered and missing %v; want %d and %v", seed, report.Covered, got, len(held), want)
		}
		count, err := Reach(t.Context(), m, rows, goals, 2)
		if err != nil || count.Covered() != int64(len(held)) || count.Missing != int64(len(want)) {
			t.Fatalf("seed %d: reached %v (%v), want %d covered and %d missing", seed, count, err, len(held), len(want))
		}
		short, err := Verify(t.Context(), m, rows, goals, 3, 2)
		if err != nil || short.More != (len(want) > 3) || !slices.EqualFunc(short.Missing, report.Missing[:min(3, len(want))], slices.Equal) {
			t.Fatalf("seed %d: the short list %v (%v) does not start the long one", seed, short, err)
		}
	}
}

// skewed returns an unconstrained model of many words, and rows in which most values are rare.
func skewed(params, n int) (*model.Model, []model.Row) {
	r, m := rng.Rand(1), &model.Model{}
	for p := range params {
		m.Params = append(m.Params, model.Param{Name: string(rune('A' + p)), Kind: model.Bool, Values: model.BoolValues()})
	}
	rows := make([]model.Row, n)
	for i := range rows {
		rows[i] = make(model.Row, params)
		for p := range rows[i] {
			if r.Intn(2+p*p/8) == 0 {
				rows[i][p] = model.True
			}
		}
	}
	return m, rows
}

func TestGainsCountEachTupleAtItsFirstRow(t *testing.T) {
	for strength, size := range [][2]int{1: {100, 200}, {100, 1500}, {70, 60}, {34, 30}} {
		if strength == 0 {
			continue
		}
		m, rows := skewed(size[0], size[1])
		want, seen := make([]int64, len(rows)), make([]bool, 1<<25)
		var choose func(r, from, left, key int)
		choose = func(r, from, left, key int) {
			if left == 0 && !seen[key] {
				seen[key] = true
				want[r]++
			}
			for p := from; p < size[0] && left > 0; p++ {
				choose(r, p+1, left-1, key*2*size[0]+2*p+int(rows[r][p]))
			}
		}
		for r := range rows {
			choose(r, 0, strength, 0)
		}
		space, err := NewSpace(t.Context(), m, rows, modeltest.Everything(m, strength)[0], 2)
		if err != nil {
			t.Fatal(err)
		}
		got := make([]int64, len(rows))
		if err := space.Walk(t.Context(), Walk{Strength: strength, Gains: got}); err != nil || !slices.Equal(got, want) {
			t.Errorf("strength %d: gains %v (%v), want %v", strength, got, err, want)
		}
	}
}

func TestMalformedRowsAreErrors(t *testing.T) {
	m, _ := skewed(2, 0)
	for _, row := range []model.Row{{0}, {0, 2}} {
		if _, err := Invalid(t.Context(), m, []model.Row{row}, 1); err == nil {
			t.Errorf("row %v was accepted", row)
		}
	}
}

func TestTooManyTuplesAreRefused(t *testing.T) {
	m, rows := skewed(500, 2)
	_, err := Verify(t.Context(), m, rows, modeltest.Everything(m, 8), 1, 1)
	if _, ok := errors.AsType[*model.LimitError](err); !ok {
		t.Errorf("got %v, want a LimitError", err)
	}
}

func TestTablesPastTheMemoryAreRefused(t *testing.T) {
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(100 << 20))
	for name, job := range map[string]struct{ params, values, rows, strength int }{
		"index": {2, 60_000, 10_000, 2}, "fans": {3, 16_000, 1, 3}, "prefixes": {4, 1_400, 1, 4},
	} {
		m := &model.Model{Params: slices.Repeat([]model.Param{{Values: make([]model.Value, job.values)}}, job.params)}
		rows := slices.Repeat([]model.Row{make(model.Row, job.params)}, job.rows)
		_, err := Verify(t.Context(), m, rows, modeltest.Everything(m, job.strength), 1, 1)
		if limit, ok := errors.AsType[*model.LimitError](err); !ok || !strings.Contains(limit.Message, "GB of memory") {
			t.Errorf("%s: got %v, want a refusal for want of memory", name, err)
		}
	}
}

func BenchmarkInvalid(b *testing.B) {
	m, rows := skewed(6888, 486)
	r := rng.Rand(2)
	for range 88_000 {
		p := r.Intn(len(m.Params))
		m.Constraints = append(m.Constraints, model.Constraint{Expr: model.Call(model.OpOr, model.Is(r.Intn(len(m.Params)), 0), model.Is(p, 0), model.Is(p, 1))})
	}
	for b.Loop() {
		if faults, err := Invalid(b.Context(), m, rows, 1); err != nil || faults != nil {
			b.Fatal(faults, err)
		}
	}
}
