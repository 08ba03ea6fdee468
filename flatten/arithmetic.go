package flatten

import (
	"maps"
	"slices"
	"sort"

	"github.com/covary/covary/model"
)

// A term is a compiled number. While it depends on one parameter it is a table,
// and costs no clause. Otherwise it is a list of cases, so an operator costs the
// product of its two operands' distinct values, not of all the domains below it.
type term struct {
	param int
	table []int64 // the number for each value of param, or nil
	cases []termCase
}

// Exactly one case of a term is true in any row. Cases ascend, so NaN comes first.
type termCase struct {
	number int64
	lit    Lit
}

func constant(n int64) term { return term{cases: []termCase{{n, True}}} }

// over returns the term's table for a parameter, if it depends on no other.
func (t term) over(param, size int) []int64 {
	switch {
	case t.table != nil && t.param == param:
		return t.table
	case len(t.cases) == 1:
		return slices.Repeat([]int64{t.cases[0].number}, size)
	}
	return nil
}

// tables returns both terms as tables, if together they depend on one parameter.
func tables(a, b term) (param int, x, y []int64) {
	by := a
	if by.table == nil {
		by = b
	}
	if by.table == nil {
		return 0, nil, nil
	}
	if x, y = a.over(by.param, len(by.table)), b.over(by.param, len(by.table)); x == nil || y == nil {
		return 0, nil, nil
	}
	return by.param, x, y
}

func (c *compiler) term(e *model.Expr) term {
	switch e.Op {
	case model.OpInt:
		return constant(e.Int)
	case model.OpParam:
		values := c.m.Params[e.Param].Values
		table := make([]int64, len(values))
		for v := range values {
			table[v] = values[v].Number()
		}
		return term{param: int(e.Param), table: table}
	case model.OpCount:
		return c.count(e)
	case model.OpNeg:
		return c.apply(model.OpSub, constant(0), c.term(e.Args[0]))
	}
	return c.apply(e.Op, c.term(e.Args[0]), c.term(e.Args[1]))
}

func (c *compiler) apply(op model.Op, a, b term) term {
	if param, x, y := tables(a, b); x != nil {
		table := make([]int64, len(x))
		for v := range table {
			table[v] = model.Arithmetic(op, x[v], y[v])
		}
		return term{param: param, table: table}
	}
	xs, ys := c.cases(a), c.cases(b)
	if len(xs) == 1 || len(ys) == 1 {
		ways := map[int64][]Lit{}
		for _, x := range xs {
			for _, y := range ys {
				n := model.Arithmetic(op, x.number, y.number)
				ways[n] = append(ways[n], c.and(x.lit, y.lit))
			}
		}
		return term{cases: c.merge(ways)}
	}
	c.spare -= len(xs) * len(ys)
	if c.over = c.full() || c.spare < 0 || c.cnf.Clauses.Len()+len(xs)*len(ys) > model.MaxClauses; c.over {
		return constant(0)
	}
	return term{cases: c.combine(op, xs, ys)}
}

// combine gives each result a variable, which the operands' cases imply.
func (c *compiler) combine(op model.Op, xs, ys []termCase) []termCase {
	origin := c.origin
	c.origin = Structural
	results := map[int64][]Lit{}
	var all []Lit
	for _, x := range xs {
		for _, y := range ys {
			n := model.Arithmetic(op, x.number, y.number)
			if results[n] == nil {
				results[n] = []Lit{c.newVar()}
				all = append(all, results[n][0])
			}
			c.clause(x.lit.Not(), y.lit.Not(), results[n][0])
		}
	}
	c.cnf.AtMostOne.Add(Structural, all...)
	c.origin = origin
	if len(all) == 1 {
		c.cnf.Clauses.Add(Structural, all...)
	}
	return c.merge(results)
}

func (c *compiler) cases(t term) []termCase {
	if t.table == nil {
		return t.cases
	}
	ways := map[int64][]Lit{}
	for v, n := range t.table {
		ways[n] = append(ways[n], c.cnf.Values[t.param][v])
	}
	return c.merge(ways)
}

