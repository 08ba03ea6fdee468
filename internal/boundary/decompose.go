package boundary

import (
	"math/big"
	"slices"
	"strings"
)

// decompose finds values for variables that edges tie together.
func (s *search) decompose(group []int) {
	s.work = 0
	for _, v := range slices.Backward(group) {
		s.eliminate(v)
	}
	points := []*point{{v: -1}}
	for i, v := range group {
		points = s.extend(points, v, s.stride(v, group[i+1:]))
	}
	s.adopt(points)
	for _, v := range group {
		if len(s.samples[v].Values) == 0 {
			s.samples[v].Values = []*big.Rat{new(big.Rat)}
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
// change places.
func (s *search) eliminate(v int) {
	var moving, fixed []Edge // each of the form v - bound
	for _, x := range s.vars[v].Listed {
		fixed = append(fixed, Edge{Poly: Var(v).Plus(-1, Constant(x))})
	}
	for _, e := range s.edges[v] {
		if e.Poly.Degree() > 1 {
			continue
		}
		slope := e.Poly[product(v)]
		if e.Poly = e.Poly.Times(Constant(new(big.Rat).Inv(slope))); slope.Sign() < 0 {
			e.Banned = e.Banned.mirrored()
		}
		if len(e.Poly.variables()) > 1 {
			moving = append(moving, e)
		} else {
			fixed = append(fixed, e)
		}
	}
	// Edges with bans come first, for they keep the search away from dead ends.
	for _, banning := range [...]bool{true, false} {
		tried := 0
		for i, p := range moving {
			for _, q := range slices.Concat(fixed, moving[:i]) {
				if opposed(p, q) != banning {
					continue
				}
				if tried++; tried > maxPairs || s.work > maxWork {
					return
				}
				s.cross(v, p, q)
			}
		}
	}
}

func (s Signs) mirrored() Signs { return s&Zero | s&Negative<<2 | s&Positive>>2 }

// opposed reports whether one edge keeps a variable above its bound, and the other below its own.
func opposed(p, q Edge) bool { return p.Banned&q.Banned.mirrored()&^Zero != 0 }

// cross adds the edge at which the bounds of p and q meet. Where they are
// opposed, there must be room between them (Fourier and Motzkin).
func (s *search) cross(v int, p, q Edge) {
	meeting := Edge{Poly: p.Poly.Plus(-1, q.Poly), derived: true}
	s.work += len(p.Poly) + len(q.Poly)
	if opposed(p, q) {
		meeting.Banned = p.Banned&q.Banned.mirrored() | (p.Banned|q.Banned)&Zero
	}
	s.file(meeting)
	if !s.vars[v].Whole {
		return
	}
	// No integer lies strictly between whole bounds that differ by one.
	tight := p.Banned&q.Banned&Zero != 0 && s.isWhole(p.Poly) && s.isWhole(q.Poly)
	for gap, side := range [...]Signs{Negative, 0, Positive} {
		near := Edge{Poly: meeting.Poly.Plus(int64(gap-1), Constant(big.NewRat(1, 1))), derived: true}
		if tight && meeting.Banned == side|Zero {
			near.Banned = meeting.Banned
		}
		s.file(near)
	}
}

func (s *search) isWhole(p Poly) bool {
	for _, c := range p {
		if !c.IsInt() {
			return false
		}
	}
	return !slices.ContainsFunc(p.variables(), func(v int) bool { return !s.vars[v].Whole })
}

// extend gives each point the values of v that lead to new combinations of signs.
func (s *search) extend(points []*point, v, spread int) (longer []*point) {
	variable, edges := s.vars[v], s.edges[v]
	used := slices.Clone(s.samples[v].Values) // tried first, to keep the values few
	stated := slices.IndexFunc(append(slices.Clip(edges), Edge{derived: true}), func(e Edge) bool { return e.derived })
	seen := map[string]bool{}
	terms := 0
	for _, e := range edges {
		terms += len(e.Poly)
	}
	// Half of what is left, so that later variables get their turn.
	limit := (s.work + maxWork) / 2
	for _, p := range points {
		if s.work > limit && len(longer) > 0 || len(longer) >= maxPoints {
			return longer
		}
		s.work += terms
		through := curves(edges, v, p)
		candidates := slices.Clone(used)
		if variable.Listed == nil {
			candidates = append(candidates, around(through, variable.Whole, spread)...)
		}
		known := len(used)
		for i, x := range candidates {
			if s.work += len(edges) + 1; s.work > 2*maxWork && len(longer) >= minPoints {
				return longer
			}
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
	return longer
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
