package function_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/covary/covary/flatten"
	"github.com/covary/covary/internal/modeltest"
	"github.com/covary/covary/internal/rng"
	"github.com/covary/covary/lang"
	"github.com/covary/covary/model"
	"github.com/covary/covary/solver"
)

func read(source string) (*model.Model, error) {
	return lang.Read("m", []byte(source), lang.Options{})
}

func mustRead(t *testing.T, source string) *model.Model {
	t.Helper()
	m, err := read(source)
	if err != nil {
		t.Fatalf("%v\n%s", err, source)
	}
	return m
}

// allowed lists the valid rows, substitutions included, sorted.
func allowed(t *testing.T, m *model.Model) string {
	t.Helper()
	for _, row := range modeltest.AllRows(m) {
		for _, c := range m.Constraints {
			if m.Meets(&c, row) != m.Holds(c.Expr, row) {
				t.Fatalf("%s: the table and the diagram differ on %v", c.Text, row)
			} else if !m.Holds(c.Expr, row) {
				break
			}
		}
	}
	var rows []string
	for _, row := range modeltest.ValidRows(m) {
		var cells []string
		for p, v := range row {
			cells = append(cells, m.Params[p].Values[v].Text)
		}
		if m.Substitutions != nil {
			more, err := m.Substitutions.Eval(row)
			if cells = append(cells, more...); err != nil {
				t.Fatal(err)
			}
		}
		rows = append(rows, strings.Join(cells, ","))
	}
	slices.Sort(rows)
	return strings.Join(rows, " ")
}

const functions = `
[Function]
-- a comment of the model's kind
def double(n): return 2 * n
def half(n): return n / 2
def even(n): return n % 2 == 0
def upto(n): return range(n)
def odd_only(n):
    return n if n % 2 else None
def show(*values):
    [x for x in values]
    return "".join([repr(x) for x in values])
def per(n): return 6 // n
def spin(n):
    while True: pass
`

func TestMeanings(t *testing.T) {
	for source, want := range map[string]string{
		"a (int): 1, 2\nb (int): 0, double(a)":                                                          "1,0 1,2 2,0 2,4",
		"c: double(b)\nb: double(a)\na (int): 1, 2\n[Constraint]\nc + b > 6":                            "8,4,2",
		"a (int): 1, 2\nb: even(a)\n[Constraint]\nb":                                                    "2,true",
		"a (int): 1, 2\nb (boolean): even(a)":                                                           "1,false 2,true",
		"a (int): 1\nb: half(a)\nc: double(b)":                                                          "1,0.5,1.0",
		"a (int): 0, 2\nb: upto(a)":                                                                     "0,N/A 2,0 2,1",
		"a (int): 1, 2\nb: odd_only(a)\nc: show(b, 'x,', -1)":                                           `1,1,1"x,"-1 2,N/A,None"x,"-1`,
		"a (int): 1, 2\nb: 7..8, double(a), max(a, 2)":                                                  "1,2 1,7 1,8 2,2 2,4 2,7 2,8",
		"a (enum): 1\nb (bool)\nc: show(a, b), \"f(2)\"":                                                `1,false,"1"False 1,false,f(2) 1,true,"1"True 1,true,f(2)`,
		"a (int): 0, 2\nb: per(a)\n[Constraint]\na != 0":                                                "2,3",
		"a (int): 0, 2\nb: per(a)\n[Condition]\nb: a > 0":                                               "0,N/A 2,3",
		"a (int): 1, 2, 3\nb: odd_only(a)\n[Condition]\nb: a > 1":                                       "1,N/A 2,N/A 3,3",
		"a (int): 2 ; 0\nb (int): per(a) ; -1":                                                          "0,-1 0,N/A 2,-1 2,3",
		"a (int): 1, 2\nb (bool)\n[Condition]\nb: a = 2\n[Constraint]\na < 2|b":                         "1,N/A 2,true",
		"a (bool)\nb (int): 1\nc: x\n[Condition]\nb: a\nc: b > 0":                                       "false,N/A,N/A true,1,x",
		"`x y` (int): 1 ; 0\n[Substitution]\nd: double(e)\ne: odd_only(`x y`)\n[Constraint]\n`x y` > 0": "1,2,1",
		"a (int): 2\n[Substitution]\ne: odd_only(a)\nf: even(a)":                                        "2,N/A,true",
	} {
		if got := allowed(t, mustRead(t, "[Parameter]\n"+source+functions)); got != want {
			t.Errorf("%s\nallows %s\nwant   %s", source, got, want)
		}
	}
}

