package export

import (
	"slices"

	"github.com/covary/covary/internal/memory"
	"github.com/covary/covary/lang/expr"
	"github.com/covary/covary/model"
)

// lowering rewrites conditions in a target's operators, and folds constants away.
type lowering struct {
	*Target
	model   *model.Model
	row     model.Row
	negated bool // the condition at hand stands under an odd number of negations
	spent   int  // terms added; past the limit, results mean nothing
}

// Lower returns constraints that allow the same rows as the given ones and use
// only the target's operators. One may become several, or none if it always holds.
func (t *Target) Lower(m *model.Model, constraints []model.Constraint) ([]model.Constraint, error) {
	if err := t.checkRoom(m, constraints); err != nil {
		return nil, err
	}
	l := lowering{Target: t, model: m, row: make(model.Row, len(m.Params))}
	lowered := make([]model.Constraint, 0, len(constraints))
	for _, c := range constraints {
		e := l.condition(c.Expr)
		if !l.spend(0) {
			return nil, model.Limitf(c.Pos, "%s cannot express this constraint: spelt out case by case, the model would have more than %d terms; use fewer values, or the format acts-extended", t.Name, model.MaxExpansion)
		}
		parts := []*model.Expr{e}
		switch {
		case e.Op == model.OpTrue:
			continue
		case e.Op == model.OpFalse:
			parts[0] = model.Call(model.OpAnd, model.Is(0, 0), model.Not(model.Is(0, 0)))
		case e.Op == model.OpAnd && c.Expr.Op != model.OpAnd:
			parts = e.Args
		}
		for _, c.Expr = range parts {
			lowered = append(lowered, c)
		}
	}
	return lowered, nil
}

// checkRoom refuses a model that would not fit in memory beside its lowered copy and its text.
func (t *Target) checkRoom(m *model.Model, constraints []model.Constraint) error {
	const perConstraint, perTerm, perCell = 200, 90, 10
	size := perConstraint * float64(len(constraints))
	for _, c := range constraints {
		c.Expr.Walk(func(*model.Expr) { size += perTerm })
	}
	if t.Holds&Tests != 0 {
		size += perCell * float64(len(m.Tests)) * float64(len(m.Params))
	}
	return memory.Check(size, "split the model")
}

// spend reports whether there is room for more terms.
func (l *lowering) spend(terms int) bool {
	l.spent += terms
	return l.spent <= model.MaxExpansion
}

// repeat pays for printing e once more.
func (l *lowering) repeat(e *model.Expr) *model.Expr {
	if l.spend(0) {
		e.Walk(func(*model.Expr) { l.spent++ })
	}
	return e
}

func isConstant(e *model.Expr) bool { return e.Op == model.OpTrue || e.Op == model.OpFalse }

func (l *lowering) condition(e *model.Expr) *model.Expr {
	switch {
	case !l.spend(0):
		return expr.Constant(false)
	case e.IsComparison():
		return l.comparison(e)
	case e.Op == model.OpIs || isConstant(e):
		return e
	}
	args := l.arguments(e)
	switch e.Op {
	case model.OpNot:
		return not(args[0])
	case model.OpImplies:
		return implies(args[0], args[1])
	case model.OpIff:
		if l.Signs[model.OpIff] != "" && !slices.ContainsFunc(args, isConstant) {
			return model.Call(model.OpIff, args...)
		}
		return join(model.OpAnd, implies(args[0], args[1]), implies(l.repeat(args[1]), l.repeat(args[0])))
	}
	return join(e.Op, args...)
}

func (l *lowering) arguments(e *model.Expr) []*model.Expr {
	lowered, negated := make([]*model.Expr, len(e.Args)), l.negated
	for i, a := range e.Args {
		l.negated = negated != (e.Op == model.OpNot || e.Op == model.OpImplies && i == 0)
		lowered[i] = l.condition(a)
	}
	l.negated = negated
	return lowered
}

func not(e *model.Expr) *model.Expr {
	switch {
	case isConstant(e):
		return expr.Constant(e.Op == model.OpFalse)
	case e.Op == model.OpNot:
		return e.Args[0]
	}
	return model.Not(e)
}

