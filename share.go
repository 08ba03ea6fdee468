package covary

import (
	"context"

	"github.com/covary/covary/cover"
)

// Share counts the combinations that a suite holds, out of those that it owes.
type Share struct {
	Covered  int64 `json:"covered"`
	Possible int64 `json:"possible"`
}

// Percent rounds down to a tenth, so that only a complete suite shows 100.
func (s Share) Percent() float64 {
	if s.Covered == s.Possible {
		return 100
	}
	return min(float64(int(1000*float64(s.Covered)/float64(s.Possible))), 999) / 10
}

// Reached counts the goals' combinations, negative ones included, that valid rows
// hold. A combination that two goals share counts for each.
func Reached(ctx context.Context, m *Model, rows []Row, goals []Goal, jobs int) (Share, error) {
	count, err := cover.Reach(ctx, m, rows, goals, jobs)
	return Share{count.Covered(), count.Possible}, err
}
