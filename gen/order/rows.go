package order

import (
	"cmp"
	"slices"

	"github.com/covary/covary/model"
)

// Weighted reports whether some value of m has a weight other than 1.
func Weighted(m *model.Model) bool {
	return slices.ContainsFunc(m.Params, func(p model.Param) bool {
		return slices.ContainsFunc(p.Values, func(v model.Value) bool { return v.Weight != 0 && v.Weight != 1 })
	})
}

// Suite is rows of a model. Each is valid, or nil to say that it covers nothing.
type Suite struct {
	Model *model.Model
	Rows  []model.Row
	// Groups, unless nil, has a group for each parameter, and leaves out the tuples within one group.
	Groups []int
}

// Goals returns what the rows are worth. A row with an Invalid value earns only
// the tuples that have this value, whatever their groups.
func (s Suite) Goals(goals []model.Goal) []Goal {
	invalid := s.Model.InvalidValues()
	const positive = -1
	kinds, tested := make([]int, len(s.Rows)), make([]bool, len(invalid)) // a kind is a position in invalid
	for r, row := range s.Rows {
		kinds[r] = slices.IndexFunc(invalid, func(bad model.Setting) bool { return row != nil && int(row[bad.Param]) == bad.Value })
		if kinds[r] != positive {
			tested[kinds[r]] = true
		}
	}
	var all []Goal
	for _, goal := range goals {
		ordinary := s.goal(goal, model.Valid, kinds, positive)
		ordinary.Across = s.Groups != nil && goal.Strength > 1
		all = append(all, ordinary)
		for kind, bad := range invalid {
			switch {
			case !tested[kind] || !slices.Contains(goal.Params, bad.Param):
			case goal.Strength == 1:
				all = append(all, s.goal(model.Goal{Params: []int{bad.Param}, Strength: 1}, model.Invalid, kinds, kind))
			default:
				negative := s.goal(model.Goal{Params: goal.Params, Strength: goal.Strength - 1}, model.Valid, kinds, kind)
				negative.Factor = s.Model.Params[bad.Param].Values[bad.Value].Weight
				all = append(all, negative)
			}
		}
	}
	return all
}

// goal is the tuples of the values of one role, in the rows of one kind.
func (s Suite) goal(goal model.Goal, role model.Role, kinds []int, kind int) Goal {
	var (
		values []Value
		first  = make([]int, len(goal.Params))
		places []int32 // for each parameter's free cell and then its values: a position in values, or -1
	)
	for i, p := range goal.Params {
		first[i], places = len(places), append(places, -1)
		for _, v := range s.Model.Params[p].Values {
			if places = append(places, -1); v.Role == role {
				value := Value{Weight: cmp.Or(v.Weight, 1)}
				if s.Groups != nil {
					value.Group = s.Groups[p]
				}
				places[len(places)-1], values = int32(len(values)), append(values, value)
			}
		}
	}
	return Goal{Values: values, Strength: goal.Strength, Held: func(list []int32, r int) []int32 {
		row := s.Rows[r]
		if row == nil || kinds[r] != kind {
			return list
		}
		for i, p := range goal.Params {
			if v := places[first[i]+int(row[p]+1)]; v >= 0 { // Free wraps to 0
				list = append(list, v)
			}
		}
		return list
	}}
}
