package compose_test

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/covary/covary"
	"github.com/covary/covary/compose"
	"github.com/covary/covary/internal/modeltest"
	"github.com/covary/covary/internal/rng"
	"github.com/covary/covary/model"
)

func parse(t testing.TB, source string) *model.Model {
	t.Helper()
	m, err := covary.Parse("m", []byte(source), covary.LoadOptions{})
	if err != nil {
		t.Fatalf("%v\n%s", err, source)
	}
	return m
}

// composed returns a suite as it reads back from its JSON.
func composed(t *testing.T, m *model.Model, opt covary.ComposeOptions) (*compose.Suite, string) {
	t.Helper()
	opt.Effort = covary.EffortFast
	c, err := covary.Compose(t.Context(), m, opt)
	if err != nil {
		t.Fatal(err)
	}
	var b bytes.Buffer
	if err := c.Write(&b); err != nil {
		t.Fatal(err)
	}
	suite, err := compose.Read("s", b.Bytes(), m)
	if err != nil {
		t.Fatal(err)
	}
	return suite, b.String()
}

// randomStructure has a chain through all components, and optional children anywhere.
func randomStructure(r *rng.Rand) string {
	var b strings.Builder
	n := 1 + r.Intn(4)
	for c := range n {
		fmt.Fprintf(&b, "[Component: c%d]\n", c)
		attributes := max(r.Intn(3), 2-n)
		for a := range attributes {
			fmt.Fprintf(&b, "a%d (int): 0..%d\n", a, 1+r.Intn(2))
		}
		if c+1 < n {
			fmt.Fprintf(&b, "[Child]\nnext (c%d): %s\n", c+1, []string{"1", "0..1", "1..*", "0, 3"}[r.Intn(4)])
		}
		for other := range r.Intn(3) {
			if fmt.Fprintf(&b, "[Child]\nother%d (c%d): 0..1\n", other, r.Intn(n)); attributes > 0 {
				fmt.Fprintf(&b, "[Constraint]\nother%d > 0 => a0 = %d\n", other, r.Intn(2))
			}
		}
	}
	return b.String()
}

// chains collects, by brute force, every downward chain of at most so many children.
func chains(e *compose.Element, open []string, longest int, found map[string]bool) {
	open = append(slices.Clip(open), fmt.Sprint(e.Component))
	open = open[max(len(open)-longest, 0):]
	for child, elements := range e.Children {
		longer := make([]string, len(open))
		for i := range open {
			longer[i] = fmt.Sprint(open[i], ">", child)
			found[longer[i]] = found[longer[i]] || len(elements) > 0
		}
		for _, inner := range elements {
			chains(inner, longer, longest, found)
		}
	}
}

func TestSuitesCoverEveryComponentAndPath(t *testing.T) {
	for seed := range 120 {
		r := rng.Rand(seed)
		source := randomStructure(&r)
		m := parse(t, source)
		opt := covary.ComposeOptions{Loops: covary.Loops(seed % 3)}
		if len(m.Components) <= 2 && seed%2 == 0 { // sizes multiply with each level
			opt.Integration = covary.TWay
		}
		suite, _ := composed(t, m, opt)
		for _, flat := range suite.Flatten() {
			goals := modeltest.Everything(flat.Model, min(2, len(flat.Model.Params)))
			if slices.ContainsFunc(flat.Rows, func(row model.Row) bool { return flat.Model.Broken(row) >= 0 }) || len(flat.Rows) == 0 ||
				len(modeltest.Tuples(flat.Model, flat.Rows, goals)) != len(modeltest.Tuples(flat.Model, modeltest.ValidRows(flat.Model), goals)) {
				t.Fatalf("seed %d: %s is invalid or incomplete\n%s", seed, flat.Model.Name, source)
			}
		}
		found := map[string]bool{}
		for _, test := range suite.Tests {
			chains(test, nil, len(m.Components)+1, found)
		}
		var walk func(chain string, visited []int)
		walk = func(chain string, visited []int) {
			for i, child := range m.Components[visited[len(visited)-1]].Children {
				longer, at := fmt.Sprint(chain, ">", i), slices.Index(visited, child.Component)
				owed := map[covary.Loops]bool{covary.RoundTrip: at == 0, covary.EdgePair: len(visited) == 2, covary.PrimePath: at <= 0}[opt.Loops]
				if owed && !found[longer] {
					t.Fatalf("seed %d: %s coverage lacks %s\n%s", seed, opt.Loops, longer, source)
				}
				if at < 0 || len(visited) == 1 && opt.Loops == covary.EdgePair {
					walk(longer, append(slices.Clip(visited), child.Component))
				}
			}
		}
		for c := range m.Components {
			walk(fmt.Sprint(c), []int{c})
		}
		if v, err := covary.VerifyNested(t.Context(), suite, opt.Loops, covary.VerifyOptions{}); err != nil || !v.OK() {
			t.Fatalf("seed %d: %+v, %v", seed, v, err)
		}
	}
}

