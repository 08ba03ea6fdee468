package runner

import (
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/covary/covary"
	"github.com/covary/covary/locate"
)

func TestFindsTheBugInTheBackupExample(t *testing.T) {
	program := filepath.Join(t.TempDir(), "backup.exe")
	if output, err := exec.Command("go", "build", "-o", program, "../examples/backup").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	m, err := covary.Load("../examples/backup/model.txt", covary.LoadOptions{})
	if err != nil {
		t.Fatal(err)
	}
	suite, err := covary.Generate(t.Context(), m, covary.Options{})
	if err != nil {
		t.Fatal(err)
	}
	command := []string{program}
	for _, p := range m.Params {
		command = append(command, "-"+p.Name+"={"+p.Name+"}")
	}
	outcome := mustRun(t, m, suite.Rows, Options{Command: command, Budget: DefaultBudget})
	if causes := outcome.Causes(); outcome.Status != locate.Clear || len(causes) != 1 || m.Describe(causes[0].Combination) != "compress=true, buffer=true" {
		t.Errorf("%s: %v", outcome.Status, causes)
	}
}
