package gen

import (
	"context"
	"time"

	"github.com/covary/covary/gen/space"
	"github.com/covary/covary/model"
	"github.com/covary/covary/solver"
)

// Builder is Generate, or anything that makes a suite on the same terms. Negative
// tests, sub-models and the other algorithms are builders made of builders.
type Builder func(ctx context.Context, m *model.Model, goals []model.Goal, opt Options) (Result, error)

// Share returns the options for a step that may take one of n equal parts of the time left.
func (o Options) Share(n int) Options {
	if !o.Deadline.IsZero() {
		o.Deadline = time.Now().Add(time.Until(o.Deadline) / time.Duration(n))
	}
	return o
}

// Hasty returns the options for a step that builds and stops.
func (o Options) Hasty() Options {
	o.Effort, o.Deadline = Fast, time.Time{}
	return o
}

// Supplement returns rows that a builder has chosen, which start with opt.Fixed, and
// then those that the goals still need. Its bound does not take the choice for granted.
func Supplement(ctx context.Context, m *model.Model, goals []model.Goal, opt Options, rows []model.Row) (Result, error) {
	oracle, err := solver.New(ctx, m, opt.Solver)
	if err != nil {
		return Result{}, err
	}
	defer oracle.Close()
	bound := max(int(space.New(m, oracle, goals).Floor()), len(opt.Fixed))
	if opt.Fixed = rows; opt.MaxRows > 0 && len(rows) >= opt.MaxRows {
		opt = opt.Hasty() // no row is left to improve
	}
	result, err := Generate(ctx, m, goals, opt)
	result.LowerBound = bound
	result.SolverCalls += oracle.Calls()
	return result, err
}

// CheckSize returns the error with which Generate would refuse goals as too large.
func CheckSize(m *model.Model, oracle *solver.Oracle, goals []model.Goal) error {
	return checkSize(space.New(m, oracle, goals))
}
