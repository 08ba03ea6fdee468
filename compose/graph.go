package compose

import (
	"cmp"
	"context"
	"slices"

	"github.com/covary/covary/gen/blank"
	"github.com/covary/covary/internal/memory"
	"github.com/covary/covary/model"
	"github.com/covary/covary/solver"
)

// graph is the components, with the children that their constraints allow.
type graph struct {
	ctx   context.Context
	model *model.Model
	nodes []node
	made  int          // places for children so far
	room  memory.Gauge // of the elements
	err   error        // the first; elements made after it mean nothing
}

type node struct {
	model.Component
	oracle   *solver.Oracle // of its rows without invalid values
	in, out  []*edge
	entry    *edge    // the last on a shortest way from the first component
	fallback *Element // the smallest, with default values
}

// edge is a child that can occur.
type edge struct {
	from, child, to int
	row             model.Row // the parent's default among those that have this child; made on first use
}

func newGraph(ctx context.Context, m *model.Model) (*graph, error) {
	if len(m.Components) == 0 {
		return nil, model.Errorf(model.Pos{}, "the model has no components")
	}
	g := &graph{ctx: ctx, model: m, nodes: make([]node, len(m.Components))}
	for i, c := range m.Components {
		g.nodes[i].Component = c
	}
	if g.connect(); g.err == nil {
		g.findFallbacks()
	}
	if g.err != nil {
		g.close()
		return nil, g.err
	}
	return g, nil
}

func (g *graph) close() {
	for _, n := range g.nodes {
		if n.oracle != nil {
			n.oracle.Close()
		}
	}
}

// connect finds the edges, breadth first.
func (g *graph) connect() {
	for queue := []int{0}; len(queue) > 0; queue = queue[1:] {
		n := &g.nodes[queue[0]]
		if n.oracle, g.err = solver.New(g.ctx, n.Model.Positive(), solver.Options{}); g.err != nil {
			return
		}
		for i, child := range n.Children {
			if n.fewest(i) < 0 {
				continue
			}
			e, to := &edge{from: queue[0], child: i, to: child.Component}, &g.nodes[child.Component]
			n.out, to.in = append(n.out, e), append(to.in, e)
			if to.entry == nil && e.to != 0 {
				to.entry, queue = e, append(queue, e.to)
			}
		}
	}
	for _, n := range g.nodes {
		if n.oracle == nil {
			g.err = model.Errorf(n.Pos, "no input can hold a %q: the constraints of its parents allow none", n.Model.Name)
			return
		}
	}
}

// fewest returns the value for the least number above zero that a child can have, or -1.
func (n *node) fewest(child int) int {
	p := n.Children[child].Count
	for _, v := range preferred(&n.Model.Params[p], true) {
		if n.Model.Params[p].Values[v].Int > 0 && n.oracle.Live(model.Setting{Param: p, Value: v}) {
			return v
		}
	}
	return -1
}

// count returns how many of a child a row has.
func (n *node) count(row model.Row, child int) int {
	p := n.Children[child].Count
	return int(n.Model.Params[p].Values[row[p]].Int)
}

func valueFor(count *model.Param, n int64) int {
	return slices.IndexFunc(count.Values, func(v model.Value) bool { return v.Int == n })
}

// preferred orders a parameter's values as defaults: a count from the least, and any other with its base choices first.
func preferred(p *model.Param, isCount bool) []int {
	var base, rest []int
	for v := range p.Values {
		if p.Values[v].Base {
			base = append(base, v)
		} else {
			rest = append(rest, v)
		}
	}
	order := append(base, rest...)
	if isCount {
		slices.SortFunc(order, func(a, b int) int { return cmp.Compare(p.Values[a].Int, p.Values[b].Int) })
	}
	return order
}

// defaultRow completes some possible settings, with as few children as can be and then the default values.
func (g *graph) defaultRow(n *node, fixed model.Tuple) model.Row {
	row := model.FreeRow(len(n.Model.Params))
	for _, s := range fixed {
		row[s.Param] = uint16(s.Value)
	}
	choose := func(p int, isCount bool) {
		for _, v := range preferred(&n.Model.Params[p], isCount) {
			if s := (model.Setting{Param: p, Value: v}); row[p] == model.Free && n.oracle.Possible(append(fixed, s)) {
				row[p], fixed = uint16(v), append(fixed, s)
			}
		}
	}
	for _, child := range n.Children {
		choose(child.Count, true)
	}
	for p := range row {
		if !n.Model.Params[p].Output {
			choose(p, false)
		}
	}
	for p := range row {
		choose(p, false)
	}
	if g.err = cmp.Or(g.err, n.oracle.Err()); g.err == nil {
		g.err = blank.Outputs(g.ctx, n.Model, []model.Row{row}, nil, solver.Options{})
	}
	return row
}

