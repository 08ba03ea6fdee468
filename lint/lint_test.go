package lint

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/covary/covary/lang"
	"github.com/covary/covary/model"
)

func read(t *testing.T, content string) *model.Model {
	t.Helper()
	m, err := lang.Read("m", []byte(content), lang.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func run(t *testing.T, m *model.Model, opts Options) *Report {
	t.Helper()
	r, err := Run(t.Context(), m, opts)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// brief lists the findings of a kind as "subject@line[reasons]".
func brief(r *Report, kind Kind) string {
	var all []string
	for _, f := range r.Findings {
		if f.Kind == kind {
			var lines []int32
			for _, reason := range f.Because {
				lines = append(lines, reason.Pos.Line)
			}
			all = append(all, fmt.Sprintf("%s@%d%v", f.Subject, f.Pos.Line, lines))
		}
	}
	return strings.Join(all, "; ")
}

func TestKinds(t *testing.T) {
	// Constraints start on line 11 of flat, and on line 12 of tree.
	const flat = "[System]\nName: m\n[Parameter]\nA (int): 0, 1\nB (int): 0, 1\nC (int): 0, 1\nx (int): 0, 2, 4\np (boolean): true, false\nos (enum): mac, win, bad ; none, worse\n[Constraint]\n"
	const tree = "features\n R\n  optional\n   A\n    optional\n     A1\n   B\n  alternative\n   X\n   Y\nconstraints\n"
	for _, c := range []struct {
		model string
		kind  Kind
		want  string
	}{
		{flat + "!(A = 0 && C = 0)\n!(B = 0 && C = 1)", Implied, "A=0, B=0@12[11 12]"},
		{flat + "!(A = 0 && C = 0)\n!(B = 0 && C = 1)\nA + B > 0", Implied, ""},
		{flat + "p\nA = 0\n!p", Void, "m@13[11 13]"},
		{flat + "x > A * 2 || x > 0", Dead, "x=0@7[11]"},
		{flat + `os != "none"`, Dead, "os=none@9[11]"},
		{flat + `os = "none" => p`, Redundant, ""},
		{flat + `os = "bad" => os = "none"`, Dead, "os=bad@9[11]"},
		{flat + "p || !p\nx >= 0", Tautology, "p || !p@11[]; x >= 0@12[]"},
		{flat + "p => A = 1\nA = 0 => !p", Duplicate, "A = 0 => !p@12[11]"},
		{flat + "p => A = 1\nA = 1 => B = 1\np => B = 1", Redundant, "p => B = 1@13[11 12]"},
		{flat + "A <= B\nA > B => p\nC = 1 && p => false", Vacuous, "A > B => p@12[11]"},
		{flat + "x = 3 || p\nx > 3 || p\n-1 < x || p\nx <= 4 || p\n4 < x || p", OutOfDomain, "x = 3 || p@11[]; -1 < x || p@13[]; 4 < x || p@15[]"},
		{flat + "p => A = 1 => B = 1\n(p => A = 1) => C = 1", Chain, "p => A = 1 => B = 1@11[]"},
		{flat + "4 / x > 1\nB != 0 => x / B > 1\nC = 0 || x % C = 0\nx / 2 < 3", DivisionByZero, "4 / x > 1@11[]"},
		{flat + "x > 0\n4 / x > 0", DivisionByZero, ""},
		{tree + " A => X\n A => Y", Dead, "A@4[8 12 13]; A1@6[6 8 12 13]"},
		{tree + " A => X\n A => Y", FalseOptional, ""},
		{tree + " X => B\n Y => B", Core, "R@2[2]; B@7[2 8 12 13]"},
		{tree + " A => B\n B => A1", FalseOptional, "A1@6[12 13]"},
		{tree + " A => B\n B => A1", AtomicSet, "A, A1, B@4[6 12 13]"},
		{tree + " A1 => A", Duplicate, "A1 => A@12[6]"},
		{tree + " A => X", Implied, "A=true, Y=true@12[8 12]; A1=true, X=false@12[6 12]; A1=true, Y=true@12[6 8 12]"},
		{"features\n R\n  optional\n   Integer n\nconstraints\n n >= 1 & n <= 9", Redundant, ""},
		{"a: 1, 2\nb: 1, 2\nIF [a] = 7 THEN [b] = 1;", Reading, "m:3:10@3[]"},
	} {
		if got := brief(run(t, read(t, c.model), Options{}), c.kind); got != c.want {
			t.Errorf("%s\n%s: got %q, want %q", c.model, c.kind, got, c.want)
		}
	}
}

func chain(n int) string {
	text := fmt.Sprintf("p cnf %d %d\n", n, n-1)
	for v := 1; v < n; v++ {
		text += fmt.Sprintf("-%d %d 0\n", v, v+1)
	}
	return text
}

func TestCapIsStated(t *testing.T) {
	m := read(t, chain(40))
	const implied = 39 * 38 / 2
	for most, notes := range map[int]int{implied: 0, implied - 1: 1} {
		r := run(t, m, Options{MaxImplied: most})
		if len(r.Findings) != most || len(r.Notes) != notes || r.Pairs.Excluded != implied+39 || r.Configurations.Int64() != 41 {
			t.Errorf("%d findings, notes %v, %d pairs excluded, %d configurations", len(r.Findings), r.Notes, r.Pairs.Excluded, r.Configurations)
		}
	}
}

func TestSpentBudgetIsStated(t *testing.T) {
	m := read(t, chain(40)+"\n").With(model.Constraint{Expr: model.Is(0, model.True)})
	a, err := analyse(t.Context(), m, nil)
	if err != nil {
		t.Fatal(err)
	}
	l := &linter{a, &Report{}, 0}
	if err := l.checkAll(nil, Options{MaxImplied: 1}); err != nil {
		t.Fatal(err)
	}
	if r := l.report; len(r.Findings) != 40 || r.Configurations != nil || !slices.ContainsFunc(r.Notes, func(n string) bool { return strings.Contains(n, "not minimal") }) {
		t.Errorf("%d findings, %d configurations, notes %v", len(r.Findings), r.Configurations, r.Notes)
	}
}

func TestQuickSaysWhenItIsNotEnough(t *testing.T) {
	small, large := read(t, chain(10)), read(t, "[Parameter]\na (int): 1..900\nb (int): 1..900\n[Constraint]\na + b <= 900")
	if r := run(t, small, Options{Quick: true}); r.OverBudget || len(r.Findings) != 9*8/2 {
		t.Errorf("%d findings, notes %v", len(r.Findings), r.Notes)
	}
	if r := run(t, large, Options{Quick: true}); !r.OverBudget || r.Pairs.Exact {
		t.Errorf("a quick run settled %d pairs", r.Pairs.Total)
	}
	const allowed = 899 * 900 / 2
	if r := run(t, large, Options{}); r.OverBudget || r.Pairs.Total-r.Pairs.Excluded != allowed || r.Configurations.Int64() != allowed {
		t.Errorf("%d pairs excluded, %d configurations, notes %v", r.Pairs.Excluded, r.Configurations, r.Notes)
	}
}

func TestArithmeticTooWideToFlatten(t *testing.T) {
	if _, err := exec.LookPath("z3"); err != nil {
		t.Skip("z3 is not installed")
	}
	text := "[System]\nName: m\n[Parameter]\n"
	for p, name := range []string{"a", "b", "c", "d"} {
		text += name + " (int): 1"
		for v := 1; v < 45; v++ {
			text += fmt.Sprint(", ", v*v*(p+2)+v)
		}
		text += "\n"
	}
	m := read(t, text+"p (boolean): true, false\n[Constraint]\np => a * b * c * d < 0\np => a * b * c * d < 1")
	a, err := analyse(t.Context(), m, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer a.close()
	r := run(t, m, Options{})
	if !a.isWide() || !strings.HasPrefix(brief(r, Dead), "p@8[1") || !strings.HasSuffix(brief(r, Duplicate), "@11[10]") {
		t.Errorf("wide: %v; findings: %v", a.isWide(), r.Findings)
	}
}

func TestABudgetThatNeedsAdders(t *testing.T) {
	var params, terms strings.Builder
	for i := range 60 {
		fmt.Fprintf(&params, "b%d (boolean)\n", i)
		fmt.Fprintf(&terms, " + %d*count(b%d)", 20+i*i*37%181, i)
	}
	m := read(t, "[Parameter]\n"+params.String()+"[Constraint]\n0"+terms.String()+" <= 3000")
	for _, chosen := range []int{0, 7, 20} {
		row := make(model.Row, len(m.Params))
		for p := range chosen {
			row[3*p] = model.True
		}
		p, err := newProver(t.Context(), m, row, newSubset(1, 1))
		if err != nil {
			t.Fatalf("with %d chosen: %v", chosen, err)
		}
		p.close()
	}
}

func TestCancel(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Run(ctx, read(t, chain(40)), Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

// The published statistics also call the children of dead features false-optional.
func TestPublishedAnomalies(t *testing.T) {
	const corpus = "../../shared/corpus/"
	table, err := os.ReadFile(corpus + "peers/anomalies.tsv")
	if err != nil {
		t.Skip("no corpus")
	}
	for _, line := range strings.Split(strings.TrimSpace(string(table)), "\n")[1:] {
		name, want, _ := strings.Cut(line, "\t")
		content, err := os.ReadFile(corpus + name)
		if err != nil {
			t.Fatal(err)
		}
		m := read(t, string(content))
		r, count, dead := run(t, m, Options{MaxImplied: 1}), map[Kind]int{}, map[int]bool{}
		for _, f := range r.Findings {
			if count[f.Kind]++; f.Kind == Dead {
				dead[f.Values[0].Param] = true
			}
		}
		for _, g := range m.Groups {
			if dead[g.Parent] && g.Kind != model.MandatoryGroup {
				count[FalseOptional] += len(g.Children)
			}
		}
		if got := fmt.Sprintf("%d\t%d\t%d\t%d\t%d", len(m.Params), count[Core], count[Dead], count[FalseOptional], len(r.Configurations.String())); got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}
