package locate

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/covary/covary/internal/modeltest"
	"github.com/covary/covary/internal/rng"
	"github.com/covary/covary/model"
)

// plain returns a model without constraints, of k parameters with v values each.
func plain(k, v int) *model.Model {
	m := &model.Model{}
	for p := range k {
		param := model.Param{Name: fmt.Sprint("p", p)}
		for i := range v {
			param.Values = append(param.Values, model.Value{Text: fmt.Sprint(i)})
		}
		m.Params = append(m.Params, param)
	}
	return m
}

func randomRows(m *model.Model, n int, random *rng.Rand) []model.Row {
	rows := make([]model.Row, n)
	for i := range rows {
		for _, p := range m.Params {
			rows[i] = append(rows[i], uint16(random.Intn(len(p.Values))))
		}
	}
	return rows
}

func result(row model.Row, causes []model.Tuple) Result {
	if slices.ContainsFunc(causes, row.Holds) {
		return Fail
	}
	return Pass
}

func results(rows []model.Row, causes ...model.Tuple) []Test {
	return each(rows, func(row model.Row) Test { return Test{row, result(row, causes)} })
}

func locator(t testing.TB, m *model.Model, o Options) *Locator {
	t.Helper()
	l, err := New(t.Context(), m, o)
	if err != nil {
		t.Fatal(err)
	}
	return l
}

func analyze(t testing.TB, m *model.Model, tests []Test, o Options) *Analysis {
	t.Helper()
	a, err := locator(t, m, o).Analyze(t.Context(), tests)
	if err != nil {
		t.Fatal(err)
	}
	return a
}

// suspicious lists, the slow way, the combinations in some failing test and no passing one.
func suspicious(tests []Test, order int) []model.Tuple {
	var found []model.Tuple
	for _, test := range tests {
		for subset := 1; subset < 1<<len(test.Row); subset++ {
			c := slices.DeleteFunc(test.Row.Settings(), func(s model.Setting) bool { return subset>>s.Param&1 == 0 })
			cleared := slices.ContainsFunc(tests, func(u Test) bool { return u.Result == Pass && u.Row.Holds(c) })
			if len(c) <= order && !cleared && !slices.ContainsFunc(found, equalTo(c)) {
				found = append(found, c)
			}
		}
	}
	return found
}

// enumerate returns each suspect's posterior, by trying every set of them as the causes.
func enumerate(tests []Test, suspects []model.Tuple, prior func(model.Tuple) float64) (posterior []float64, evidence float64) {
	posterior = make([]float64, len(suspects))
	for subset := range 1 << len(suspects) {
		weight := 1.0
		var causes []model.Tuple
		for i, c := range suspects {
			if subset>>i&1 == 1 {
				weight, causes = weight*prior(c), append(causes, c)
			} else {
				weight *= 1 - prior(c)
			}
		}
		if slices.ContainsFunc(tests, func(u Test) bool { return result(u.Row, causes) != u.Result }) {
			continue
		}
		evidence += weight
		for i := range suspects {
			posterior[i] += weight * float64(subset>>i&1)
		}
	}
	for i := range posterior {
		posterior[i] /= evidence
	}
	return posterior, evidence
}