func TestCallIsTextInAFileWithoutFunctions(t *testing.T) {
	if got := allowed(t, mustRead(t, "[Parameter]\na (enum): f(a), len(2)")); got != "f(a) len(2)" {
		t.Error(got)
	}
}

func TestFaults(t *testing.T) {
	for source, want := range map[string]string{
		"a (int): 0, 2\nb: per(a)":                         "m:15:22: floored division by zero, in per(0)",
		"a (int): 1\nb: dubble(a)":                         `did you mean "double"?`,
		"age (int): 1\nb: double(aeg)":                     `m:3:11: unknown parameter "aeg"`,
		"a: double(b)\nb: double(a)":                       "cycle: a needs b needs a",
		"a: 1\n[Substitution]\nb: double(b)":               "cycle: b needs b",
		"a (int): 1\nb (int): half(a)":                     `half(1) returns 0.5, which does not fit the type of "b"`,
		"a (int): 1\nb (boolean): double(a)":               `double(1) returns 2, which does not fit`,
		"a (int): 1\nb: dict()":                            "dict() returns a dict",
		"a (int): 1\nb: double(a, a)":                      "accepts 1 positional argument",
		"a (int): 1\nb: double(a) + 1":                     "expected one call",
		"a (int): 2\nb: odd_only(a)":                       `"b" has no value`,
		"a (int): 1\n[Function]\ndef f(:":                  "m:4:8: got ':'",
		"a (int): 1\n[Function]\ndef f(): return g":        "m:4:17: undefined: g",
		"a: f()\n[Function]\ndef f(): return f()":          "called recursively",
		"a: f()\n[Function]\nL = []\ndef f(): L.append(1)": "frozen list",
		"a: 1\n[Function]\nload('x', 'y')":                 "load not implemented",
		"a: x, n/a\nb (bool)\n[Condition]\na: b":           "cannot have the value N/A",
		"a: x, y\n[Condition]\na: a = x":                   "itself",
		"a: x, y\nb (bool)\n[Condition]\na: b\na: !b":      "already has a condition",
		"a: x, y\n[Substitution]\na: len(a)":               "a name of its own",
		"a: x\nb: X, str(a)":                               "twice",
	} {
		_, err := read("[Parameter]\n" + source + functions)
		if _, ok := errors.AsType[*model.Diagnostic](err); !ok || !strings.Contains(err.Error(), want) {
			t.Errorf("%s\ngives %v\nwant  %s", source, err, want)
		}
	}
}

func TestLimits(t *testing.T) {
	for source, want := range map[string]string{
		"a: 1\n[Function]\nx = 1" + strings.Repeat("+1", 1<<19): "longer than",
		"a (int): 7\nb: spin(a)":                                "steps, in spin(7)",
		"a: 1\n[Function]\nwhile True: pass":                    "stopped after",
		"a (int): 1..2000\nb (int): 1..2000\nc: max(a, b)":      "combinations of arguments",
		"a (int): 1000000000\nb: upto(a)":                       "more than 65000 values",
	} {
		_, err := read("[Parameter]\n" + source + functions)
		if _, ok := errors.AsType[*model.LimitError](err); !ok || !strings.Contains(err.Error(), want) {
			t.Errorf("%s\ngives %v\nwant  %s", source, err, want)
		}
	}
}

