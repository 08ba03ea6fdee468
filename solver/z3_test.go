package solver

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

const silent = "while read line; do :; done"

func TestFaultsOfZ3AreExplained(t *testing.T) {
	for script, want := range map[string]string{
		"exit 7": "z3 ended without an answer (exit status 7)",
		`read line; echo '(error "out of memory")'`: "out of memory",
		"read line; echo unknown; " + silent:        "said: unknown",
	} {
		fakeZ3(t, script)
		if _, err := New(t.Context(), pigeons(8), Options{Validity: WithZ3}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", script, err)
		}
	}
}

func TestZ3IsEndedWhenItTakesTooLong(t *testing.T) {
	fakeZ3(t, silent)
	c := &child{ctx: t.Context(), deadline: 20 * time.Millisecond}
	_, err := c.check("", "", model.Pos{})
	if _, ok := errors.AsType[*model.LimitError](err); !ok || c.cmd != nil {
		t.Errorf("the deadline gave %v", err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	c = &child{ctx: ctx, deadline: time.Hour}
	if _, err := c.check("", "", model.Pos{}); !errors.Is(err, context.DeadlineExceeded) || c.cmd != nil {
		t.Errorf("the context gave %v", err)
	}
}

func TestZ3EndsWhenIdleAndComesBack(t *testing.T) {
	modeltest.NeedZ3(t)
	c := &child{ctx: t.Context(), deadline: time.Minute}
	defer c.close()
	running := func() bool {
		c.mu.Lock()
		defer c.mu.Unlock()
		return c.cmd != nil
	}
	for _, script := range []string{"(declare-const a Bool)(assert a)", "(declare-const a Bool)(assert a)", "(declare-const a Bool)"} {
		if sat, err := c.check(script, "(assert (not a))", model.Pos{}); err != nil || sat == strings.Contains(script, "assert") {
			t.Fatalf("%s: got %v, %v", script, sat, err)
		}
		for c.idle.Reset(0); running(); {
			time.Sleep(time.Millisecond)
		}
	}
}

// tooWide returns a model whose arithmetic no one would flatten: a²+b²+c² has this remainder on division by eight.
func tooWide(remainder int64) *model.Model {
	m, sum := &model.Model{}, model.Number(0)
	for p := range 3 {
		param := model.Param{Name: string(rune('a' + p)), Kind: model.Int}
		for v := range int64(200) {
			param.Values = append(param.Values, model.Value{Int: v})
		}
		m.Params = append(m.Params, param)
		sum = model.Call(model.OpAdd, sum, model.Call(model.OpMul, model.ValueOf(p), model.ValueOf(p)))
	}
	return m.With(
		model.Constraint{Expr: model.Call(model.OpNe, model.ValueOf(0), model.ValueOf(1))},
		model.Constraint{Expr: model.Call(model.OpEq, model.Call(model.OpMod, sum, model.Number(8)), model.Number(remainder))},
	)
}

func TestAutoAsksZ3WhatEvaluationCannotSettle(t *testing.T) {
	modeltest.NeedZ3(t)
	_, err := New(t.Context(), tooWide(7), Options{}) // no sum of three squares leaves seven
	if void, ok := errors.AsType[*model.VoidError](err); !ok || len(void.Conflict) != 1 || void.Conflict[0] != 1 {
		t.Fatalf("got %v", err)
	}
	t.Setenv("PATH", "")
	if _, err := New(t.Context(), tooWide(7), Options{}); err == nil || !strings.Contains(err.Error(), "install") {
		t.Errorf("without z3, got %v", err)
	}
	if o, err := New(t.Context(), tooWide(1), Options{}); err != nil || o.Calls() > 0 {
		t.Errorf("an easy question needed a solver: %v", err)
	}
}