func implies(a, b *model.Expr) *model.Expr {
	if isConstant(a) || isConstant(b) {
		return join(model.OpOr, not(a), b)
	}
	return model.Call(model.OpImplies, a, b)
}

// join applies OpAnd or OpOr. It takes over args.
func join(op model.Op, args ...*model.Expr) *model.Expr {
	kept := args[:0]
	for _, a := range args {
		if !isConstant(a) {
			kept = append(kept, a)
		} else if (a.Op == model.OpTrue) == (op == model.OpOr) {
			return a
		}
	}
	switch len(kept) {
	case 0:
		return expr.Constant(op == model.OpAnd)
	case 1:
		return kept[0]
	}
	return model.Call(op, kept...)
}

func (l *lowering) comparison(e *model.Expr) *model.Expr {
	native, variable := true, false
	e.Walk(func(x *model.Expr) {
		variable = variable || x.Op == model.OpIs || x.Op == model.OpParam
		spelt := l.Signs[x.Op] != "" || x.Op <= model.OpIs || x.Op == model.OpInt || x.Op == model.OpParam
		native = native && spelt && (l.Computes == nil || l.Computes(l.model, x))
	})
	switch left, right := e.Args[0], e.Args[1]; {
	case native && variable:
		return e
	case left.Op == model.OpCount && right.Op == model.OpInt:
		return l.count(l.arguments(left), func(n int64) bool { return model.Compare(e.Op, n, right.Int) })
	case left.Op == model.OpInt && right.Op == model.OpCount:
		return l.count(l.arguments(right), func(n int64) bool { return model.Compare(e.Op, left.Int, n) })
	}
	return l.cases(e, e.Params())
}

// count says that the number of conditions that hold passes a test: it lies in one of the runs of numbers that do.
func (l *lowering) count(conditions []*model.Expr, passes func(int64) bool) *model.Expr {
	negations := make([]*model.Expr, len(conditions))
	for i, c := range conditions {
		negations[i] = not(c)
	}
	var runs []*model.Expr
	for least := 0; least <= len(conditions); least++ {
		if !passes(int64(least)) {
			continue
		}
		most := least
		for most < len(conditions) && passes(int64(most+1)) {
			most++
		}
		clauses := l.atLeast(nil, conditions, least)
		runs = append(runs, join(model.OpAnd, l.atLeast(clauses, negations, len(conditions)-most)...))
		least = most
	}
	return join(model.OpOr, runs...)
}

// atLeast appends clauses by which k of n conditions hold: one does in any n-k+1 of them.
func (l *lowering) atLeast(clauses, conditions []*model.Expr, k int) []*model.Expr {
	size := len(conditions) - k + 1
	var choose func(chosen, rest []*model.Expr)
	choose = func(chosen, rest []*model.Expr) {
		if len(chosen) == size {
			for _, c := range chosen {
				l.repeat(c)
			}
			clauses = append(clauses, join(model.OpOr, slices.Clone(chosen)...))
			return
		}
		for i := 0; len(chosen)+len(rest)-i >= size && l.spend(0); i++ {
			choose(append(chosen, rest[i]), rest[i+1:])
		}
	}
	choose(nil, conditions)
	return clauses
}

// cases spells out a condition for each value of each parameter in turn. ACTS and
// PICT multiply out the negation of a constraint, so the cases take the shape
// that keeps this small: what is forbidden, or under a negation what is allowed.
func (l *lowering) cases(e *model.Expr, params []int) *model.Expr {
	if len(params) == 0 {
		return expr.Constant(l.model.Holds(l.repeat(e), l.row))
	}
	outer, inner, decisive := model.OpAnd, model.OpOr, model.OpFalse
	if l.negated {
		outer, inner, decisive = model.OpOr, model.OpAnd, model.OpTrue
	}
	p, always := params[0], true
	var branches []*model.Expr
	for v := 0; v < len(l.model.Params[p].Values) && l.spend(0); v++ {
		l.row[p] = uint16(v)
		rest, guard := l.cases(e, params[1:]), model.Is(p, v)
		if always = always && rest.Op == decisive; !l.negated {
			guard = not(guard)
		}
		branches = append(branches, join(inner, guard, rest))
	}
	if always {
		return model.Call(decisive)
	}
	return join(outer, branches...)
}
