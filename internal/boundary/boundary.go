// Package boundary picks a few values for numeric variables that have no
// declared domain, from the comparisons made on them.
//
// Each variable gets the values at and beside the bounds that it is compared
// with. Comparisons between variables need more, and get them by cylindrical
// decomposition (Collins): eliminate the variables from the last to the first,
// then choose values from the first to the last, keeping one point for each
// combination of outcomes. For linear comparisons on reals that finds every
// combination there is; for integers and curves it may miss some, which package
// witness makes up for.
package boundary

import (
	"math/big"
	"slices"
	"strings"
)

// Variable is a number that needs values.
type Variable struct {
	Whole  bool
	Listed []*big.Rat // its values, where they are given
}

// Signs is a set of signs.
type Signs uint8

const (
	Negative Signs = 1 << iota
	Zero
	Positive
)

// Edge is a comparison, as a polynomial whose sign decides it.
type Edge struct {
	Poly   Poly
	Banned Signs // signs that no valid row gives it

	derived bool // by elimination, so it guides the search but is no outcome
}

func (e Edge) allows(sign int) bool { return e.Banned&(1<<(sign+1)) == 0 }

// Sample is the outcome for one variable.
type Sample struct {
	Values []*big.Rat // ascending, and never empty
	Own    []*big.Rat // those around the edges that mention this variable alone
}

// Budgets. They count work, so that results do not depend on the machine.
const (
	maxPairs  = 32      // of bounds on one variable that elimination crosses, with bans and without
	maxPoints = 300     // kept after each variable
	minPoints = 3       // kept even when the work is spent
	maxWork   = 200_000 // terms computed for a set of tied variables, beyond those of a single point
)

// Values returns a sample for each variable.
func Values(vars []Variable, edges []Edge) []Sample {
	s := search{vars: vars, samples: make([]Sample, len(vars)), edges: make([][]Edge, len(vars)), known: map[string]bool{}}
	leader := make([]int, len(vars)) // union-find over the variables that edges tie together
	for v := range leader {
		leader[v] = v
	}
	find := func(v int) int {
		for ; leader[v] != v; v = leader[v] {
			leader[v] = leader[leader[v]]
		}
		return v
	}
	for _, e := range edges {
		in := e.Poly.variables()
		for _, v := range in {
			leader[find(v)] = find(in[0])
		}
		s.file(e)
	}
	tied := make([][]int, len(vars))
	for v := range vars {
		tied[find(v)] = append(tied[find(v)], v)
	}
	for _, group := range tied {
		for _, v := range group {
			s.seed(v, len(group) > 1)
		}
		if len(group) > 1 {
			s.decompose(group)
		}
	}
	for v := range s.samples {
		s.samples[v].Values = Sorted(s.samples[v].Values)
	}
	return s.samples
}

type search struct {
	vars    []Variable
	samples []Sample
	edges   [][]Edge // by their last variable
	known   map[string]bool
	work    int
}

// point gives values to the variables up to v.
type point struct {
	v       int
	x       *big.Rat
	before  *point
	signs   string // of the edges so far
	outcome string // the same without the derived edges
}

func (p *point) value(v int) *big.Rat {
	for p.v != v {
		p = p.before
	}
	return p.x
}

// file adds an edge, if it is new.
func (s *search) file(e Edge) {
	in := e.Poly.variables()
	plain := e.Poly.Key()
	key := plain + strings.Repeat("!", int(e.Banned))
	if len(in) == 0 || s.known[key] {
		return
	}
	s.known[plain], s.known[key] = true, true
	last := in[len(in)-1]
	s.edges[last] = append(s.edges[last], e)
}

// seed gives v the values around the edges that mention it alone.
func (s *search) seed(v int, tied bool) {
	if listed := s.vars[v].Listed; listed != nil {
		s.samples[v].Values = slices.Clone(listed)
		return
	}
	var own, bans []Edge
	for _, e := range s.edges[v] {
		if len(e.Poly.variables()) == 1 {
			if own = append(own, e); e.Banned != 0 {
				bans = append(bans, e)
			}
		}
	}
	if tied && len(own) == 0 {
		return // decompose finds all its values
	}
	all := around(curves(own, v, nil), s.vars[v].Whole, 1)
	banCurves := curves(bans, v, nil)
	allowed := slices.DeleteFunc(slices.Clone(all), func(x *big.Rat) bool {
		_, ok := signs(bans, banCurves, x)
		return !ok
	})
	if len(allowed) == 0 {
		allowed = all // so that the solver can name the conflict
	}
	s.samples[v].Values, s.samples[v].Own = allowed, Sorted(slices.Clone(allowed))
}
