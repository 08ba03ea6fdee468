package uvl

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/covary/covary/internal/modeltest"
	"github.com/covary/covary/internal/rng"
	"github.com/covary/covary/model"
)

// mandatory writes a model whose root has some mandatory features, and the optional features A {w 2} and B {w 3}.
func mandatory(features string, constraints ...string) string {
	return strings.Replace(optional("A {w 2}\nB {w 3}", constraints...), "  optional", "  mandatory\n   "+strings.ReplaceAll(features, "\n", "\n   ")+"\n  optional", 1)
}

// reachable lists what the valid rows give some parameters.
func reachable(m *model.Model, rows []model.Row, names ...string) []string {
	seen := map[string]bool{}
	for _, row := range rows {
		var t model.Tuple
		for _, name := range names {
			t = append(t, model.Setting{Param: m.Find(name), Value: int(row[m.Find(name)])})
		}
		seen[m.Describe(t)] = true
	}
	return slices.Sorted(maps.Keys(seen))
}

func randomTie(r *rng.Rand) string {
	pick := func(s ...string) string { return s[r.Intn(len(s))] }
	operand := func() string { return pick("X", "Y", "X", "Y", "L", "sum(w)", "2", "3") }
	term := operand() + pick(" + ", " - ", " * ", " * ", " / ") + operand()
	term = pick(term, term, "floor("+term+")") + pick(" + X", " - Y", " + 3 * Y", " + X * Y")
	comparison := fmt.Sprint(term, pick(" == ", " == ", " != ", " < ", " >= "), r.Intn(12)-3)
	return fmt.Sprintf(pick("%s", "A => %s", "B => %s", "A <=> %s", "%s => B", "!B => !(%s)"), comparison)
}

// Bounds make the endless domains small, so that the same model with every value listed is the reference.
func TestDrawnValuesLoseNothing(t *testing.T) {
	modeltest.NeedZ3(t)
	const all = " {values [-4, -3, -2, -1, 0, 1, 2, 3, 4, 5]}"
	witnesses := 0
	for seed := range 30 {
		r := rng.Rand(seed)
		constraints := []string{"X >= -4 & X <= 5", "Y >= -4 & Y <= 5", randomTie(&r), randomTie(&r)}
		drawn := read.Must(t, mandatory("Integer X\nInteger Y\nInteger L {values [1, 4]}", constraints...))
		listed := read.Must(t, mandatory("Integer X"+all+"\nInteger Y"+all+"\nInteger L {values [1, 4]}", constraints...))
		got, want := modeltest.ValidRows(drawn), modeltest.ValidRows(listed)
		for _, names := range [][]string{{"A", "B", "L.value"}, {"A", "B", "X.value"}, {"L.value", "Y.value"}} {
			reached := reachable(drawn, got, names...)
			for _, combination := range reachable(listed, want, names...) {
				_, value, _ := strings.Cut(combination, "X.value=")
				if _, y, ok := strings.Cut(combination, "Y.value="); ok {
					value = y
				}
				if slices.Contains([]string{"", "-4", "-3", "4", "5"}, value) && !slices.Contains(reached, combination) {
					t.Errorf("seed %d: %s is lost by %q; warnings %v", seed, combination, constraints[2:], drawn.Warnings)
				}
			}
		}
		for _, p := range drawn.Params {
			if slices.ContainsFunc(p.Values, func(v model.Value) bool { return v.Role == model.Witness }) {
				witnesses++
			}
		}
	}
	if witnesses == 0 {
		t.Error("no model needed a witness")
	}
}

func TestWitnesses(t *testing.T) {
	modeltest.NeedZ3(t)
	const neither = "!A & !B"
	checkProducts(t, map[string]string{
		mandatory("Integer X\nInteger Y", neither, "X * Y == 391", "X > 1 & Y > X"):        "R X X.value=17 Y Y.value=23",
		mandatory("Integer X\nInteger Y", neither, "X * Y == 97", "X > 1 & Y > 1"):         "",
		mandatory("Integer X", neither, "X * X * X == -1331"):                              "R X X.value=-11",
		mandatory("Real X\nReal Y", neither, "X * Y == 0.06", "X + Y == 0.5", "X < Y"):     "R X X.value=0.2 Y Y.value=0.3",
		mandatory("Real X\nReal Y", neither, "X * Y == 1", "X + Y * 9 == 10", "X > 1"):     "R X X.value=9 Y Y.value=1/9",
		mandatory("Real X\nReal Y", neither, "X * X + Y * Y == 25", "X > 1 & Y > X"):       "R X X.value=3 Y Y.value=4",
		optional("String S\nString T", "S & T & S != T", "len(S) == 2 & len(T) == len(S)"): "R S S.value=t1 T T.value=te | R S S.value=te T T.value=t1",
		mandatory("String S\nInteger N", neither, "len(S) * N == 35", "N > 5 & N < 35"):    "R S S.value=textt N N.value=7",
	})
	read.Refuses(t, map[string]string{
		mandatory("Real X", "X * X == 2"): "m:9:2: cannot find values that meet this constraint",
	})
}

func TestZ3IsStartedOnlyForOpenQuestions(t *testing.T) {
	t.Setenv("PATH", "")
	read.Must(t, mandatory("Integer X\nInteger Y\nInteger Z", "X + Y == 10", "X - Y == 2", "Z > sum(w)", "A => Z < 3"))
	read.Refuses(t, map[string]string{
		mandatory("Integer X\nInteger Y", "X * Y == 391", "X > 1 & Y > X"): "m:10:2: this constraint needs the Z3 solver",
	})
}
