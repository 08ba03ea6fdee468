package count

import (
	"slices"

	"github.com/covary/covary/flatten"
)

// mergeEquals returns a formula with as many solutions, in which one variable
// stands for all that imply each other. The others are fixed.
func mergeEquals(cnf *flatten.CNF) *flatten.CNF {
	leader := leaders(cnf)
	merged := &flatten.CNF{Vars: cnf.Vars}
	clause := func(lits ...flatten.Lit) { merged.Clauses.Add(flatten.Structural, lits...) }
	for v := 1; v <= cnf.Vars; v++ {
		if l := flatten.Positive(v); leader[l] == leader[l.Not()] {
			clause()
		} else if leader[l] != l {
			clause(l)
		}
	}
	var lits []flatten.Lit
	// rename sorts the new literals, and finds one whose opposite is there too.
	rename := func(old []flatten.Lit) (opposed int) {
		lits = lits[:0]
		for _, l := range old {
			lits = append(lits, leader[l])
		}
		slices.Sort(lits)
		for i := 1; i < len(lits); i++ {
			if lits[i] == lits[i-1].Not() {
				return i
			}
		}
		return 0
	}
	pairs := map[[2]flatten.Lit]bool{}
	for i := range cnf.Clauses.Len() {
		if rename(cnf.Clauses.At(i)) > 0 {
			continue
		}
		if lits = slices.Compact(lits); len(lits) == 2 {
			if pairs[[2]flatten.Lit(lits)] {
				continue
			}
			pairs[[2]flatten.Lit(lits)] = true
		}
		clause(lits...)
	}
	for i := range cnf.AtMostOne.Len() {
		opposed := rename(cnf.AtMostOne.At(i))
		for j, l := range lits {
			// One of two opposites is true, so the rest are false; so is a literal that counts twice.
			if opposed > 0 && j != opposed && j != opposed-1 || j > 0 && l == lits[j-1] {
				clause(l.Not())
			}
		}
		if opposed == 0 {
			merged.AtMostOne.Add(flatten.Structural, slices.Compact(lits)...)
		}
	}
	return merged
}

// leaders gives each literal the least of those that it implies and that imply
// it, by two-literal clauses. It is Tarjan's search for strong components.
func leaders(cnf *flatten.CNF) []flatten.Lit {
	implies := implications(cnf)
	leader, place := make([]flatten.Lit, len(implies)), make([]int, len(implies))
	var stack []flatten.Lit
	var visit func(l flatten.Lit) int
	visit = func(l flatten.Lit) (lowest int) {
		stack = append(stack, l)
		place[l], lowest = len(stack), len(stack)
		for _, m := range implies[l] {
			if place[m] == 0 {
				lowest = min(lowest, visit(m))
			} else if leader[m] == 0 {
				lowest = min(lowest, place[m])
			}
		}
		if lowest == place[l] {
			least := slices.Min(stack[lowest-1:])
			for _, m := range stack[lowest-1:] {
				leader[m] = least
			}
			stack = stack[:lowest-1]
		}
		return lowest
	}
	for l := flatten.Positive(1); int(l) < len(implies); l++ {
		if place[l] == 0 {
			visit(l)
		}
	}
	return leader
}

// implications lists what each literal implies by two-literal clauses.
func implications(cnf *flatten.CNF) [][]flatten.Lit {
	implies := make([][]flatten.Lit, 2*cnf.Vars+2)
	for i := range cnf.Clauses.Len() {
		if lits := cnf.Clauses.At(i); len(lits) == 2 {
			implies[lits[0].Not()] = append(implies[lits[0].Not()], lits[1])
			implies[lits[1].Not()] = append(implies[lits[1].Not()], lits[0])
		}
	}
	return implies
}