const family = "[Component: parent]\np: 1, 2, 3\n[Child]\nkid: 0..1\n[Component: kid]\nx: a, [b]\ny: c, d"

func TestChildSuiteIsAParameterOfItsParent(t *testing.T) {
	for way, want := range map[covary.Integration]int{covary.OneWay: 3 + 4, covary.TWay: 3 + 3*4} {
		_, written := composed(t, parse(t, family), covary.ComposeOptions{Integration: way})
		tests := strings.Split(strings.ReplaceAll(strings.Trim(written, "[]\n"), ",\n", "\n"), "\n")
		if slices.Sort(tests); len(tests) != want || len(slices.Compact(tests)) != want {
			t.Errorf("want %d different tests:\n%s", want, written)
		}
	}
}

func TestUnitSuiteHasDefaultsElsewhere(t *testing.T) {
	_, written := composed(t, parse(t, family), covary.ComposeOptions{Unit: "kid"})
	if strings.Count(written, `{"p":1,"kid":[{"x"`) != 4 || strings.Count(written, "\n") != 6 {
		t.Error(written)
	}
	_, written = composed(t, parse(t, family), covary.ComposeOptions{Unit: "parent"})
	if strings.Count(written, `"kid":[{"x":"b","y":"c"}]`) != 3 || strings.Count(written, `"kid":[]`) != 3 {
		t.Error(written)
	}
}

func TestATestHasOneInvalidValueAtMost(t *testing.T) {
	_, written := composed(t, parse(t, "[Component: p]\na: x ; bad1\n[Child]\nk: 2\n[Component: k]\nb: x, y ; bad2\nc: x ; bad3"), covary.ComposeOptions{})
	for test := range strings.Lines(written) {
		if strings.Count(test, "bad") > 1 {
			t.Error(test)
		}
	}
	if !strings.Contains(written, "bad1") || !strings.Contains(written, "bad2") || !strings.Contains(written, "bad3") {
		t.Error(written)
	}
}

func TestFaults(t *testing.T) {
	for source, want := range map[string]string{
		"[Component: a]\n[Child]\nb: 1\n[Component: b]\n[Child]\na: 1..*":                    "without end",
		"[Component: a]\n[Child]\nb: 0..1\n[Constraint]\nb = 0\n[Component: b]":              `no input can hold a "b"`,
		"[Component: a]\nx: 1\n[Component: b]":                                               `"b" is no part of "a"`,
		"[Component: a]\n[Child]\ntaks: 1\n[Component: task]":                                `did you mean "task"?`,
		"[Component: a]\n[Child]\na: some":                                                   "a number of children",
		"[Component: a]\n[Child]\na: 0..1 ; two-way":                                         "one-way or t-way",
		"[Component: a]\nx: 1\n[Component: a]":                                               "a name of its own",
		"x (int): 1\n[Component: a]":                                                         "belongs to no component",
		"[Parameter]\nx: 1\n[Child]\na: 1":                                                   "only a component has children",
		"[Component: a]\n[Child]\nb: 5000\n[Component: b]\n[Child]\nc: 5000\n[Component: c]": "more than 2000000 elements",
	} {
		m, err := covary.Parse("m", []byte(source), covary.LoadOptions{})
		if err == nil {
			_, err = covary.Compose(t.Context(), m, covary.ComposeOptions{})
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s\ngives %v\nwant  %s", source, err, want)
		}
	}
}

