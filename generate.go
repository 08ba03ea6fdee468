package covary

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/covary/covary/cover"
	"github.com/covary/covary/gen"
	"github.com/covary/covary/gen/blank"
	"github.com/covary/covary/gen/negative"
	"github.com/covary/covary/gen/strategy"
	"github.com/covary/covary/gen/submodel"
	"github.com/covary/covary/model"
)

type (
	// Effort says how much work goes into making a suite smaller.
	Effort = gen.Effort
	// Progress is the state of a run of Generate.
	Progress = gen.Progress
	// Algorithm is a way to build a suite.
	Algorithm = strategy.Algorithm
)

const (
	EffortNormal = gen.Normal // build, then shrink on a short budget that grows with the model
	EffortFast   = gen.Fast   // build and stop
	EffortHigh   = gen.High   // about thirty times the normal budget
)

const (
	IPOG       = strategy.IPOG       // add a parameter at a time, extending the rows in order
	IPOGF      = strategy.IPOGF      // always extend the row that gains most
	IPOGF2     = strategy.IPOGF2     // the same, by estimated gains
	IPOGD      = strategy.IPOGD      // double a suite on half of the parameters
	PaintBall  = strategy.PaintBall  // random rows, kept where they cover something new
	BaseChoice = strategy.BaseChoice // change one value of the base row at a time; the default strength is 1
	RandomRows = strategy.Random     // MaxRows random rows, or as many as full coverage takes
	AllRows    = strategy.All        // every valid combination
)

// Options configures Generate. The zero value gives a pairwise suite at normal effort.
type Options struct {
	Strength  int
	Cover     Cover
	Effort    Effort
	Algorithm Algorithm // the zero value chooses among the kinds of IPOG
	// MaxRows, if set, limits the rows, those to extend included. Result.Share then says what they cover.
	MaxRows int
	// Time, if set, replaces the effort's budget: shrinking goes on until that long
	// after the call began. Only then can the rows differ from run to run.
	Time time.Duration
	// Extend holds rows that come first, in order, and keep their values. Free cells are
	// filled. Each row must be valid; NewExtension says why one is not, or repairs it.
	Extend []Row
	// DontCare leaves a cell Free where no owed tuple needs it and every valid value is allowed.
	DontCare bool
	Seed     uint64
	Validity Validity
	Jobs     int            // threads; zero means one for each core
	Progress func(Progress) `json:"-"` // called often, on one goroutine at a time
}

// Generate makes a covering suite: the valid rows, then the negative ones if the model
// has invalid values. The same model and options give the same rows on any machine.
// If ctx ends before there is a complete suite, its error is returned.
func Generate(ctx context.Context, m *Model, opt Options) (*Result, error) {
	engine := opt.engine()
	if opt.Algorithm == BaseChoice && opt.Strength == 0 {
		opt.Strength = 1
	}
	goals, err := Goals(m, opt.Strength, opt.Cover)
	if err != nil {
		return nil, err
	}
	if err := cmp.Or(opt.check(), checkGiven(ctx, m, opt.Extend, opt.Jobs)); err != nil {
		return nil, err
	}
	build := gen.Builder(opt.Algorithm.Build)
	valid, strength := build, goals[0].Strength
	if base, err := baseGoal(m, opt.Strength, opt.Cover); err == nil && len(m.SubModels) > 0 {
		if strength = base.Strength; !opt.Algorithm.KeepsRows() {
			valid = submodel.Builder(build, base)
		}
	}
	suite, err := negative.Generate(ctx, m, opt.Algorithm.Goals(goals), engine, valid, build)
	if err != nil {
		return nil, err
	}
	if suite.Interrupted {
		ctx = context.WithoutCancel(ctx)
	}
	if err := checkRows(ctx, m, suite.Rows, opt.Jobs); err != nil {
		return nil, err
	}
	if err := weightFirst(ctx, m, suite.Rows, len(opt.Extend), goals); err != nil {
		return nil, err
	}
	result := newResult(m, suite, strength, len(opt.Extend))
	if opt.MaxRows > 0 {
		share, err := Reached(ctx, m, suite.Rows, goals, opt.Jobs)
		if result.Share = &share; err != nil {
			return nil, err
		}
	}
	if opt.DontCare {
		if err := blank.Inputs(ctx, m, goals, suite.Rows, opt.Extend); err != nil {
			return nil, err
		}
	}
	if err := blank.Outputs(ctx, m, suite.Rows, opt.Extend, engine.Solver); err != nil {
		return nil, err
	}
	if result.Substituted, err = Substitute(ctx, m, suite.Rows); err != nil {
		return nil, err
	}
	return result, nil
}

func (opt Options) check() error {
	switch {
	case opt.MaxRows < 0:
		return model.Errorf(model.Pos{}, "the row budget cannot be negative")
	case opt.MaxRows > 0 && len(opt.Extend) > opt.MaxRows:
		return model.Errorf(model.Pos{}, "the %d rows to extend are already more than the %d allowed", len(opt.Extend), opt.MaxRows)
	case opt.DontCare && opt.Algorithm.KeepsRows():
		return model.Errorf(model.Pos{}, "every cell matters to the algorithm %s, so none can be left free", opt.Algorithm)
	}
	return nil
}

func (opt Options) engine() gen.Options {
	engine := gen.Options{Effort: opt.Effort, Seed: opt.Seed, Jobs: opt.Jobs, Fixed: opt.Extend, MaxRows: opt.MaxRows, Progress: opt.Progress}
	engine.Solver.Validity = opt.Validity
	if opt.Time > 0 {
		engine.Deadline = time.Now().Add(opt.Time)
	}
	return engine
}

// checkRows evaluates the constraints as the user wrote them, so that no fault in flattening or search reaches a suite.
func checkRows(ctx context.Context, m *Model, rows []Row, jobs int) error {
	faults, err := cover.Invalid(context.WithoutCancel(ctx), m, rows, jobs)
	if err == nil && len(faults) > 0 {
		err = fmt.Errorf("internal error: generated row %d is invalid", faults[0].Row+1)
	}
	return err
}
