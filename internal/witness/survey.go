package witness

import (
	"math/big"
	"slices"

	"github.com/covary/covary/model"
)

// grants says, for each wish of a search, whether a point grants it.
type grants []bool

func (g grants) includes(h grants) bool {
	for i := range g {
		if h[i] && !g[i] {
			return false
		}
	}
	return true
}

func (s *search) grantsAll(g grants) bool { return !slices.Contains(g, false) }

// sample returns a variable's values so far.
func (s *search) sample(v int) []*big.Rat {
	return slices.Concat(s.vars[v].Values, s.vars[v].Witnesses)
}

// survey tries the values in hand for the free variables, for a short while. It returns
// what the best points grant, and whether it is certain that no other point grants more.
func (s *search) survey(free []int) (known []grants, settled bool) {
	const effort = 2_000 // steps, which cost about as much as a few questions to Z3
	stop, cut := s.steps-effort, false
	var try func(next, fresh int)
	try = func(next, fresh int) {
		s.steps--
		if slices.ContainsFunc(s.comparisons, func(c *comparison) bool { return c.Required && s.isDue(c, fresh) && !s.holds(c) }) {
			return
		}
		if next == len(free) {
			g := make(grants, len(s.wishes))
			for i, w := range s.wishes {
				g[i] = s.holds(w.comparison) == w.holds
			}
			if !slices.ContainsFunc(known, func(h grants) bool { return h.includes(g) }) {
				known, settled = append(slices.DeleteFunc(known, g.includes), g), s.grantsAll(g)
			}
			return
		}
		v := free[next]
		for _, x := range s.sample(v) {
			if cut = cut || s.steps < stop; cut || settled {
				break
			}
			s.point[v] = x
			try(next+1, v)
		}
		s.point[v] = nil
	}
	try(0, -1)
	return known, settled || !cut && !slices.ContainsFunc(free, func(v int) bool { return !s.vars[v].Closed })
}

// isDue reports whether a comparison has all its values, now that the variable fresh has one. Any will do for -1.
func (s *search) isDue(c *comparison, fresh int) bool {
	return (fresh < 0 || slices.Contains(c.reads, fresh)) && !slices.ContainsFunc(c.reads, func(v int) bool { return s.point[v] == nil })
}

func (s *search) holds(c *comparison) bool {
	s.steps -= c.size
	a, b := c.Left.at(s.point), c.Right.at(s.point)
	if a == nil || b == nil {
		return c.Op == model.OpNe
	}
	return model.Compare(c.Op, int64(a.Cmp(b)), 0)
}
