package count

import (
	"cmp"
	"context"
	"slices"

	"github.com/covary/covary/model"
)

// maxRemembered bounds the counts that one choice keeps, at 8 MB.
const maxRemembered = 1 << 20

// maxTried bounds the parameters of a trial. Only those with one value can be more, within an int64.
const maxTried = 64

// trial counts the rows of linked constraints by trying values. The parameters form a tree in
// which branches share no constraint, so their counts multiply (Dechter and Mateescu's AND/OR search).
type trial struct {
	m       *model.Model
	root    *choice
	steps   float64 // that run takes at most
	row     model.Row
	ctx     context.Context
	tried   int // values, since ctx was last looked at
	stopped bool
}

// choice is a parameter's place in the tree.
type choice struct {
	param     int
	values    []uint16      // those that the constraints on it alone allow
	due       []*model.Expr // the constraints that can be evaluated once it is set
	nodes     int           // in those
	context   []int         // the parameters above that its count depends on, ascending
	branches  []*choice
	remembers bool    // contexts recur, and are few enough
	counts    []int64 // one more than the count, by the values of the context
}

// planTrial returns nil if the count may not fit an int64. The model must be one of its own Parts.
func planTrial(m *model.Model) *trial {
	t := &trial{m: m, row: make(model.Row, len(m.Params))}
	rows := 1.0
	for _, param := range m.Params {
		rows *= float64(len(param.Values))
	}
	if len(m.Params) == 0 || len(m.Params) > maxTried || rows > 1<<62 {
		return nil
	}
	choices, scopes := make([]*choice, len(m.Params)), make([][]int, len(m.Constraints))
	for p := range choices {
		choices[p] = &choice{param: p}
		for v := range m.Params[p].Values {
			choices[p].values = append(choices[p].values, uint16(v))
		}
	}
	for i, c := range m.Constraints {
		scopes[i] = slices.Sorted(slices.Values(c.Expr.Params()))
		for _, p := range scopes[i] {
			choices[p].link(scopes[i], p)
		}
	}
	order := t.eliminate(choices)
	first := func(params []int) *choice {
		return choices[slices.MinFunc(params, func(p, q int) int { return order[p] - order[q] })]
	}
	for i, c := range m.Constraints {
		at := first(scopes[i])
		if len(scopes[i]) == 1 {
			at.values = slices.DeleteFunc(at.values, func(v uint16) bool { t.row[at.param] = v; return !m.Holds(c.Expr, t.row) })
			continue
		}
		at.due = append(at.due, c.Expr)
		c.Expr.Walk(func(*model.Expr) { at.nodes++ })
	}
	for _, c := range choices {
		if len(c.context) == 0 {
			t.root = c
		} else {
			parent := first(c.context)
			parent.branches = append(parent.branches, c)
		}
	}
	t.estimate(t.root, 1)
	return t
}

// link adds parameters to the context, except one.
func (c *choice) link(params []int, gone int) {
	c.context = slices.DeleteFunc(append(c.context, params...), func(p int) bool { return p == c.param || p == gone })
	slices.Sort(c.context)
	c.context = slices.Compact(c.context)
}

func (t *trial) combinations(params []int) float64 {
	n := 1.0
	for _, p := range params {
		n *= float64(len(t.m.Params[p].Values))
	}
	return n
}

// eliminate builds the tree from its leaves: next comes the parameter that is cheapest
// to try in every context. It completes the contexts, and returns each parameter's turn.
func (t *trial) eliminate(choices []*choice) (order []int) {
	cost := func(c *choice) float64 { return t.combinations(c.context) * float64(len(c.values)) }
	order, waiting := make([]int, len(choices)), slices.Clone(choices)
	for turn := range order {
		next := slices.MinFunc(waiting, func(a, b *choice) int { return cmp.Compare(cost(a), cost(b)) })
		waiting, order[next.param] = slices.DeleteFunc(waiting, func(c *choice) bool { return c == next }), turn
		for _, p := range next.context {
			choices[p].link(next.context, next.param)
		}
	}
	return order
}

// estimate adds the steps of a branch that is reached so often, and decides what it remembers.
func (t *trial) estimate(c *choice, visits float64) {
	t.steps += visits * float64(1+len(c.context))
	if contexts := t.combinations(c.context); contexts < visits && contexts <= maxRemembered {
		c.remembers, visits = true, contexts
	}
	visits *= float64(len(c.values))
	t.steps += visits * float64(1+c.nodes)
	for _, branch := range c.branches {
		t.estimate(branch, visits)
	}
}

// run returns the count, which means nothing if ctx has ended.
func (t *trial) run(ctx context.Context) int64 {
	t.ctx = ctx
	return t.count(t.root)
}

func (t *trial) count(c *choice) int64 {
	if !c.remembers {
		return t.tryValues(c)
	}
	if c.counts == nil {
		c.counts = make([]int64, int(t.combinations(c.context)))
	}
	at := 0
	for _, p := range c.context {
		at = at*len(t.m.Params[p].Values) + int(t.row[p])
	}
	if c.counts[at] == 0 {
		c.counts[at] = 1 + t.tryValues(c)
	}
	return c.counts[at] - 1
}

func (t *trial) tryValues(c *choice) (rows int64) {
	if t.tried += len(c.values); t.tried > 1<<16 {
		t.tried, t.stopped = 0, t.ctx.Err() != nil
	}
	if t.stopped {
		return 0
	}
	for _, v := range c.values {
		if t.row[c.param] = v; slices.ContainsFunc(c.due, func(e *model.Expr) bool { return !t.m.Holds(e, t.row) }) {
			continue
		}
		product := int64(1)
		for i := 0; i < len(c.branches) && product > 0; i++ {
			product *= t.count(c.branches[i])
		}
		rows += product
	}
	return rows
}
