package covary

import (
	"context"
	"fmt"
	"time"

	"github.com/covary/covary/cover"
	"github.com/covary/covary/gen"
	"github.com/covary/covary/gen/negative"
	"github.com/covary/covary/gen/submodel"
)

type (
	// Effort says how much work goes into making a suite smaller.
	Effort = gen.Effort
	// Progress is the state of a run of Generate.
	Progress = gen.Progress
)

const (
	EffortNormal = gen.Normal // build, then shrink on a short budget that grows with the model
	EffortFast   = gen.Fast   // build and stop
	EffortHigh   = gen.High   // about thirty times the normal budget
)

// Options configures Generate. The zero value gives a pairwise suite at normal effort.
type Options struct {
	Strength int
	Cover    Cover
	Effort   Effort
	// Time, if set, replaces the effort's budget: shrinking goes on until that long
	// after the call began. Only then can the rows differ from run to run.
	Time     time.Duration
	Seed     uint64
	Jobs     int            // threads; zero means one for each core
	Progress func(Progress) // called often, on one goroutine at a time
}

// Result is a suite in which every row is valid and every possible combination occurs.
type Result struct {
	Rows        []Row
	Strength    int
	LowerBound  int // no complete suite has fewer rows
	SolverCalls int
	Impossible  Tuple // values that no valid row holds
	Interrupted bool  // the context ended while shrinking; Rows is the best suite until then
}

// Optimal reports whether the suite is proved to be as small as any can be.
func (r *Result) Optimal() bool { return len(r.Rows) <= r.LowerBound }

// Generate makes a covering suite. The same model and options give the same rows
// on any machine. If ctx ends before there is a complete suite, its error is returned.
func Generate(ctx context.Context, m *Model, opt Options) (*Result, error) {
	goals, err := Goals(m, opt.Strength, opt.Cover)
	if err != nil {
		return nil, err
	}
	build, strength := gen.Builder(gen.Generate), goals[0].Strength
	if len(m.SubModels) > 0 && opt.Strength != RelationsOnly {
		base, _ := baseGoal(m, opt.Strength, opt.Cover)
		build, strength = submodel.Builder(build, base), base.Strength
	}
	engine := gen.Options{Effort: opt.Effort, Seed: opt.Seed, Jobs: opt.Jobs, Progress: opt.Progress}
	if opt.Time > 0 {
		engine.Deadline = time.Now().Add(opt.Time)
	}
	suite, err := negative.Generate(ctx, m, goals, engine, build, gen.Generate)
	if err != nil {
		return nil, err
	}
	if err := checkRows(ctx, m, suite.Rows, opt.Jobs); err != nil {
		return nil, err
	}
	return &Result{
		Rows: suite.Rows, Strength: strength, LowerBound: suite.LowerBound,
		SolverCalls: suite.SolverCalls, Impossible: suite.Impossible, Interrupted: suite.Interrupted,
	}, nil
}

// checkRows evaluates the constraints as the user wrote them, so that no fault in flattening or search reaches a suite.
func checkRows(ctx context.Context, m *Model, rows []Row, jobs int) error {
	faults, err := cover.Invalid(context.WithoutCancel(ctx), m, rows, jobs)
	if err == nil && len(faults) > 0 {
		err = fmt.Errorf("internal error: generated row %d is invalid", faults[0].Row+1)
	}
	return err
}
