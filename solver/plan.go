package solver

import (
	"context"

	"github.com/covary/covary/flatten"
	"github.com/covary/covary/model"
)

// The rule for Auto, which the engines benchmark checks.
const (
	// A constraint whose arithmetic may take more clauses is evaluated instead: repairing
	// a row through the helper variables of a long sum is slow, and often fails.
	mostFlattened = 32
	// A group whose arithmetic does take more clauses is decided by Z3 rather than by gini,
	// whose cost for each question grows with the clauses and here passes that of Z3.
	mostForGini = 300_000
)

// plan is how the constraints are shared among the engines.
type plan struct {
	cnf    *flatten.CNF
	opaque *opaque  // the constraints that cnf leaves out, or nil
	listed *listing // the groups that cnf states as their minimum forbidden tuples, or nil
}

func newPlan(ctx context.Context, m *model.Model, validity Validity) (p plan, err error) {
	var left []int
	for i := range m.Constraints {
		if validity == WithZ3 || validity != WithMFT && isOpaque(m, &m.Constraints[i]) {
			left = append(left, i)
		}
	}
	if validity == WithZ3 && left != nil {
		if _, err := bitVectors.Find(m.Constraints[0].Pos); err != nil {
			return p, err
		}
	}
	if left != nil {
		if err := m.CheckOverflow(); err != nil {
			return p, err
		}
		p.opaque = newOpaque(ctx, m, left, validity)
	}
	derived, err := deriveTuples(ctx, m, validity)
	if err != nil {
		return p, err
	}
	for _, d := range derived {
		left = append(left, d.Constraints...)
	}
	if left != nil {
		m = m.With()
		for _, i := range left {
			c, rest := &m.Constraints[i], model.Call(model.OpTrue)
			if t := largeTable(c); t != nil && validity != WithMFT {
				rest = t.Rest
			}
			c.Expr = rest
		}
	}
	if p.cnf, err = flatten.Model(m); err == nil && derived != nil {
		p.listed = list(p.cnf, derived)
	}
	return p, err
}

func isOpaque(m *model.Model, c *model.Constraint) bool {
	if largeTable(c) != nil {
		return true
	}
	_, clauses := width(m, c.Expr)
	return clauses > mostFlattened
}

// width bounds how many numbers e can give, and the clauses that its arithmetic flattens to.
func width(m *model.Model, e *model.Expr) (numbers, clauses float64) {
	switch e.Op {
	case model.OpIs, model.OpInt:
		return 1, 0
	case model.OpParam:
		return float64(len(m.Params[e.Param].Values)), 0
	}
	numbers, varying := 1, 0
	for _, a := range e.Args {
		if a.Op == model.OpIs {
			continue
		}
		n, below := width(m, a)
		if numbers, clauses = numbers*n, clauses+below; n > 1 {
			varying++
		}
	}
	switch {
	case !e.IsNumber():
		return 1, clauses
	case e.Op == model.OpCount:
		return float64(len(e.Args) + 1), clauses
	case varying > 1:
		return numbers, clauses + numbers
	}
	return numbers, clauses
}
