package solver

import (
	"slices"

	"github.com/covary/covary/model"
)

// inequality says that the weights of a row's values add up to no more than a limit,
// unless the row takes one of the escapes. Budgets and large cardinalities have this form.
type inequality struct {
	weights map[int][]int64 // by parameter and value; the least of each parameter is zero
	limit   int64
	escapes []escape
}

// escape is a setting that a row has, or has not.
type escape struct {
	model.Setting
	holds bool
}

// inequalities restates a condition, or its opposite, beside some escapes. It returns nil if that cannot be done.
func inequalities(m *model.Model, e *model.Expr, want bool, escapes []escape) (all []inequality) {
	sign := func(i int) bool { return want != (e.Op == model.OpImplies && i == 0) }
	switch {
	case e.Op == model.OpNot:
		return inequalities(m, e.Args[0], !want, escapes)
	case e.Op == model.OpIff:
		a, b := e.Args[0], e.Args[1]
		if !want {
			b = model.Not(b)
		}
		return inequalities(m, model.Call(model.OpAnd, model.Call(model.OpImplies, a, b), model.Call(model.OpImplies, b, a)), true, escapes)
	case e.IsComparison():
		return comparisonAsInequalities(m, e, want, escapes)
	case e.Op != model.OpAnd && e.Op != model.OpOr && e.Op != model.OpImplies:
		return nil
	case want == (e.Op == model.OpAnd): // each argument must be as wanted
		for i, a := range e.Args {
			part := inequalities(m, a, sign(i), escapes)
			if part == nil {
				return nil
			}
			all = append(all, part...)
		}
		return all
	}
	rest := -1
	for i, a := range e.Args {
		holds := sign(i)
		for ; a.Op == model.OpNot; a = a.Args[0] {
			holds = !holds
		}
		if a.Op == model.OpIs {
			escapes = append(slices.Clip(escapes), escape{model.Setting{Param: int(a.Param), Value: int(a.Int)}, holds})
		} else if rest >= 0 {
			return nil
		} else {
			rest = i
		}
	}
	if rest < 0 {
		return nil
	}
	return inequalities(m, e.Args[rest], sign(rest), escapes)
}

func comparisonAsInequalities(m *model.Model, e *model.Expr, want bool, escapes []escape) (all []inequality) {
	// Each side of zero that left - right may not be on gives one.
	allows := func(sign int64) bool { return model.Compare(e.Op, sign, 0) == want }
	if allows(-1) && allows(1) {
		return nil
	}
	for _, side := range [...]int64{1, -1} {
		if allows(side) {
			continue
		}
		q := inequality{weights: map[int][]int64{}, escapes: escapes}
		if !allows(0) {
			q.limit = -1
		}
		if !q.add(m, e.Args[0], side) || !q.add(m, e.Args[1], -side) {
			return nil
		}
		for _, weights := range q.weights {
			least := slices.Min(weights)
			q.limit -= least
			for v := range weights {
				weights[v] -= least
			}
		}
		all = append(all, q)
	}
	return all
}

// heaviest keeps a sum of as many terms as a constraint can have from overflowing.
const heaviest = 1 << 38

func product(a, b int64) (_ int64, ok bool) {
	return a * b, a != model.NaN && max(a, -a) <= heaviest/max(b, -b, 1)
}

// add takes in factor × e, and reports whether that is a sum of terms on one parameter each.
func (q *inequality) add(m *model.Model, e *model.Expr, factor int64) bool {
	switch e.Op {
	case model.OpAdd:
		return q.add(m, e.Args[0], factor) && q.add(m, e.Args[1], factor)
	case model.OpSub:
		return q.add(m, e.Args[0], factor) && q.add(m, e.Args[1], -factor)
	case model.OpNeg:
		return q.add(m, e.Args[0], -factor)
	case model.OpCount:
		return !slices.ContainsFunc(e.Args, func(a *model.Expr) bool { return !q.addTerm(m, model.Call(model.OpCount, a), factor) })
	case model.OpMul:
		for i, k := range e.Args {
			if scaled, ok := product(k.Int, factor); ok && k.Op == model.OpInt {
				return q.add(m, e.Args[1-i], scaled)
			}
		}
	}
	return q.addTerm(m, e, factor)
}

func (q *inequality) addTerm(m *model.Model, e *model.Expr, factor int64) bool {
	params := e.Params()
	if len(params) == 0 {
		n, ok := product(m.Eval(e, nil), factor)
		q.limit -= n
		return ok
	} else if len(params) > 1 {
		return false
	}
	p := params[0]
	if q.weights[p] == nil {
		q.weights[p] = make([]int64, len(m.Params[p].Values))
	}
	alone := m.Only(model.Part{Params: params})
	term := e.Renumbered(func(int32) int32 { return 0 })
	for v := range q.weights[p] {
		n, ok := product(alone.Eval(term, model.Row{uint16(v)}), factor)
		if q.weights[p][v] += n; !ok {
			return false
		}
	}
	return true
}

// isLargeCount reports whether a row may hold several of many weighted values. Their clauses
// would be a counter, which a repair has to run through, and which excludes no pair.
func (q *inequality) isLargeCount() bool {
	light := 0
	for _, weights := range q.weights {
		if most := slices.Max(weights); most > 0 && 2*most <= q.limit {
			light++
		}
	}
	return light >= manyCounted
}
