// Package modeltest gives tests random small models and brute-force answers about them.
package modeltest

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/covary/covary/internal/rng"
	"github.com/covary/covary/model"
)

// Random returns a model of two to seven parameters, whose constraints draw on
// every operator. It may be void.
func Random(seed int) *model.Model {
	g := generator{rand: rng.Rand(seed), m: &model.Model{Name: fmt.Sprint("random", seed)}}
	for p := range 2 + g.rand.Intn(6) {
		g.m.Params = append(g.m.Params, g.param(p))
	}
	for i := range g.rand.Intn(5) {
		e := model.Call(model.OpOr, g.condition(g.rand.Intn(4)), g.condition(g.rand.Intn(2)))
		if g.rand.Intn(4) == 0 {
			e = e.Args[0]
		}
		g.m.Constraints = append(g.m.Constraints, model.Constraint{Expr: e, Pos: model.Pos{File: "random", Line: int32(i + 1)}})
	}
	return g.m
}

type generator struct {
	rand rng.Rand
	m    *model.Model
}

func (g *generator) param(p int) model.Param {
	param := model.Param{Name: fmt.Sprint("p", p), Kind: model.Kind(g.rand.Intn(3))}
	if param.Kind == model.Bool {
		param.Values = model.BoolValues()
		return param
	}
	n := int64(g.rand.Intn(5) - 3)
	for v := range []int{1, 2, 2, 3, 3, 3, 4, 4, 6}[g.rand.Intn(9)] {
		value := model.Value{Text: fmt.Sprint("v", v)}
		if param.Kind == model.Int {
			n += int64(1 + g.rand.Intn(2))
			value = model.Value{Text: strconv.FormatInt(n, 10), Int: n}
		}
		param.Values = append(param.Values, value)
	}
	rng.Shuffle(&g.rand, param.Values)
	return param
}

func (g *generator) conditions(n, depth int) []*model.Expr {
	args := make([]*model.Expr, n)
	for i := range args {
		args[i] = g.condition(depth)
	}
	return args
}

func (g *generator) condition(depth int) *model.Expr {
	if depth <= 0 {
		p := g.rand.Intn(len(g.m.Params))
		return model.Is(p, g.rand.Intn(len(g.m.Params[p].Values)))
	}
	switch choice := model.Op(g.rand.Intn(8)); choice {
	case 0:
		return model.Not(g.condition(depth - 1))
	case 1, 2:
		return model.Call(model.OpAnd+choice-1, g.conditions(2+g.rand.Intn(2), depth-1)...)
	case 3, 4:
		return model.Call(model.OpImplies+choice-3, g.conditions(2, depth-1)...)
	}
	return model.Call(model.OpEq+model.Op(g.rand.Intn(6)), g.number(depth), g.number(depth-1))
}

func (g *generator) number(depth int) *model.Expr {
	p := g.rand.Intn(len(g.m.Params))
	switch choice := g.rand.Intn(8); {
	case depth > 0 && choice < 2:
		return model.Call(model.OpCount, g.conditions(1+g.rand.Intn(4), depth-2)...)
	case depth > 0 && choice == 2:
		return model.Call(model.OpNeg, g.number(depth-1))
	case depth > 0 && choice < 6:
		return model.Call(model.OpAdd+model.Op(g.rand.Intn(5)), g.number(depth-1), g.number(depth-1))
	case g.m.Params[p].Kind == model.Int:
		return model.ValueOf(p)
	}
	return model.Number(int64(g.rand.Intn(5) - 1))
}

// AllRows returns every complete row, valid or not.
func AllRows(m *model.Model) []model.Row {
	rows := []model.Row{nil}
	for _, p := range m.Params {
		var longer []model.Row
		for _, row := range rows {
			for v := range p.Values {
				longer = append(longer, append(slices.Clip(row), uint16(v)))
			}
		}
		rows = longer
	}
	return rows
}

// ValidRows returns every row that meets the constraints.
func ValidRows(m *model.Model) []model.Row {
	return slices.DeleteFunc(AllRows(m), func(row model.Row) bool { return m.Broken(row) >= 0 })
}

// Everything is the goal of covering all parameters at strength t, or as near as there are parameters.
func Everything(m *model.Model, t int) []model.Goal {
	goal := model.Goal{Strength: min(t, len(m.Params))}
	for p := range m.Params {
		goal.Params = append(goal.Params, p)
	}
	return []model.Goal{goal}
}

// Tuples returns the goals' tuples that the rows hold, as Describe writes them.
func Tuples(m *model.Model, rows []model.Row, goals []model.Goal) map[string]bool {
	held := map[string]bool{}
	var extend func(row model.Row, t model.Tuple, params []int, missing int)
	extend = func(row model.Row, t model.Tuple, params []int, missing int) {
		if missing == 0 {
			held[m.Describe(t)] = true
			return
		}
		for i, p := range params {
			if row[p] != model.Free && m.Params[p].Values[row[p]].Role == model.Valid {
				extend(row, append(t, model.Setting{Param: p, Value: int(row[p])}), params[i+1:], missing-1)
			}
		}
	}
	for _, row := range rows {
		for _, g := range goals {
			extend(row, nil, g.Params, g.Strength)
		}
	}
	return held
}
