// Package submodel gives PICT's sub-models their meaning. Each group of parameters
// gets a small suite of its own, its set-ups, and then acts as one parameter whose
// values are those set-ups.
package submodel

import (
	"cmp"
	"slices"

	"github.com/covary/covary/model"
)

// groups returns the model's sub-models as goals within the base goal.
func groups(m *model.Model, base model.Goal) (within []model.Goal) {
	for _, sub := range m.SubModels {
		params := slices.DeleteFunc(slices.Clone(base.Params), func(p int) bool { return !slices.Contains(sub.Params, p) })
		if len(params) > 0 {
			within = append(within, model.Goal{Params: params, Strength: min(cmp.Or(sub.Strength, base.Strength), len(params))})
		}
	}
	return within
}

// Goals returns what a suite owes in place of the base goal: each sub-model at its
// own order, and every tuple that takes no more from any sub-model than its order.
func Goals(m *model.Model, base model.Goal) ([]model.Goal, error) {
	var strong, weak []model.Goal
	for _, g := range groups(m, base) {
		if g.Strength > base.Strength {
			strong = append(strong, g)
		} else if g.Strength < min(base.Strength, len(g.Params)) {
			weak = append(weak, g)
		}
	}
	if weak == nil {
		return append([]model.Goal{base}, strong...), nil
	}
	inside, outside := divide(base.Params, weak)
	var goals []model.Goal
	var extend func(chosen []int)
	extend = func(chosen []int) {
		full := true
		for _, p := range inside {
			if len(chosen) == base.Strength || len(goals) > model.MaxGoals {
				break
			}
			if !slices.Contains(chosen, p) && fits(weak, append(chosen, p)) {
				if full = false; len(chosen) == 0 || p > chosen[len(chosen)-1] {
					extend(append(chosen, p))
				}
			}
		}
		if full {
			params := slices.Sorted(slices.Values(slices.Concat(chosen, outside)))
			goals = append(goals, model.Goal{Params: params, Strength: min(base.Strength, len(params))})
		}
	}
	if extend(nil); len(goals) > model.MaxGoals {
		return nil, model.Limitf(m.SubModels[0].Pos, "sub-models of an order below the strength combine in more than %d ways; lower the strength or raise their order", model.MaxGoals)
	}
	return append(goals, strong...), nil
}

// divide tells the parameters that are in some group from the rest.
func divide(params []int, groups []model.Goal) (inside, outside []int) {
	for _, p := range params {
		if slices.ContainsFunc(groups, func(g model.Goal) bool { return slices.Contains(g.Params, p) }) {
			inside = append(inside, p)
		} else {
			outside = append(outside, p)
		}
	}
	return inside, outside
}

// fits reports whether no group has more of the parameters than its order.
func fits(groups []model.Goal, params []int) bool {
	for _, g := range groups {
		held := 0
		for _, p := range params {
			if slices.Contains(g.Params, p) {
				held++
			}
		}
		if held > g.Strength {
			return false
		}
	}
	return true
}
