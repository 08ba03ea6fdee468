package batch

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/covary/covary"
)

const small = "a: 1, 2\nb: 1, 2\nc: 1, 2\n"

func write(t *testing.T, path, content string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
		t.Fatal(err)
	}
}

func expect(t *testing.T, patterns []string, opt Options, want ...Status) []Outcome {
	t.Helper()
	outcomes, err := Run(t.Context(), patterns, opt)
	if err != nil || !slices.EqualFunc(outcomes, want, func(o Outcome, s Status) bool { return o.Status == s }) {
		t.Fatalf("got %+v, %v; want %v", outcomes, err, want)
	}
	return outcomes
}

func TestAnyChangeMakesASuiteAgain(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "m.model", "2\n3\n2 2 2\n")
	write(t, "m.constraints", "1\n2\n- 0 - 2\n")
	all, opt := []string{"."}, Options{Folder: "."}
	for _, change := range []func(){
		func() {},
		func() { write(t, "m.model", "2\n3\n2 2 3\n") },
		func() { write(t, "m.constraints", "1\n2\n- 0 - 3\n") },
		func() { write(t, "m.t2.csv", "edited") },
		func() { os.Remove("m.t2.csv") },
		func() { opt.Generate.Seed++ },
		func() { opt.Generate.Effort = covary.EffortFast },
		func() { opt.Version = "2" },
	} {
		change()
		expect(t, all, opt, Made)
		opt.Jobs++
		expect(t, all, opt, Unchanged)
	}
	opt.Force = true
	expect(t, all, opt, Made)
}

func TestModelsOfOneNameGetSuitesOfTheirOwn(t *testing.T) {
	t.Chdir(t.TempDir())
	paths := []string{"x/m.txt", "y/m.txt", "y/m.pict", "y/other.txt"}
	for _, path := range paths {
		write(t, path, small)
	}
	outcomes := expect(t, append(paths, "x"), Options{Folder: "out"}, Made, Made, Made, Made)
	for i, want := range []string{"out/x/m.txt.t2.csv", "out/y/m.txt.t2.csv", "out/y/m.pict.t2.csv", "out/other.t2.csv"} {
		if got := filepath.ToSlash(outcomes[i].Suite); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestTimeLimitEndsOnlyItsOwnSuite(t *testing.T) {
	t.Chdir(t.TempDir())
	var wide strings.Builder
	for p := range 300 {
		fmt.Fprintf(&wide, "p%d: 1, 2, 3, 4, 5\n", p)
	}
	write(t, "wide.txt", wide.String())
	write(t, "small.txt", small+"d: 1, 2\n")
	expect(t, []string{"wide.txt", "small.txt"}, Options{Folder: "out", Strengths: []int{4}, Timeout: time.Second, Jobs: 1}, TimedOut, Made)
	if _, err := os.Stat("out/wide.t4.csv"); err == nil {
		t.Error("an unfinished suite was written")
	}
}
