package covary_test

import (
	"errors"
	"maps"
	"reflect"
	"slices"
	"testing"

	"github.com/covary/covary"
	"github.com/covary/covary/internal/modeltest"
	"github.com/covary/covary/internal/rng"
	"github.com/covary/covary/model"
	"github.com/covary/covary/table"
)

// randomModel adds invalid values, base choices, an output, relations and sub-models to a small random model.
func randomModel(seed int, r *rng.Rand) *covary.Model {
	m := modeltest.Random(seed)
	for p := range m.Params {
		param := &m.Params[p]
		param.Values[r.Intn(len(param.Values))].Base = r.Intn(2) == 0
		for v := 1; v < len(param.Values) && param.Kind != model.Bool; v++ {
			if !param.Values[v].Base && r.Intn(6) == 0 {
				param.Values[v].Role = model.Invalid
			}
		}
	}
	if last := &m.Params[len(m.Params)-1]; last.Kind == model.Bool && r.Intn(2) == 0 {
		last.Output = true
	}
	for _, list := range []*[]model.Relation{&m.Relations, &m.SubModels} {
		for r.Intn(3) == 0 {
			params := slices.DeleteFunc(modeltest.Everything(m, 1)[0].Params, func(int) bool { return r.Intn(2) == 0 })
			if len(params) > 0 {
				*list = append(*list, model.Relation{Params: params, Strength: 1 + r.Intn(len(params))})
			}
		}
	}
	return m
}

func invalidValues(m *covary.Model, row covary.Row) (n int) {
	for _, s := range row.Settings() {
		if m.Params[s.Param].Values[s.Value].Role == model.Invalid {
			n++
		}
	}
	return n
}

// testable returns the complete rows that a suite may hold.
func testable(m *covary.Model) []covary.Row {
	return slices.DeleteFunc(modeltest.ValidRows(m), func(row covary.Row) bool { return invalidValues(m, row) > 1 })
}

// fillings returns the rows that fill the free cells of row with valid values.
func fillings(m *covary.Model, rows []covary.Row, row covary.Row) []covary.Row {
	return slices.DeleteFunc(slices.Clone(rows), func(full covary.Row) bool {
		return !full.Holds(row.Settings()) || invalidValues(m, full) != invalidValues(m, row)
	})
}

// eachModel calls check with random models that are not void, and their testable rows.
func eachModel(t *testing.T, n int, check func(seed int, r *rng.Rand, m *covary.Model, rows []covary.Row)) {
	for seed := 0; seed < n && !t.Failed(); seed++ {
		r := rng.Rand(seed)
		if m := randomModel(seed, &r); len(modeltest.ValidRows(m.Positive())) > 0 {
			check(seed, &r, m, testable(m))
		}
	}
}

func inputs(m *covary.Model) (n int) {
	for _, p := range m.Params {
		if !p.Output {
			n++
		}
	}
	return n
}

func TestFeaturesWorkTogether(t *testing.T) {
	eachModel(t, 500, func(seed int, r *rng.Rand, m *covary.Model, all []covary.Row) {
		opt := covary.Options{Strength: 1 + r.Intn(min(inputs(m), 3)), Algorithm: covary.Algorithm(r.Intn(9)), Effort: covary.EffortFast, Seed: uint64(seed)}
		if seed%40 == 0 {
			opt.Effort = covary.EffortNormal
		}
		for r.Intn(3) == 0 {
			row := slices.Clone(all[r.Intn(len(all))])
			if p := r.Intn(len(row)); m.Params[p].Values[row[p]].Role == model.Valid {
				row[p] = covary.Free
			}
			opt.Extend = append(opt.Extend, row)
		}
		if opt.DontCare = !opt.Algorithm.KeepsRows() && r.Intn(2) == 0; r.Intn(4) == 0 {
			opt.MaxRows = max(len(opt.Extend)+r.Intn(12), 1)
		}
		result, err := covary.Generate(t.Context(), m, opt)
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		verdict, err := covary.Verify(t.Context(), m, result.Rows, covary.VerifyOptions{Strength: opt.Strength})
		if err != nil || len(verdict.Faults) > 0 || verdict.OK() != result.Complete() {
			t.Fatalf("seed %d: %s, and verify gives %+v, %v", seed, result.Summary(), verdict, err)
		}
		if verdict.OK() && len(result.Rows) < result.LowerBound && opt.Algorithm != covary.AllRows {
			t.Errorf("seed %d: %d rows, under the bound of %d", seed, len(result.Rows), result.LowerBound)
		}
		if opt.MaxRows > 0 && (len(result.Rows) > opt.MaxRows || verdict.OK() && verdict.Covered != result.Share.Covered) {
			t.Errorf("seed %d: %s with a budget of %d; verify counts %d", seed, result.Summary(), opt.MaxRows, verdict.Covered)
		}
		for i, old := range opt.Extend {
			if !result.Rows[i].Holds(old.Settings()) {
				t.Errorf("seed %d: old row %d became %v", seed, i, result.Rows[i])
			}
		}
		for _, row := range result.Rows {
			checkFreeCells(t, seed, m, all, row)
		}
		if opt.Jobs = 1; seed%10 == 0 {
			if again, _ := covary.Generate(t.Context(), m, opt); !reflect.DeepEqual(again.Rows, result.Rows) {
				t.Errorf("seed %d: one thread gives other rows", seed)
			}
		}
	})
}

