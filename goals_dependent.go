package covary

import (
	"slices"

	"github.com/covary/covary/model"
)

// partitionGoals asks for the base goal's combinations within each partition, if the model has several.
func partitionGoals(m *Model, base Goal) ([]Goal, error) {
	partition := slices.IndexFunc(m.Params, func(p Param) bool { return p.Partition })
	if partition < 0 {
		return nil, nil
	}
	var goals []Goal
	var choose func(chosen, rest []int)
	choose = func(chosen, rest []int) {
		if len(chosen) > base.Strength {
			goals = append(goals, Goal{Params: slices.Sorted(slices.Values(chosen)), Strength: len(chosen)})
			return
		}
		for i := 0; len(chosen)+len(rest)-i > base.Strength && len(goals) <= model.MaxGoals; i++ {
			choose(append(chosen, rest[i]), rest[i+1:])
		}
	}
	choose([]int{partition}, slices.DeleteFunc(slices.Clone(base.Params), func(p int) bool { return p == partition }))
	if len(goals) > model.MaxGoals {
		return nil, model.Limitf(m.Params[partition].Pos, "there are more than %d sets of %d factors to cover in each partition; give each partition a file, or lower the strength", model.MaxGoals, base.Strength)
	}
	return goals, nil
}

// shorterGoals keeps the combinations that lie in no longer one because too few other
// parameters apply beside them: without it, a switch that turns all else off would go untested.
func shorterGoals(m *Model, base Goal) (goals []Goal) {
	always := 0
	for _, p := range base.Params {
		if m.Params[p].Inapplicable() < 0 {
			always++
		}
	}
	for strength := base.Strength - 1; strength >= max(always, 1); strength-- {
		goals = append(goals, Goal{Params: base.Params, Strength: strength})
	}
	return goals
}