// The diagram, its clauses and its conversion must each allow exactly the rows of a random table.
func TestDiagramAllowsExactlyTheTable(t *testing.T) {
	for seed := range 150 {
		r := rng.Rand(seed)
		sizes, results := [3]int{1 + r.Intn(4), 1 + r.Intn(4), 1 + r.Intn(4)}, 1+r.Intn(4)
		var entries, want []string
		for a := range sizes[0] {
			for b := range sizes[1] {
				for c := range sizes[2] {
					set := []int{r.Intn(results)}
					if extra := (set[0] + 1) % 5; seed%3 == 0 && r.Intn(2) == 0 {
						set = append(set, extra)
					}
					entries = append(entries, fmt.Sprintf("(%d,%d,%d): %s", a, b, c, strings.ReplaceAll(fmt.Sprint(set), " ", ",")))
					for _, v := range set {
						want = append(want, fmt.Sprintf("%d,%d,%d,%d", a, b, c, v))
					}
				}
			}
		}
		slices.Sort(want)
		m := mustRead(t, fmt.Sprintf("[Parameter]\na: 0..%d\nb: 0..%d\nc: 0..%d\nr: f(c, a, b)\n[Function]\ndef f(c, a, b): return {%s}[a, b, c]",
			sizes[0]-1, sizes[1]-1, sizes[2]-1, strings.Join(entries, ", ")))
		converted, _, err := lang.Write(m, "acts")
		if err != nil {
			t.Fatal(err)
		}
		for _, form := range []*model.Model{m, mustRead(t, converted)} {
			if got := allowed(t, form); got != strings.Join(want, " ") {
				t.Fatalf("seed %d allows %s\nwant %s", seed, got, want)
			}
		}
		negated := m.With()
		negated.Constraints[0].Expr = model.Not(m.Constraints[0].Expr)
		for _, form := range []*model.Model{m, negated} {
			oracle, err := solver.New(t.Context(), form, solver.Options{})
			for _, row := range modeltest.AllRows(form) {
				if (err == nil && oracle.Possible(row.Settings())) != (form.Broken(row) < 0) {
					t.Fatalf("seed %d: the clauses misjudge %v (%v)", seed, row, err)
				}
			}
		}
	}
}

// Tables this large are searched, not flattened.
func TestOracleAgreesOnLargeTables(t *testing.T) {
	for seed := range 24 {
		r := rng.Rand(seed)
		pick := func(s ...string) string { return s[r.Intn(len(s))] }
		m := mustRead(t, fmt.Sprintf("[Parameter]\na: 0..33\nb: 0..5\nc: 0..5\nr: f(a, b, c)\ns: g(r, a, c)\n[Constraint]\n%s\n%s\n[Function]\ndef f(a, b, c): return %s\ndef g(r, a, c): return %s",
			pick("a != 7", "a > b", "r = 2 => c = 1", "r + s != 3", "a + b + c < 20"), pick("", "[Condition]\nr: b != 2"),
			pick("(a * b + c) % 5", "a // 8", "[b % 3, a * c % 5]", "None if a % 4 == b else (a + c) % 5"),
			pick("(r or 0) * c % 3", "(a + (r or 0)) // 20")))
		valid := modeltest.ValidRows(m)
		oracle, err := solver.New(t.Context(), m, solver.Options{})
		if err != nil || oracle.CNF() != nil {
			t.Fatalf("seed %d: flattened, or %v", seed, err)
		}
		possible := func(tuple ...model.Setting) bool {
			return slices.ContainsFunc(valid, func(row model.Row) bool { return row.Holds(tuple) })
		}
		for range 100 {
			var tuple model.Tuple
			for p := range m.Params {
				if r.Intn(5) < 3 {
					tuple = append(tuple, model.Setting{Param: p, Value: r.Intn(len(m.Params[p].Values))})
				}
			}
			row, ok := oracle.Complete(tuple, valid[r.Intn(len(valid))])
			if ok != possible(tuple...) || oracle.Possible(tuple) != ok || ok && (m.Broken(row) >= 0 || !row.Holds(tuple)) {
				t.Fatalf("seed %d: %s was completed to %v", seed, m.Describe(tuple), row)
			}
			if len(tuple) == 0 || !oracle.Live(tuple[0]) {
				continue
			}
			for _, s := range oracle.Excludes(tuple[0]) {
				if possible(tuple[0], s) {
					t.Fatalf("seed %d: %v does not exclude %v", seed, tuple[0], s)
				}
			}
		}
	}
}

func TestClausesFollowTheDiagramNotTheTable(t *testing.T) {
	m := mustRead(t, "[Parameter]\na: 1..10\nb: 1..10\nc: 1..10\nd: 1..10\ne: 1..10\nr: f(a, b, c, d, e)\n[Function]\ndef f(a, b, c, d, e): return (a*b + c*d + e) % 7")
	cnf, err := flatten.Model(m)
	if err != nil || cnf.Clauses.Len() > 2000 {
		t.Fatalf("100,000 combinations take %d clauses, %v", cnf.Clauses.Len(), err)
	}
}
