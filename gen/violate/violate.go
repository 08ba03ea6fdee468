// Package violate makes tests that each break exactly one constraint.
package violate

import (
	"cmp"
	"context"
	"slices"

	"github.com/covary/covary/gen"
	"github.com/covary/covary/internal/memory"
	"github.com/covary/covary/model"
)

// Result lists every constraint's first row, then every second row, and so on.
type Result struct {
	Rows        []model.Row
	Breaks      []int // for each row, the position of its constraint
	Broken      int   // how many constraints some row breaks
	Unbreakable []int // constraints that no row breaks alone
	SolverCalls int
}

// One oracle answers for so many constraints. Fewer would mean flattening the model
// too often, and more would slow each repair, which looks at every switch.
const switchesAtOnce = 512

// Generate returns, for each constraint that a test may break, rows that break it
// and no other. Between them they hold every value of the constraint's parameters
// that such a row can. They hold no invalid value.
func Generate(ctx context.Context, m *model.Model, opt gen.Options) (result Result, err error) {
	b, err := newBreaker(ctx, m, opt)
	if err != nil {
		return Result{}, err
	}
	defer b.close()
	var targets []int
	for i, c := range m.Constraints {
		if breakable(m, c) {
			targets = append(targets, i)
		}
	}
	var tests []test
	for some := range slices.Chunk(targets, switchesAtOnce) {
		if err := b.aim(some); err != nil {
			return Result{}, err
		}
		for i, c := range some {
			rows, err := b.ways(i, c)
			if err != nil {
				return Result{}, err
			}
			if len(rows) == 0 {
				result.Unbreakable = append(result.Unbreakable, c)
			} else {
				result.Broken++
			}
			for round, row := range rows {
				tests = append(tests, test{row, c, round})
			}
		}
		if result.SolverCalls += b.oracle.Calls(); opt.MaxRows > 0 && result.Broken >= opt.MaxRows {
			result.Broken = opt.MaxRows
			break
		}
		if err := memory.Check(float64(len(tests))*float64(2*len(m.Params)), "set a row budget"); err != nil {
			return Result{}, err
		}
	}
	slices.SortStableFunc(tests, func(a, b test) int { return a.round - b.round })
	for _, t := range tests[:min(len(tests), cmp.Or(opt.MaxRows, len(tests)))] {
		result.Rows, result.Breaks = append(result.Rows, t.row), append(result.Breaks, t.breaks)
	}
	return result, nil
}

type test struct {
	row           model.Row
	breaks, round int
}

// breakable leaves out facts of the environment, what a run assumes or a declaration
// implies, and rules for expected results, which say nothing about the input.
func breakable(m *model.Model, c model.Constraint) bool {
	return !c.Environment && c.Origin != model.Assumed && c.Origin != model.Implicit &&
		!slices.ContainsFunc(c.Expr.Params(), func(p int) bool { return m.Params[p].Output })
}

// Unbroken returns m with only the constraints that every row of a Result meets.
func Unbroken(m *model.Model) *model.Model {
	kept := m.With()
	kept.Constraints = slices.DeleteFunc(kept.Constraints, func(c model.Constraint) bool { return breakable(m, c) })
	return kept
}
