// Package strategy holds the ways to build a suite that users can choose among.
// Each picks rows in its own way and leaves the rest to the engine, so all honour
// constraints, relations and fixed rows.
package strategy

import (
	"context"
	"slices"

	"github.com/covary/covary/gen"
	"github.com/covary/covary/gen/ipog"
	"github.com/covary/covary/internal/choice"
	"github.com/covary/covary/model"
	"github.com/covary/covary/solver"
)

// Algorithm names a way to build a suite.
type Algorithm int

const (
	Auto       Algorithm = iota // whichever growth suits each step
	IPOG                        // add a parameter at a time, extending the rows in order
	IPOGF                       // IPOG, always extending the row that gains most
	IPOGF2                      // IPOG-F with estimated gains
	IPOGD                       // double a suite on half of the parameters
	PaintBall                   // random rows, kept where they cover something new
	BaseChoice                  // change one parameter of the base row at a time
	Random                      // random rows, all kept
	All                         // every valid combination of the parameters to cover
)

var names = [...]string{"auto", "ipog", "ipog-f", "ipog-f2", "ipog-d", "paintball", "base-choice", "random", "all"}

// Names lists the algorithms, in the order of their constants.
func Names() []string { return slices.Clone(names[:]) }

func (a Algorithm) String() string { return names[a] }

// Set reads an algorithm by name. With String and Type it makes *Algorithm a flag.
func (a *Algorithm) Set(name string) error { return choice.Set(a, names[:], name) }

// Type names the flag's value in help.
func (a *Algorithm) Type() string { return "name" }

// KeepsRows reports whether the algorithm's rows matter in themselves, and not only
// for the tuples that they hold. Such rows are neither shrunk nor rearranged.
func (a Algorithm) KeepsRows() bool { return a >= BaseChoice }

// Goals returns what the algorithm covers when it is asked for goals.
func (a Algorithm) Goals(goals []model.Goal) []model.Goal {
	if a != All {
		return goals
	}
	params := covered(goals)
	return []model.Goal{{Params: params, Strength: len(params)}}
}

func covered(goals []model.Goal) (params []int) {
	for _, g := range goals {
		params = append(params, g.Params...)
	}
	slices.Sort(params)
	return slices.Compact(params)
}

// Build is a gen.Builder.
func (a Algorithm) Build(ctx context.Context, m *model.Model, goals []model.Goal, opt gen.Options) (gen.Result, error) {
	var pick func(*job) ([]model.Row, error)
	switch a {
	case IPOGD:
		pick = (*job).double
	case PaintBall:
		pick = (*job).paint
	case BaseChoice:
		pick = (*job).vary
	case Random:
		pick = (*job).draw
	case All:
		pick = (*job).enumerate
	default:
		opt.Growth = [...]ipog.Growth{Auto: ipog.Default, IPOG: ipog.InOrder, IPOGF: ipog.BestFirst, IPOGF2: ipog.Estimated}[a]
		return gen.Generate(ctx, m, goals, opt)
	}
	j, err := newJob(ctx, m, goals, opt)
	if err != nil {
		return gen.Result{}, err
	}
	defer j.oracle.Close()
	rows, err := pick(j)
	if err != nil {
		return gen.Result{}, err
	}
	var result gen.Result
	switch {
	case a == All: // nothing can be missing, so the least goal will do
		result, err = gen.Supplement(ctx, m, []model.Goal{{Params: j.covered, Strength: 1}}, opt, rows)
		result.LowerBound = len(rows)
	case a.KeepsRows():
		result, err = gen.Supplement(ctx, m, goals, opt, rows)
	default:
		opt.Start = rows
		if result, err = gen.Generate(ctx, m, goals, opt); err == nil {
			result.Rows = j.distinct(result.Rows) // repairs can make two rows alike
		}
	}
	result.SolverCalls += j.oracle.Calls()
	return result, err
}

// job is what the strategies work with.
type job struct {
	gen.Options
	ctx     context.Context
	model   *model.Model
	goals   []model.Goal
	oracle  *solver.Oracle
	covered []int      // the parameters of any goal, ascending
	live    [][]uint16 // by parameter: the values that some valid row holds
}

func newJob(ctx context.Context, m *model.Model, goals []model.Goal, opt gen.Options) (*job, error) {
	oracle, err := solver.New(ctx, m, opt.Solver)
	if err != nil {
		return nil, err
	}
	j := &job{Options: opt, ctx: ctx, model: m, goals: goals, oracle: oracle, covered: covered(goals), live: make([][]uint16, len(m.Params))}
	for p := range m.Params {
		for v := range m.Params[p].Values {
			if oracle.Live(model.Setting{Param: p, Value: v}) {
				j.live[p] = append(j.live[p], uint16(v))
			}
		}
	}
	return j, nil
}

func (j *job) lit(param int, value uint16) solver.Lit {
	return j.oracle.Lit(model.Setting{Param: param, Value: int(value)})
}