func TestFaultsInSuites(t *testing.T) {
	m := parse(t, family)
	for suite, want := range map[string]string{
		"":                          "empty",
		"p,kid\n1,0":                "nested JSON",
		"[{\"p\":1},\n{\"p\":7}]":   "s:2:",
		`[{"q":1}]`:                 `"q"`,
		`[{"p":[1]}]`:               "single value",
		`[{"kid":1}]`:               "an array of objects",
		`[{"kid":[{},{}]}]`:         `has 2 of "kid"`,
		`[{"p":1,"p":2}]`:           "duplicate",
		`[] []`:                     "more after",
		`[{"p":1,"kid":[{"x":"a"}]`: "not valid JSON",
	} {
		if _, err := compose.Read("s", []byte(suite), m); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s\ngives %v\nwant  %s", suite, err, want)
		}
	}
}

func TestLimits(t *testing.T) {
	// structure gives component i the children that held returns, each with these counts.
	structure := func(n int, counts string, held func(i int) (from, to int)) string {
		var b strings.Builder
		for i := range n {
			fmt.Fprintf(&b, "[Component: c%d]\nx: 1, 2\n[Child]\n", i)
			for child, to := held(i); child < to; child++ {
				fmt.Fprintf(&b, "c%d: %s\n", child, counts)
			}
		}
		return b.String()
	}
	all := func(n int) string { return structure(n, "0..1", func(int) (int, int) { return 0, n }) }
	doubling := structure(60, "2", func(i int) (int, int) { return i + 1, min(i+2, 60) }) + "c0: 0..1\n"
	for _, c := range []struct {
		source string
		loops  covary.Loops
		advice string
	}{
		{all(12), covary.RoundTrip, "use --loops edge-pair"},
		{all(12), covary.PrimePath, "use --loops edge-pair"},
		{all(30), covary.EdgePair, "fewer kinds of children"},
		{doubling, covary.RoundTrip, "lower the numbers of children"},
	} {
		_, err := covary.Compose(t.Context(), parse(t, c.source), covary.ComposeOptions{Loops: c.loops})
		if limit, ok := errors.AsType[*model.LimitError](err); !ok || !strings.Contains(limit.Message, c.advice) {
			t.Errorf("%v: got %v, want a limit that says %q", c.loops, err, c.advice)
		}
	}
	_, err := compose.Read("s", []byte("[{}"+strings.Repeat(",{}", model.MaxElements)+"]"), parse(t, "[Component: a]\nx: 1, 2"))
	if limit, ok := errors.AsType[*model.LimitError](err); !ok || !strings.Contains(limit.Message, "split the suite") {
		t.Errorf("reading too many elements: %v", err)
	}
}

func FuzzRead(f *testing.F) {
	m := parse(f, family+"\n[Substitution]\nz: str(x)")
	f.Add([]byte(`[{"p":1,"kid":[{"x":"a","y":null,"z":"a"}]},{"p":"*"}]`))
	f.Fuzz(func(t *testing.T, data []byte) {
		compose.IsNested(data)
		suite, err := compose.Read("s", data, m)
		if err == nil {
			_, err = covary.VerifyNested(t.Context(), suite, covary.PrimePath, covary.VerifyOptions{})
		}
		if _, isFault := errors.AsType[*model.Diagnostic](err); err != nil && !isFault {
			t.Fatalf("%T: %v", err, err)
		}
	})
}
