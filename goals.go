package covary

import (
	"cmp"
	"slices"
	"strings"

	"github.com/covary/covary/gen/submodel"
	"github.com/covary/covary/model"
	"github.com/covary/covary/table"
)

const (
	// DefaultStrength is what a strength of zero stands for.
	DefaultStrength = 2
	// RelationsOnly is the strength that asks for the model's relations and nothing else.
	RelationsOnly = -1
)

// Cover selects the parameters whose combinations are owed: one of the
// constants, or names separated by commas. Empty means CoverConcrete.
type Cover string

const (
	CoverConcrete Cover = "concrete" // all but abstract features
	CoverLeaves   Cover = "leaves"   // features without children, abstract or not
	CoverAll      Cover = "all"
)

// Goals returns what a suite must cover: the selected parameters at the given
// strength, then each of the model's relations. Output parameters are left out, and
// a sub-model raises or lowers the strength among its own parameters.
// A strength of zero is DefaultStrength, lowered if there are too few parameters.
func Goals(m *Model, strength int, cover Cover) ([]Goal, error) {
	if err := CheckFlat(m); err != nil {
		return nil, err
	}
	var goals []Goal
	if strength != RelationsOnly {
		base, err := baseGoal(m, strength, cover)
		if err != nil {
			return nil, err
		}
		if goals, err = submodel.Goals(m, base); err != nil {
			return nil, err
		}
		within, err := partitionGoals(m, base)
		if err != nil {
			return nil, err
		}
		goals = slices.Concat(goals, within, shorterGoals(m, base))
	}
	for _, r := range m.Relations {
		params := slices.Compact(slices.Sorted(slices.Values(r.Params)))
		if r.Strength < 1 || r.Strength > len(params) {
			return nil, model.Errorf(r.Pos, "this relation has %d parameters, so its strength cannot be %d", len(params), r.Strength)
		}
		if params = withoutOutputs(m, params); len(params) > 0 {
			goals = append(goals, Goal{Params: params, Strength: min(r.Strength, len(params))})
		}
	}
	if len(goals) == 0 {
		return nil, model.Errorf(model.Pos{}, "only relations are to be covered, and the model has none")
	}
	return goals, nil
}

func baseGoal(m *Model, strength int, cover Cover) (Goal, error) {
	params, err := cover.params(m)
	if err != nil {
		return Goal{}, err
	}
	return goalOf(params, strength)
}

func goalOf(params []int, strength int) (Goal, error) {
	switch {
	case len(params) == 0:
		return Goal{}, &Diagnostic{Message: "there is no parameter to cover", Hint: "abstract features count with --cover all; output parameters never do"}
	case strength == 0:
		strength = min(DefaultStrength, len(params))
	case strength < 0:
		return Goal{}, model.Errorf(model.Pos{}, "the strength must be at least 1, not %d", strength)
	case strength > len(params):
		return Goal{}, model.Errorf(model.Pos{}, "strength %d is more than the number of parameters to cover, which is %d", strength, len(params))
	}
	return Goal{Params: params, Strength: strength}, nil
}

func withoutOutputs(m *Model, params []int) []int {
	return slices.DeleteFunc(params, func(p int) bool { return m.Params[p].Output })
}

// params returns the positions of the selected parameters other than outputs, ascending.
func (c Cover) params(m *Model) ([]int, error) {
	skip := make([]bool, len(m.Params))
	switch c {
	case CoverAll:
	case CoverConcrete, "":
		for p := range m.Params {
			skip[p] = m.Params[p].Abstract
		}
	case CoverLeaves:
		for _, g := range m.Groups {
			skip[g.Parent] = skip[g.Parent] || len(g.Children) > 0
		}
	default:
		return c.named(m)
	}
	params := make([]int, 0, len(m.Params))
	for p := range m.Params {
		if !skip[p] && !m.Params[p].Output {
			params = append(params, p)
		}
	}
	return params, nil
}

func (c Cover) named(m *Model) ([]int, error) {
	var params []int
	matcher := table.NewMatcher(m)
	for name := range strings.SplitSeq(string(c), ",") {
		if name = strings.TrimSpace(name); name == "" {
			continue
		}
		p, found := matcher.Param(name)
		if !found {
			return nil, &Diagnostic{
				Message: "cannot cover " + name + ": the model has no such parameter",
				Hint:    cmp.Or(matcher.UnknownParam(model.Pos{}, name).Hint, "give concrete, leaves, all, or names separated by commas"),
			}
		}
		params = append(params, p)
	}
	slices.Sort(params)
	return withoutOutputs(m, slices.Compact(params)), nil
}
