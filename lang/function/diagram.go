package function

import (
	"slices"

	"github.com/covary/covary/lang/expr"
	"github.com/covary/covary/model"
)

// Condition says that the parameter has a value that the table allows. All parameters must be finished.
func (t *Table) Condition(m *model.Model) *model.Expr {
	leaves := make([]*model.Expr, len(t.sets.lists))
	for i, set := range t.sets.lists {
		leaves[i] = Among(m, t.Param, set)
	}
	return model.Call(model.OpAnd, append(t.impossiblePairs(m), t.diagram(m, t.cells, leaves))...)
}

// diagram says that the leaf for the arguments' cell holds. It works from the last
// argument up: values of an argument that lead to the same leaves share one branch,
// and an argument is left out where it makes no difference.
func (t *Table) diagram(m *model.Model, cells []int32, nodes []*model.Expr) *model.Expr {
	for _, leaf := range nodes {
		leaf.Shared = leaf.Op != model.OpTrue
	}
	for i, a := range slices.Backward(t.args) {
		var fans interned[int32]
		above := make([]int32, 0, len(cells)/len(t.domains[i]))
		for fan := range slices.Chunk(cells, len(t.domains[i])) {
			above = append(above, fans.id(fan))
		}
		b := brancher{model: m, param: a, domain: t.domains[i], below: nodes}
		cells, nodes = above, make([]*model.Expr, len(fans.lists))
		for id, fan := range fans.lists {
			nodes[id] = b.node(fan)
		}
	}
	return nodes[cells[0]]
}

// impossiblePairs says which values of each argument never lead to a result. That follows
// from the diagram, but a solver would have to search through the other arguments for it.
func (t *Table) impossiblePairs(m *model.Model) (rules []*model.Expr) {
	const mostPairs = 1 << 20
	param, width := &m.Params[t.Param], 0
	for _, d := range t.domains {
		width += len(d)
	}
	if len(t.args) < 2 || width*len(param.Values) > mostPairs || t.supports() > model.MaxExpansion {
		return nil
	}
	stride := len(t.cells)
	for i, a := range t.args {
		n := len(t.domains[i])
		stride /= n
		met := make([]bool, len(param.Values)*n)
		for at, cell := range t.cells {
			for _, v := range t.sets.lists[cell] {
				met[position(param, v)*n+at/stride%n] = true
			}
		}
		for v := range param.Values {
			var never []int
			for j, x := range t.domains[i] {
				if !met[v*n+j] {
					never = append(never, x)
				}
			}
			if 0 < len(never) && len(never) < n {
				rules = append(rules, model.Call(model.OpImplies, model.Is(t.Param, v), model.Not(Among(m, a, never))))
			}
		}
	}
	return rules
}

// brancher makes the nodes that test one argument.
type brancher struct {
	model  *model.Model
	param  int
	domain []int
	below  []*model.Expr

	groups interned[int]
	guards []*model.Expr // for each group of values
}

// node takes the node below for each value.
func (b *brancher) node(fan []int32) *model.Expr {
	var targets []int32
	values := map[int32][]int{}
	for i, target := range fan {
		if values[target] == nil {
			targets = append(targets, target)
		}
		values[target] = append(values[target], b.domain[i])
	}
	if len(targets) == 1 {
		return b.below[targets[0]]
	}
	branches := make([]*model.Expr, len(targets))
	for i, target := range targets {
		group := b.groups.id(values[target])
		if int(group) == len(b.guards) {
			b.guards = append(b.guards, Among(b.model, b.param, values[target]))
		}
		branches[i] = model.Call(model.OpImplies, b.guards[group], b.below[target])
	}
	return &model.Expr{Op: model.OpAnd, Shared: true, Args: branches}
}

// Among says that a parameter has one of some different values.
func Among(m *model.Model, p int, values []int) *model.Expr {
	if len(values) == len(m.Params[p].Values) {
		return expr.Constant(true)
	}
	choices := make([]*model.Expr, len(values))
	for i, v := range values {
		choices[i] = model.Is(p, position(&m.Params[p], v))
	}
	return expr.AnyOf(choices)
}
