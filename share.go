package covary

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"

	"github.com/covary/covary/cover"
	"github.com/covary/covary/gen/negative"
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
	var possible, missing atomic.Int64
	count := func(f *cover.Fan) bool {
		possible.Add(int64(f.Possible.Count()))
		missing.Add(int64(f.Missing.Count()))
		return true
	}
	for _, part := range negative.Split(m, goals, rows) {
		if len(part.Invalid) > 0 && !slices.ContainsFunc(goals, func(g Goal) bool { return slices.Contains(g.Params, part.Invalid[0].Param) }) {
			continue
		}
		narrowed := part.Model()
		for _, goal := range part.Goals {
			space, err := cover.NewSpace(ctx, narrowed, cover.Pick(rows, part.Members), goal, jobs)
			if err == nil {
				err = space.Walk(ctx, cover.Walk{Strength: goal.Strength, Visit: count})
			}
			if _, void := errors.AsType[*VoidError](err); void && len(part.Invalid) > 0 {
				break
			} else if err != nil {
				return Share{}, err
			}
		}
	}
	return Share{possible.Load() - missing.Load(), possible.Load()}, nil
}
