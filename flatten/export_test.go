package flatten

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"github.com/covary/covary/internal/modeltest"
	"github.com/covary/covary/model"
)

// One Z3 process judges sample rows of many models, in both theories.
func TestSMTAcceptsExactlyTheValidRows(t *testing.T) {
	modeltest.NeedZ3(t)
	var input strings.Builder
	var want, cases []string
	for seed := range 120 {
		m := modeltest.Lapsing(seed)
		m.Params[0].Name = "and |\n;) 名"
		integers, err := SMTLIB(m)
		if err != nil {
			t.Fatal(err)
		}
		_, integers, _ = strings.Cut(strings.TrimSuffix(integers, "(check-sat)\n"), "(set-logic ALL)")
		vectors := BitVectors(m)
		switched := vectors.Script()
		for i := range m.Constraints {
			switched += "(assert " + vectors.Switch(i) + ")"
		}
		rows := modeltest.AllRows(m)
		for script, s := range map[string]*SMT{integers: newSMT(m, 0), switched: vectors} {
			input.WriteString("(push 1)" + script)
			for i := seed % len(rows) / 8; i < len(rows); i += 1 + len(rows)/7 {
				input.WriteString("(push 1)")
				for p, v := range rows[i] {
					fmt.Fprintf(&input, "(assert %s)", s.Among(p, []int{int(v)}))
				}
				input.WriteString("(check-sat)(pop 1)\n")
				want = append(want, map[bool]string{true: "sat", false: "unsat"}[m.Broken(rows[i]) < 0])
				cases = append(cases, fmt.Sprintf("seed %d, row %v, %s", seed, rows[i], s.sort))
			}
			input.WriteString("(pop 1)")
		}
	}
	z3 := exec.CommandContext(t.Context(), "z3", "-in")
	z3.Stdin = strings.NewReader(input.String())
	output, _ := z3.CombinedOutput()
	got := strings.Split(string(output), "\n")
	for i := range want {
		if i >= len(got) || strings.TrimSpace(got[i]) != want[i] {
			t.Fatalf("%s: want %s, got %q", cases[i], want[i], got[min(i, len(got)-1)])
		}
	}
}

func TestDIMACSNamesTheValues(t *testing.T) {
	m := &model.Model{Params: []model.Param{
		{Name: "two\nlines", Kind: model.Bool, Values: model.BoolValues()},
		{Name: "os", Values: []model.Value{{Text: "mac"}, {Text: "linux"}}},
	}}
	got, err := DIMACS(m.With(model.Constraint{Expr: model.Call(model.OpImplies, model.Is(0, model.True), model.Is(1, 1))}))
	if want := "c 1 two lines\nc 2 os=linux\np cnf 2 1\n-1 2 0\n"; err != nil || got != want {
		t.Errorf("got %q, error %v", got, err)
	}
}
