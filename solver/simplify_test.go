package solver

import (
	"slices"
	"testing"

	"github.com/covary/covary/flatten"
	"github.com/covary/covary/internal/rng"
)

func TestSimplifyKeepsTheSolutions(t *testing.T) {
	const vars = 10
	solves := func(cnf *flatten.CNF, bits int) bool {
		for i := range cnf.Clauses.Len() {
			if !slices.ContainsFunc(cnf.Clauses.At(i), func(l Lit) bool { return bits>>(l.Var()-1)&1 != int(l&1) }) {
				return false
			}
		}
		return true
	}
	for seed := range 100 {
		r, once := rng.Rand(seed), &flatten.CNF{Vars: vars}
		for range 25 {
			var clause []Lit
			for v := 1 + r.Intn(3); v <= vars && len(clause) < 2+r.Intn(6); v += 1 + r.Intn(3) {
				clause = append(clause, flatten.Positive(v)|Lit(r.Intn(2)))
			}
			once.Clauses.Add(0, clause...)
		}
		repeated := &flatten.CNF{Vars: vars}
		for i := range 25 * 450 {
			repeated.Clauses.Add(0, once.Clauses.At(i%25)...)
		}
		simple := simplify(repeated)
		if simple.Clauses.Len() > 25 {
			t.Fatalf("seed %d: %d clauses are left", seed, simple.Clauses.Len())
		}
		for bits := range 1 << vars {
			if solves(simple, bits) != solves(once, bits) {
				t.Fatalf("seed %d: they differ on %b", seed, bits)
			}
		}
	}
}
