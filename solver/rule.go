package solver

import (
	"slices"

	"github.com/covary/covary/flatten"
	"github.com/covary/covary/model"
)

// A rule is an opaque constraint, or one side of it, as an expression, a table or a scale.
type rule struct {
	expr     *model.Expr
	table    *table
	scale    *scale
	params   []int
	size     int64 // in nodes
	values   int   // of all its parameters
	patience int   // evaluations that cost about what a solver would
}

// mostPatience is in nodes evaluated: some tens of milliseconds.
const mostPatience = 4_000_000

func newRules(m *model.Model, cnf *flatten.CNF, c *model.Constraint) (rules []rule) {
	if t := largeTable(c); t != nil {
		params := append(slices.Clone(t.Args), t.Result)
		return []rule{{table: newTable(m, t), params: params, size: int64(len(params)), patience: len(t.Cells) + mostPatience/100}}
	}
	r := rule{params: c.Expr.Params()}
	c.Expr.Walk(func(*model.Expr) { r.size++ })
	_, clauses, _ := width(m, c.Expr)
	r.patience = int(min(200*clauses, mostPatience) / float64(r.size))
	for _, q := range inequalities(m, c.Expr, true, nil) {
		r.scale = newScale(&q, cnf)
		rules = append(rules, r)
	}
	if rules == nil {
		r.expr = c.Expr
		return []rule{r}
	}
	return rules
}

// mention returns a condition that reads all that a table's constraint does.
func (r *rule) mention() *model.Expr {
	e := model.Call(model.OpAnd, r.table.Rest)
	for _, p := range r.params {
		e.Args = append(e.Args, model.Is(p, 0))
	}
	return e
}
