package lint

import (
	"slices"

	"github.com/covary/covary/model"
)

// absent is the Param of a setting that the other version lacks.
const absent = -1

// mapping pairs the values of two versions of a model, by name and text.
type mapping struct {
	source *model.Model
	param  []int             // by the source's parameter: the destination's, or absent
	forth  [][]model.Setting // by the source's parameter and value
	back   [][]model.Setting // by the destination's; nil for a parameter that the source lacks
}

// match pairs parameters of the same name. One that has changed its type counts as another.
func match(source, destination *model.Model) *mapping {
	m := &mapping{source, slices.Repeat([]int{absent}, len(source.Params)), make([][]model.Setting, len(source.Params)), make([][]model.Setting, len(destination.Params))}
	named := make(map[string]int, len(destination.Params))
	for q := range destination.Params {
		named[destination.Params[q].Name] = q
	}
	none := []model.Setting{{Param: absent}}
	for p, param := range source.Params {
		q, shared := named[param.Name]
		if !shared || destination.Params[q].Kind != param.Kind {
			continue
		}
		others := destination.Params[q].Values
		m.param[p], m.forth[p], m.back[q] = q, slices.Repeat(none, len(param.Values)), slices.Repeat(none, len(others))
		written := make(map[string]int, len(others))
		for w := range others {
			written[others[w].Text] = w
		}
		for v := range param.Values {
			if w, shared := written[param.Values[v].Text]; shared {
				m.forth[p][v], m.back[q][w] = model.Setting{Param: q, Value: w}, model.Setting{Param: p, Value: v}
			}
		}
	}
	return m
}

// isPrivate reports whether only the source has its parameter p.
func (m *mapping) isPrivate(p int) bool { return m.param[p] == absent }

// carry returns the values that a row of the destination gives to some shared parameters of the source.
func (m *mapping) carry(row model.Row, params []int) model.Tuple {
	tuple := make(model.Tuple, len(params))
	for i, p := range slices.Sorted(slices.Values(params)) {
		tuple[i] = m.back[m.param[p]][row[m.param[p]]]
	}
	return tuple
}

// translate rewrites an expression of the source for the destination.
// The source's private parameters take their values from a row of the source.
func (m *mapping) translate(e *model.Expr, private model.Row) *model.Expr {
	switch p := int(e.Param); {
	case e.Op == model.OpIs && m.isPrivate(p) && int64(private[p]) == e.Int:
		return model.Call(model.OpTrue)
	case e.Op == model.OpIs && (m.isPrivate(p) || m.forth[p][e.Int].Param == absent):
		return model.Call(model.OpFalse)
	case e.Op == model.OpIs:
		return model.Is(m.param[p], m.forth[p][e.Int].Value)
	case e.Op == model.OpParam && !m.isPrivate(p):
		return model.ValueOf(m.param[p])
	case e.Op == model.OpParam:
		if n := m.source.Eval(e, private); n != model.NaN {
			return model.Number(n)
		}
		return model.Call(model.OpDiv, model.Number(0), model.Number(0))
	}
	x := &model.Expr{Op: e.Op, Int: e.Int, Args: make([]*model.Expr, len(e.Args))}
	for i, arg := range e.Args {
		x.Args[i] = m.translate(arg, private)
	}
	return x
}
