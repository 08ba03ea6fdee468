package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// harness is what all benchmarks share: the program, a scratch folder and a stopwatch.
type harness struct {
	covary  string
	scratch string
	runs    int
	timeout time.Duration
}

// cost is what a process took.
type cost struct {
	seconds, cpuSeconds float64
	megabytes           float64 // at the peak; zero where the system does not say
}

func (h *harness) open(ctx context.Context) (err error) {
	if h.scratch, err = os.MkdirTemp("", "covary-bench-"); err != nil || h.covary != "" {
		return err
	}
	h.covary = h.path("covary.exe")
	build := exec.CommandContext(ctx, "go", "build", "-o", h.covary, "github.com/covary/covary/cmd/covary")
	build.Env, build.Stderr = append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
	return build.Run()
}

func (h *harness) close() {
	if h.scratch != "" {
		os.RemoveAll(h.scratch)
	}
}

// path names a scratch file.
func (h *harness) path(name string) string { return filepath.Join(h.scratch, name) }

// best returns the cost of the quickest of --runs runs of a command. Standard
// output goes to the file at stdout, or nowhere if that is empty.
func (h *harness) best(ctx context.Context, stdout string, argv ...string) (cost, error) {
	var best cost
	for run := range max(h.runs, 1) {
		c, err := h.once(ctx, stdout, argv...)
		if err != nil {
			return c, err
		}
		if run == 0 || c.seconds < best.seconds {
			best = c
		}
	}
	return best, nil
}

// once runs a command. Any exit status but 0 is an error that quotes the command's complaint.
func (h *harness) once(ctx context.Context, stdout string, argv ...string) (cost, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, h.timeout, fmt.Errorf("over %v", h.timeout))
	defer cancel()
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	var complaint bytes.Buffer
	cmd.Stderr, cmd.WaitDelay = &complaint, time.Second
	if stdout != "" {
		f, err := os.Create(stdout)
		if err != nil {
			return cost{}, err
		}
		defer f.Close()
		cmd.Stdout = f
	}
	start := time.Now()
	err := cmd.Run()
	seconds := time.Since(start).Seconds()
	switch {
	case ctx.Err() != nil:
		return cost{}, context.Cause(ctx)
	case err != nil:
		return cost{}, fmt.Errorf("%w: %s", err, firstLine(complaint.String()))
	}
	state := cmd.ProcessState
	return cost{seconds, (state.UserTime() + state.SystemTime()).Seconds(), peakMegabytes(state)}, nil
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	return line
}
