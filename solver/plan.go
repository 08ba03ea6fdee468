package solver

import (
	"context"
	"slices"

	"github.com/covary/covary/flatten"
	"github.com/covary/covary/mft"
	"github.com/covary/covary/model"
)

// The rule for Auto, which the engines benchmark checks. It never derives forbidden
// tuples in advance: on no kind of model does that beat repairing rows and
// remembering the tuples refuted on the way.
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
	opaque *opaque    // the constraints that cnf leaves out, or nil
	listed *mft.Index // all minimum forbidden tuples, if cnf consists of them
}

func newPlan(ctx context.Context, m *model.Model, validity Validity) (p plan, err error) {
	if validity == WithMFT {
		return listTuples(ctx, m)
	}
	var left []int
	for i, c := range m.Constraints {
		if _, clauses := width(m, c.Expr); validity == WithZ3 || clauses > mostFlattened {
			left = append(left, i)
		}
	}
	if validity == WithZ3 && left != nil {
		if _, err := findZ3(m.Constraints[0].Pos); err != nil {
			return p, err
		}
	}
	if left != nil {
		if err := m.CheckOverflow(); err != nil {
			return p, err
		}
		p.opaque = newOpaque(ctx, m, left, validity)
		m = m.With()
		for _, i := range left {
			m.Constraints[i].Expr = model.Call(model.OpTrue)
		}
	}
	p.cnf, err = flatten.Model(m)
	return p, err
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

// listTuples replaces the constraints by a clause for each minimum forbidden tuple.
func listTuples(ctx context.Context, m *model.Model) (plan, error) {
	cnf, err := flatten.Model(&model.Model{Params: m.Params})
	if err != nil {
		return plan{}, err
	}
	listed := mft.NewIndex(2*cnf.Vars + 2)
	var lits []Lit
	for _, part := range m.Parts() {
		tuples, err := mft.Derive(ctx, m, part, model.MaxDerivation)
		if err != nil {
			return plan{}, err
		}
		for _, t := range tuples {
			lits = lits[:0]
			for _, s := range t {
				lits = append(lits, cnf.Values[s.Param][s.Value])
			}
			if slices.Sort(lits); len(lits) > 0 {
				listed.Add(lits)
			}
			for i := range lits {
				lits[i] = lits[i].Not()
			}
			cnf.Clauses.Add(int32(part.Constraints[0]), lits...)
		}
	}
	return plan{cnf: cnf, listed: &listed}, nil
}
