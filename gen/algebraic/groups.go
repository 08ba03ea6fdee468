package algebraic

import (
	"cmp"
	"slices"
)

// symbolGroup permutes the symbols. It moves every tuple to as many others as it
// has elements, except those on its fixed symbols and, if it says so, the constant
// ones. Filler rows cover these.
type symbolGroup struct {
	order     int
	fixed     int  // symbols below this never move
	constants bool // the filler is the constant rows
	apply     func(element int, x uint16) uint16
	filler    plan
	orbits    int // of the tuples that the filler leaves
}

// maxFixed bounds the fixed symbols: each needs two cells of a starter to itself.
const maxFixed = 6

// symbolGroups lists the cyclic groups with some fixed symbols and, on a field,
// the groups of maps x -> ax+b.
func (p *planner) symbolGroups(s shape) []symbolGroup {
	groups := []symbolGroup{{order: 1, apply: func(_ int, x uint16) uint16 { return x }}}
	for fixed := range min(maxFixed+1, s.v-1) {
		n := s.v - fixed
		groups = append(groups, symbolGroup{order: n, fixed: fixed, apply: func(e int, x uint16) uint16 {
			if int(x) < fixed {
				return x
			}
			return uint16(fixed + (int(x)-fixed+e)%n)
		}})
	}
	if q := s.v; primeOf(q) != 0 {
		f := newField(q)
		for scales := 1; scales < q; scales++ {
			if (q-1)%scales == 0 {
				groups = append(groups, symbolGroup{order: q * scales, constants: true, apply: func(e int, x uint16) uint16 {
					return f.add(f.mul(f.exp[e/q*(q-1)/scales], x), uint16(e%q))
				}})
			}
		}
	}
	for i := range groups {
		g := &groups[i]
		covered := power(g.fixed, s.t)
		g.filler = plan{build: func() array { return nil }}
		if g.constants {
			g.filler, covered = p.best(shape{s.k, s.v, 1}), s.v
		} else if g.fixed > 0 {
			g.filler = p.best(shape{s.k, g.fixed, s.t})
		}
		g.orbits = (power(s.v, s.t) - covered) / g.order
	}
	return groups
}

// scheme is a way to expand a few starter rows into an array: by a group on the
// symbols, and by turning the columns in cycles of one length.
type scheme struct {
	group    *symbolGroup
	cycle    int
	width    int // whole cycles, and at most one column that stays put
	starters int
	// strain compares the odds against random starters with the number of starters
	// there are, as logarithms. Past 1, only luck or structure gives a solution.
	strain  float64
	freedom float64
}

func (c scheme) rows() int { return c.starters*c.cycle*c.group.order + c.group.filler.rows }

func (c scheme) withStarters(n int, s shape) scheme {
	c.starters, c.strain = n, huge
	// A column that stays put shows one orbit of symbols in each starter.
	if n*c.cycle < c.group.orbits || c.width%c.cycle == 1 && n <= c.group.fixed {
		return c
	}
	missed := chance(1-float64(c.group.order)/float64(power(s.v, s.t)), n*c.cycle)
	odds := -ln(1-missed) * float64(choose(c.width, s.t)) * float64(c.group.orbits) / float64(c.cycle)
	c.freedom = float64(n) * (float64(float64(c.width)*ln(float64(s.v))) - ln(float64(c.group.order)))
	c.strain = odds / c.freedom
	return c
}

// schemes lists the schemes under a number of rows that may succeed, likeliest first.
func schemes(s shape, groups []symbolGroup, under int) []scheme {
	var all []scheme
	for i := range groups {
		g := &groups[i]
		for cycle := 1; cycle <= s.k+s.k/4+1 && cycle*g.order+g.filler.rows < under; cycle++ {
			c := scheme{group: g, cycle: cycle, width: s.k}
			if s.k%cycle > 1 {
				c.width = ceilDiv(s.k, cycle) * cycle
			}
			c = c.withStarters((under-1-g.filler.rows)/(cycle*g.order), s)
			for c.starters > 1 {
				fewer := c.withStarters(c.starters-1-c.starters/32, s)
				if fewer.strain > easyStrain {
					break
				}
				c = fewer
			}
			if c.strain < hardStrain {
				all = append(all, c)
			}
		}
	}
	slices.SortStableFunc(all, func(a, b scheme) int { return cmp.Compare(a.rank(), b.rank()) })
	return all
}

// rank favours schemes with few starters, which a short search explores well.
func (c scheme) rank() float64 { return float64(c.strain * ln(c.freedom+10)) }

// The starter search keeps a table of all tuples of symbols, and lists all sets of columns.
const (
	maxStarterTuples = 1 << 18
	maxStarterSets   = 1 << 18
)

// startersFit reports whether the work allows a starter search some thousands of steps.
func startersFit(s shape, work int) bool {
	return power(s.v, s.t) <= maxStarterTuples && choose(s.k, s.t) <= maxStarterSets &&
		choose(s.k, s.t)*s.t < work/2000
}

// findStarters tries the schemes in rounds, each twice as long as the last and
// with most of its work on the likeliest.
func (s *searcher) findStarters(whole shape, under int, b *budget) array {
	if !startersFit(whole, b.left) {
		return nil
	}
	var best array
	sets, groups := choose(whole.k, whole.t), s.symbolGroups(whole)
	for slice := max(b.left/64, 2000*sets); slice < 4*b.left && b.above(0); {
		candidates := schemes(whole, groups, under)
		b.spend(100 * len(groups) * whole.k)
		if len(candidates) == 0 {
			break
		}
		improved := false
		for i, c := range candidates {
			work := min(b.left, slice/(1+i))
			if work < 200*sets || !b.above(0) {
				break
			}
			if starters := newOrbitSearch(whole, c, b).run(&s.rng, b, b.left-work); starters != nil {
				best, under, improved = c.expand(starters, whole.k), c.rows(), true
				break
			}
		}
		if !improved {
			slice *= 2
		}
	}
	return best
}

// turn returns where column c stands after n turns.
func (c scheme) turn(column, n int) int {
	if column >= c.width-c.width%c.cycle {
		return column
	}
	return column - column%c.cycle + (column+n)%c.cycle
}

func (c scheme) expand(starters array, k int) array {
	a := slices.Clone(c.group.filler.build())
	for _, starter := range starters {
		a = append(a, tabulate(c.cycle*c.group.order, k, func(r, column int) uint16 {
			return c.group.apply(r/c.cycle, starter[c.turn(column, r%c.cycle)])
		})...)
	}
	return a
}
