package flatten

import (
	"slices"

	"github.com/covary/covary/model"
)

func (c *compiler) literals(args []*model.Expr, want bool) []Lit {
	lits := make([]Lit, len(args))
	for i, a := range args {
		lits[i] = c.keep(c.literal(a, want))
	}
	return lits
}

// atLeast returns, for each k from 0 to most, a gate that says k or more of the
// literals are true. It is a sequential counter, cut off at most.
func (c *compiler) atLeast(lits []Lit, most int) []Lit {
	reached := slices.Repeat([]Lit{False}, most+1)
	reached[0] = True
	for i, l := range lits {
		for k := min(i+1, most); k > 0 && !c.full(); k-- {
			reached[k] = c.keep(c.or(reached[k], c.and(reached[k-1], l)))
		}
	}
	return reached
}

func (c *compiler) count(e *model.Expr) term {
	reached := c.atLeast(c.literals(e.Args, true), len(e.Args)+1)
	cases := make([]termCase, len(e.Args)+1)
	for k := range cases {
		cases[k] = termCase{int64(k), c.keep(c.and(reached[k], reached[k+1].Not()))}
	}
	return term{cases: cases}
}

// countBound matches a count compared with a constant.
func countBound(e *model.Expr) (args []*model.Expr, bound int, ok bool) {
	if !e.IsComparison() || e.Args[0].Op != model.OpCount || e.Args[1].Op != model.OpInt {
		return nil, 0, false
	}
	args = e.Args[0].Args
	return args, int(min(max(e.Args[1].Int, -1), int64(len(args)+1))), true
}

// countComparison counts only as far as the constant, and from the nearer end.
func (c *compiler) countComparison(e *model.Expr) (Lit, bool) {
	args, bound, ok := countBound(e)
	if !ok {
		return False, false
	}
	fromBelow := bound <= len(args)/2
	if !fromBelow {
		bound = len(args) - bound
	}
	reached := c.atLeast(c.literals(args, fromBelow), max(bound+1, 0))
	short, past := reached[max(bound, 0)].Not(), reached[bound+1]
	if !fromBelow {
		short, past = past, short
	}
	switch e.Op {
	case model.OpLt, model.OpGe:
		return signed(short, e.Op == model.OpLt), true
	case model.OpGt, model.OpLe:
		return signed(past, e.Op == model.OpGt), true
	}
	return signed(c.or(short, past), e.Op == model.OpNe), true
}

// requireAtMostOne keeps `count(...) <= 1` and `count(...) = 1` as at-most-one lists.
func (c *compiler) requireAtMostOne(e *model.Expr) bool {
	args, bound, ok := countBound(e)
	if !ok || bound != 1 || e.Op != model.OpLe && e.Op != model.OpEq {
		return false
	}
	lits := c.literals(args, true)
	if distinct, _ := normalize(slices.Clone(lits), True); len(distinct) < len(lits) {
		return false
	}
	if e.Op == model.OpEq {
		c.clause(lits...)
	}
	for i, l := range lits {
		lits[i] = c.name(l.Not()).Not()
	}
	c.cnf.AtMostOne.Add(c.origin, lits...)
	return true
}
