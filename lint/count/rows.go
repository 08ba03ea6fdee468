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
const WidestArithmetic = 300_000

// Rows returns the number of valid rows, or nil if finding it takes more than
// budget steps, of a few nanoseconds each.
//
// Arithmetic and comparisons of parameters flatten to clauses that do not fall apart,
// so a group of constraints that has some is counted by trying values, if they are few enough.
func Rows(ctx context.Context, m *model.Model, budget int64) (*big.Int, error) {
	n := big.NewInt(1)
	var rest model.Part
	tried, spare := make([]bool, len(m.Params)), float64(budget)
	for _, part := range m.Parts() {
		var t *trial
		if slices.ContainsFunc(part.Constraints, func(c int) bool { return computes(m.Constraints[c].Expr) }) {
			t = planTrial(m.Only(part))
		}
		if t == nil || t.steps > spare {
			rest.Constraints = append(rest.Constraints, part.Constraints...)
			continue
		}
		spare -= t.steps
		n.Mul(n, big.NewInt(t.run(ctx)))
		for _, p := range part.Params {
			tried[p] = true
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

func computes(e *model.Expr) bool {
	return e.Op >= model.OpAdd || e.IsComparison() && e.Args[0].Op == model.OpParam && e.Args[1].Op == model.OpParam || slices.ContainsFunc(e.Args, computes)
}
