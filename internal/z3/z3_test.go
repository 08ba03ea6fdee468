package z3

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/covary/covary/internal/modeltest"
	"github.com/covary/covary/model"
)

// fakeZ3 puts a shell script on the PATH in place of z3.
func fakeZ3(t *testing.T, script string) {
	if runtime.GOOS == "windows" {
		t.Skip("needs a shell")
	}
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "z3"), []byte("#!/bin/sh\n"+script+"\n"), 0o755); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", dir)
}

var plain = Dialect{Check: "(check-sat)"}

const silent = "while read line; do :; done"

func TestFaultsOfZ3AreExplained(t *testing.T) {
	for script, want := range map[string]string{
		"exit 7": "z3 ended without an answer (exit status 7)",
		`read line; echo '(error "out of memory")'`: "out of memory",
		"read line; echo unknown; " + silent:        "said: unknown",
	} {
		fakeZ3(t, script)
		if _, err := New(t.Context(), plain).Check("", "", model.Pos{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", script, err)
		}
	}
}

func TestZ3IsEndedWhenItTakesTooLong(t *testing.T) {
	fakeZ3(t, silent)
	c := &Child{ctx: t.Context(), dialect: plain, deadline: 20 * time.Millisecond}
	_, err := c.Check("", "", model.Pos{})
	if _, ok := errors.AsType[*model.LimitError](err); !ok || c.cmd != nil {
		t.Errorf("the deadline gave %v", err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	c = &Child{ctx: ctx, dialect: plain, deadline: time.Hour}
	if _, err := c.Check("", "", model.Pos{}); !errors.Is(err, context.DeadlineExceeded) || c.cmd != nil {
		t.Errorf("the context gave %v", err)
	}
}

func TestZ3EndsWhenIdleAndComesBack(t *testing.T) {
	modeltest.NeedZ3(t)
	c := &Child{ctx: t.Context(), dialect: plain, deadline: time.Minute}
	defer c.Close()
	running := func() bool {
		c.mu.Lock()
		defer c.mu.Unlock()
		return c.cmd != nil
	}
	for _, script := range []string{"(declare-const a Bool)(assert a)", "(declare-const a Bool)(assert a)", "(declare-const a Bool)"} {
		if sat, err := c.Check(script, "(assert (not a))", model.Pos{}); err != nil || sat == strings.Contains(script, "assert") {
			t.Fatalf("%s: got %v, %v", script, sat, err)
		}
		for c.idle.Reset(0); running(); {
			time.Sleep(time.Millisecond)
		}
	}
}
