package bound

import (
	"math/bits"
	"slices"

	"github.com/covary/covary/gen/space"
	"github.com/covary/covary/internal/bitset"
	"github.com/covary/covary/internal/rng"
	"github.com/covary/covary/solver"
)

// Tuple is a possible combination that some goal asks for.
type Tuple = []space.Symbol

// Clique searches the candidates for tuples of which no two fit in one row, so
// that each needs its own. It starts from a known clique, which may be empty, and
// stops at enough members. It returns the largest found, and the work spent.
//
// The search adds a candidate that excludes every member, or else swaps in one
// that excludes all but one, or else forces one in (after Pullan and Hoos).
func Clique(s *space.Space, known, candidates []Tuple, enough int, work int64, seed uint64, stop func() bool) ([]Tuple, int64) {
	c := newCliqueSearch(s, slices.Concat(known, candidates), seed)
	for v := range known {
		c.add(v)
	}
	best, sinceBest := known, 0
	for step := 1; len(best) < enough && c.work < work && len(candidates) > 0; step++ {
		if step%256 == 0 && stop() {
			break
		}
		v := c.pick(step)
		if sinceBest++; v < 0 || sinceBest%(40+4*len(best)) == 0 {
			v = c.rand.Intn(len(c.tuples))
		}
		for i := len(c.members) - 1; i >= 0; i-- {
			if m := c.members[i]; m.fits.Has(v) {
				c.barred[m.tuple] = step + 3 + c.rand.Intn(10)
				c.remove(i)
			}
		}
		if c.add(v); len(c.members) > len(best) {
			best, sinceBest = nil, 0
			for _, m := range c.members {
				best = append(best, c.tuples[m.tuple])
			}
		}
	}
	return best, c.work
}

// cliqueSearch keeps its sets over the candidates, so that a step handles 64 of them at once.
type cliqueSearch struct {
	*space.Space
	tuples   []Tuple
	with     [][]int32    // by symbol: the candidates that have it
	excluded []bitset.Set // by symbol: the candidates that conflict with it; built on first use
	all      bitset.Set
	members  []member
	// counts holds, bit plane by bit plane, how many members each candidate might share a row with.
	counts []bitset.Set
	barred []int // by candidate: the step until which it may not be swapped back in
	spare  []bitset.Set
	choice []int
	rand   rng.Rand
	work   int64
}

type member struct {
	tuple int
	fits  bitset.Set // the candidates that it is not known to exclude, itself among them
}

func newCliqueSearch(s *space.Space, tuples []Tuple, seed uint64) *cliqueSearch {
	c := &cliqueSearch{
		Space: s, tuples: tuples, rand: rng.Rand(seed), all: bitset.New(len(tuples)), barred: make([]int, len(tuples)),
		with: make([][]int32, len(s.Symbols)), excluded: make([]bitset.Set, len(s.Symbols)),
		counts: []bitset.Set{bitset.New(len(tuples))},
	}
	c.all.Fill(len(tuples))
	for v, tuple := range tuples {
		for _, x := range tuple {
			c.with[x] = append(c.with[x], int32(v))
		}
	}
	c.work = 40 * int64(len(tuples))
	return c
}

func (c *cliqueSearch) excludedBy(x space.Symbol) bitset.Set {
	if c.excluded[x] == nil {
		c.excluded[x] = bitset.New(len(c.tuples))
		banned := bitset.New(len(c.Symbols))
		c.Ban(banned, x)
		for y := range banned.All() {
			for _, v := range c.with[y] {
				c.excluded[x].Add(int(v))
			}
			c.work += int64(3 + 2*len(c.with[y]))
		}
	}
	return c.excluded[x]
}

// excludeJointly removes the candidates that only several of a tuple's symbols together rule out.
func (c *cliqueSearch) excludeJointly(fits bitset.Set, tuple Tuple, lits []solver.Lit, first bool) {
	if len(lits) == 0 {
		return
	}
	c.Oracle.Implied(lits[0], func(implied []solver.Lit) {
		c.work += int64(100 + 25*len(implied))
		for _, l := range implied {
			y := c.SymbolOfLit(l.Not())
			if first || y == space.None || slices.ContainsFunc(tuple, func(x space.Symbol) bool {
				return c.InConflict(x, y) || c.Symbols[x].Column == c.Symbols[y].Column
			}) {
				continue
			}
			for _, v := range c.with[y] {
				fits.Remove(int(v))
			}
			c.work += int64(2 * len(c.with[y]))
		}
		c.excludeJointly(fits, tuple, lits[1:], false)
	})
}

func (c *cliqueSearch) add(v int) {
	var fits bitset.Set
	if last := len(c.spare) - 1; last >= 0 {
		fits, c.spare = c.spare[last], c.spare[:last]
	}
	fits = append(fits[:0], c.all...)
	for _, x := range c.tuples[v] {
		for w, word := range c.excludedBy(x) {
			fits[w] &^= word
		}
	}
	if lits := c.Lits(nil, c.tuples[v]); len(lits) > 1 {
		c.excludeJointly(fits, c.tuples[v], lits, true)
	}
	if c.members = append(c.members, member{v, fits}); len(c.members) == 1<<len(c.counts) {
		c.counts = append(c.counts, bitset.New(len(c.tuples)))
	}
	c.count(fits, 0)
}

func (c *cliqueSearch) remove(i int) {
	c.count(c.members[i].fits, ^uint64(0))
	c.spare = append(c.spare, c.members[i].fits)
	c.members = slices.Delete(c.members, i, i+1)
}

// count adds one to the counts of a set, or subtracts one if borrow is all ones.
func (c *cliqueSearch) count(set bitset.Set, borrow uint64) {
	for w, carry := range set {
		for _, plane := range c.counts {
			plane[w], carry = plane[w]^carry, (plane[w]^borrow)&carry
		}
	}
	c.work += int64(len(set)*(len(c.counts)+2) + 2*len(c.members))
}

// pick returns a candidate that fits with no member, or else with one, or -1.
func (c *cliqueSearch) pick(step int) int {
	c.choice = c.choice[:0]
	free, frees := -1, 0
	for w, few := range c.all {
		for _, plane := range c.counts[1:] {
			few &^= plane[w]
		}
		for none := few &^ c.counts[0][w]; none != 0; none &= none - 1 {
			if frees++; c.rand.Intn(frees) == 0 {
				free = w<<6 | bits.TrailingZeros64(none)
			}
		}
		for ; few != 0 && frees == 0; few &= few - 1 {
			c.choice = append(c.choice, w<<6|bits.TrailingZeros64(few))
		}
	}
	c.work += int64(len(c.all)*len(c.counts) + 3*(frees+len(c.choice)) + 100)
	for try := 0; free < 0 && len(c.choice) > 0 && try < 50; try++ {
		v := c.choice[c.rand.Intn(len(c.choice))]
		if c.barred[v] <= step && !slices.ContainsFunc(c.members, func(m member) bool { return m.tuple == v }) {
			return v
		}
		c.work += int64(len(c.members))
	}
	return free
}
