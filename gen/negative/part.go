// Package negative adds negative tests to a suite. A row holds at most one Invalid
// value, so a suite falls into parts that share no row: the valid rows, and the
// rows of each invalid value. Each part is an ordinary job on a narrowed model.
package negative

import (
	"slices"

	"github.com/covary/covary/model"
)

// Part is the rows of a suite that hold one invalid value, or none.
type Part struct {
	Invalid model.Tuple  // empty for the valid rows
	Goals   []model.Goal // what is owed beside the invalid value
	Members []int        // positions of the given rows that belong here
	whole   *model.Model
}

// Split returns the part of the valid rows, then one for each invalid value that
// a goal or a row names. No row may hold two invalid values.
func Split(m *model.Model, goals []model.Goal, rows []model.Row) []Part {
	parts := []Part{{Goals: goals, whole: m}}
	partOf := map[model.Setting]int{}
	var fallible []int // parameters with an invalid value
	var owed []model.Goal
	for _, s := range m.InvalidValues() {
		if len(fallible) == 0 || fallible[len(fallible)-1] != s.Param {
			fallible, owed = append(fallible, s.Param), beside(goals, s.Param)
		}
		partOf[s], parts = len(parts), append(parts, Part{Invalid: model.Tuple{s}, Goals: owed, whole: m})
	}
	for r, row := range rows {
		at := 0
		for _, p := range fallible {
			at = max(at, partOf[model.Setting{Param: p, Value: int(row[p])}])
		}
		part := &parts[at]
		if part.Members = append(part.Members, r); at > 0 && part.Goals == nil {
			part.Goals = []model.Goal{alone(part.Invalid[0].Param)}
		}
	}
	return slices.DeleteFunc(parts, func(p Part) bool { return p.Invalid != nil && p.Goals == nil })
}

// beside returns what the goals ask for when one value of each tuple belongs to param.
func beside(goals []model.Goal, param int) []model.Goal {
	rests := model.Beside(goals, param)
	for i := range rests {
		if rests[i].Strength == 0 {
			rests[i] = alone(param)
		}
	}
	return rests
}

func alone(param int) model.Goal { return model.Goal{Params: []int{param}, Strength: 1} }

// Model returns the model whose valid rows are the part's rows. In it, the part's value is Valid.
func (p Part) Model() *model.Model {
	m := p.whole
	for _, s := range p.Invalid {
		m = m.With(model.Constraint{Expr: model.Is(s.Param, s.Value), Origin: model.Assumed})
		m.Params = slices.Clone(m.Params)
		param := &m.Params[s.Param]
		param.Values = slices.Clone(param.Values)
		param.Values[s.Value].Role = model.Valid
	}
	return m.Positive()
}
