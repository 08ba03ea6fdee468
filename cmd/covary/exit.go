package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/covary/covary"
	"github.com/covary/covary/model"
)

const (
	exitDone        = 0
	exitNo          = 1 // the answer is no
	exitInput       = 2 // bad usage or input
	exitLimit       = 3 // a stated limit, or a fault of ours
	exitInterrupted = 130
)

// errNo ends a command that has already said why its answer is no.
var errNo = errors.New("the answer is no")

// usagef reports a fault in the command line.
func usagef(format string, args ...any) error { return model.Errorf(model.Pos{}, format, args...) }

// exit prints what went wrong, if anything, and returns the exit status.
func (a *app) exit(err error) int {
	status := exitStatus(err)
	switch {
	case err == nil, err == errNo:
	case status == exitInterrupted:
		fmt.Fprintln(a.stderr, "covary: interrupted")
	default:
		fmt.Fprintln(a.stderr, "covary:", err)
	}
	return status
}

func exitStatus(err error) int {
	switch {
	case err == nil:
		return exitDone
	case errors.Is(err, context.Canceled):
		return exitInterrupted
	case errors.Is(err, errNo), isA[*covary.VoidError](err):
		return exitNo
	case isA[*covary.Diagnostic](err), isA[*fs.PathError](err), isA[*os.LinkError](err):
		return exitInput
	}
	return exitLimit
}

func isA[E error](err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}