// findFallbacks works up from the components that can do without children.
func (g *graph) findFallbacks() {
	for progress := true; progress && g.err == nil; {
		progress = false
		for i := range slices.Backward(g.nodes) {
			n := &g.nodes[i]
			if n.fallback != nil {
				continue
			}
			if without, ok := g.withoutUnfinished(n); ok && n.oracle.Possible(without) {
				n.fallback, progress = g.element(i, g.defaultRow(n, without), nil), true
			}
		}
	}
	for _, n := range slices.Backward(g.nodes) {
		if g.err = cmp.Or(g.err, n.oracle.Err()); n.fallback == nil && g.err == nil {
			g.err = &model.Diagnostic{Pos: n.Pos, Message: "every " + n.Model.Name + " must hold children without end", Hint: "allow 0 of some child on the loop"}
		}
	}
}

// withoutUnfinished returns the settings that leave out each child that has no fallback yet.
func (g *graph) withoutUnfinished(n *node) (without model.Tuple, ok bool) {
	for _, e := range n.out {
		if p := n.Children[e.child].Count; g.nodes[e.to].fallback == nil {
			none := valueFor(&n.Model.Params[p], 0)
			if none < 0 {
				return nil, false
			}
			without = append(without, model.Setting{Param: p, Value: none})
		}
	}
	return without, true
}

// element gives a row the children that choose returns, and fallbacks where that is or returns nil.
func (g *graph) element(component int, row model.Row, choose func(child, i int) *Element) *Element {
	n := &g.nodes[component]
	e := &Element{Component: component, Row: row, Children: make([][]*Element, len(n.Children)), size: 1}
	for child := 0; child < len(n.Children) && g.err == nil; child++ {
		e.Children[child] = slices.Repeat([]*Element{g.nodes[n.Children[child].Component].fallback}, n.count(row, child))
		for i := range e.Children[child] {
			if choose != nil {
				e.Children[child][i] = cmp.Or(choose(child, i), e.Children[child][i])
			}
			e.size = min(e.size+e.Children[child][i].size, model.MaxElements+1)
		}
		if g.made += len(e.Children[child]); max(g.made, e.size) > model.MaxElements {
			g.err = tooLarge(n.Pos)
		}
	}
	if g.err = cmp.Or(g.err, g.room.Add(footprint(&n.Component), fewerElements), g.ctx.Err()); g.err == nil && n.Model.Substitutions != nil {
		e.Cells, g.err = n.Model.Substitutions.Eval(row)
	}
	return e
}

// footprint estimates the memory of an element, which can be a hundred times its text.
func footprint(c *model.Component) float64 {
	const anyElement, eachParam, eachChild = 400, 4, 48 // the first with its place in a census, and slack for the collector
	return float64(anyElement + eachParam*len(c.Model.Params) + eachChild*len(c.Children))
}

const fewerElements = "lower the numbers of children or the strength, or integrate one-way"

func tooLarge(pos model.Pos) error {
	return model.Limitf(pos, "the tests would hold more than %d elements; %s", model.MaxElements, fewerElements)
}

// wrap returns a default parent that holds an element.
func (g *graph) wrap(via *edge, inner *Element) *Element {
	if n := &g.nodes[via.from]; via.row == nil {
		via.row = g.defaultRow(n, model.Tuple{{Param: n.Children[via.child].Count, Value: n.fewest(via.child)}})
	}
	return g.element(via.from, via.row, func(child, i int) *Element {
		if child == via.child && i == 0 {
			return inner
		}
		return nil
	})
}

// embed returns a whole input that holds an element.
func (g *graph) embed(e *Element) *Element {
	for e.Component != 0 {
		e = g.wrap(g.nodes[e.Component].entry, e)
	}
	return e
}

// along returns an element that starts a path.
func (g *graph) along(p path) *Element {
	e := g.nodes[p[len(p)-1].to].fallback
	for _, step := range slices.Backward(p) {
		e = g.wrap(step, e)
	}
	return e
}
