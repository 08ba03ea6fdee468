package solver

import (
	"slices"

	"github.com/covary/covary/flatten"
)

// Lit says that a row holds, or does not hold, some value.
type Lit = flatten.Lit

// formula is a CNF indexed by literal: what must be looked at when that literal becomes true.
//
// Clauses of three or more literals and at-most-one lists lie in one arena, each
// as its length followed by its literals, and are named by their offset.
type formula struct {
	arena   []Lit
	clauses []int32
	units   []Lit // False stands for an empty clause
	of      []literalIndex
	runs    map[int32]bool // long lists of neighbouring variables, with none missing between but false ones
}

// The values of a parameter are neighbours in a witness, so from this many on it pays to read them a word at a time.
const longRun = 32

// isRun reports whether the literals are those of consecutive variables.
func isRun(lits []Lit) bool {
	for i, l := range lits {
		if l != lits[0]&^1+Lit(2*i) {
			return false
		}
	}
	return true
}

// run returns the first and last literal of a list that is a run.
func (f *formula) run(at int32) (first, last Lit, ok bool) {
	if n := int32(f.arena[at]); n >= longRun && f.runs[at] {
		return f.arena[at+1], f.arena[at+n], true
	}
	return 0, 0, false
}

type literalIndex struct {
	implies []Lit        // by two-literal clauses
	rivals  []int32      // the at-most-one lists that hold it
	weakens []occurrence // the longer clauses that hold its opposite
}

// An occurrence carries another literal of its clause. When that is true, the clause need not be read.
type occurrence struct {
	blocker Lit
	clause  int32
}

func (f *formula) list(at int32) []Lit { return f.arena[at+1 : at+1+int32(f.arena[at])] }

func (f *formula) store(lits []Lit) int32 {
	at := int32(len(f.arena))
	f.arena = append(append(f.arena, Lit(len(lits))), lits...)
	return at
}

// index builds the formula that is left of cnf when the settled literals are true.
func index(cnf *flatten.CNF, settled []bool) *formula {
	f := &formula{of: make([]literalIndex, 2*cnf.Vars+2), runs: map[int32]bool{}}
	f.arena = make([]Lit, 0, len(cnf.Clauses.Lits)+cnf.Clauses.Len())
	var open, pairs []Lit
	unsettled := func(lits []Lit) (anyTrue bool) {
		open = open[:0]
		for _, l := range lits {
			if settled[l] {
				anyTrue = true
			} else if !settled[l.Not()] {
				open = append(open, l)
			}
		}
		return anyTrue
	}
	store := func(whole []Lit) int32 {
		at := f.store(open)
		if len(open) >= longRun && isRun(whole) {
			f.runs[at] = true
		}
		return at
	}
	for i := range cnf.Clauses.Len() {
		switch satisfied := unsettled(cnf.Clauses.At(i)); {
		case satisfied:
		case len(open) == 0:
			f.units = append(f.units, flatten.False)
		case len(open) == 1:
			f.units = append(f.units, open[0])
		case len(open) == 2:
			pairs = append(pairs, open...)
		default:
			f.clauses = append(f.clauses, store(cnf.Clauses.At(i)))
		}
	}
	for i := range cnf.AtMostOne.Len() {
		if unsettled(cnf.AtMostOne.At(i)); len(open) > 1 {
			at := store(cnf.AtMostOne.At(i))
			for _, l := range open {
				f.of[l].rivals = append(f.of[l].rivals, at)
			}
		}
	}
	carve(len(f.of), pairs, func(l Lit, room []Lit) { f.of[l.Not()].implies = room })
	for i := 0; i < len(pairs); i += 2 {
		f.link(pairs[i], pairs[i+1])
	}
	return f
}

// carve cuts one allocation into an empty list for each literal, with room for each time it occurs.
func carve[T any](literals int, occurring []Lit, give func(l Lit, room []T)) {
	counts := make([]int32, literals)
	for _, l := range occurring {
		counts[l]++
	}
	slab := make([]T, len(occurring))
	for l, n := range counts {
		give(Lit(l), slab[:0:n])
		slab = slab[n:]
	}
}

func (f *formula) link(a, b Lit) {
	f.of[a.Not()].implies = append(f.of[a.Not()].implies, b)
	f.of[b.Not()].implies = append(f.of[b.Not()].implies, a)
}

// listOccurrences prepares the formula for repairs.
func (f *formula) listOccurrences() {
	all := make([]Lit, 0, len(f.arena))
	for _, at := range f.clauses {
		all = append(all, f.list(at)...)
	}
	carve(len(f.of), all, func(l Lit, room []occurrence) { f.of[l.Not()].weakens = room })
	for _, at := range f.clauses {
		f.attach(at)
	}
}

// attach picks as blocker the literal that implies least, since rows can afford that one most often.
func (f *formula) attach(at int32) {
	lits := f.list(at)
	first, second := lits[0], lits[1]
	for i, l := range lits {
		switch reach := f.reach(l); {
		case reach < f.reach(first):
			first, second = l, first
		case i > 1 && reach < f.reach(second):
			second = l
		}
	}
	for _, l := range lits {
		o := occurrence{first, at}
		if l == first {
			o.blocker = second
		}
		f.of[l.Not()].weakens = append(f.of[l.Not()].weakens, o)
	}
}

// reach guesses how much must change when l becomes true.
func (f *formula) reach(l Lit) int { return len(f.of[l].implies) + 2*len(f.of[l].rivals) }

// learn adds a clause that follows from the others.
func (f *formula) learn(lits []Lit) {
	if len(lits) == 2 {
		f.link(lits[0], lits[1])
	} else if len(lits) > 2 {
		f.attach(f.store(lits))
	}
}

// fork returns a copy that shares the lists until either side learns something.
func (f *formula) fork() *formula {
	f.arena = slices.Clip(f.arena)
	for l := range f.of {
		f.of[l].implies, f.of[l].weakens = slices.Clip(f.of[l].implies), slices.Clip(f.of[l].weakens)
	}
	return &formula{arena: f.arena, clauses: f.clauses, runs: f.runs, of: slices.Clone(f.of)}
}
