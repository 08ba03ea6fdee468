package model

import "slices"

// InvalidValues returns the values whose role is Invalid, in declared order.
func (m *Model) InvalidValues() (invalid []Setting) {
	for p := range m.Params {
		for v := range m.Params[p].Values {
			if m.Params[p].Values[v].Role == Invalid {
				invalid = append(invalid, Setting{p, v})
			}
		}
	}
	return invalid
}

// IsNegative reports whether a row holds an Invalid value.
func (m *Model) IsNegative(row Row) bool {
	for p, v := range row {
		if v != Free && m.Params[p].Values[v].Role == Invalid {
			return true
		}
	}
	return false
}

// Beside returns what goals ask for beside one value of a parameter: for each goal
// that has the parameter, the others at a strength lower by one, which may be zero.
func Beside(goals []Goal, param int) (rests []Goal) {
	for _, g := range goals {
		if at, named := slices.BinarySearch(g.Params, param); named {
			rests = append(rests, Goal{slices.Concat(g.Params[:at], g.Params[at+1:]), g.Strength - 1})
		}
	}
	return rests
}
