// Package flatten compiles a model to clauses, remembering the constraint that each came from.
package flatten

// Lit is a variable or its negation: twice the variable, plus one if negated.
// Variables count from 1. This is also gini's numbering.
type Lit int32

// The constants occupy variable 0, and appear in no clause.
const (
	True  Lit = 0
	False Lit = 1
)

// Not returns the opposite literal.
func (l Lit) Not() Lit { return l ^ 1 }

// Var returns the literal's variable.
func (l Lit) Var() int { return int(l >> 1) }

// Negative reports whether the literal is a negated variable.
func (l Lit) Negative() bool { return l&1 == 1 }

// Positive returns the literal that is true when variable v is.
func Positive(v int) Lit { return Lit(2 * v) }

// Structural is the origin of the clauses that give each parameter one value and
// define helper variables. They restrict no row.
const Structural = -1

// Lists is many short lists of literals in one slice.
type Lists struct {
	Lits   []Lit
	Ends   []int32 // list i ends at Lits[Ends[i]]
	Origin []int32 // the position of the constraint behind list i, or Structural
}

// Len returns the number of lists.
func (s *Lists) Len() int { return len(s.Ends) }

// At returns list i.
func (s *Lists) At(i int) []Lit {
	if i == 0 {
		return s.Lits[:s.Ends[0]]
	}
	return s.Lits[s.Ends[i-1]:s.Ends[i]]
}

// Add appends a copy of a list.
func (s *Lists) Add(origin int32, lits ...Lit) {
	s.Lits = append(s.Lits, lits...)
	s.Ends = append(s.Ends, int32(len(s.Lits)))
	s.Origin = append(s.Origin, origin)
}

// CNF is a flattened model. Its solutions, read through Values, are the valid rows.
type CNF struct {
	Vars      int     // variables run from 1 to Vars
	ValueVars int     // those up to here stand for values; the rest are helpers
	Values    [][]Lit // for each parameter and value, the literal that says the row holds it
	Clauses   Lists   // at least one literal of each is true
	AtMostOne Lists   // at most one literal of each is true; see Plain
	Adders    bool    // some sum is added up in binary, through which little propagates
}

// Plain returns the same formula with its at-most-one lists turned into clauses.
// New helper variables are determined by the old ones, so solutions can still be counted.
func (f *CNF) Plain() *CNF {
	const pairwiseUpTo = 8 // beyond this a ladder needs fewer clauses
	plain := &CNF{Vars: f.Vars, ValueVars: f.ValueVars, Values: f.Values}
	out := &plain.Clauses
	for i := range f.Clauses.Len() {
		out.Add(f.Clauses.Origin[i], f.Clauses.At(i)...)
	}
	for i := range f.AtMostOne.Len() {
		lits, origin := f.AtMostOne.At(i), f.AtMostOne.Origin[i]
		if len(lits) <= pairwiseUpTo {
			for j, a := range lits {
				for _, b := range lits[:j] {
					out.Add(origin, a.Not(), b.Not())
				}
			}
			continue
		}
		earlier := lits[0] // true when some earlier literal is
		for _, l := range lits[1:] {
			plain.Vars++
			next := Positive(plain.Vars)
			out.Add(origin, earlier.Not(), l.Not())
			out.Add(Structural, earlier.Not(), next)
			out.Add(Structural, l.Not(), next)
			out.Add(Structural, earlier, l, next.Not())
			earlier = next
		}
	}
	return plain
}
