package count

import (
	"slices"

	"github.com/covary/covary/flatten"
)

// formula is a CNF under a partial assignment. It keeps counts for each clause
// rather than watches, since finding components asks of every clause whether it is satisfied.
type formula struct {
	lists   []list          // list 0 is empty, and in no index
	implies [][]flatten.Lit // by literal
	holders [][]int32       // by literal: the lists that hold it
	of      []links         // by variable
	isTrue  []bool          // by literal
	isSet   []bool          // by variable
	trail   []flatten.Lit
	steps   int64
}

// list is a clause of three or more literals, or an at-most-one list.
type list struct {
	lits      []flatten.Lit
	holding   int32 // true literals
	open      int32 // literals that are not false
	twin      int32 // a list of the other kind with the same literals: together, "exactly one"
	atMostOne bool
}

type links struct {
	neighbours []int32 // by two-literal clauses
	lists      []int32
}

func (f *formula) open(v int32) bool { return !f.isSet[v] }

// load reports false if propagation finds that there is no solution.
func (f *formula) load(cnf *flatten.CNF) bool {
	f.lists, f.of, f.isSet = make([]list, 1), make([]links, cnf.Vars+1), make([]bool, cnf.Vars+1)
	f.implies, f.holders, f.isTrue = implications(cnf), make([][]int32, 2*cnf.Vars+2), make([]bool, 2*cnf.Vars+2)
	var units []flatten.Lit
	for i := range cnf.Clauses.Len() {
		switch lits := cnf.Clauses.At(i); len(lits) {
		case 0:
			return false
		case 1:
			units = append(units, lits[0])
		case 2: // in implies
		default:
			f.add(lits, false)
		}
	}
	for i := range cnf.AtMostOne.Len() {
		if lits := cnf.AtMostOne.At(i); len(lits) > 1 {
			f.add(lits, true)
		}
	}
	for _, l := range units {
		if !f.assume(l) {
			return false
		}
	}
	f.link()
	return true
}

func (f *formula) add(lits []flatten.Lit, atMostOne bool) {
	at := int32(len(f.lists))
	f.lists = append(f.lists, list{lits: lits, open: int32(len(lits)), atMostOne: atMostOne})
	for _, l := range lits {
		f.holders[l] = append(f.holders[l], at)
	}
}

// link indexes by variable what the unit clauses have left open.
func (f *formula) link() {
	for v := range f.of {
		if f.isSet[v] {
			continue
		}
		of := &f.of[v]
		for l := flatten.Positive(v); l.Var() == v; l++ {
			f.holders[l] = slices.DeleteFunc(f.holders[l], func(i int32) bool { return f.lists[i].holding > 0 })
			of.lists = append(of.lists, f.holders[l]...)
			for _, m := range f.implies[l] {
				if !f.isSet[m.Var()] {
					of.neighbours = append(of.neighbours, int32(m.Var()))
				}
			}
		}
		slices.Sort(of.neighbours)
		of.neighbours = slices.Compact(of.neighbours)
	}
	for i := range f.lists {
		if a := &f.lists[i]; a.atMostOne {
			for _, j := range f.holders[a.lits[0]] {
				if b := &f.lists[j]; !b.atMostOne && slices.Equal(a.lits, b.lits) {
					a.twin, b.twin = j, int32(i)
				}
			}
		}
	}
}

// assume makes l and all that follows true. After a conflict it reports false, and retract must follow.
func (f *formula) assume(l flatten.Lit) bool {
	head := len(f.trail)
	ok := f.set(l)
	for ; ok && head < len(f.trail); head++ {
		l := f.trail[head]
		f.steps += int64(len(f.implies[l]) + 3*len(f.holders[l]) + 3*len(f.holders[l.Not()]))
		for _, m := range f.implies[l] {
			ok = ok && f.set(m)
		}
		for _, i := range f.holders[l] {
			if list := &f.lists[i]; list.atMostOne {
				for _, m := range list.lits {
					ok = ok && (m == l || f.set(m.Not()))
				}
			}
		}
		for _, i := range f.holders[l.Not()] {
			if list := &f.lists[i]; ok && list.open < 2 && list.holding == 0 && !list.atMostOne {
				ok = list.open == 1 && f.set(list.lits[slices.IndexFunc(list.lits, func(m flatten.Lit) bool { return !f.isSet[m.Var()] })])
			}
		}
	}
	return ok
}

// set reports false if l is already false.
func (f *formula) set(l flatten.Lit) bool {
	if f.isSet[l.Var()] {
		return f.isTrue[l]
	}
	f.trail = append(f.trail, l)
	f.tally(l, 1)
	return true
}

func (f *formula) retract(mark int) {
	for _, l := range f.trail[mark:] {
		f.tally(l, -1)
	}
	f.trail = f.trail[:mark]
}

func (f *formula) tally(l flatten.Lit, by int32) {
	f.isTrue[l], f.isSet[l.Var()] = by > 0, by > 0
	for _, i := range f.holders[l] {
		f.lists[i].holding += by
	}
	for _, i := range f.holders[l.Not()] {
		f.lists[i].open -= by
	}
}
