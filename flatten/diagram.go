package flatten

import "github.com/covary/covary/model"

// node compiles a node of a decision diagram, once for all its parents. One that
// is met again gets a variable, so the clauses grow with the diagram, not with its paths.
func (c *compiler) node(e *model.Expr) Lit {
	if e.Op == model.OpIs {
		return c.cnf.Values[e.Param][e.Int]
	}
	if l, again := c.nodes[e]; again {
		return c.keep(l)
	}
	var l Lit
	if e.Op == model.OpAnd {
		// Compiled as they stand, not through their negations, branches give short clauses.
		branches := make([]Lit, len(e.Args))
		for i, a := range e.Args {
			branches[i] = c.literal(a, true)
		}
		l = c.and(branches...)
	} else {
		l = c.literal(model.Call(e.Op, e.Args...), true)
	}
	if c.nodes == nil {
		c.nodes = map[*model.Expr]Lit{}
	}
	c.nodes[e] = l
	return l
}