// checkFreeCells wants every filling of a row's free cells to be valid. With at
// most one output, of two values, that also says that an open output is open.
func checkFreeCells(t *testing.T, seed int, m *covary.Model, all []covary.Row, row covary.Row) {
	want := 1
	for p, v := range row {
		if v == covary.Free {
			want *= len(slices.DeleteFunc(slices.Clone(m.Params[p].Values), func(v covary.Value) bool { return v.Role == model.Invalid }))
		}
	}
	if got := len(fillings(m, all, row)); got != want {
		t.Errorf("seed %d: %d of the %d fillings of %v are valid", seed, got, want, row)
	}
}

func TestAllRowsAreEveryTestableRow(t *testing.T) {
	eachModel(t, 150, func(seed int, _ *rng.Rand, m *covary.Model, all []covary.Row) {
		m.Params[len(m.Params)-1].Output = false
		result, err := covary.Generate(t.Context(), m, covary.Options{Algorithm: covary.AllRows})
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		slices.SortFunc(all, slices.Compare)
		if slices.SortFunc(result.Rows, slices.Compare); !reflect.DeepEqual(result.Rows, all) {
			t.Errorf("seed %d: %d rows, want %d", seed, len(result.Rows), len(all))
		}
	})
}

func TestRepairChangesTheFewestCells(t *testing.T) {
	eachModel(t, 300, func(seed int, r *rng.Rand, m *covary.Model, all []covary.Row) {
		every := modeltest.AllRows(m)
		m.Tests = []covary.Row{every[r.Intn(len(every))], every[r.Intn(len(every))]}
		extension, err := covary.NewExtension(t.Context(), covary.OwnTests(m), true)
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		total := 0
		for i, old := range m.Tests {
			fewest := len(old)
			for _, row := range all {
				changed := slices.DeleteFunc(row.Settings(), func(s covary.Setting) bool { return int(old[s.Param]) == s.Value })
				if !slices.ContainsFunc(changed, func(s covary.Setting) bool { return m.Params[s.Param].Values[s.Value].Role == model.Invalid }) {
					fewest = min(fewest, len(changed))
				}
			}
			if total += fewest; len(old)-len(extension.Rows[i].Settings()) != fewest {
				t.Errorf("seed %d: %v became %v, and %d changes are enough", seed, old, extension.Rows[i], fewest)
			}
		}
		result, err := covary.Generate(t.Context(), m, covary.Options{Extend: extension.Rows, Effort: covary.EffortFast})
		if err != nil || len(extension.Changes(result.Rows)) != total {
			t.Fatalf("seed %d: %v", seed, err)
		}
		if _, err := covary.NewExtension(t.Context(), covary.OwnTests(m), false); (err != nil) != (total > 0) {
			t.Errorf("seed %d: without repair, %d faulty cells give %v", seed, total, err)
		}
	})
}

func TestViolationsBreakEachConstraintAlone(t *testing.T) {
	eachModel(t, 300, func(seed int, r *rng.Rand, m *covary.Model, _ []covary.Row) {
		if m.Params[len(m.Params)-1].Output = false; len(m.Constraints) < 2 {
			return
		}
		m.Constraints[0].Environment = r.Intn(3) == 0
		type way struct {
			constraint int
			covary.Setting
		}
		ways := func(rows []covary.Row) (found map[way]bool, others int) {
			found = map[way]bool{}
			for _, row := range rows {
				c := m.Broken(row)
				rest := covary.Model{Params: m.Params, Constraints: m.Constraints[c+1:]}
				if c < 0 || m.Constraints[c].Environment || rest.Broken(row) >= 0 || invalidValues(m, row) > 0 {
					others++
					continue
				}
				for _, p := range m.Constraints[c].Expr.Params() {
					found[way{c, covary.Setting{Param: p, Value: int(row[p])}}] = true
				}
			}
			return found, others
		}
		v, err := covary.Violate(t.Context(), m, covary.Options{})
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		want, _ := ways(modeltest.AllRows(m))
		if got, others := ways(v.Rows); others > 0 || !maps.Equal(got, want) {
			t.Errorf("seed %d: %d of %d ways, and %d wrong rows", seed, len(got), len(want), others)
		}
	})
}

func TestGivenRowsMustBeValid(t *testing.T) {
	m := parse(t, "a: x, y\nb: 1, 2\nIF [a] = \"x\" THEN [b] = 1;")
	_, err := covary.Generate(t.Context(), m, covary.Options{Extend: []covary.Row{{0, 1}}})
	if _, ok := errors.AsType[*covary.Diagnostic](err); !ok {
		t.Errorf("got %v, want a diagnostic", err)
	}
	old := &table.Bound{Model: m, Extra: []table.Column{{Name: "c"}}}
	if _, err := covary.NewExtension(t.Context(), old, false); err == nil {
		t.Error("a column of no parameter is accepted")
	}
}

func parse(t *testing.T, text string) *covary.Model {
	t.Helper()
	m, err := covary.Parse("m", []byte(text), covary.LoadOptions{})
	if err != nil {
		t.Fatal(err)
	}
	return m
}
