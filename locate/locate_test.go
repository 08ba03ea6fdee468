package locate

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/covary/covary/internal/modeltest"
	"github.com/covary/covary/internal/rng"
	"github.com/covary/covary/model"
)

// narrow runs a search against planted causes, and checks each extra test.
func narrow(t *testing.T, m *model.Model, rows []model.Row, o Options, causes ...model.Tuple) (a *Analysis, extra int) {
	t.Helper()
	seen := slices.Clone(rows)
	a, err := locator(t, m, o).Narrow(t.Context(), results(rows, causes...), 200, func(row model.Row) (Result, error) {
		if m.Broken(row) >= 0 || slices.ContainsFunc(seen, func(r model.Row) bool { return slices.Equal(r, row) }) {
			t.Fatalf("%s: %s asked for %v, which is invalid or not new", m.Name, o.Method, row)
		}
		seen = append(seen, row)
		return result(row, causes), nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return a, len(seen) - len(rows)
}

func TestMethodsFindALoneCause(t *testing.T) {
	for _, method := range Methods() {
		for seed := range 5 {
			random := rng.Rand(seed)
			m := plain(10, 3)
			rows := randomRows(m, 20, &random)
			cause := pick(rows[0], []int{seed, 7})
			if method == Tree { // it has only the suite to go by
				rows = append(rows, randomRows(m, 200, &random)...)
			}
			a, extra := narrow(t, m, rows, Options{Method: method}, cause)
			wantCauses(t, m, a, cause)
			if a.Status != Clear || method == Tree && extra > 0 || method == MaLT && extra > 10 {
				t.Errorf("%s: %s after %d extra tests", method, a.Status, extra)
			}
		}
	}
}

func TestSeveralCauses(t *testing.T) {
	right, wrong := 0, 0
	for seed := range 10 {
		random := rng.Rand(seed)
		m := plain(12, 4)
		rows := randomRows(m, 30, &random)
		causes := []model.Tuple{pick(rows[0], []int{0}), pick(rows[1], []int{2, 3}), pick(rows[2], []int{3, 4, 5})}
		a, _ := narrow(t, m, rows, Options{}, causes...)
		if a.Status != Clear {
			t.Errorf("seed %d: %s", seed, a.Status)
		}
		for _, s := range a.Causes() {
			if slices.ContainsFunc(causes, equalTo(s.Combination)) {
				right++
			} else {
				wrong++
			}
		}
	}
	// A cause whose failures all hold another cannot be seen, and 99% sure is not certain.
	if right < 24 || wrong > 1 {
		t.Errorf("of 30 causes %d were found, and %d false ones", right, wrong)
	}
}

func TestExtraTestsAreValidUnderAnyConstraints(t *testing.T) {
	for seed := range 120 {
		m := modeltest.Random(seed)
		valid := modeltest.ValidRows(m)
		if len(valid) < 2 {
			continue
		}
		random := rng.Rand(seed)
		rng.Shuffle(&random, valid)
		cause := pick(valid[0], []int{0, 1 + random.Intn(len(m.Params)-1)})
		for _, method := range Methods() {
			a, _ := narrow(t, m, valid[:min(len(valid), 6)], Options{Method: method}, cause)
			for _, s := range a.Suspects {
				for _, same := range s.Same {
					if slices.ContainsFunc(valid, func(row model.Row) bool { return row.Holds(same) != row.Holds(s.Combination) }) {
						t.Fatalf("%s: a valid row tells %v from %v", m.Name, same, s.Combination)
					}
				}
			}
		}
	}
}

func TestIndistinguishableCombinationsAreOneCause(t *testing.T) {
	m := plain(6, 2).With(model.Constraint{Expr: model.Call(model.OpIff, model.Is(0, 1), model.Is(1, 0))})
	rows := modeltest.ValidRows(m)
	random := rng.Rand(3)
	rng.Shuffle(&random, rows)
	a, _ := narrow(t, m, rows[:8], Options{}, model.Tuple{{Param: 1, Value: 0}, {Param: 4, Value: 1}})
	got := each(append(a.Suspects[0].Same, a.Suspects[0].Combination), m.Describe)
	slices.Sort(got)
	if want := []string{"p0=1, p1=0, p4=1", "p0=1, p4=1", "p1=0, p4=1"}; a.Status != Clear || !slices.Equal(got, want) {
		t.Errorf("%s: %q, want %q", a.Status, got, want)
	}
}

func TestCauseLargerThanTheOrder(t *testing.T) {
	random := rng.Rand(1)
	m := plain(8, 2)
	rows := randomRows(m, 40, &random)
	cause := pick(rows[0], []int{0, 2, 3, 5, 7})
	for _, method := range []Method{MaLT, FIC} {
		a, _ := narrow(t, m, rows, Options{Method: method}, cause)
		wantCauses(t, m, a, cause)
	}
}

func TestExtraTestsHoldOneInvalidValueAtMost(t *testing.T) {
	m := plain(6, 3)
	for p := range m.Params {
		m.Params[p].Values[2].Role = model.Invalid
	}
	rows := []model.Row{{0, 0, 0, 0, 0, 0}, {1, 1, 1, 1, 1, 1}, {2, 0, 1, 0, 1, 0}, {1, 2, 0, 0, 1, 1}}
	causes := []model.Tuple{{{Param: 0, Value: 2}, {Param: 2, Value: 1}}, {{Param: 1, Value: 2}}}
	for _, method := range Methods() {
		narrow(t, testable(m), rows, Options{Method: method}, causes...)
	}
}

func TestPriorsBreakTies(t *testing.T) {
	m := plain(3, 2)
	tests := []Test{{model.Row{0, 0, 0}, Pass}, {model.Row{1, 1, 1}, Fail}}
	for text, want := range map[string]string{"p2=1=0.4": "p2=1", "P1=0.4": "p1=1", "0.4": "p0=1"} {
		prior, err := ParsePrior(m, text)
		if err != nil {
			t.Fatal(err)
		}
		if got := m.Describe(analyze(t, m, tests, Options{Priors: []Prior{prior}}).Suspects[0].Combination); got != want {
			t.Errorf("with the prior %s, %s is first, want %s", text, got, want)
		}
	}
}

func TestABatchSeparatesTheSuspects(t *testing.T) {
	m := plain(8, 2)
	tests := []Test{{make(model.Row, 8), Pass}, {slices.Repeat(model.Row{1}, 8), Fail}}
	o := Options{Strength: 1, Priors: []Prior{{Every, Every, 1e-6}}}
	batch, err := analyze(t, m, tests, o).Next(t.Context(), 10)
	if err != nil || len(batch) > 4 {
		t.Fatalf("%d tests for 8 suspects; error %v", len(batch), err)
	}
	for p := range 8 {
		cause := model.Tuple{{Param: p, Value: 1}}
		wantCauses(t, m, analyze(t, m, append(results(batch, cause), tests...), o), cause)
	}
}

func TestVerdicts(t *testing.T) {
	a, b, c := model.Row{0, 0}, model.Row{1, 1}, model.Row{0, 1}
	for want, tests := range map[string][]Test{
		"No test has a clear result":     nil,
		"No test failed (2 passed)":      {{a, Pass}, {b, Pass}, {b, Pass}},
		"no combination stands out":      {{a, Fail}, {b, Fail}},
		"None passed":                    {{a, Fail}},
		"1 test both passed and failed":  {{a, Fail}, {b, Pass}, {c, Fail}, {a, Pass}},
		"No test failed consistently":    {{a, Flaky}, {b, Pass}},
		"2 separate causes":              {{a, Fail}, {b, Fail}, {c, Pass}, {model.Row{1, 0}, Pass}},
		"No cause is sure yet":           {{a, Fail}, {b, Pass}},
		"One cause explains every failu": {{a, Fail}, {b, Pass}, {c, Fail}},
	} {
		var text strings.Builder
		o := Options{Priors: []Prior{{Every, Every, 0.001}}}
		if err := (Report{Analysis: analyze(t, plain(2, 2), tests, o)}).WriteText(&text); err != nil || !strings.Contains(text.String(), want) {
			t.Errorf("want %q in:\n%s", want, &text)
		}
	}
}

func TestFailureWithoutASuspect(t *testing.T) {
	m := plain(2, 2)
	m.Params[1].Output = true
	a := analyze(t, m, []Test{{model.Row{0, 0}, Pass}, {model.Row{0, 1}, Fail}}, Options{})
	if next, err := a.Next(t.Context(), 1); len(a.Unexplained) != 1 || a.Status != Open || len(next) > 0 || err != nil {
		t.Errorf("%d unexplained, status %s, next %v, error %v", len(a.Unexplained), a.Status, next, err)
	}
}

func TestBadInput(t *testing.T) {
	m := plain(2, 2)
	for _, o := range []Options{{Method: "guess"}, {Weight: 0.5}, {Confidence: 1}, {Strength: -1}, {Priors: []Prior{{0, 0, 1}}}, {Priors: []Prior{{5, 0, 0.1}}}} {
		if _, err := New(t.Context(), m, o); !errors.As(err, new(*model.Diagnostic)) {
			t.Errorf("%+v: %v", o, err)
		}
	}
	l := locator(t, m, Options{})
	for _, row := range []model.Row{{0}, {0, 2}, {0, model.Free}} {
		if _, err := l.Analyze(t.Context(), []Test{{row, Fail}}); !errors.As(err, new(*model.Diagnostic)) {
			t.Errorf("%v: %v", row, err)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := l.Analyze(ctx, []Test{{model.Row{0, 0}, Fail}}); !errors.Is(err, context.Canceled) {
		t.Errorf("after cancellation: %v", err)
	}
}
