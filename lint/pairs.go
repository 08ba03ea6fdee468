package lint

import (
	"math"
	"slices"

	"github.com/covary/covary/internal/bitset"
	"github.com/covary/covary/internal/rng"
	"github.com/covary/covary/model"
	"github.com/covary/covary/solver"
)

// Pairs describes the pairs of values of different parameters. Like a suite's
// goals, it leaves out output parameters, invalid values and "not applicable".
type Pairs struct {
	Total     int64
	Excluded  int64   // no valid row holds these
	Exact     bool    // otherwise the budget ended, and more may be excluded
	Live      []int   // by parameter: how many of its values some valid row holds
	Forbidden []Clash // the excluded pairs whose values are both live
}

// Clash counts the forbidden pairs of two parameters.
type Clash struct {
	A, B  int32
	Pairs uint32 // enough for two parameters of model.MaxValues
}

// Share returns the part of all pairs that is excluded, from 0 to 1.
func (p *Pairs) Share() float64 { return float64(p.Excluded) / float64(max(p.Total, 1)) }

func earnsCoverage(m *model.Model, s model.Setting) bool {
	param := &m.Params[s.Param]
	return !param.Output && param.Values[s.Value].Role == model.Valid
}

func allPairs(m *model.Model) (pairs int64) {
	var values int64
	for p := range m.Params {
		earlier := values
		for v := range m.Params[p].Values {
			if earnsCoverage(m, model.Setting{Param: p, Value: v}) {
				pairs, values = pairs+earlier, values+1
			}
		}
	}
	return pairs
}

// maxClashes bounds the memory of Pairs.Forbidden, at 200 MB.
const maxClashes = 1 << 24

// census settles every pair of live values. For each value, propagation gives most
// forbidden partners; forcing it into a pool of varied rows shows most of the
// allowed ones; and only the rest are asked about one by one, of the nudger or the oracle.
type census struct {
	Pairs
	m         *model.Model
	o         *solver.Oracle
	values    [][]lit         // by parameter: the live values that count
	setting   []model.Setting // by literal
	pool      []solver.Witness
	walker    solver.Witness
	nudger    *nudger
	steps     int64
	budget    int64
	callSteps int64 // what a call of a solver counts as

	later, unknown bitset.Set // of literals
	equals         [][]int    // sets of booleans that are always equal
	placed         []bool     // by parameter: it is in one of those
}

// takeCensus calls visit with each forbidden pair of live values, until that returns false.
func (a *analysis) takeCensus(budget int64, visit func(a, b model.Setting) bool) *census {
	m, o := a.m, a.oracle
	c := &census{m: m, o: o, nudger: newNudger(a), callSteps: stepsPerSolve, values: make([][]lit, len(m.Params)), setting: make([]model.Setting, o.Literals()), placed: make([]bool, len(m.Params))}
	if a.isWide() {
		c.callSteps = stepsPerWideSolve
	}
	c.budget = c.work() + budget
	c.Exact, c.Live = true, make([]int, len(m.Params))
	groups := c.survey()
	c.fillPool(slices.Concat(groups...))
	c.later, c.unknown = bitset.New(o.Literals()), bitset.New(o.Literals())
	wanted := true
	for _, group := range groups {
		c.scan(group, func(a, b model.Setting) { wanted = wanted && visit(a, b) })
	}
	return c
}

// survey counts the pairs with a dead value, and returns the parameters of each group of constraints.
func (c *census) survey() (groups [][]int) {
	c.Total = allPairs(c.m)
	c.Excluded = c.Total
	var live int64 // values of the parameters so far
	place := map[int]int{}
	for p := range c.m.Params {
		for v := range c.m.Params[p].Values {
			if s := (model.Setting{Param: p, Value: v}); earnsCoverage(c.m, s) && c.o.Live(s) {
				c.Excluded -= live
				c.values[p], c.setting[c.o.Lit(s)] = append(c.values[p], c.o.Lit(s)), s
			}
		}
		c.Live[p] = len(c.values[p])
		if live += int64(c.Live[p]); c.Live[p] == 0 || !c.o.Constrained(p) {
			continue
		}
		g, known := place[c.o.Group(p)]
		if !known {
			g, groups = len(groups), append(groups, nil)
			place[c.o.Group(p)] = g
		}
		groups[g] = append(groups[g], p)
	}
	return groups
}

// fillPool makes rows that each take first the values that the earlier rows lack.
func (c *census) fillPool(params []int) {
	var lits []lit
	for _, p := range params {
		if !c.nudger.suits[p] {
			lits = append(lits, c.values[p]...)
		}
	}
	const mostRows = 48
	uses, random := make([]int, c.o.Literals()), rng.Rand(0)
	c.walker = c.o.NewWitness()
	for len(c.pool) < min(len(lits)/16, mostRows) && c.o.Work() < c.budget/4 {
		rng.Shuffle(&random, lits)
		slices.SortStableFunc(lits, func(a, b lit) int { return uses[a] - uses[b] })
		row := c.o.NewWitness()
		for i, l := range lits {
			if row.Holds(l) || c.o.Try(row, lits[i:i+1], solver.Budget{Conflicts: 4, Flips: math.MaxInt}) {
				row.Pin(l)
				uses[l]++
			}
		}
		row.Unpin()
		c.pool = append(c.pool, row)
	}
}

