// Package violate makes tests that each break exactly one constraint.
package violate

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/covary/covary/gen"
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

// One oracle answers for a batch of constraints. Small batches would mean flattening the
// model too often, and large ones would slow each repair, which looks at every switch.
const (
	smallestBatch = 512
	mostBatches   = 24
)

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
	budget := cmp.Or(opt.MaxRows, math.MaxInt)
	for batch := range slices.Chunk(targets, max(smallestBatch, len(targets)/mostBatches+1)) {
		if err := b.aim(batch); err != nil {
			return Result{}, err
		}
		for i := 0; i < len(batch) && result.Broken < budget; i++ {
			rows, err := b.ways(i, batch[i], budget)
			if err != nil {
				return Result{}, err
			}
			for round, row := range rows {
				tests = append(tests, test{row, batch[i], round})
			}
			if len(rows) == 0 {
				result.Unbreakable = append(result.Unbreakable, batch[i])
			} else {
				result.Broken++
			}
		}
		if result.SolverCalls += b.oracle.Calls(); result.Broken == budget {
			break
		}
	}
	slices.SortStableFunc(tests, func(a, b test) int { return a.round - b.round })
	for _, t := range tests[:min(len(tests), budget)] {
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
