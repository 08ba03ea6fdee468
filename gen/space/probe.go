package space

import (
	"slices"

	"github.com/covary/covary/internal/bitset"
	"github.com/covary/covary/model"
	"github.com/covary/covary/solver"
)

// candidate is a parameter that may become a column.
type candidate struct {
	param   int
	values  []uint16       // the live ones
	implied [][]solver.Lit // by live value: the other candidates' values that it rules out
	twins   []twin
}

// twin is a two-valued parameter that its candidate decides.
type twin struct {
	param  int
	values [2]uint16 // that go with the candidate's two values
}

func (s *Space) lit(param int, value uint16) solver.Lit {
	return s.Oracle.Lit(model.Setting{Param: param, Value: int(value)})
}

// probe propagates each value once, and merges the candidates that imply each other.
// What a value implies, so does whatever implies it; so if b follows from a and
// as much follows from b as from a, the two are equivalent.
func (s *Space) probe(candidates []candidate) []candidate {
	type probed struct{ size, candidate, value int32 }
	var (
		earlier = make([]probed, s.Oracle.Literals()) // of the two-valued candidates that are kept
		ownerOf = make([]int32, s.Oracle.Literals())  // one more than the candidate's parameter
		kept    []candidate
		slab    []solver.Lit
	)
	for _, c := range candidates {
		for _, v := range c.values {
			ownerOf[s.lit(c.param, v)] = int32(c.param) + 1
		}
	}
next:
	for _, c := range candidates {
		c.implied = make([][]solver.Lit, len(c.values))
		if !s.Oracle.Constrained(c.param) {
			kept = append(kept, c)
			continue
		}
		mergeable := len(c.values) == 2 && s.owed(c.param, c.values[0]) && s.owed(c.param, c.values[1])
		var sizes [2]int32
		for i, v := range c.values {
			var same probed
			s.Oracle.Implied(s.lit(c.param, v), func(implied []solver.Lit) {
				sizes[i&1] = int32(len(implied))
				if cap(slab)-len(slab) < len(implied) {
					slab = make([]solver.Lit, 0, min(2*cap(slab), 1<<20)+len(implied))
				}
				for _, l := range implied {
					if mergeable && earlier[l].size == sizes[i] {
						same = earlier[l]
						return
					}
					if owner := ownerOf[l.Not()]; owner > 0 && owner != int32(c.param)+1 {
						slab = append(slab, l.Not())
					}
				}
			})
			if c.implied[i], slab = slab, slab[len(slab):]; same.size > 0 {
				t := twin{param: c.param}
				t.values[same.value], t.values[1-same.value] = v, c.values[1-i]
				kept[same.candidate].twins = append(kept[same.candidate].twins, t)
				continue next
			}
		}
		if mergeable {
			for i, v := range c.values {
				earlier[s.lit(c.param, v)] = probed{sizes[i], int32(len(kept)), int32(i)}
			}
		}
		kept = append(kept, c)
	}
	return kept
}

func (s *Space) owed(param int, value uint16) bool {
	return s.Model.Params[param].Values[value].Role == model.Valid
}

func (s *Space) fillConflicts(candidates []candidate) {
	s.Conflicts = make([]bitset.Set, len(s.Symbols))
	for _, c := range candidates {
		for i, v := range c.values {
			x := s.symbolOf[c.param][v]
			for _, l := range c.implied[i] {
				if y := s.ofLit[l]; y != None && s.Symbols[y].Column != s.Symbols[x].Column {
					s.AddConflict(x, y)
				}
			}
		}
	}
}

// noSymbols returns a parameter's table of symbols, still empty.
func (s *Space) noSymbols(param int) []Symbol {
	return slices.Repeat([]Symbol{None}, len(s.Model.Params[param].Values))
}
