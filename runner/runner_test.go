package runner

import (
	"bytes"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/covary/covary/internal/modeltest"
	"github.com/covary/covary/locate"
	"github.com/covary/covary/model"
)

// TestMain makes this binary the program under test when its first argument is "subject".
func TestMain(m *testing.M) {
	if len(os.Args) > 2 && os.Args[1] == "subject" {
		os.Exit(subject(os.Args[2], os.Args[3:]))
	}
	os.Setenv("GORACE", "atexit_sleep_ms=0") // or each subject idles for a second
	os.Exit(m.Run())
}

func subject(behaviour string, args []string) (status int) {
	a, c := os.Getenv("COVARY_A"), os.Getenv("COVARY_C")
	switch behaviour {
	case "echo":
		fmt.Printf("%q %q", args, a)
	case "pair":
		if len(args) > 0 {
			os.WriteFile(args[0], fmt.Appendf(nil, "SF:x.c\nDA:1,1\nDA:10,%s\nDA:20,%d\n", a, strings.Count(a+c, "10")), 0o666)
		}
		if a == "1" && c == "0" {
			fmt.Println("broken <&> \x1b")
			return 3
		}
	case "once":
		if os.Mkdir(args[0], 0o777) == nil {
			return 1
		}
	case "parent":
		exec.Command(os.Args[0], "subject", "heartbeat", args[0]).Run()
	case "heartbeat":
		for i := range 3000 {
			os.WriteFile(args[0], fmt.Append(nil, i), 0o666)
			time.Sleep(5 * time.Millisecond)
		}
	case "hang":
		if a == "1" {
			time.Sleep(10 * time.Second)
		}
	case "runner":
		m := binary("a", "b", "c")
		Run(context.Background(), m, modeltest.AllRows(m), Options{Command: self("hang"), Results: args[0], Jobs: 8})
	}
	return 0
}

func self(args ...string) []string { return append([]string{os.Args[0], "subject"}, args...) }

func binary(names ...string) *model.Model {
	m := &model.Model{}
	for _, name := range names {
		m.Params = append(m.Params, model.Param{Name: name, Values: []model.Value{{Text: "0"}, {Text: "1"}}})
	}
	return m
}

func mustRun(t testing.TB, m *model.Model, rows []model.Row, o Options) *Outcome {
	t.Helper()
	if o.Results == "" {
		o.Results = filepath.Join(t.TempDir(), "results.csv")
	}
	outcome, err := Run(t.Context(), m, rows, o)
	if err != nil {
		t.Fatal(err)
	}
	return outcome
}

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func fresh(o *Outcome) (n int) {
	for _, r := range o.Records {
		if !r.Resumed {
			n++
		}
	}
	return n
}

var pairwise = []model.Row{{0, 0, 0, 0}, {1, 1, 1, 0}, {1, 1, 0, 1}, {1, 0, 1, 1}, {0, 1, 1, 1}}

func TestFindsTheCauseAndItsLines(t *testing.T) {
	m := binary("a", "b", "c", "d")
	var files []string
	for _, jobs := range []int{1, 4} {
		o := Options{Command: self("pair", ProfilePlaceholder), Results: filepath.Join(t.TempDir(), "r.csv"), Jobs: jobs, Budget: 20}
		outcome := mustRun(t, m, append(pairwise, pairwise[0]), o)
		if got := m.Describe(outcome.Suspects[0].Combination); got != "a=1, c=0" || outcome.Status != locate.Clear {
			t.Fatalf("%s: %s", outcome.Status, got)
		}
		if l := outcome.Lines; len(l) != 2 || l[0].First != 20 || l[0].Suspiciousness != 1 || l[1].First != 10 {
			t.Errorf("lines %v", l)
		}
		if again := mustRun(t, m, pairwise, o); fresh(again) != 0 || len(again.Records) != len(outcome.Records) {
			t.Errorf("a second run made %d tests", fresh(again))
		}
		files = append(files, read(t, o.Results))
	}
	if files[0] != files[1] {
		t.Errorf("results depend on the jobs:\n%s\n%s", files[0], files[1])
	}
}

func TestBudgetCountsEarlierRuns(t *testing.T) {
	o := Options{Command: self("pair"), Results: filepath.Join(t.TempDir(), "r.csv"), Budget: 1, Locate: locate.Options{Method: locate.AIFL}}
	for range 2 {
		if outcome := mustRun(t, binary("a", "b", "c", "d"), pairwise, o); len(outcome.Records) != 6 || !outcome.Spent {
			t.Errorf("%d tests, spent %v", len(outcome.Records), outcome.Spent)
		}
	}
}

func TestValuesStayText(t *testing.T) {
	m := binary("a", "result")
	value := "$(echo x); 'it''s' \"{result}\",\n*"
	m.Params[0].Values[0].Text = value
	var warnings []string
	o := Options{
		Command: self("echo", "<{a}>", "{{a}}", `{"n":{result}}`, "{reslt}", "${HOME}"),
		Results: filepath.Join(t.TempDir(), "r.csv"),
		Warn:    func(d model.Diagnostic) { warnings = append(warnings, d.Error()) },
	}
	outcome := mustRun(t, m, []model.Row{{0, 1}}, o)
	want := fmt.Sprintf("%q %q", []string{"<" + value + ">", "{a}", `{"n":1}`, "{reslt}", "${HOME}"}, value)
	if got := read(t, outcome.Records[0].Log); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	if len(warnings) != 1 || !strings.Contains(warnings[0], "{reslt} names no parameter") {
		t.Errorf("warnings %q", warnings)
	}
	if fresh(mustRun(t, m, []model.Row{{0, 1}}, o)) != 0 {
		t.Error("the value did not come back from the results")
	}
	if runtime.GOOS != "windows" {
		if got, err := exec.Command("sh", "-c", outcome.Reproduce(model.Row{0, 1})).Output(); string(got) != want {
			t.Errorf("the command to reproduce it gave %s, %v", got, err)
		}
	}
}

