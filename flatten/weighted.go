package flatten

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/covary/covary/model"
)

// weighted is a literal that adds a positive weight to a sum.
type weighted struct {
	lit    Lit
	weight int64
}

// linear is a sum of weighted conditions and a constant, such as a budget on features.
type linear struct {
	conditions []*model.Expr
	weights    []int64
	constant   int64
}

// maxWeight keeps every partial sum far from overflow.
const maxWeight = 1 << 36

// add takes in factor × e, and reports whether that is such a sum.
func (s *linear) add(e *model.Expr, factor int64) bool {
	scaled := func(k *model.Expr) (int64, bool) {
		most := maxWeight / max(factor, -factor, 1)
		return factor * k.Int, k.Op == model.OpInt && -most <= k.Int && k.Int <= most
	}
	switch e.Op {
	case model.OpInt:
		n, ok := scaled(e)
		s.constant += n
		return ok
	case model.OpCount:
		for _, a := range e.Args {
			s.conditions, s.weights = append(s.conditions, a), append(s.weights, factor)
		}
		return true
	case model.OpNeg:
		return s.add(e.Args[0], -factor)
	case model.OpAdd:
		return s.add(e.Args[0], factor) && s.add(e.Args[1], factor)
	case model.OpSub:
		return s.add(e.Args[0], factor) && s.add(e.Args[1], -factor)
	case model.OpMul:
		for i, k := range e.Args {
			if n, ok := scaled(k); ok {
				return s.add(e.Args[1-i], n)
			}
		}
	}
	return false
}

// weightedComparison compiles a comparison of weighted conditions without listing the sums that they reach.
func (c *compiler) weightedComparison(e *model.Expr) (Lit, bool) {
	var s linear
	if !s.add(e.Args[0], 1) || !s.add(e.Args[1], -1) {
		return False, false
	}
	bound := -s.constant
	var terms []weighted
	for i, l := range c.literals(s.conditions, true) {
		if w := s.weights[i]; w > 0 {
			terms = append(terms, weighted{l, w})
		} else if w < 0 {
			terms, bound = append(terms, weighted{l.Not(), -w}), bound-w
		}
	}
	slices.SortStableFunc(terms, func(a, b weighted) int { return cmp.Compare(b.weight, a.weight) })
	switch e.Op {
	case model.OpGe, model.OpLt:
		return signed(c.reaches(terms, bound), e.Op == model.OpGe), true
	case model.OpGt, model.OpLe:
		return signed(c.reaches(terms, bound+1), e.Op == model.OpGt), true
	}
	return signed(c.and(c.reaches(terms, bound), c.reaches(terms, bound+1).Not()), e.Op == model.OpEq), true
}

// reaches says that the weights of the true literals add up to bound or more.
// A decision diagram propagates fully but grows with the weights; adders do neither.
func (c *compiler) reaches(terms []weighted, bound int64) Lit {
	const mostNodes = 5000
	rest := make([]int64, len(terms)+1) // the weight of the terms from each one on
	for i, t := range slices.Backward(terms) {
		rest[i] = rest[i+1] + t.weight
	}
	nodes, started := map[[2]int64]Lit{}, 0
	var node func(i int, needed int64) Lit
	node = func(i int, needed int64) Lit {
		if needed <= 0 || needed > rest[i] || started > mostNodes {
			return signed(True, needed <= 0)
		}
		key := [2]int64{int64(i), needed}
		l, known := nodes[key]
		if !known {
			started++
			l = node(i+1, needed)
			if with := node(i+1, needed-terms[i].weight); with != l {
				l = c.keep(c.or(l, c.and(terms[i].lit, with)))
			}
			nodes[key] = l
		}
		return l
	}
	if l := node(0, bound); started <= mostNodes {
		return l
	}
	reached := True
	c.cnf.Adders = true
	for place, digit := range c.binarySum(terms, bits.Len64(uint64(rest[0]))) {
		if bound>>place&1 == 1 {
			reached = c.keep(c.and(digit, reached))
		} else {
			reached = c.keep(c.or(digit, reached))
		}
	}
	return reached
}

// binarySum returns the digits of the sum, lowest first, from a network of full adders (Warners).
func (c *compiler) binarySum(terms []weighted, places int) []Lit {
	xor := func(a, b Lit) Lit { return c.keep(c.or(c.and(a, b.Not()), c.and(a.Not(), b))) }
	digits := make([]Lit, places)
	var carries []Lit
	for place := range digits {
		column := carries
		for _, t := range terms {
			if t.weight>>place&1 == 1 {
				column = append(column, t.lit)
			}
		}
		if len(column)%2 == 0 {
			column = append(column, False)
		}
		for carries = nil; len(column) > 1 && !c.full(); {
			x, y, z := column[0], column[1], column[2]
			carries = append(carries, c.keep(c.or(c.and(x, y), c.and(x, z), c.and(y, z))))
			column = append(column[3:], xor(xor(x, y), z))
		}
		digits[place] = column[0]
	}
	return digits
}
