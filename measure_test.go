package covary_test

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/covary/covary"
	"github.com/covary/covary/report"
	"github.com/covary/covary/table"
)

func readTests(t *testing.T, source, suite string, opts covary.TestsOptions) (*covary.Tests, error) {
	var m *covary.Model
	if source != "" {
		var err error
		if m, err = covary.Parse("m", []byte(source), covary.LoadOptions{Classes: true}); err != nil {
			return nil, err
		}
	}
	return covary.ReadTests(t.Context(), m, "s", strings.NewReader(suite), opts)
}

func TestRawValuesFallIntoClasses(t *testing.T) {
	for _, c := range []struct{ classes, cells, want string }{
		{"(*,0],[1,20],[21,*)", "-5 0 1 20 21 1e6 0.5 x NaN", "(*,0] (*,0] [1,20] [1,20] [21,*) [21,*) ? ? ?"},
		{"[0, 2.5], [2.5, 5]", `0 2.49 2.5 "2,5" 5 5.1`, "[0,2.5) [0,2.5) [2.5,5] [2.5,5] [2.5,5] ?"},
		{"(2.5,*), (*,2.5]", "2.5 2.51 −3", "(*,2.5] (2.5,*) (*,2.5]"},
		{"(*,0), 0, (0,*)", "-0.1 0.0 0.1", "(*,0) [0,0] (0,*)"},
		{"{1,55},{88,99}", "1 55.0 099 0", "{1,55} {1,55} {88,99} ?"},
		{`{red, pink},{"a,}", blue}`, `RED pink "a,}" green`, "{red,pink} {red,pink} {a,},blue} ?"},
		{"0.5,20", "0.49 0.5 19.9 20", "(*,0.5) [0.5,20) [0.5,20) [20,*)"},
	} {
		suite := "x,y\n" + strings.ReplaceAll(c.cells, " ", ",1\n") + ",1\n"
		for source, opts := range map[string]covary.TestsOptions{"[Parameter]\nx (int): " + c.classes + "\ny (int): 1": {}, "": {Classes: []string{"x=" + c.classes}}} {
			if source != "" && c.classes[0] == '0' {
				continue // in a model, plain numbers are values
			}
			tests, err := readTests(t, source, suite, opts)
			if err != nil {
				t.Fatal(c.classes, err)
			}
			var got []string
			for _, row := range tests.Rows {
				if got = append(got, "?"); row[0] != covary.Free {
					got[len(got)-1] = tests.Model.Params[0].Values[row[0]].Text
				}
			}
			if strings.Join(got, " ") != c.want || len(tests.Unknown) != strings.Count(c.want, "?") {
				t.Errorf("%s: got %v, want %s", c.classes, got, c.want)
			}
		}
	}
}

const logLine = `10.0.0.1 - - [01/Mar/2024:10:00:00 +0000] "GET /a?x=1&y=2 HTTP/1.1" 200 5 "-" "agent"` + "\n"

func TestFaultsInTests(t *testing.T) {
	for _, c := range []struct{ source, suite, want string }{
		{"[Parameter]\nx (int): [0,5],[4,9]", "x\n1", "m:2:16: the intervals [0,5] and [4,9] overlap"},
		{"[Parameter]\nx (int): [5,0]", "x\n1", "m:2:10: the interval [5,0] holds no number"},
		{"[Parameter]\nx (int): [0,5],[6,z]", "x\n1", `m:2:16: a bound is a number or *, not "z"`},
		{"[Parameter]\nx (int): [0,5],{7}", "x\n1", "m:2:16: the classes of x must be all intervals or all groups"},
		{"[Parameter]\nx (enum): {a,b},{B}", "x\na", `m:2:18: "B" is listed twice`},
		{"[Parameter]\nx (int): (*,20),[20,*)\n[Constraint]\nx > 20", "x\n1", "m:4:1: x has no class 20"},
		{"", "a = 1 => bb = 2\na,b,c\n1,2,3", `s:1:10: unknown parameter "bb"`},
		{"", "0,0,1\n1,0,1", `s:1: two columns are named "0"`},
		{"", "a,b\n*,*", "s:1: there is no model, and no value"},
		{"", logLine + "cut sho", "s:2: this line is not in the common or combined log format"},
		{"", logLine + strings.Replace(logLine, "Mar", "Mrz", 1), "s:2: cannot read the time"},
	} {
		_, err := readTests(t, c.source, c.suite, covary.TestsOptions{})
		if _, ok := errors.AsType[*covary.Diagnostic](err); !ok || !strings.HasPrefix(err.Error(), c.want) {
			t.Errorf("got %v, want %s", err, c.want)
		}
	}
}

func TestConstraintsAboveTheHeader(t *testing.T) {
	const rows = "a,b,c\nx,0,true\nx,0,false\nx,1,true\ny,1,true\n"
	for _, head := range []string{
		"a = \"y\" => b = 1\nb = 1 => c = true\n",
		"Release tests\n\n# a => b\n[Constraint]\na = \"y\" => b = 1\r\nb = 0 || c\r\n",
		"\"a = \"\"y\"\" => b = 1\",,\nb = 1 => c = true,,\n",
	} {
		tests, err := readTests(t, "", head+rows, covary.TestsOptions{})
		if err != nil {
			t.Fatal(err)
		}
		found, err := covary.Measure(t.Context(), tests, covary.MeasureOptions{})
		if err != nil || tests.Constraints != 2 || found.Strengths[0].Possible != 9 || !found.Complete() {
			t.Errorf("%q: got %v, %v", head, found, err)
		}
	}
}

