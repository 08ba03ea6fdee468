package solver

import (
	"slices"

	"github.com/covary/covary/flatten"
	"github.com/covary/covary/internal/bitset"
	"github.com/covary/covary/internal/rng"
)

// Simplifying pays when a variable occurs this often on average, since each
// repair reads the clauses of the variables that it changes. Models that some
// tool has multiplied out into clauses can lose nearly all their literals.
const crowded = 24

// It keeps a bit for each pair of literals, and compares a clause's literals pairwise.
const mostSimplifiedVars, longestSimplified = 12_000, 64

// simplify returns an equivalent CNF, which no longer says where its clauses came from.
func simplify(cnf *flatten.CNF) *flatten.CNF {
	if len(cnf.Clauses.Lits) < crowded*cnf.Vars+20_000 || cnf.Vars > mostSimplifiedVars {
		return cnf
	}
	s := simplifier{implies: make([][]Lit, 2*cnf.Vars+2), reaches: make([]bitset.Set, 2*cnf.Vars+2)}
	clauses := distinct(&cnf.Clauses)
	for _, c := range clauses {
		if len(c) == 2 {
			s.implies[c[0].Not()], s.implies[c[1].Not()] = append(s.implies[c[0].Not()], c[1]), append(s.implies[c[1].Not()], c[0])
		}
	}
	var byLength [longestSimplified + 2][][]Lit
	for _, c := range clauses {
		needed := true
		if 2 < len(c) && len(c) <= longestSimplified {
			c, needed = s.unhide(c)
		}
		if at := min(len(c), longestSimplified+1); needed {
			byLength[at] = append(byLength[at], c)
		}
	}
	simple := *cnf
	simple.Clauses = unsubsumed(slices.Concat(byLength[:]...), len(s.implies))
	return &simple
}

// distinct returns copies of the clauses, without repeats.
func distinct(all *flatten.Lists) (clauses [][]Lit) {
	seen, lits := make(map[uint64]int32, all.Len()/2), make([]Lit, 0, len(all.Lits))
	for i := range all.Len() {
		c := all.At(i)
		var hash uint64
		for _, l := range c {
			hash = hash*0x9e3779b97f4a7c15 + uint64(l)
		}
		hash = rng.Mix(hash)
		if at, found := seen[hash]; !found || !slices.Equal(clauses[at], c) {
			seen[hash], lits = int32(len(clauses)), append(lits[len(lits):], c...)
			clauses = append(clauses, lits)
		}
	}
	return clauses
}

type simplifier struct {
	implies [][]Lit      // by two-literal clauses
	reaches []bitset.Set // by chains of them; built on first use
	queue   []Lit
}

func (s *simplifier) reach(from Lit) bitset.Set {
	if s.reaches[from] == nil {
		reached := bitset.New(len(s.implies))
		s.queue = append(s.queue[:0], from)
		for head := 0; head < len(s.queue); head++ {
			for _, l := range s.implies[s.queue[head]] {
				if !reached.Has(int(l)) {
					reached.Add(int(l))
					s.queue = append(s.queue, l)
				}
			}
		}
		s.reaches[from] = reached
	}
	return s.reaches[from]
}

// unhide drops the literals that imply another of the clause, and the whole clause
// if the two-literal ones imply it (Heule, Järvisalo and Biere's hidden literals and tautologies).
func (s *simplifier) unhide(c []Lit) (shorter []Lit, needed bool) {
	leadsInto := func(from, except Lit) bool {
		if len(s.implies[from]) == 0 {
			return false
		}
		reached := s.reach(from)
		return slices.ContainsFunc(c, func(l Lit) bool { return l != except && reached.Has(int(l)) })
	}
	for i := len(c) - 1; i >= 0; i-- {
		if l := c[i]; leadsInto(l.Not(), flatten.True) {
			return nil, false
		} else if leadsInto(l, l) {
			c = slices.Delete(c, i, i+1)
		}
	}
	return c, true
}

// unsubsumed keeps the clauses that contain no earlier one. Each kept clause is filed under its rarest literal.
func unsubsumed(clauses [][]Lit, literals int) (kept flatten.Lists) {
	occurs, in, filed := make([]int32, literals), make([]bool, literals), make([][]int32, literals)
	for _, c := range clauses {
		for _, l := range c {
			occurs[l]++
		}
	}
	within := func(at int32) bool {
		return !slices.ContainsFunc(kept.At(int(at)), func(l Lit) bool { return !in[l] })
	}
	const mostCompared = 64 // for each literal, which keeps dense formulas linear
	for _, c := range clauses {
		for _, l := range c {
			in[l] = true
		}
		if !slices.ContainsFunc(c, func(l Lit) bool { return slices.ContainsFunc(filed[l], within) }) {
			if len(c) > 0 {
				rarest := slices.MinFunc(c, func(a, b Lit) int { return int(occurs[a] - occurs[b]) })
				if len(filed[rarest]) < mostCompared {
					filed[rarest] = append(filed[rarest], int32(kept.Len()))
				}
			}
			kept.Add(flatten.Structural, c...)
		}
		for _, l := range c {
			in[l] = false
		}
	}
	return kept
}
