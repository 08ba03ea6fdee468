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
	taken := make([]bool, len(rows))
	for p := range m.Params {
		for v := range m.Params[p].Values {
			if m.Params[p].Values[v].Role != model.Invalid {
				continue
			}
			part := Part{Invalid: model.Tuple{{Param: p, Value: v}}, Goals: beside(goals, p), whole: m}
			for r, row := range rows {
				if int(row[p]) == v {
					part.Members, taken[r] = append(part.Members, r), true
				}
			}
			if part.Goals == nil && part.Members != nil {
				part.Goals = []model.Goal{alone(p)}
			}
			if part.Goals != nil {
				parts = append(parts, part)
			}
		}
	}
	for r := range rows {
		if !taken[r] {
			parts[0].Members = append(parts[0].Members, r)
		}
	}
	return parts
}

// beside returns what the goals ask for when one value of each tuple belongs to param.
func beside(goals []model.Goal, param int) (shorter []model.Goal) {
	for _, g := range goals {
		switch at, named := slices.BinarySearch(g.Params, param); {
		case !named:
		case g.Strength == 1:
			shorter = append(shorter, alone(param))
		default:
			shorter = append(shorter, model.Goal{Params: slices.Concat(g.Params[:at], g.Params[at+1:]), Strength: g.Strength - 1})
		}
	}
	return shorter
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