func writeRanking(w io.Writer, r *covary.Ranking, format table.Format) error {
	suite, err := r.Suite(format, false)
	if err != nil {
		return err
	}
	return table.Write(w, format, suite)
}

func TestPrioritizeKeepsCellsAsWritten(t *testing.T) {
	// The labels are too many to be a parameter's values.
	lines := []string{"id,OS,kg,note", "first,NT,007,*"}
	for i := range 66_000 {
		lines = append(lines, "t"+strconv.Itoa(i)+",mac,"+[]string{"2.50", "-1"}[i%2]+",")
	}
	tests, err := readTests(t, "[Parameter]\nkg (int): (*,0),[0,*)\nos (enum): nt, mac", strings.Join(lines, "\n"), covary.TestsOptions{Verbatim: true})
	if err != nil {
		t.Fatal(err)
	}
	ranking, err := covary.Prioritize(t.Context(), tests, covary.PrioritizeOptions{})
	if err != nil {
		t.Fatal(err)
	}
	if _, err := ranking.Suite(table.ACTSNumeric, false); err == nil {
		t.Error("raw values were written as numbers of classes")
	}
	var out strings.Builder
	if err := writeRanking(&out, ranking, table.CSV); err != nil || ranking.Useful() != 3 || out.String() != strings.Join(lines, "\n")+"\n" {
		t.Errorf("%v: %d useful rows in %.200q", err, ranking.Useful(), out.String())
	}
}

func TestGenerateCoversWeightEarly(t *testing.T) {
	m, err := covary.Parse("m", []byte("a: 0, 1, 2 (9)\nb: 0, 1 (5), 2\nc: 0, 1, 2, ~bad\n"), covary.LoadOptions{})
	if err != nil {
		t.Fatal(err)
	}
	given := covary.Row{0, 0, 0}
	result, err := covary.Generate(t.Context(), m, covary.Options{Extend: []covary.Row{given}})
	if err != nil {
		t.Fatal(err)
	}
	verdict, err := covary.Verify(t.Context(), m, result.Rows, covary.VerifyOptions{})
	rows := result.Rows
	if err != nil || !verdict.OK() || !slices.Equal(rows[0], given) || !slices.Equal(rows[1][:2], covary.Row{2, 1}) || rows[len(rows)-1][2] != 3 {
		t.Errorf("got %v, %v", rows, err)
	}
}

func TestPossibleTuplesMatchTheCorpus(t *testing.T) {
	const corpus = "../shared/corpus"
	data, err := os.ReadFile(filepath.Join(corpus, "peers/parameter-models.tsv"))
	if err != nil {
		t.Skip("no corpus:", err)
	}
	for line := range strings.Lines(string(data)) {
		cells := strings.Split(line, "\t")
		strength, _ := strconv.Atoi(cells[1])
		want, _ := strconv.ParseInt(cells[2], 10, 64)
		if want == 0 || want > 20_000 { // the small ones keep the test quick
			continue
		}
		m, err := covary.Load(filepath.Join(corpus, cells[0]), covary.LoadOptions{})
		if err != nil {
			t.Fatal(err)
		}
		found, err := covary.Measure(t.Context(), covary.TestsOf(m, nil), covary.MeasureOptions{Strengths: []int{strength}})
		if err != nil {
			t.Fatal(err)
		}
		if got := found.Strengths[0]; got.Possible != want || got.Missing != want {
			t.Errorf("%s, t=%d: got %v, want %d", cells[0], strength, got.Count, want)
		}
	}
}

func FuzzTests(f *testing.F) {
	f.Add("a = 1 => b != \"x\"\na,b,c\n1,y,true\n2,x,*\n", "")
	f.Add("kg,colour\n1.5,red\n-2,blue\n", "kg=(*,0],(0,2.5),[2.5,*)")
	f.Add("kg,colour\n1.5,red\n-2,blue\n", `colour={red,"pink"},{blue}`)
	f.Add(`[{"a":1},{"b":true}]`, "a=0,1")
	f.Add(logLine+logLine, "")
	f.Fuzz(func(t *testing.T, suite, classes string) {
		must := func(err error) bool {
			_, fault := errors.AsType[*covary.Diagnostic](err)
			_, limit := errors.AsType[*covary.LimitError](err)
			if _, void := errors.AsType[*covary.VoidError](err); err != nil && !fault && !limit && !void {
				t.Fatal(err)
			}
			return err == nil
		}
		tests, err := readTests(t, "", suite, covary.TestsOptions{Classes: strings.Fields(classes)})
		if !must(err) {
			return
		}
		if ranking, err := covary.Prioritize(t.Context(), tests, covary.PrioritizeOptions{}); must(err) {
			must(writeRanking(io.Discard, ranking, table.CSV))
			must(writeRanking(io.Discard, ranking, table.JSON))
		}
		if found, err := covary.Measure(t.Context(), tests, covary.MeasureOptions{HeatMap: true}); must(err) {
			must(errors.Join(report.Measure(io.Discard, found, "text"), report.Measure(io.Discard, found, "json"), report.Measure(io.Discard, found, "html")))
		}
	})
}
