package count

import (
	"context"
	"errors"
	"math/big"
	"slices"

	"github.com/covary/covary/flatten"
	"github.com/covary/covary/model"
)

// WidestArithmetic is the most clauses that arithmetic may flatten to for reasoning on clauses to pay.
const WidestArithmetic = 1_000_000

// Rows returns the number of valid rows, or nil if finding it takes more than
// budget steps, of a few nanoseconds each.
//
// Arithmetic flattens to clauses that do not fall apart, so a group of
// constraints that has some, and few enough rows, is counted by trying them all.
func Rows(ctx context.Context, m *model.Model, budget int64) (*big.Int, error) {
	n := big.NewInt(1)
	var rest model.Part
	tried, spare := make([]bool, len(m.Params)), float64(budget)
	for _, part := range m.Parts() {
		if steps, computes := costOfTrying(m, part); computes && steps <= spare {
			spare -= steps
			n.Mul(n, big.NewInt(tryAll(ctx, m.Only(part))))
			for _, p := range part.Params {
				tried[p] = true
			}
		} else {
			rest.Constraints = append(rest.Constraints, part.Constraints...)
		}
	}
	if slices.Contains(tried, true) {
		for p := range m.Params {
			if !tried[p] {
				rest.Params = append(rest.Params, p)
			}
		}
		m = m.Only(rest)
	}
	cnf, err := flatten.ExactWithin(m, WidestArithmetic)
	if _, tooWide := errors.AsType[*model.LimitError](err); tooWide {
		return nil, ctx.Err()
	} else if err != nil {
		return nil, err
	}
	others, err := solutions(ctx, cnf, budget)
	if others == nil {
		return nil, err
	}
	return n.Mul(n, others), nil
}

func costOfTrying(m *model.Model, part model.Part) (steps float64, computes bool) {
	for _, c := range part.Constraints {
		m.Constraints[c].Expr.Walk(func(e *model.Expr) { steps, computes = steps+1, computes || e.Op >= model.OpAdd })
	}
	for _, p := range part.Params {
		steps *= float64(len(m.Params[p].Values))
	}
	return steps, computes
}

// tryAll fills a row from left to right, and evaluates each constraint as soon as its parameters are set.
func tryAll(ctx context.Context, m *model.Model) int64 {
	due := make([][]*model.Expr, len(m.Params)+1) // by the number of cells that are set
	for _, c := range m.Constraints {
		at := slices.Max(append(c.Expr.Params(), -1)) + 1
		due[at] = append(due[at], c.Expr)
	}
	row, calls, stopped := make(model.Row, len(m.Params)), 0, false
	var fill func(p int) int64
	fill = func(p int) (rows int64) {
		if calls++; calls&0xffff == 0 {
			stopped = ctx.Err() != nil
		}
		if stopped || slices.ContainsFunc(due[p], func(e *model.Expr) bool { return !m.Holds(e, row) }) {
			return 0
		}
		if p == len(row) {
			return 1
		}
		for v := range m.Params[p].Values {
			row[p] = uint16(v)
			rows += fill(p + 1)
		}
		return rows
	}
	return fill(0)
}
