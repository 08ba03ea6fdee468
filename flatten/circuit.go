package flatten

import (
	"slices"

	"github.com/covary/covary/internal/rng"
)

// circuit holds the AND gates that conditions compile to. Equal gates are
// shared, and a gate gets a variable only if some clause has to name it.
type circuit struct {
	gates  []gate
	byHash map[uint64]int
}

type gate struct {
	inputs  []Lit
	kept    bool    // used so often that clauses must name it rather than repeat it
	lit     Lit     // its variable, or True before it has one
	defined [2]bool // by sign: whether that literal is known to imply its meaning
}

// firstGate starts the range of literals that refer to gates rather than variables.
const firstGate Lit = 1 << 30

// distributeUpTo is the longest rest of a clause that is repeated for each input of a gate.
const distributeUpTo = 5

func (c *circuit) gate(l Lit) *gate {
	if l < firstGate {
		return nil
	}
	return &c.gates[(l-firstGate)>>1]
}

// normalize sorts and dedupes the arguments of a conjunction or disjunction, in
// place. It reports false when they hold the decisive constant, or a literal and its opposite.
func normalize(lits []Lit, decisive Lit) ([]Lit, bool) {
	slices.Sort(lits)
	out := lits[:0]
	for _, l := range lits {
		switch last := len(out) - 1; {
		case l == decisive, last >= 0 && out[last] == l.Not():
			return nil, false
		case l == decisive.Not(), last >= 0 && out[last] == l:
		default:
			out = append(out, l)
		}
	}
	return out, true
}

// and may reorder its arguments.
func (c *circuit) and(inputs ...Lit) Lit {
	inputs, ok := normalize(inputs, False)
	switch {
	case !ok:
		return False
	case len(inputs) == 0:
		return True
	case len(inputs) == 1:
		return inputs[0]
	}
	var hash uint64
	for _, l := range inputs {
		hash = rng.Mix(hash + uint64(l))
	}
	if c.byHash == nil {
		c.byHash = map[uint64]int{}
	}
	at, found := c.byHash[hash]
	if !found || !slices.Equal(c.gates[at].inputs, inputs) {
		at = len(c.gates)
		c.gates = append(c.gates, gate{inputs: slices.Clone(inputs)})
		c.byHash[hash] = at
	}
	return firstGate + Positive(at)
}

// or overwrites its arguments.
func (c *circuit) or(inputs ...Lit) Lit {
	for i := range inputs {
		inputs[i] ^= 1
	}
	return c.and(inputs...).Not()
}

func (c *circuit) keep(l Lit) Lit {
	if g := c.gate(l); g != nil {
		g.kept = true
	}
	return l
}

// clause writes the disjunction of literals and gates. It spells out the gates
// that are disjunctions and distributes over one that is a conjunction, so most
// constraints need no helper variable.
func (c *compiler) clause(lits ...Lit) {
	base := len(c.stack)
	defer func() { c.stack = c.stack[:base] }()
	for _, l := range lits {
		c.pushDisjuncts(l)
	}
	lits, ok := normalize(c.stack[base:], True)
	if !ok || c.full() {
		return
	}
	if at := c.widestConjunction(lits); at >= 0 {
		for _, input := range c.gate(lits[at]).inputs {
			lits[at] = input
			c.clause(lits...)
		}
		return
	}
	for i, l := range lits {
		lits[i] = c.name(l)
	}
	c.cnf.Clauses.Add(c.origin, lits...)
}

func (c *compiler) pushDisjuncts(l Lit) {
	g := c.gate(l)
	if g == nil || g.kept || !l.Negative() {
		c.stack = append(c.stack, l)
		return
	}
	for _, input := range g.inputs {
		c.pushDisjuncts(input.Not())
	}
}

// widestConjunction picks the gate to distribute over, if any. It marks the
// others as kept, since distributing over several would multiply them out.
func (c *compiler) widestConjunction(lits []Lit) int {
	if len(lits)-1 > distributeUpTo {
		return -1
	}
	widest := -1
	for i, l := range lits {
		if g := c.gate(l); g != nil && !g.kept && (widest < 0 || len(g.inputs) > len(c.gate(lits[widest]).inputs)) {
			widest = i
		}
	}
	for i, l := range lits {
		if i != widest {
			c.keep(l)
		}
	}
	return widest
}

// name returns a variable's literal that implies l, and writes the clauses that make it so.
func (c *compiler) name(l Lit) Lit {
	g := c.gate(l)
	if g == nil {
		return l
	}
	if g.lit == True {
		g.lit = c.newVar()
	}
	named := g.lit ^ l&1
	if g.defined[l&1] {
		return named
	}
	g.defined[l&1] = true
	origin := c.origin
	c.origin = Structural
	if l.Negative() {
		some := []Lit{named.Not()}
		for _, input := range g.inputs {
			some = append(some, input.Not())
		}
		c.clause(some...)
	} else {
		for _, input := range g.inputs {
			c.clause(named.Not(), input)
		}
	}
	c.origin = origin
	if c.exact {
		c.name(l.Not())
	}
	return named
}
