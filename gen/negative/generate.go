package negative

import (
	"context"
	"errors"
	"slices"

	"github.com/covary/covary/gen"
	"github.com/covary/covary/internal/parallel"
	"github.com/covary/covary/model"
)

// Result is a suite: the fixed rows, the other valid rows, and then the negative ones.
type Result struct {
	gen.Result
	Removed []Removal
}

// Removal is an invalid value that no row can hold as its only one.
type Removal struct {
	Value   model.Setting
	Because []int // positions of constraints
}

// job is a part, and the best suite for it so far.
type job struct {
	Part
	gen.Result
	void *model.VoidError
}

// Generate makes the valid rows with one builder, and the negative rows with another.
// The parts share no row, so the sum of their lower bounds is a lower bound.
func Generate(ctx context.Context, m *model.Model, goals []model.Goal, opt gen.Options, valid, invalid gen.Builder) (Result, error) {
	var jobs []*job
	for _, part := range Split(m, goals, opt.Fixed) {
		jobs = append(jobs, &job{Part: part})
	}
	// Negative parts are built first and shrunk last: most need no shrinking, which
	// leaves the time to the valid rows, and an interruption finds a complete suite.
	positive, negatives := jobs[0], jobs[1:]
	hasty := opt.Hasty()
	hasty.Jobs, hasty.Progress = 1, nil
	err := parallel.For(ctx, opt.Jobs, len(negatives), func(_, i int) error {
		err := negatives[i].run(ctx, invalid, hasty, nil)
		if errors.As(err, &negatives[i].void) {
			return nil
		}
		return err
	})
	if err != nil {
		return Result{}, err
	}
	loose := slices.DeleteFunc(slices.Clone(negatives), func(j *job) bool {
		return len(j.Rows) <= j.LowerBound || opt.Effort == gen.Fast && opt.Deadline.IsZero()
	})
	if err := positive.run(ctx, valid, opt.Share(1+min(len(loose), 1)), jobs); err != nil {
		return Result{}, err
	}
	for i, j := range loose {
		err := j.run(ctx, invalid, opt.Share(len(loose)-i), jobs)
		if ctx.Err() != nil {
			positive.Interrupted = true
			break
		} else if err != nil {
			return Result{}, err
		}
	}
	return merge(m, jobs, len(opt.Fixed)), nil
}

// run builds the job's suite. Progress counts the rows of all jobs.
func (j *job) run(ctx context.Context, build gen.Builder, opt gen.Options, all []*job) error {
	fixed := make([]model.Row, len(j.Members))
	for i, r := range j.Members {
		fixed[i] = opt.Fixed[r]
	}
	opt.Fixed = fixed
	if report := opt.Progress; report != nil {
		var rows, bound int
		for _, other := range all {
			if other != j {
				rows, bound = rows+len(other.Rows), bound+other.LowerBound
			}
		}
		opt.Progress = func(p gen.Progress) {
			p.Rows, p.LowerBound = p.Rows+rows, p.LowerBound+bound
			report(p)
		}
	}
	result, err := build(ctx, j.Model(), j.Goals, opt)
	if err == nil {
		result.SolverCalls += j.SolverCalls
		j.Result = result
	}
	return err
}

func merge(m *model.Model, jobs []*job, fixed int) Result {
	if len(jobs) == 1 {
		return Result{Result: jobs[0].Result}
	}
	whole := Result{Result: gen.Result{Rows: make([]model.Row, fixed), Impossible: jobs[0].Impossible, Interrupted: jobs[0].Interrupted}}
	for _, j := range jobs {
		if j.void != nil {
			own := slices.DeleteFunc(j.void.Conflict, func(c int) bool { return c >= len(m.Constraints) })
			whole.Removed = append(whole.Removed, Removal{j.Invalid[0], own})
			continue
		}
		for i, r := range j.Members {
			whole.Rows[r] = j.Rows[i]
		}
		whole.Rows = append(whole.Rows, j.Rows[len(j.Members):]...)
		whole.LowerBound += j.LowerBound
		whole.SolverCalls += j.SolverCalls
	}
	return whole
}
