package space

import "slices"

// owedIn counts a column's symbols that a goal covers.
func (s *Space) owedIn(g Goal, column int32) (n int) {
	for x := s.Columns[column].First; x < s.Columns[column].End; x++ {
		if g.Members.Has(int(x)) {
			n++
		}
	}
	return n
}

// Tuples counts the goals' tuples, impossible ones included.
func (s *Space) Tuples() (total float64) {
	for _, g := range s.Goals {
		ofLength := make([]float64, g.Strength+1)
		ofLength[0] = 1
		for _, c := range g.Columns {
			n := float64(s.owedIn(g, c))
			for j := g.Strength; j > 0; j-- {
				ofLength[j] += n * ofLength[j-1]
			}
		}
		total += ofLength[g.Strength]
	}
	return total
}

// Floor is a quick lower bound on the rows: the product of the largest columns
// of a goal, counting only columns whose values combine freely.
func (s *Space) Floor() float64 {
	floor := 1.0
	for _, g := range s.Goals {
		var sizes []int
		taken := map[int]bool{}
		for _, c := range g.Columns {
			if group := s.Oracle.Group(s.Columns[c].Param); !taken[group] {
				taken[group] = true
				sizes = append(sizes, max(s.owedIn(g, c), 1))
			}
		}
		if len(sizes) < g.Strength && slices.ContainsFunc(s.Symbols, func(x SymbolInfo) bool { return !x.Owed }) {
			continue // the other columns may have no owed value to go with these
		}
		slices.Sort(sizes)
		product := 1.0
		for _, n := range sizes[max(len(sizes)-g.Strength, 0):] {
			product *= float64(n)
		}
		floor = max(floor, product)
	}
	return floor
}
