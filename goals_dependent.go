package covary

import (
	"slices"

	"github.com/covary/covary/internal/combin"
	"github.com/covary/covary/model"
)

// partitionOf returns the parameter that names a row's partition, or -1.
func partitionOf(m *Model) int {
	return slices.IndexFunc(m.Params, func(p Param) bool { return p.Partition })
}

// partitionGoals asks for the base goal's combinations within each partition, if the model has several.
func partitionGoals(m *Model, base Goal) ([]Goal, error) {
	partition := partitionOf(m)
	if partition < 0 {
		return nil, nil
	}
	factors := slices.DeleteFunc(slices.Clone(base.Params), func(p int) bool { return p == partition })
	if combin.Choose(len(factors), base.Strength) > model.MaxGoals {
		return nil, model.Limitf(m.Params[partition].Pos, "there are more than %d sets of %d factors to cover in each partition; give each partition a file, or lower the strength", model.MaxGoals, base.Strength)
	}
	var goals []Goal
	for chosen := range combin.Subsets(factors, base.Strength) {
		params := slices.Concat(chosen, []int{partition})
		slices.Sort(params)
		goals = append(goals, Goal{Params: params, Strength: len(params)})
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