// scan settles each value of a group against the values of its later parameters.
func (c *census) scan(group []int, visit func(a, b model.Setting)) {
	for _, p := range group {
		for _, l := range c.values[p] {
			c.later.Add(int(l))
		}
	}
	clashes := map[int]uint32{}
	var forbidden [2][]lit
	for _, p := range group {
		for _, l := range c.values[p] {
			c.later.Remove(int(l))
		}
		if c.spent() || len(c.Forbidden) > maxClashes || c.o.Err() != nil {
			c.Exact = false
			continue
		}
		first := len(c.Forbidden)
		var allowed []lit
		for i, l := range c.values[p] {
			side := 0
			if len(c.m.Params[p].Values) == 2 && c.Live[p] == 2 {
				// A live value goes with one of the two at least. True tends to forbid more, so it comes first.
				side = 1 - i
				if l = c.values[p][side]; side == model.False {
					allowed = forbidden[model.True]
				}
			}
			forbidden[side] = c.partners(l, allowed, forbidden[side][:0])
			for _, m := range forbidden[side] {
				visit(c.setting[l], c.setting[m])
				q := c.setting[m].Param
				if clashes[q]++; clashes[q] == 1 {
					c.Forbidden = append(c.Forbidden, Clash{A: int32(p), B: int32(q)})
				}
			}
		}
		for i := first; i < len(c.Forbidden); i++ {
			clash := &c.Forbidden[i]
			clash.Pairs = clashes[int(clash.B)]
			c.Excluded += int64(clash.Pairs)
			delete(clashes, int(clash.B))
		}
		if c.m.Params[p].Kind == model.Bool && c.Live[p] == 2 && !c.placed[p] {
			c.findEquals(p, forbidden[model.False], forbidden[model.True])
		}
	}
}

// partners appends the later values that cannot stand beside l, ascending. Some are known to be allowed.
func (c *census) partners(l lit, allowed, forbidden []lit) []lit {
	copy(c.unknown, c.later)
	for _, m := range allowed {
		c.unknown.Remove(int(m))
	}
	c.o.Implied(l, func(implied []lit) {
		c.steps += int64(10*len(implied) + len(c.unknown))
		for _, m := range implied {
			if c.unknown.Has(int(m.Not())) {
				c.unknown.Remove(int(m.Not()))
				forbidden = append(forbidden, m.Not())
			}
		}
	})
	c.steps += int64(50 * len(forbidden))
	one := []lit{l}
	for _, row := range c.pool {
		if c.spent() {
			break
		}
		if c.o.Try(row, one, solver.Budget{Conflicts: 4, Flips: math.MaxInt}) {
			left := c.strike(row, int(l>>6))
			if row.Toggle(c.o.Changed()); !left {
				break
			}
		}
	}
	forbidden = c.settle(l, forbidden)
	slices.Sort(forbidden)
	return forbidden
}

// settle asks about the values that are still unknown beside l, and appends those that are forbidden.
func (c *census) settle(l lit, forbidden []lit) []lit {
	const mostMisses = 2 // allowed pairs in a row that the nudger fails on, before it is spared the rest of a parameter
	pair, param, patience := []lit{l, l}, -1, 0
	for m := range c.unknown.All() {
		if !c.unknown.Has(m) {
			continue
		}
		if c.spent() {
			c.Exact = false
			break
		}
		other, result := c.setting[m], undecided
		if other.Param != param {
			param, patience = other.Param, mostMisses
		}
		if patience > 0 && (c.nudger.suits[param] || c.nudger.suits[c.setting[l].Param]) {
			result = c.nudger.move(c.setting[l], other)
		}
		switch pair[1] = lit(m); {
		case result == satisfied:
			patience = mostMisses
		case result == refuted || !c.o.Force(c.walker, pair):
			forbidden = append(forbidden, lit(m))
		default:
			patience--
			for _, shown := range c.o.Changed() {
				c.unknown.Remove(int(shown))
			}
		}
	}
	return forbidden
}

func (c *census) work() int64 {
	return c.steps + c.nudger.steps + c.o.Work() + c.callSteps*int64(c.o.Calls())
}
func (c *census) spent() bool { return c.work() > c.budget }

// strike takes the row's literals out of the unknown ones, from a word on, and reports whether any are left.
func (c *census) strike(row solver.Witness, from int) bool {
	const even = 0x5555555555555555 // a witness has each variable's value at its positive literal
	var left uint64
	unknown := c.unknown[from:]
	for i, w := range row[from:] {
		unknown[i] &^= w&even | (^w&even)<<1
		left |= unknown[i]
	}
	c.steps += int64(len(unknown))
	return left != 0
}

// findEquals gathers the booleans that cannot be true when p is false, nor false when it is true.
func (c *census) findEquals(p int, besideFalse, besideTrue []lit) {
	members := []int{p}
	for _, l := range besideFalse {
		s := c.setting[l]
		if _, both := slices.BinarySearch(besideTrue, l.Not()); both && s.Value == model.True && c.m.Params[s.Param].Kind == model.Bool {
			members, c.placed[s.Param] = append(members, s.Param), true
		}
	}
	if len(members) > 1 {
		c.equals = append(c.equals, members)
	}
}
