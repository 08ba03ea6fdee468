package lang_test

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/covary/covary/internal/modeltest"
	"github.com/covary/covary/lang"
	"github.com/covary/covary/model"
)

func mustRead(t testing.TB, source string) *model.Model {
	t.Helper()
	return mustReadAs(t, "", source)
}

func mustReadAs(t testing.TB, format, source string) *model.Model {
	t.Helper()
	m, err := lang.Read("m", []byte(source), lang.Options{From: strings.TrimSuffix(format, "-extended")})
	if err != nil {
		t.Fatalf("%v\nin:\n%s", err, source)
	}
	return m
}

// described returns the valid rows by name, whatever the order of the values.
func described(m *model.Model) map[string]bool {
	rows := map[string]bool{}
	for _, row := range modeltest.ValidRows(m) {
		rows[m.Describe(row.Settings())] = true
	}
	return rows
}

// asFeatures returns the row of a converted UVL model that stands for a row of m.
func asFeatures(m, features *model.Model, row model.Row) model.Row {
	selected := make(model.Row, len(features.Params))
	selected[0] = model.True
	for p, param := range m.Params {
		if selected[features.Find(param.Name)] = row[p]; param.Kind != model.Bool {
			selected[features.Find(param.Name)] = model.True
			selected[features.Find(param.Name+"="+param.Values[row[p]].Text)] = model.True
		}
	}
	return selected
}

func TestWriteThenReadKeepsValidRows(t *testing.T) {
	for _, format := range []string{"acts", "acts-extended", "acts-xml", "pict", "ctwedge", "uvl"} {
		t.Run(format, func(t *testing.T) {
			for seed := range 200 {
				m := modeltest.Random(seed)
				written, _, err := lang.Write(m, format)
				if err != nil {
					t.Fatalf("seed %d: %v", seed, err)
				}
				back, same := mustRead(t, written), true
				if format == "uvl" {
					same = !slices.ContainsFunc(modeltest.AllRows(m), func(row model.Row) bool {
						return (m.Broken(row) < 0) != (back.Broken(asFeatures(m, back, row)) < 0)
					})
				} else {
					same = slices.EqualFunc(modeltest.ValidRows(m), modeltest.ValidRows(back), slices.Equal) && declared(m, false) == declared(back, false)
				}
				if !same {
					t.Fatalf("seed %d: other rows in:\n%s", seed, written)
				}
			}
		})
	}
}

// declared lists all that a model says beside its constraints.
func declared(m *model.Model, hints bool) string {
	var b strings.Builder
	for _, p := range m.Params {
		fmt.Fprintf(&b, "%q %v:", p.Name, p.Output)
		for _, v := range p.Values {
			if fmt.Fprintf(&b, " %q %v", v.Text, v.Role); hints {
				fmt.Fprint(&b, v.Base, v.Weight, v.Aliases)
			}
		}
		b.WriteByte('\n')
	}
	for _, r := range slices.Concat(m.Relations, m.SubModels) {
		fmt.Fprintln(&b, r.Params, r.Strength)
	}
	if hints {
		fmt.Fprintln(&b, m.Tests)
	}
	return b.String()
}

var unusual = []string{
	"a b", "größe", "日本語", "x-y", "3D", "1", "3.10", "1e3", "true", "not", "in", "count", "and", "step", "Model", "IF", "NOT x",
	"# n", "-- n", "// n", "a:b", "a,b", "a;b", `a"b`, "a'b", `a\`, "a`b", "[a]", "a]", "{a}", "(a)", "f(2)", "a (int)", "a (int): b",
	"~a", "a|b", "<other>", "$a", "a @ 2", "*", "", " a", "a\nb", "a&<b>", "a=b", "a#b", "a/*b", "other", "Z", "1..3", "a\tb", "a  b", "a\u00a0b", "N/A", "-1", "+1", "1.", "007", "0x10", "a #b", "a -- b", "&amp;", "]]>", "THEN", "a bool", "a THEN b",
}

func TestUnusualNamesSurviveFeatureFormatsOrAreRefused(t *testing.T) {
	for _, format := range []string{"uvl", "dimacs"} {
		for _, s := range unusual {
			m := &model.Model{
				Params:      []model.Param{{Name: s, Kind: model.Bool, Values: model.BoolValues()}, {Name: "last", Kind: model.Bool, Values: model.BoolValues()}},
				Constraints: []model.Constraint{{Expr: model.Call(model.OpImplies, model.Is(0, model.True), model.Is(1, model.True))}},
			}
			written, warnings, err := lang.Write(m, format)
			if _, refused := errors.AsType[*model.Diagnostic](err); refused || s == "" {
				continue
			}
			back := mustRead(t, written)
			if back.Find(s) < 0 && !strings.Contains(fmt.Sprint(warnings), strconv.Quote(s)) || len(described(back)) != 3 {
				t.Errorf("%s changes %q:\n%s", format, s, written)
			}
		}
	}
}

