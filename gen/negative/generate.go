package negative

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/covary/covary/gen"
	"github.com/covary/covary/internal/memory"
	"github.com/covary/covary/internal/parallel"
	"github.com/covary/covary/model"
)

// Result is a suite: the fixed rows, the other valid rows, and then the negative ones.
type Result struct {
	gen.Result
	Removed  []Removal
	Unplaced model.Tuple // invalid values for which MaxRows left no row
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
	like *job // if set, this job is not run, but takes that one's rows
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
	positive, negatives := jobs[0], leaders(m, jobs[1:])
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
	if err := checkRoom(m, jobs); err != nil {
		return Result{}, err
	}
	follow(jobs)
	loose := slices.DeleteFunc(slices.Clone(negatives), func(j *job) bool {
		return len(j.Rows) <= j.LowerBound || opt.Effort == gen.Fast && opt.Deadline.IsZero()
	})
	first := opt.Share(1 + min(len(loose), 1))
	if opt.MaxRows > 0 {
		first.MaxRows = max(opt.MaxRows-len(opt.Fixed)+len(positive.Members), 1)
	}
	if err := positive.run(ctx, valid, first, jobs); err != nil {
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
	if follow(jobs); opt.MaxRows > 0 {
		if err := fit(ctx, jobs, invalid, hasty); err != nil {
			return Result{}, err
		}
	}
	return merge(m, jobs, len(opt.Fixed)), nil
}

// checkRoom refuses parts that are too large together, before the rows of those that are alike are made.
func checkRoom(m *model.Model, jobs []*job) error {
	const advice = "lower the strength, or list fewer invalid values"
	rows := 0
	for _, j := range jobs {
		rows += len(cmp.Or(j.like, j).Rows)
	}
	if rows > model.MaxRows {
		return model.Limitf(model.Pos{}, "the negative tests take %d rows, and the limit is %d; %s", rows, model.MaxRows, advice)
	}
	const header = 24 // of a row's slice; twice all, since the collector lets the heap double
	return memory.Check(2*float64(rows)*float64(header+2*len(m.Params)), advice)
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

// fit cuts the parts down to opt.MaxRows. Fixed rows stay, the valid rows come
// next, and what is left is dealt out among the invalid values in turn.
func fit(ctx context.Context, jobs []*job, build gen.Builder, opt gen.Options) error {
	quota, left := make([]int, len(jobs)), opt.MaxRows-len(opt.Fixed)
	for i, j := range jobs {
		quota[i] = len(j.Members)
	}
	valid := min(left, len(jobs[0].Rows)-quota[0])
	quota[0], left = quota[0]+valid, left-valid
	for round, dealt := 1, true; left > 0 && (dealt || round <= len(opt.Fixed)+1); round++ {
		dealt = false
		for i, j := range jobs[1:] {
			if left > 0 && quota[i+1] < min(round, len(j.Rows)) {
				quota[i+1], left, dealt = quota[i+1]+1, left-1, true
			}
		}
	}
	for i, j := range jobs {
		if opt.MaxRows = quota[i]; quota[i] == len(j.Rows) {
			continue
		}
		if bound := j.LowerBound; quota[i] > len(j.Members) {
			if err := j.run(context.WithoutCancel(ctx), build, opt, nil); err != nil {
				return err
			}
			j.LowerBound = bound
		}
		j.Rows, j.Partial = j.Rows[:min(quota[i], len(j.Rows))], true
	}
	return nil
}

func merge(m *model.Model, jobs []*job, fixed int) Result {
	if len(jobs) == 1 {
		return Result{Result: jobs[0].Result}
	}
	whole := Result{Rows: make([]model.Row, fixed), Impossible: jobs[0].Impossible}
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
		if len(j.Rows) == 0 {
			whole.Unplaced = append(whole.Unplaced, j.Invalid...)
		}
		whole.Partial = whole.Partial || j.Partial
		whole.Interrupted = whole.Interrupted || j.Interrupted
		whole.LowerBound += j.LowerBound
		whole.SolverCalls += j.SolverCalls
	}
	return whole
}