func TestPosteriorsMatchEnumeration(t *testing.T) {
	compared := 0
	for seed := range 400 {
		random := rng.Rand(seed)
		m := plain(3+random.Intn(2), 2+random.Intn(2))
		rows := modeltest.AllRows(m)
		rng.Shuffle(&random, rows)
		tests := each(rows[:4+random.Intn(5)], func(row model.Row) Test { return Test{row, Result(random.Intn(5) / 3)} })
		o := Options{Strength: 1 + random.Intn(2), Top: 100}
		priors := map[model.Setting]float64{}
		for p, param := range m.Params {
			for v := range param.Values {
				probability := []float64{1e-6, 0.01, 0.1, 0.3, 0.8}[random.Intn(5)]
				priors[model.Setting{Param: p, Value: v}], o.Priors = probability, append(o.Priors, Prior{p, v, probability})
			}
		}
		a := analyze(t, m, tests, o)
		suspects := suspicious(tests, a.Order)
		if a.Failed == 0 || a.Passed == 0 || len(suspects) > 13 {
			continue
		}
		want, _ := enumerate(tests, suspects, func(c model.Tuple) float64 {
			prior := 1.0
			for _, s := range c {
				prior *= priors[s]
			}
			return prior
		})
		if len(a.Suspects) != len(suspects) || a.Suspicious != len(suspects) || !a.Exact {
			t.Fatalf("seed %d: %d suspects (exact: %v), want %d", seed, len(a.Suspects), a.Exact, len(suspects))
		}
		for _, s := range a.Suspects {
			if p := want[slices.IndexFunc(suspects, equalTo(s.Combination))]; !(math.Abs(s.Probability-p) <= 1e-9*p) {
				t.Fatalf("seed %d: %s has probability %g, want %g", seed, m.Describe(s.Combination), s.Probability, p)
			}
		}
		compared++
	}
	if compared < 100 {
		t.Errorf("only %d cases were small enough to compare", compared)
	}
}

func TestApproximationIsCloseToExact(t *testing.T) {
	compared, worst := 0, 0.0
	for seed := range 60 {
		random := rng.Rand(seed)
		m := plain(12, 3)
		rows := randomRows(m, 25, &random)
		var causes []model.Tuple
		for i := range 1 + seed%3 {
			causes = append(causes, pick(rows[i], []int{i, 3 + random.Intn(9)}))
		}
		for _, p := range analyze(t, m, results(rows, causes...), Options{}).parts {
			if !p.weighExactly() {
				continue
			}
			exact := each(p.classes, func(c *class) float64 { return c.prior * c.lift })
			explanations, err := p.explain(t.Context())
			if err != nil {
				t.Fatal(err)
			}
			p.weighBy(explanations)
			for i, c := range p.classes {
				worst = max(worst, math.Abs(c.prior*c.lift-exact[i]))
			}
			compared++
		}
	}
	if compared < 50 || !(worst < 0.05) {
		t.Errorf("over %d parts, probabilities differ by up to %g", compared, worst)
	}
}

func TestManyFailuresAreApproximated(t *testing.T) {
	random := rng.Rand(1)
	m := plain(15, 3)
	causes := []model.Tuple{{{Param: 3, Value: 1}}, {{Param: 5, Value: 0}, {Param: 9, Value: 1}}}
	a := analyze(t, m, results(randomRows(m, 400, &random), causes...), Options{})
	if a.Exact || a.Status != Clear || a.Failed < 128 {
		t.Fatalf("exact %v, status %s, %d failures", a.Exact, a.Status, a.Failed)
	}
	wantCauses(t, m, a, causes...)
}

func TestDeepExplanationsAreNotOverconfident(t *testing.T) {
	random := rng.Rand(1)
	m := plain(20, 5)
	tests := each(randomRows(m, 200, &random), func(row model.Row) Test { return Test{row, Result(random.Intn(2))} })
	if a := analyze(t, m, tests, Options{}); a.Status != Open || len(a.Causes()) > 10 {
		t.Errorf("results at random are %s, with %d causes", a.Status, len(a.Causes()))
	}
}

func wantCauses(t *testing.T, m *model.Model, a *Analysis, causes ...model.Tuple) {
	t.Helper()
	got := each(a.Causes(), func(s Suspect) string { return m.Describe(s.Combination) })
	want := each(causes, m.Describe)
	slices.Sort(got)
	slices.Sort(want)
	if !slices.Equal(got, want) {
		t.Errorf("%s found %q, want %q", a.Method, got, want)
	}
}

// BenchmarkAnalyze has 200 parameters and 200 tests, of which 10 fail.
func BenchmarkAnalyze(b *testing.B) {
	for _, v := range []int{2, 4, 10, 50} {
		b.Run(fmt.Sprint(v, "values"), func(b *testing.B) {
			random := rng.Rand(1)
			m := plain(200, v)
			tests := results(randomRows(m, 200, &random))
			for i := range 10 {
				tests[i].Result = Fail
			}
			for b.Loop() {
				analyze(b, m, tests, Options{})
			}
		})
	}
}
