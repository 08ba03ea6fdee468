package covary

import (
	"context"
	"slices"

	"github.com/covary/covary/gen/order"
)

// weightFirst puts in best-first order the valid rows that follow the given ones, if values have weights.
func weightFirst(ctx context.Context, m *Model, rows []Row, given int, goals []Goal) error {
	if !order.Weighted(m) {
		return nil
	}
	// Negative rows stay at the end.
	if end := slices.IndexFunc(rows[given:], m.IsNegative); end >= 0 {
		rows = rows[:given+end]
	}
	steps, err := order.Rank(ctx, len(rows), given, order.Suite{Model: m, Rows: rows}.Goals(goals))
	old := slices.Clone(rows)
	for i, step := range steps {
		rows[i] = old[step.Test]
	}
	return err
}
