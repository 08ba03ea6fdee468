package boundary

import (
	"math/big"
	"slices"
	"strings"
)

// decompose finds values for variables that edges tie together.
func (s *search) decompose(group []int) {
	complete := true
	for _, v := range slices.Backward(group) {
		complete = s.eliminate(v) && complete
	}
	points := []*point{{v: -1}}
	for i, v := range group {
		var all bool
		points, all = s.extend(points, v, s.stride(v, group[i+1:]))
		complete = complete && all
	}
	s.adopt(points)
	for _, v := range group {
		sample := &s.samples[v]
		sample.Partial = sample.Partial || !complete || len(points) == 0 && s.vars[v].Whole
		if len(sample.Values) == 0 {
			sample.Values = []*big.Rat{new(big.Rat)}
		}
	}
}

// adopt takes the values of one point for each outcome: the one that brings the fewest new values.
func (s *search) adopt(points []*point) {
	novel := func(p *point) (missing []*point) {
		for ; p.before != nil; p = p.before {
			if !slices.ContainsFunc(s.samples[p.v].Values, func(x *big.Rat) bool { return x == p.x || x.Cmp(p.x) == 0 }) {
				missing = append(missing, p)
			}
		}
		return missing
	}
	slices.SortStableFunc(points, func(p, q *point) int { return strings.Compare(p.outcome, q.outcome) })
	for i := 0; i < len(points); {
		outcome, best := points[i].outcome, novel(points[i])
		for i++; i < len(points) && points[i].outcome == outcome; i++ {
			if other := novel(points[i]); len(other) < len(best) {
				best = other
			}
		}
		for _, p := range best {
			s.samples[p.v].Values = append(s.samples[p.v].Values, p.x)
		}
	}
}

// eliminate adds the edges, over earlier variables, at which two of v's bounds
// change places. It reports whether it added them all.
func (s *search) eliminate(v int) (all bool) {
	all = true
	var moving, fixed []Poly // each scaled so that v's coefficient is one
	for _, x := range s.vars[v].Listed {
		fixed = append(fixed, Var(v).Plus(-1, Constant(x)))
	}
	for _, e := range s.edges[v] {
		if e.Poly.Degree() > 1 {
			all = false
			continue
		}
		scaled := e.Poly.Times(Constant(new(big.Rat).Inv(e.Poly[product(v)])))
		if len(scaled.variables()) > 1 {
			moving = append(moving, scaled)
		} else {
			fixed = append(fixed, scaled)
		}
	}
	added, gaps := 0, []int64{0}
	if s.vars[v].Whole {
		gaps = []int64{0, -1, 1} // no integer lies between bounds that differ by one
	}
	for i, p := range moving {
		for _, q := range slices.Concat(fixed, moving[:i]) {
			for _, gap := range gaps {
				if s.file(Edge{Poly: p.Plus(-1, q).Plus(gap, Constant(big.NewRat(1, 1))), derived: true}) {
					added++
				}
			}
			if added >= maxDerived {
				return false
			}
		}
	}
	return all
}

// extend gives each point the values of v that lead to new combinations of signs.
func (s *search) extend(points []*point, v, spread int) (longer []*point, all bool) {
	variable, edges := s.vars[v], s.edges[v]
	used := slices.Clone(s.samples[v].Values) // tried first, to keep the values few
	stated := slices.IndexFunc(append(slices.Clip(edges), Edge{derived: true}), func(e Edge) bool { return e.derived })
	seen := map[string]bool{}
	work := 0
	for _, p := range points {
		if work > maxWork || len(longer) >= maxPoints {
			return longer, false
		}
		through := curves(edges, v, p)
		candidates := slices.Clone(used)
		if variable.Listed == nil {
			candidates = append(candidates, around(through, variable.Whole, spread)...)
		}
		known := len(used)
		for i, x := range candidates {
			work += len(edges) + 1
			own, ok := signs(edges, through, x)
			if !ok {
				continue
			}
			key, outcome := p.signs+own+remainder(x, spread), p.outcome+own[:stated]
			if len(edges) == 0 && p.before == nil && spread == 1 {
				key, outcome = x.String(), x.String() // nothing bounds the first variable, so it keeps all its few values
			}
			if seen[key] {
				continue
			}
			seen[key] = true
			longer = append(longer, &point{v, x, p, key, outcome})
			if i >= known {
				used = append(used, x)
			}
		}
	}
	return longer, true
}

// stride is how many neighbouring values of the integer v to try, so that a
// later integer that depends on it can come out whole: 5 for 3v + 5y = 22.
func (s *search) stride(v int, after []int) int {
	const most = 12
	stride := int64(1)
	for _, later := range after {
		for _, e := range s.edges[later] {
			own, other := e.Poly[product(v)], e.Poly[product(later)]
			if own != nil && other != nil && s.vars[v].Whole && s.vars[later].Whole {
				if d := new(big.Rat).Quo(own, other).Denom(); d.IsInt64() {
					stride = max(stride, min(d.Int64(), most))
				}
			}
		}
	}
	return int(stride)
}

// remainder tells apart the integers that stride asks for.
func remainder(x *big.Rat, stride int) string {
	return string(rune('a' + new(big.Int).Mod(x.Num(), big.NewInt(int64(stride))).Int64()))
}