// merge makes one case of all the ways to reach each number.
func (c *compiler) merge(ways map[int64][]Lit) []termCase {
	cases := make([]termCase, 0, len(ways))
	for _, n := range slices.Sorted(maps.Keys(ways)) {
		cases = append(cases, termCase{n, c.keep(c.or(ways[n]...))})
	}
	return cases
}

func (c *compiler) comparison(e *model.Expr, want bool) condition {
	if l, ok := c.countComparison(e); ok {
		return condition{lit: signed(l, want)}
	}
	if l, ok := c.weightedComparison(e); ok {
		return condition{lit: signed(l, want)}
	}
	a, b := c.term(e.Args[0]), c.term(e.Args[1])
	if param, x, y := tables(a, b); x != nil {
		values := make([]bool, len(x))
		for v := range values {
			values[v] = model.Compare(e.Op, x[v], y[v]) == want
		}
		return condition{param: param, values: values}
	}
	xs, ys := c.cases(a), c.cases(b)
	var each []Lit
	if e.Op == model.OpEq || e.Op == model.OpNe {
		each = c.equality(xs, ys, want == (e.Op == model.OpEq))
	} else {
		// Stating the order from both sides lets a bound on either term reach the other.
		each = c.order(xs, ys, func(x, y int64) bool { return model.Compare(e.Op, x, y) == want })
		if len(xs) > 2 && len(ys) > 2 {
			each = append(each, c.order(ys, xs, func(y, x int64) bool { return model.Compare(e.Op, x, y) == want })...)
		}
	}
	return condition{lit: c.and(each...)}
}

// equality says, for each case on the left, what the right must then be.
func (c *compiler) equality(xs, ys []termCase, equal bool) (each []Lit) {
	for _, x := range xs {
		same := False
		if at := sort.Search(len(ys), func(i int) bool { return ys[i].number >= x.number }); at < len(ys) && model.Compare(model.OpEq, x.number, ys[at].number) {
			same = ys[at].lit
		}
		each = append(each, c.or(x.lit.Not(), signed(same, equal)))
	}
	return each
}

// ladders returns gates that say no case before i, and no case from i on, is true.
func (c *compiler) ladders(cases []termCase) (noneBelow, noneFrom []Lit) {
	n := len(cases)
	noneBelow, noneFrom = make([]Lit, n+1), make([]Lit, n+1)
	for i := range n {
		noneBelow[i+1] = c.keep(c.and(noneBelow[i], cases[i].lit.Not()))
		noneFrom[n-1-i] = c.keep(c.and(noneFrom[n-i], cases[n-1-i].lit.Not()))
	}
	return noneBelow, noneFrom
}

// order does the same for an ordering. The cases that fail lie at one end of the
// right side, so its ladders serve all cases on the left in linear size. The left
// side is stated as a bound too, so that propagation runs along chains like a < b < c.
func (c *compiler) order(xs, ys []termCase, passes func(x, y int64) bool) (each []Lit) {
	nan := False
	if ys[0].number == model.NaN {
		nan, ys = ys[0].lit, ys[1:]
	}
	atLeast, atMost := c.ladders(xs)
	noneBelow, noneFrom := c.ladders(ys)
	for i, x := range xs {
		if !passes(x.number, model.NaN) {
			each = append(each, c.or(x.lit.Not(), nan.Not()))
		}
		if len(ys) == 0 {
			continue
		}
		low := passes(x.number, ys[0].number)
		turn := sort.Search(len(ys), func(i int) bool { return passes(x.number, ys[i].number) != low })
		rest := noneBelow[turn]
		if low {
			rest = noneFrom[turn]
		}
		premise := x.lit
		if len(xs) > 2 && xs[0].number != model.NaN {
			if premise = atMost[i+1]; passes(0, 1) {
				premise = atLeast[i]
			}
		}
		each = append(each, c.or(premise.Not(), rest))
	}
	return each
}
