package solver

import (
	"context"
	"slices"

	"github.com/covary/covary/flatten"
	"github.com/covary/covary/model"
)

// The rule for Auto, which the engines benchmark checks.
const (
	// A constraint whose arithmetic may take more clauses is evaluated instead: repairing
	// a row through the helper variables of a long sum is slow, and often fails.
	mostFlattened = 32
	// So is a count of this many conditions, if several of them may hold.
	manyCounted = 32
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
	}
	derived, err := deriveTuples(ctx, m, validity)
	if err != nil {
		return p, err
	}
	if p.cnf, err = flatten.Model(without(m, left, derived)); err != nil {
		return p, err
	}
	if left != nil {
		p.opaque = newOpaque(ctx, m, p.cnf, left, validity)
	}
	if derived != nil {
		p.listed = list(p.cnf, derived)
	}
	return p, nil
}

// without returns what is left to flatten of m. Constraints keep their positions.
func without(m *model.Model, opaque []int, derived []derivation) *model.Model {
	if opaque == nil && derived == nil {
		return m
	}
	m, always := m.With(), model.Call(model.OpTrue)
	for _, i := range opaque {
		if t := largeTable(&m.Constraints[i]); t != nil {
			m.Constraints[i].Expr = t.Rest
		} else {
			m.Constraints[i].Expr = always
		}
	}
	for _, d := range derived {
		for _, i := range d.Constraints {
			m.Constraints[i].Expr = always
		}
	}
	return m
}

func isOpaque(m *model.Model, c *model.Constraint) bool {
	if largeTable(c) != nil {
		return true
	}
	_, clauses, counted := width(m, c.Expr)
	if clauses > mostFlattened || counted < manyCounted {
		return clauses > mostFlattened
	}
	sides := inequalities(m, c.Expr, true, nil)
	return sides != nil && !slices.ContainsFunc(sides, func(q inequality) bool { return !q.isLargeCount() })
}

// width bounds how many numbers e can give and the clauses that its arithmetic
// flattens to, and returns the number of conditions in its longest count.
func width(m *model.Model, e *model.Expr) (numbers, clauses float64, counted int) {
	switch e.Op {
	case model.OpIs, model.OpInt:
		return 1, 0, 0
	case model.OpParam:
		return float64(len(m.Params[e.Param].Values)), 0, 0
	}
	numbers, varying := 1, 0
	for _, a := range e.Args {
		if a.Op == model.OpIs {
			continue
		}
		n, below, count := width(m, a)
		if numbers, clauses, counted = numbers*n, clauses+below, max(counted, count); n > 1 {
			varying++
		}
	}
	switch {
	case !e.IsNumber():
		numbers = 1
	case e.Op == model.OpCount:
		numbers, counted = float64(len(e.Args)+1), max(counted, len(e.Args))
	case varying > 1:
		clauses += numbers
	}
	return numbers, clauses, counted
}
