package dpb_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/covary/covary/internal/modeltest"
	"github.com/covary/covary/lang"
	"github.com/covary/covary/model"
)

func read(source string) (*model.Model, error) {
	return lang.Read("m", []byte(source), lang.Options{})
}

func TestBlocksAllowTheirProducts(t *testing.T) {
	for source, want := range map[string]string{
		"t: one\na\nb\n#\nx y\n+1 f(2)":                          "x,+1 x,f(2) y,+1 y,f(2)",
		"t\na\nb\n# all\nx\n1 2\n+\n\"y z\"\n2\n":                "x,1 x,2 y z,2",
		"t\na\n#ok fine\nx y\n# errors\ny z":                     "x,ok y,2 y,ok z,2",
		"t\n$a\nb\n#\n1.5 007\ntype($a)":                         "007,string 1.5,float",
		"t\n$a\nb\n#\n0\nnone\n+\n2 3\nper( $a )\n" + perSource:  "0,none 2,3 3,2",
		"t\n$a\n$b\nc\n#\n6 7\nper($a)\nstr($b)\n" + perSource:   "6,1,1 7,N/A,None",
		"t\n$a\nb\n#\n1\n=per($a)\n+\n2\n=per($a)\n" + perSource: "1 2",
	} {
		m, err := read(source)
		if err != nil {
			t.Fatalf("%s\n%v", source, err)
		}
		var rows []string
		for _, row := range modeltest.ValidRows(m) {
			var cells []string
			for p, v := range row {
				cells = append(cells, m.Params[p].Values[v].Text)
			}
			rows = append(rows, strings.Join(cells, ","))
		}
		if slices.Sort(rows); strings.Join(rows, " ") != want {
			t.Errorf("%s\nallows %s\nwant    %s", source, rows, want)
		}
	}
}

const perSource = "[Function]\ndef per(n): return 6 // n or None"

func TestFaults(t *testing.T) {
	for source, want := range map[string]string{
		"t\na\nb\n#\nx":                           "m:4:1: this block has 1 line of values for 2 factors",
		"t\na\n$a\n#\nx\ny":                       `two factors are named "a"`,
		"t\na\n#\n\"x":                            "never closed",
		"t\n$a\nb\n#\n1\nf($a)":                   `unknown function "f"`,
		"t\n$a\nb\n#\n1\nper(a)\n" + perSource:    "expected $factor",
		"t\n$a\nb\n#\n0 1\nper($a)\n" + perSource: "m:8:22: floored division by zero, in per(0)",
		"t\n$a\n$b\n#\nstr($b)\nstr($a)":          "cycle",
		"t\n$a\nb\n#\n1\n=str($a)\n+\n2\nx":       "every block must have the same line",
		"t\n$a\n$b\nc\n#\n1\n=str($a)\nstr($b)":   "no value yet",
		"t\n$a\nb\n#\n1\nx =str($a)":              "alone on its line",
		"t\na\n#ok\nx\n#ok\ny":                    `two partitions are named "ok"`,
		"t\npartition\n#ok\nx\n#bad\ny":           "no factor can have that name",
	} {
		if _, err := read(source); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s\ngives %v\nwant  %s", source, err, want)
		}
	}
}

func TestCommentInAnotherFormatIsNoPartition(t *testing.T) {
	for _, source := range []string{"a (bool)\nb (Boolean)\n# c\nc (bool)", "a,1,2\nb,1,2\n# c\nc,1,2", "a: 1\nb: 1\n# c\nc: 1"} {
		if m, err := read(source); err != nil || len(m.Params) != 3 {
			t.Errorf("%q: %v", source, err)
		}
	}
}
