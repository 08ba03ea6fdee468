package covary

import (
	"context"

	"github.com/covary/covary/lint"
)

// RuledOut returns the values that no valid row holds beside a partial test, or
// in place of its own setting of their parameter. Explain says why.
func RuledOut(ctx context.Context, m *Model, partial Tuple) (Tuple, error) {
	return lint.RuledOut(ctx, m, partial)
}
