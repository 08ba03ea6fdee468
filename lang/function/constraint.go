package function

import (
	"slices"
	"strings"

	"github.com/covary/covary/lang/expr"
	"github.com/covary/covary/model"
)

// Constraint says that the parameter has a value that the table allows, wherever it
// applies; nil means always. The table must be over all values of its arguments.
func (t *Table) Constraint(m *model.Model, applies *model.Expr) model.Constraint {
	param, e := &m.Params[t.Param], t.Condition(m)
	lookUp := &model.Table{Rest: expr.Constant(true), Args: t.args, Result: t.Param, Cells: t.cells}
	var always []uint16 // values that every cell allows
	if applies != nil {
		e, lookUp.Rest = model.Call(model.OpImplies, applies, e), model.Call(model.OpImplies, applies, t.presence(m))
		always = append(always, uint16(param.Inapplicable()))
	}
	// A negative test may put an invalid value in the place of the computed ones.
	choices := []*model.Expr{e}
	for v := range param.Values {
		if param.Values[v].Role == model.Invalid {
			choices, always = append(choices, model.Is(t.Param, v)), append(always, uint16(v))
		}
	}
	c := model.Constraint{Expr: expr.AnyOf(choices), Text: t.describe(m), Pos: t.Calls[0].Pos, Origin: model.Implicit}
	if t.supports()+len(always)*len(t.cells) > model.MaxExpansion {
		return c
	}
	for _, set := range t.sets.lists {
		values := slices.Clone(always)
		for _, v := range set {
			values = append(values, uint16(position(param, v)))
		}
		slices.Sort(values)
		lookUp.Sets = append(lookUp.Sets, slices.Compact(values))
	}
	lookUp.Expr, c.Table = c.Expr, lookUp
	return c
}

// presence says that the parameter has a value, unless its functions give it none.
func (t *Table) presence(m *model.Model) *model.Expr {
	none := make([]int32, len(t.cells))
	for i, cell := range t.cells {
		if t.sets.lists[cell][0] == absent {
			none[i] = 1
		}
	}
	lacking := t.diagram(m, none, []*model.Expr{model.Call(model.OpOr), expr.Constant(true)})
	return model.Call(model.OpImplies, model.Is(t.Param, m.Params[t.Param].Inapplicable()), lacking)
}

// supports counts the results of all cells.
func (t *Table) supports() (n int) {
	for _, cell := range t.cells {
		n += len(t.sets.lists[cell])
	}
	return n
}

func (t *Table) describe(m *model.Model) string {
	calls := make([]string, len(t.Calls))
	for i, c := range t.Calls {
		calls[i] = c.Text
	}
	return m.Params[t.Param].Name + " follows from " + strings.Join(calls, " and ")
}
