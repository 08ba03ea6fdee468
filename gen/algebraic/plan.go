package algebraic

import (
	"slices"

	"github.com/covary/covary/model"
)

// shape asks for strength t on k columns of v symbols.
type shape struct{ k, v, t int }

func (s shape) sizes() []int { return slices.Repeat([]int{s.v}, s.k) }

// plan is an array whose size is known before it is built.
type plan struct {
	rows      int
	constants int     // the array starts with this many rows: all 0, all 1 and so on
	parts     []shape // the smaller arrays that it is made of
	build     func() array
}

var noPlan = plan{rows: huge}

func (p plan) beats(other plan) bool {
	return p.rows < other.rows || p.rows == other.rows && p.constants > other.constants
}

func (p plan) madeOf(parts ...shape) plan {
	p.parts = parts
	return p
}

// planner chooses among the constructions.
type planner struct {
	chosen map[shape]plan
	found  map[shape]plan // by the searches
}

func newPlanner() *planner { return &planner{map[shape]plan{}, map[shape]plan{}} }

// keep makes an array that a search found available to the constructions.
func (p *planner) keep(s shape, a array) {
	a, constants := withConstants(a, s.v)
	p.found[s] = plan{rows: len(a), constants: constants, build: func() array { return a }}
	clear(p.chosen)
}

// best returns the smallest plan for a shape.
func (p *planner) best(s shape) plan {
	s.t = min(s.t, s.k)
	if best, ok := p.chosen[s]; ok {
		return best
	}
	best, ok := p.found[s]
	if !ok {
		best = noPlan
	}
	offer := func(other plan) {
		if other.rows <= model.MaxRows && other.beats(best) {
			best = other
		}
	}
	if least := power(s.v, s.t); least <= model.MaxRows && s.v <= model.MaxValues {
		closedForms(s, offer)
		if best.rows > least {
			p.recursions(s, offer)
		}
	}
	p.chosen[s] = best
	return best
}

// closedForms offers the constructions that need no other array.
func closedForms(s shape, offer func(plan)) {
	k, v, t := s.k, s.v, s.t
	if t == 1 || v == 1 {
		offer(plan{rows: v, constants: v, build: func() array { return constantRows(v, k) }})
		return
	}
	if k <= t+1 {
		offer(plan{rows: power(v, t), constants: 1, build: func() array { return zeroSum(s.sizes(), t) }})
	}
	switch {
	case v == 2 && t == 2:
		offer(plan{rows: binaryPairRows(k), constants: 1, build: func() array { return binaryPairs(k) }})
		return
	case v == 2 && t == 3 && k < maxPaley:
		q := paleyOrder(k, 4)
		offer(plan{rows: q + 1, constants: 1, build: func() array { return paley(k, q) }})
	case v == 2 && t == 4 && k < maxPaley:
		q := paleyOrder(k-1, 8)
		offer(plan{rows: 2 * (q + 1), constants: 2, build: func() array { return foldedPaley(k, q) }})
	}
	// A field much larger than v loses to a product over a small one.
	for q := fieldOrder(v); q < 2*v; q = fieldOrder(q + 1) {
		overField(k, q, t, func(p plan) {
			if q > v {
				p = fuse(p, k, q, v)
			}
			offer(p)
		})
		if t == 2 && q > v && k <= 2*q+1-v {
			offer(plan{rows: q*q - (q - v), constants: 1, build: func() array { return projection(k, q, v) }})
		}
		if k <= q {
			break
		}
	}
}

// maxPaley is a width at which Hadamard matrices have long lost to the recursions.
const maxPaley = 256

// overField offers the closed forms on q symbols, a prime power.
func overField(k, q, t int, offer func(plan)) {
	constantsUpTo := func(width int) int {
		if k <= width {
			return q
		}
		return 1
	}
	switch {
	case t <= q && k <= bushColumns(q, t):
		offer(plan{rows: power(q, t), constants: constantsUpTo(q), build: func() array { return bush(k, q, t) }})
	case t == 2:
		n := 2
		for pairLayerColumns(q, n) < k {
			n++
		}
		offer(plan{rows: n*(q*q-q) + q, constants: constantsUpTo(power(q, n)), build: func() array { return pairLayers(k, q, n) }})
	case t == 3 && k <= q*q+q+1:
		offer(plan{rows: 2*power(q, 3) - 1, constants: 1, build: func() array { return inversePlanes(k, q) }})
	}
}

// recursions offers the constructions that are made of smaller arrays.
func (p *planner) recursions(s shape, offer func(plan)) {
	k, v, t := s.k, s.v, s.t
	if v == 2 && t == 2 {
		return
	}
	if q := fieldOrder(v); q > v {
		wider := shape{k, q, t}
		offer(fuse(p.best(wider), k, q, v).madeOf(wider))
	}
	if t == 2 {
		for width := 2; width*(width-1) < k && k > 2; width++ {
			a, b := shape{width, v, 2}, shape{ceilDiv(k, width), v, 2}
			offer(pairProduct(s, width, p.best(a), p.best(b)).madeOf(a, b))
		}
		return
	}
	p.compositions(s, offer)
	offer(p.doubling(s))
	if t == 3 && k > v && v > 2 && primeOf(v) != 0 {
		triples, pairs := shape{ceilDiv(k, v), v, 3}, shape{ceilDiv(k, v), v, 2}
		offer(multiply(k, v, p.best(triples), p.best(pairs)).madeOf(triples, pairs))
	}
	if t == 3 && k <= v && primeOf(v-1) != 0 {
		part := shape{k, 2, 3}
		binary := p.best(part)
		rows := v + v*(v-1)*(v-2) + times(choose(v, 2), binary.rows-binary.constants)
		offer(plan{rows, v, []shape{part}, func() array { return orderedDesign(k, v, binary) }})
	}
}

// compositions offers compose with codes of each dimension, in which two words
// agree in fewer places than the dimension.
func (p *planner) compositions(s shape, offer func(plan)) {
	for dimension := 2; power(s.t, dimension-1) < s.k; dimension++ {
		copies := (dimension-1)*turan(s.t, s.v) + 1
		width := s.t
		for power(width, dimension) < s.k {
			width++
		}
		code := func() array { return zeroSum(shape{copies, width, dimension}.sizes(), dimension) }
		if copies > dimension+1 {
			width = fieldOrder(max(width, copies-1))
			code = func() array { return bush(copies, width, dimension) }
		}
		if width < s.k {
			narrow := shape{width, s.v, s.t}
			offer(compose(s.k, copies, code, p.best(narrow)).madeOf(narrow))
		}
	}
}

func (p *planner) doubling(s shape) plan {
	half := ceilDiv(s.k, 2)
	parts := []shape{{half, s.v, s.t}, {half, s.v, s.t - 1}}
	full, lower := p.best(parts[0]), p.best(parts[1])
	twins := plan{build: func() array { return nil }}
	if s.t > 3 {
		parts = append(parts, shape{half, s.v * s.v, s.t - 2})
		twins = p.best(parts[2])
	}
	rows := full.rows + times(s.v-1, lower.rows) + twins.rows
	return plan{rows, full.constants, parts, func() array {
		return doubled(s.sizes(), full.build(), lower.build(), twins.build())
	}}
}
