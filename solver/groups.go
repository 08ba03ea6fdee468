package solver

import (
	"github.com/covary/covary/flatten"
)

// partition splits the variables into groups that share no clause. A question
// about one group never loads or solves another.
type partition struct {
	groupOf []int32   // by variable
	place   []int32   // by variable: its number within its group, from 1
	members [][]int32 // by group: its variables
}

// split also keeps each list of links in one group.
func split(f *formula, links [][]Lit) partition {
	vars := len(f.of) / 2
	parent := make([]int32, vars)
	for v := range parent {
		parent[v] = int32(v)
	}
	find := func(v int32) int32 {
		for parent[v] != v {
			parent[v] = parent[parent[v]]
			v = parent[v]
		}
		return v
	}
	join := func(l Lit, others []Lit) {
		a := find(int32(l.Var()))
		for _, m := range others {
			b := find(int32(m.Var()))
			parent[max(a, b)] = min(a, b)
			a = min(a, b)
		}
	}
	for _, at := range f.clauses {
		join(f.list(at)[0], f.list(at))
	}
	for _, lits := range links {
		join(lits[0], lits)
	}
	for l, of := range f.of {
		join(Lit(l), of.implies)
		for _, at := range of.rivals {
			join(Lit(l), f.list(at)[:1])
		}
	}
	p := partition{groupOf: make([]int32, vars), place: make([]int32, vars)}
	for v := range int32(vars) {
		g := p.groupOf[find(v)]
		if parent[v] == v {
			g = int32(len(p.members))
			p.members = append(p.members, nil)
		}
		p.members[g] = append(p.members[g], v)
		p.groupOf[v], p.place[v] = g, int32(len(p.members[g]))
	}
	return p
}

// local renumbers a literal for its group's solver.
func (p *partition) local(l Lit) Lit { return flatten.Positive(int(p.place[l.Var()])) | l&1 }

// load gives one group's clauses to a new solver.
func (p *partition) load(f *formula, group int32) *SAT {
	cnf := &flatten.CNF{Vars: len(p.members[group])}
	var lits []Lit
	add := func(to *flatten.Lists, global ...Lit) {
		lits = lits[:0]
		for _, l := range global {
			if p.groupOf[l.Var()] != group {
				return
			}
			lits = append(lits, p.local(l))
		}
		to.Add(flatten.Structural, lits...)
	}
	for _, at := range f.clauses {
		add(&cnf.Clauses, f.list(at)...)
	}
	for _, v := range p.members[group] {
		for l := flatten.Positive(int(v)); l.Var() == int(v); l++ {
			for _, m := range f.of[l].implies {
				if l.Not() < m {
					add(&cnf.Clauses, l.Not(), m)
				}
			}
			for _, at := range f.of[l].rivals {
				if f.list(at)[0] == l {
					add(&cnf.AtMostOne, f.list(at)...)
				}
			}
		}
	}
	return loadSAT(cnf)
}

// solveGroup asks the forbidden tuples, or else gini, for the group's part of a row that holds lits and keeps
// its pins, and records what it changes as a repair would.
func (o *Oracle) solveGroup(row Witness, group int32, lits []Lit) bool {
	if o.listed != nil && o.listed.covers[o.groups.members[group][0]] {
		if result := o.completeGroup(row, group, lits); result != unknown {
			return result == yes
		}
	}
	s := o.solvers[group]
	if s == nil {
		s = o.groups.load(o.formula, group)
		o.solvers[group] = s
	}
	var assume []Lit
	for _, l := range lits {
		if o.groups.groupOf[l.Var()] == group {
			assume = append(assume, o.groups.local(l))
		}
	}
	for _, v := range o.groups.members[group] {
		if l := current(row, v); row.pinned(l) || o.settled[l] {
			assume = append(assume, o.groups.local(l))
		}
	}
	if o.ticks += int64(len(o.arena)); !o.solve(s, assume) {
		return false
	}
	for _, v := range o.groups.members[group] {
		if l := current(row, v); !s.Holds(o.groups.local(l)) {
			row.flip(l)
			o.flipped = append(o.flipped, l.Not())
		}
	}
	return true
}

func (o *Oracle) solve(s *SAT, assume []Lit) bool {
	before := s.Calls
	ok, err := s.Solve(o.ctx, assume...)
	if o.calls.Add(int64(s.Calls - before)); err != nil {
		o.err = err
	}
	return ok
}

// current returns the literal of variable v that is true in the row.
func current(row Witness, v int32) Lit {
	l := flatten.Positive(int(v))
	if row.Holds(l) {
		return l
	}
	return l.Not()
}
