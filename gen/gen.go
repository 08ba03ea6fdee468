// Package gen makes covering suites: it builds one, then shrinks it towards a lower bound.
package gen

import (
	"cmp"
	"context"
	"time"

	"github.com/covary/covary/gen/ipog"
	"github.com/covary/covary/gen/space"
	"github.com/covary/covary/internal/duo"
	"github.com/covary/covary/internal/parallel"
	"github.com/covary/covary/model"
	"github.com/covary/covary/solver"
)

// Options configures Generate. The zero value is the default.
type Options struct {
	Effort Effort
	// Deadline, if set, replaces the effort's budget: shrinking goes on until then. Building always finishes.
	Deadline time.Time
	Seed     uint64
	Jobs     int // threads; zero means one for each core. The rows do not depend on it.
	// Fixed rows come first, in order, and keep their values. Free cells are filled.
	Fixed []model.Row
	// Start rows are suggestions for the builder, which repairs them and adds what they lack.
	Start  []model.Row
	Growth ipog.Growth
	// MaxRows, if set, cuts a larger suite down to the rows that cover most, by the
	// weights of their values. Fixed rows count towards it, and are always kept.
	MaxRows  int
	Solver   solver.Options
	Progress func(Progress) // called often, on one goroutine at a time
}

// Progress is the state of a run.
type Progress struct {
	Shrinking  bool
	Built      float64 // the share of the parameters added so far
	Rows       int
	LowerBound int
}

// Result is a complete valid suite.
type Result struct {
	Rows        []model.Row
	LowerBound  int // no complete suite has fewer rows
	SolverCalls int
	Impossible  model.Tuple // values that no valid row holds
	Partial     bool        // MaxRows cut the suite short
	Interrupted bool        // the context ended while shrinking; Rows is the best suite until then
}

// Generate returns a suite of valid rows that covers the goals.
func Generate(ctx context.Context, m *model.Model, goals []model.Goal, opt Options) (Result, error) {
	if opt.Progress == nil {
		opt.Progress = func(Progress) {}
	}
	oracle, err := solver.New(ctx, m, opt.Solver)
	if err != nil {
		return Result{}, err
	}
	defer oracle.Close()
	if err := cmp.Or(checkWidth(m, oracle, goals), checkFixed(m, oracle, opt.Fixed)); err != nil {
		return Result{}, err
	}
	oracle.Seed(opt.Seed)
	s := space.New(m, oracle, goals)
	if err := checkSize(s); err != nil {
		return Result{}, err
	}
	j := &job{Options: opt, ctx: ctx, space: s, pair: duo.New(parallel.Workers(opt.Jobs)), bound: max(int(s.Floor()), len(opt.Fixed))}
	defer j.pair.Close()
	if err := j.build(); err != nil {
		return Result{}, err
	}
	if err := j.improve(); err != nil {
		return Result{}, err
	}
	result := Result{LowerBound: j.bound, Impossible: impossibleValues(m, oracle)}
	if result.Partial = opt.MaxRows > 0 && len(j.rows) > max(opt.MaxRows, len(opt.Fixed)); result.Partial {
		j.fit()
	}
	result.Rows = make([]model.Row, len(j.rows))
	for r, row := range j.rows {
		result.Rows[r] = row.Values
	}
	result.SolverCalls, result.Interrupted = oracle.Calls()+j.exactCalls, ctx.Err() != nil
	return result, nil
}

func checkFixed(m *model.Model, oracle *solver.Oracle, fixed []model.Row) error {
	for r, row := range fixed {
		if len(row) != len(m.Params) {
			return model.Errorf(model.Pos{}, "given row %d has %d cells for %d parameters", r+1, len(row), len(m.Params))
		}
		for p, v := range row {
			if v != model.Free && int(v) >= len(m.Params[p].Values) {
				return model.Errorf(model.Pos{}, "given row %d holds no value of %s", r+1, m.Params[p].Name)
			}
		}
		if !oracle.Possible(row.Settings()) {
			if err := oracle.Err(); err != nil {
				return err
			}
			return model.Errorf(model.Pos{}, "given row %d breaks the constraints", r+1)
		}
	}
	return nil
}

func impossibleValues(m *model.Model, oracle *solver.Oracle) (dead model.Tuple) {
	for p := range m.Params {
		for v, value := range m.Params[p].Values {
			if s := (model.Setting{Param: p, Value: v}); value.Role == model.Valid && !m.Params[p].Drawn && !oracle.Live(s) {
				dead = append(dead, s)
			}
		}
	}
	return dead
}
