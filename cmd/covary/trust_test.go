package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/covary/covary/model"
	"github.com/covary/covary/table"
)

// shell runs a command line in a folder, and returns all that it printed and its exit status.
func shell(t *testing.T, folder, line string) (string, int) {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("needs a POSIX shell")
	}
	cmd := exec.CommandContext(t.Context(), "sh", "-c", line)
	cmd.Dir = folder
	output, err := cmd.CombinedOutput()
	if cmd.ProcessState == nil {
		t.Fatal(err)
	}
	return string(output), cmd.ProcessState.ExitCode()
}

func save(t *testing.T, folder, name, content string) {
	t.Helper()
	path := filepath.Join(folder, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
		t.Fatal(err)
	}
}

func uniform(params, values int) string {
	return fmt.Sprintf("[Group]\nNum of Params: %d\nDomain Size: %d\n", params, values)
}

func TestRefusalsSayWhatToLower(t *testing.T) {
	const flag = "[Parameter]\na (boolean)\n[Constraint]\n"
	for _, c := range []struct{ model, command, advice string }{
		{"", "dd of=m bs=1048576 seek=300 count=0; covary generate m", "larger than 256 MiB; split it"},
		{uniform(model.MaxParams+1, 1), "covary generate m", "parameters; split it"},
		{uniform(1, model.MaxValues+1), "covary generate m", "list those that matter"},
		{uniform(1000, 60_000), "covary generate m", "in all; list those that matter"},
		{"p cnf 300000 0\n", "covary generate m", "variables; slice it"},
		{flag + strings.Repeat("(", model.MaxDepth+1) + "a", "covary generate m", "deep; split it"},
		{uniform(12, 20), "covary generate m -t 6", "rows, and the limit is 50000000; lower the strength"},
		{uniform(3000, 2), "covary generate m -t 5", "combinations to cover, and the limit is 4.4e+12; lower the strength"},
		{uniform(3000, 2), "echo P0 | covary verify m - -t 5", "lower the strength"},
		{uniform(20, 15), "GOMEMLIMIT=1GiB covary generate m -t 6", "room for 1.07; lower the strength"},
		{uniform(300, 3), "covary generate m --algorithm all", "set a row budget"},
		{uniform(2, 20), "covary generate m --format github", "use --shard or --max-rows"},
	} {
		folder := t.TempDir()
		save(t, folder, "m", c.model)
		if said, status := shell(t, folder, c.command); status != exitLimit || !strings.Contains(said, c.advice) {
			t.Errorf("%s: exit status %d, and no %q in: %.300s", c.command, status, c.advice, said)
		}
	}
}

func TestAFailedWriteHarmsNothing(t *testing.T) {
	folder := t.TempDir()
	save(t, folder, "m", uniform(6, 6))
	save(t, folder, "tests.csv", "old\n")
	// To the program, a limit on the size of files is a full disk.
	if said, status := shell(t, folder, "ulimit -f 4; covary generate m -t 4 --effort fast -o tests.csv"); status != exitInput || !strings.Contains(said, "cannot write tests.csv") {
		t.Errorf("exit status %d: %s", status, said)
	}
	if said, _ := shell(t, folder, "ls -A; cat tests.csv"); said != "m\ntests.csv\nold\n" {
		t.Errorf("what is left: %s", said)
	}
	said, status := shell(t, folder, "ulimit -f 2; covary run m -o results.csv -- true")
	if results, _ := os.ReadFile(filepath.Join(folder, "results.csv")); status != exitInput || !strings.Contains(string(results), "pass") || !strings.HasSuffix(string(results), "\n") {
		t.Errorf("run: exit status %d: %s\nand the results end in half a line, or have none:\n%s", status, said, results)
	}
	if said, _ := shell(t, folder, "covary generate m -t 6 --effort fast | head -n 1"); said != "P0,P1,P2,P3,P4,P5\n" {
		t.Errorf("with a closed pipe: %s", said)
	}
}

func TestNoCommandOverwritesItsInput(t *testing.T) {
	folder := t.TempDir()
	save(t, folder, "m.txt", uniform(2, 2))
	save(t, folder, "s.csv", "P0,P1\nv0,v1\n")
	for _, command := range []string{
		"generate m.txt --extend s.csv -o ./s.csv", "generate m.txt --stats m.txt", "lint m.txt -o m.txt", "convert m.txt -o m.txt",
		"measure s.csv --missing s.csv", "measure m.txt s.csv --save-model m.txt", "prioritize s.csv -o s.csv", "acts m.txt m.txt",
		"batch m.txt --out suites -o m.txt", "run m.txt --junit m.txt -- true", "run m.txt --suite s.csv -o s.csv -- true",
	} {
		if said, status := shell(t, folder, "covary "+command); status != exitInput || !strings.Contains(said, "would overwrite the input") {
			t.Errorf("%s: exit status %d: %s", command, status, said)
		}
	}
	save(t, folder, "m.t2.csv", uniform(2, 2))
	if said, status := shell(t, folder, "covary batch m.txt m.t2.csv --out ."); status != exitNo || !strings.Contains(said, "would overwrite an input") {
		t.Errorf("a model named like another's suite: exit status %d: %s", status, said)
	}
}

const oddModel = "[Parameter]\n" +
	"`# a, \"b\"` (enum) : \"# note\", #x, \"a,b\", \"c;d\", 5\" disk, *, two  blanks, =1+1, <script>, -1, 日本語, עברית, 'q', ~x, a|b, true\n" +
	"=1+1 (int) : -1, 0 ; -2\n<script> (enum) : @x, +1, \\n, 007\n名 前 (boolean)\n"

func TestOddTextSurvivesGenerateThenVerify(t *testing.T) {
	folder := t.TempDir()
	save(t, folder, "m", oddModel)
	want, status := shell(t, folder, "covary generate m --effort fast -q | covary verify m -")
	if status != exitDone {
		t.Fatal(want)
	}
	for _, format := range table.Formats() {
		if strings.HasPrefix(format, "featureide") { // booleans only
			continue
		}
		if got, _ := shell(t, folder, fmt.Sprintf("covary generate m --effort fast -q --format %[1]s -o %[1]s && covary verify m %[1]s", format)); got != want {
			t.Errorf("%s: %s", format, got)
		}
	}
}