func TestVariablesAreDistinct(t *testing.T) {
	got := variables([]string{"max size", "max-size", "MAX_SIZE_2", "PATH", "é"})
	if want := []string{"COVARY_MAX_SIZE", "COVARY_MAX_SIZE_3", "COVARY_MAX_SIZE_2", "COVARY_PATH", "COVARY__"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestRetriesMarkFlakyTests(t *testing.T) {
	outcome := mustRun(t, binary("a"), []model.Row{{0}, {1}}, Options{Command: self("once", filepath.Join(t.TempDir(), "ran")), Retries: 2})
	if r := outcome.Records; r[0].Result != locate.Flaky || r[1].Result != locate.Pass || outcome.Status != locate.NoFailure {
		t.Errorf("%v; %s", r, outcome.Status)
	}
}

func TestTimeoutEndsTheWholeGroup(t *testing.T) {
	beat := filepath.Join(t.TempDir(), "beat")
	outcome := mustRun(t, binary("a"), []model.Row{{0}}, Options{Command: self("parent", beat), Timeout: time.Second})
	if r := outcome.Records[0]; r.Result != locate.Fail || r.Detail != "timed out after 1s" {
		t.Errorf("%v", r)
	}
	time.Sleep(50 * time.Millisecond)
	last := read(t, beat)
	if time.Sleep(100 * time.Millisecond); read(t, beat) != last {
		t.Error("the test's child is still running")
	}
}

func TestAKillLosesNoResult(t *testing.T) {
	m, path := binary("a", "b", "c"), filepath.Join(t.TempDir(), "r.csv")
	cmd := exec.Command(os.Args[0], "subject", "runner", path)
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	for data := []byte{}; bytes.Count(data, []byte("pass")) < 4; time.Sleep(5 * time.Millisecond) {
		data, _ = os.ReadFile(path)
	}
	o := Options{Command: self("hang"), Results: path, Timeout: 50 * time.Millisecond}
	if _, err := Run(t.Context(), m, nil, o); err == nil || !strings.Contains(err.Error(), "another run") {
		t.Errorf("beside a running run: %v", err)
	}
	cmd.Process.Kill()
	cmd.Wait()
	if err := os.WriteFile(path, []byte(read(t, path)+"1,0,1,fa"), 0o666); err != nil {
		t.Fatal(err)
	}
	if outcome := mustRun(t, m, modeltest.AllRows(m), o); fresh(outcome) != 4 || outcome.Passed != 4 {
		t.Errorf("resumed with %d tests; %d passed", fresh(outcome), outcome.Passed)
	}
}

func TestInterruptedTestsHaveNoResult(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	o := Options{Command: self("hang"), Results: filepath.Join(t.TempDir(), "r.csv"), Jobs: 2, Progress: func(Progress) { cancel() }}
	if _, err := Run(ctx, binary("a"), []model.Row{{1}, {0}}, o); !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	if got := read(t, o.Results); strings.Count(got, "\n") != 2 || !strings.Contains(got, "\n0,pass,") {
		t.Errorf("results:\n%s", got)
	}
}

func TestOtherFilesAreLeftAlone(t *testing.T) {
	m, rows := binary("a", "b"), []model.Row{{0, 1}}
	o := Options{Command: self("echo"), Results: filepath.Join(t.TempDir(), "r.csv")}
	refused := func(m *model.Model, o Options) {
		t.Helper()
		before := read(t, o.Results)
		if _, err := Run(t.Context(), m, rows, o); !errors.As(err, new(*model.Diagnostic)) || read(t, o.Results) != before {
			t.Errorf("%v; the file is now:\n%s", err, read(t, o.Results))
		}
	}
	mustRun(t, m, rows, o)
	refused(m, Options{Command: self("echo", "more"), Results: o.Results})
	refused(binary("a", "c"), o)
	refused(m.With(model.Constraint{Expr: model.Is(0, 0)}), o)
	for _, content := range []string{"notes", "a,b\n0,1\n", "a,b,result\n0,1,pass\n"} {
		if err := os.WriteFile(o.Results, []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
		refused(m, o)
	}
}

func TestJUnit(t *testing.T) {
	var out bytes.Buffer
	if err := mustRun(t, binary("a", "b", "c", "d"), pairwise, Options{Command: self("pair")}).WriteJUnit(&out); err != nil {
		t.Fatal(err)
	}
	var got struct {
		Suite junitSuite `xml:"testsuite"`
	}
	if err := xml.Unmarshal(out.Bytes(), &got); err != nil || got.Suite.Tests != 5 || got.Suite.Failures != 1 {
		t.Fatalf("%v:\n%s", err, &out)
	}
	if c := got.Suite.Cases[2]; c.Name != "a=1, b=1, c=0, d=1" || c.Failure.Message != "exit status 3" || !strings.HasPrefix(c.Output, "broken <&>") {
		t.Errorf("%+v", c)
	}
}

func FuzzPlaceholders(f *testing.F) {
	f.Add("x{a}{{b}}{@profile}{")
	f.Fuzz(func(t *testing.T, word string) {
		c, err := newCommand(binary("a", "b"), []string{"program", word})
		if err != nil {
			t.Fatal(err)
		}
		named := strings.Contains(word, "{a}") || strings.Contains(word, "{b}") || strings.Contains(word, ProfilePlaceholder)
		if got := c.arguments([]string{"false", "true"}, "")[1]; (got != word) != named {
			t.Errorf("%q became %q", word, got)
		}
	})
}
