// Package z3 puts yes-or-no questions to a Z3 child process.
package z3

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strings"
	"sync"
	"time"

	"github.com/covary/covary/model"
)

// Child is a Z3 process, started on demand. Between questions it holds nothing
// but a script that can be sent again, so it may end whenever it is idle.
// It is safe for concurrent use.
type Child struct {
	ctx      context.Context
	dialect  Dialect
	deadline time.Duration // for one question

	mu     sync.Mutex
	cmd    *exec.Cmd // nil while none runs
	in     io.Writer
	out    *bufio.Reader
	loaded string
	idle   *time.Timer
}

const idleBeforeExit = time.Second

// Dialect is what differs between the users of Z3.
type Dialect struct {
	Options string // commands that a new process gets first
	Check   string // the command that asks
	Instead string // what a user can do who has no Z3
}

// ErrUnknown says that Z3 gave up on a question. It can be asked others.
var ErrUnknown = errors.New("z3 gave up, and said: unknown")

// New returns a child that ends with ctx.
func New(ctx context.Context, dialect Dialect) *Child {
	return &Child{ctx: ctx, dialect: dialect, deadline: model.MaxZ3Seconds * time.Second}
}

// Find returns the program's path, or an error at pos that says how to install it.
func (d Dialect) Find(pos model.Pos) (string, error) {
	path, err := exec.LookPath("z3")
	if err != nil {
		return "", model.Limitf(pos, "this constraint needs the Z3 solver, and there is no z3 program on the PATH; "+
			"install it (apt install z3, brew install z3), or %s", d.Instead)
	}
	return path, nil
}

// Check reports whether a script and some further assertions can all hold. Messages point at pos.
func (c *Child) Check(script, question string, pos model.Pos) (bool, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	var preamble string
	if c.cmd == nil {
		if err := c.start(pos); err != nil {
			return false, err
		}
		preamble = c.dialect.Options + "(push 1)" + script
	} else if c.loaded != script {
		preamble = "(pop 1)(push 1)" + script
	}
	c.loaded = script
	c.idle.Stop()
	// Z3's own timeout can hang, so the deadline ends the process.
	process := c.cmd.Process
	deadline := time.AfterFunc(c.deadline, func() { process.Kill() })
	// If the write fails the process has ended, and the read brings its last words.
	io.WriteString(c.in, preamble+"(push 1)"+question+c.dialect.Check+"(pop 1)\n")
	reply, _ := c.out.ReadString('\n')
	inTime := deadline.Stop()
	if reply = strings.TrimSpace(reply); inTime && (reply == "sat" || reply == "unsat" || reply == "unknown") {
		if c.idle.Reset(idleBeforeExit); reply == "unknown" {
			return false, ErrUnknown
		}
		return reply == "sat", nil
	}
	// Ctrl-C reaches Z3 too, perhaps a moment before it ends the context.
	select {
	case <-c.ctx.Done():
	case <-time.After(100 * time.Millisecond):
	}
	switch exit := c.stop(); {
	case c.ctx.Err() != nil:
		return false, c.ctx.Err()
	case !inTime:
		return false, model.Limitf(pos, "z3 took over %v on one question about this constraint; simplify its arithmetic, or give its parameters fewer values", c.deadline)
	case reply == "":
		return false, fmt.Errorf("z3 ended without an answer (%v)", exit)
	}
	return false, fmt.Errorf("z3 failed, and said: %.300s", reply)
}

func (c *Child) start(pos model.Pos) error {
	path, err := c.dialect.Find(pos)
	if err != nil {
		return err
	}
	cmd := exec.CommandContext(c.ctx, path, "-in", fmt.Sprint("-memory:", model.MaxZ3Megabytes))
	if c.in, err = cmd.StdinPipe(); err != nil {
		return err
	}
	out, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	cmd.Stderr = cmd.Stdout
	if err := cmd.Start(); err != nil {
		return fmt.Errorf("cannot start z3: %w", err)
	}
	c.cmd, c.out, c.idle = cmd, bufio.NewReader(out), time.AfterFunc(idleBeforeExit, c.Close)
	return nil
}

// stop ends the process, and returns how it ended.
func (c *Child) stop() string {
	c.idle.Stop()
	c.cmd.Process.Kill()
	c.cmd.Wait()
	state := c.cmd.ProcessState
	c.cmd = nil
	return state.String()
}

// Close ends the process, if one runs.
func (c *Child) Close() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.cmd != nil {
		c.stop()
	}
}
