package dimacs

import (
	"slices"
	"testing"

	"github.com/covary/covary/internal/modeltest"
)

var read = modeltest.Reader(Read)

func TestMeaning(t *testing.T) {
	for content, want := range map[string]string{
		"c 1 a\nc 2 b\np cnf 2 2\n1 2 0\n-1 -2 0\n":     "a | b",
		"p cnf 2 2\nc 2 b\n  1\n\t2 0 -1\nc note\n-2 0": "b | x1",
		"p cnf 2 2\n1 0\n-2":                            "x1",
		"p cnf 1 1\n1 0\n%\n0\n":                        "x1",
		"p cnf 1 2\n1 0\n0\n":                           "",
	} {
		if !Detect(content) {
			t.Errorf("%q is not recognised", content)
		}
		if got := modeltest.Products(read.Must(t, content)); got != want {
			t.Errorf("%q gives %q, want %q", content, got, want)
		}
	}
}

func TestNames(t *testing.T) {
	m := read.Must(t, "c 1 Front brake\nc 1 second\nc 2$ _X1\nc 3 PORT nonbool 80\nc 4 PORT bool\nc 5 x6\nc 2024 edition\np cnf 6 0\n")
	var names []string
	for _, p := range m.Params {
		names = append(names, p.Name)
	}
	if want := []string{"Front brake", "_X1", "PORT", "PORT_4", "x6", "x6_6"}; !slices.Equal(names, want) {
		t.Errorf("got %q, want %q", names, want)
	}
	if len(m.Warnings) != 1 || m.Warnings[0].Pos.Line != 5 {
		t.Errorf("want one warning, on the repeated name; got %v", m.Warnings)
	}
}

func TestClausesKeepTheirFirstLine(t *testing.T) {
	m := read.Must(t, "p cnf 2 3\n\n1\n2 0 -1 0\nc\n2 0\n")
	for i, want := range []int32{3, 4, 6} {
		if got := m.Constraints[i].Pos.Line; got != want {
			t.Errorf("clause %d is on line %d, want %d", i, got, want)
		}
	}
}

func TestFaults(t *testing.T) {
	read.Refuses(t, map[string]string{
		"1 2 0":                                "m:1:1: expected the header",
		"p cnf 2 -1":                           "m:1:1: expected the header",
		"p cnf 2 1\n1 -3 0":                    "m:2:3: there is no variable 3",
		"p cnf 2 1\n1 b 0":                     `m:2:3: expected a variable's number or 0, found "b"`,
		"p cnf 2 1\n1 - 2 0":                   `m:2:3: expected a variable's number or 0, found "-"`,
		"p cnf 2 1\n18446744073709551617 0":    "m:2:1: expected a variable's number",
		"p cnf 2 1\n1 0\n%\n2 0":               "m:3:1: expected a variable's number",
		"c\np cnf 2 2\n1 2 0":                  "m:2: the header declares 2 clauses, but the file has 1",
		"p cnf 99999999999999999999999 1\n1 0": "m:1: the formula has more than",
	})
}

func FuzzRead(f *testing.F) { read.Fuzz(f, "c 1 a bool\nc 2$ b\np cnf 3 2\n1 -2 0\n3\n2 0\n%\n0") }
