package solver

import "slices"

// propagator does unit propagation from an empty row, with two watched literals
// a clause (Moskewicz et al.). Watches suit one assignment that grows and shrinks;
// the many complete rows of a suite are the repairer's job.
type propagator struct {
	*formula
	lits    []Lit          // its own copy of the arena, with the watched literals first in each clause
	watches [][]occurrence // by the literal that falsifies the watched one
	isTrue  []bool         // by literal
	trail   []Lit
}

func newPropagator(f *formula, settled []bool) *propagator {
	p := &propagator{formula: f, lits: slices.Clone(f.arena), isTrue: slices.Clone(settled), watches: make([][]occurrence, len(f.of))}
	watched := make([]Lit, 0, 2*len(f.clauses))
	for _, at := range f.clauses {
		watched = append(watched, p.lits[at+1], p.lits[at+2])
	}
	carve(len(f.of), watched, func(l Lit, room []occurrence) { p.watches[l.Not()] = room })
	for _, at := range f.clauses {
		a, b := p.lits[at+1], p.lits[at+2]
		p.watches[a.Not()] = append(p.watches[a.Not()], occurrence{b, at})
		p.watches[b.Not()] = append(p.watches[b.Not()], occurrence{a, at})
	}
	return p
}

// set reports false if l is already false.
func (p *propagator) set(l Lit) bool {
	if !p.isTrue[l] {
		if p.isTrue[l.Not()] {
			return false
		}
		p.isTrue[l] = true
		p.trail = append(p.trail, l)
	}
	return true
}

// assume makes l and all that follows true. On a conflict it changes nothing and reports false.
func (p *propagator) assume(l Lit) bool {
	mark := len(p.trail)
	ok := p.set(l)
	for head := mark; ok && head < len(p.trail); head++ {
		ok = p.follow(p.trail[head]) && p.moveWatches(p.trail[head])
	}
	if !ok {
		p.retract(mark)
	}
	return ok
}

func (p *propagator) retract(mark int) {
	for _, l := range p.trail[mark:] {
		p.isTrue[l] = false
	}
	p.trail = p.trail[:mark]
}

func (p *propagator) follow(l Lit) bool {
	for _, m := range p.of[l].implies {
		if !p.set(m) {
			return false
		}
	}
	for _, at := range p.of[l].rivals {
		for _, m := range p.list(at) {
			if m != l && !p.set(m.Not()) {
				return false
			}
		}
	}
	return true
}

func (p *propagator) moveWatches(l Lit) (ok bool) {
	isTrue, watches, kept := p.isTrue, p.watches[l], 0
	ok = true
next:
	for _, w := range watches {
		if ok && !isTrue[w.blocker] {
			c := p.lits[w.clause+1 : w.clause+1+int32(p.lits[w.clause])]
			other := c[0] ^ c[1] ^ l.Not()
			if w.blocker = other; !isTrue[other] {
				for i := 2; i < len(c); i++ {
					if m := c[i]; !isTrue[m.Not()] {
						c[0], c[1], c[i] = other, m, l.Not()
						p.watches[m.Not()] = append(p.watches[m.Not()], w)
						continue next
					}
				}
				ok = p.set(other)
			}
		}
		watches[kept] = w
		kept++
	}
	p.watches[l] = watches[:kept]
	return ok
}