func TestUnusualTextSurvivesOrIsRefused(t *testing.T) {
	for _, format := range []string{"acts", "acts-extended", "acts-xml", "pict", "ctwedge"} {
		kept := 0
		for _, s := range unusual {
			for _, as := range [][2]string{{s, "v"}, {"p", s}} {
				m := &model.Model{
					Params: []model.Param{
						{Name: as[0], Values: []model.Value{{Text: as[1], Weight: 2}, {Text: "z"}}},
						{Name: "other", Values: []model.Value{{Text: as[1]}, {Text: "y"}}},
					},
					Constraints: []model.Constraint{{Expr: model.Call(model.OpImplies, model.Is(0, 0), model.Not(model.Is(1, 0)))}},
					Tests:       []model.Row{{0, 1}, {model.Free, 0}},
				}
				if as[0] == "other" {
					continue
				}
				written, warnings, err := lang.Write(m, format)
				if _, refused := errors.AsType[*model.Diagnostic](err); refused {
					continue
				}
				kept++
				from := ""
				if strings.Contains(fmt.Sprint(warnings), "--from "+format) {
					from = format
				}
				back := mustReadAs(t, from, written)
				if hints := format == "acts-extended"; !maps.Equal(described(m), described(back)) || declared(m, hints) != declared(back, hints) {
					t.Errorf("%s changes %q:\n%s", format, as, written)
				}
			}
		}
		if kept < len(unusual)/2 {
			t.Errorf("%s took only %d models", format, kept)
		}
	}
}

const (
	richACTS = `[Parameter]
pay (enum) : [card], gift voucher, a:b ; expired
qty (int) : [1], 2, 50 ; -1
member (boolean) : [TRUE], FALSE
[Relation]
R1 : (pay, qty, member, 3)
[Constraint]
pay = "a:b" => qty < 50
[Test Set]
member, pay
true, *
`
	richPICT = `Drink: tea (5), coffee | espresso, ~mud
Cups: 1, 2, ~-1
Size: S, L
$Result: ok, error
{ Cups, Size } @ 2
IF IsNegative() THEN [$Result] = "error" ELSE [$Result] = "ok";
`
)

func TestWriteKeepsWhatTheFormatHas(t *testing.T) {
	for format, source := range map[string]string{
		"acts": richACTS, "acts-xml": richACTS, "pict": richPICT,
		"acts-extended": richACTS + "[Output]\nresult: ok, bad\n[Weight]\nqty = 2 : 0.5\n[Environment]\nmember\n",
	} {
		m := mustRead(t, source)
		written, warnings, err := lang.Write(m, format)
		if err != nil || warnings != nil {
			t.Fatal(format, err, warnings)
		}
		back := mustRead(t, written)
		last := len(m.Constraints) - 1
		if declared(m, true) != declared(back, true) || !maps.Equal(described(m), described(back)) || m.Constraints[last].Environment != back.Constraints[last].Environment {
			t.Errorf("%s changes the model:\n%s", format, written)
		}
	}
}

func TestWriteRefusesOrWarns(t *testing.T) {
	wide := "[Parameter]\n"
	for _, name := range "abcdefghijkl" {
		wide += string(name) + ": 0..9\n"
	}
	for _, c := range []struct{ source, format, refusal, warning string }{
		{source: richACTS, format: "pict", refusal: "m:6:1: PICT cannot express relations"},
		{source: richACTS, format: "ctwedge", refusal: "m:2:1: CTWedge cannot express invalid values"},
		{source: richPICT, format: "acts", refusal: "m:5:1: ACTS cannot express sub-models"},
		{source: "a b: 1, 2", format: "acts", refusal: `the name "a b"`},
		{source: "a: x, X", format: "acts", refusal: "only in letter case"},
		{source: "v: 3.1, 3.10\n[v] = 3.1;", format: "pict", refusal: "cannot tell"},
		{source: wide + "[Constraint]\na+b+c+d+e+f+g+h+i+j+k+l < 50", format: "pict", refusal: "m:15:1: PICT cannot express this constraint"},
		{source: "a: b = c, d\na = b: c (3), e", format: "acts-extended", refusal: `a weight for the value "c" of "a = b"`},
		{source: "a: x (3), y", format: "ctwedge", warning: "no weights"},
		{source: "a: x, y", format: "uvl", warning: `"a=x"`},
		{source: "features\n\tR {abstract}\n\t\toptional\n\t\t\tA", format: "pict", warning: "no feature tree"},
	} {
		_, warnings, err := lang.Write(mustRead(t, c.source), c.format)
		if (err == nil) != (c.refusal == "") || !strings.Contains(fmt.Sprint(err), c.refusal) || !strings.Contains(fmt.Sprint(warnings), c.warning) {
			t.Errorf("%s of %q: got %v and %v", c.format, c.source, err, warnings)
		}
	}
}

func TestACTSGetsNoArithmeticThatOverflowsJava(t *testing.T) {
	for constraint, kept := range map[string]bool{"a * a % 7 = 4": false, "a * a > 5": false, "(a + a) % 7 = 4": true} {
		m := mustRead(t, "a (int): 2, 100000\n[Constraint]\n"+constraint)
		written, _, err := lang.Write(m, "acts")
		if err != nil || strings.ContainsAny(written, "*+") != kept || !maps.Equal(described(m), described(mustRead(t, written))) {
			t.Errorf("%s became (%v):\n%s", constraint, err, written)
		}
	}
}

func TestCardinalitiesSurviveEveryFormat(t *testing.T) {
	m := mustRead(t, "features\n\tR\n\t\t[2..3]\n\t\t\tA\n\t\t\tB\n\t\t\tC\n\t\t\tD\n\t\talternative\n\t\t\tE\n\t\t\tF\nconstraints\n\tA <=> E\n")
	for _, format := range []string{"acts", "acts-extended", "acts-xml", "pict", "ctwedge", "uvl"} {
		written, _, err := lang.Write(m, format)
		if err != nil {
			t.Fatal(err)
		}
		if got := described(mustRead(t, written)); len(got) != 10 || !maps.Equal(got, described(m)) {
			t.Errorf("%s has other rows:\n%s", format, written)
		}
	}
}
