package flatten

import (
	"slices"

	"github.com/covary/covary/model"
)

// Model flattens m. A helper variable is tied to its meaning only in the
// direction that the clauses need (Plaisted and Greenbaum), which halves the
// work of repairing a row. A *model.LimitError says that a constraint is too large.
func Model(m *model.Model) (*CNF, error) { return compile(m, false, model.MaxClauses) }

// Exact flattens m so that each valid row has exactly one solution, as counting needs.
func Exact(m *model.Model) (*CNF, error) { return compile(m, true, model.MaxClauses) }

// Within is Model, except that it gives up as soon as arithmetic alone would take more than so many clauses.
func Within(m *model.Model, arithmetic int) (*CNF, error) { return compile(m, false, arithmetic) }

// ExactWithin is Exact, with the limit of Within.
func ExactWithin(m *model.Model, arithmetic int) (*CNF, error) { return compile(m, true, arithmetic) }

type compiler struct {
	m      *model.Model
	cnf    *CNF
	exact  bool
	origin int32 // of the clauses being written
	spare  int   // the clauses that arithmetic may still take
	over   bool  // a size limit was passed, and the output is void
	circuit
	nodes map[*model.Expr]Lit // of decision diagrams
	stack []Lit               // arguments being gathered, innermost last
}

func compile(m *model.Model, exact bool, arithmetic int) (*CNF, error) {
	if err := m.CheckOverflow(); err != nil {
		return nil, err
	}
	c := &compiler{m: m, cnf: &CNF{}, exact: exact, spare: arithmetic, origin: Structural}
	c.declare()
	for i := range m.Constraints {
		c.origin = int32(i)
		c.require(m.Constraints[i].Expr, true)
		if c.full() {
			return nil, model.Limitf(m.Constraints[i].Pos,
				"this constraint takes the model past %d clauses; give the parameters in its arithmetic fewer values", model.MaxClauses)
		}
	}
	return c.cnf, nil
}

func (c *compiler) full() bool {
	c.over = c.over || c.cnf.Clauses.Len()+len(c.gates) > model.MaxClauses
	return c.over
}

// declare gives a two-valued parameter one variable, and any other a variable for each value.
func (c *compiler) declare() {
	c.cnf.Values = make([][]Lit, len(c.m.Params))
	for p := range c.m.Params {
		lits := make([]Lit, len(c.m.Params[p].Values))
		c.cnf.Values[p] = lits
		if len(lits) == 2 {
			lits[1] = c.newVar()
			lits[0] = lits[1].Not()
			continue
		}
		for v := range lits {
			lits[v] = c.newVar()
		}
		c.cnf.Clauses.Add(Structural, lits...)
		c.cnf.AtMostOne.Add(Structural, lits...)
	}
	c.cnf.ValueVars = c.cnf.Vars
}

func (c *compiler) newVar() Lit {
	c.cnf.Vars++
	return Positive(c.cnf.Vars)
}

// require writes clauses that hold exactly when e has the wanted truth value.
func (c *compiler) require(e *model.Expr, want bool) {
	switch {
	case e.Op == model.OpNot:
		c.require(e.Args[0], !want)
	case isConjunction(e, want):
		for i, a := range e.Args {
			c.require(a, argumentSign(e, i, want))
		}
	case e.Op == model.OpIff:
		a, b := c.literal(e.Args[0], true), c.literal(e.Args[1], want)
		c.clause(a.Not(), b)
		c.clause(a, b.Not())
	case want && c.requireAtMostOne(e):
	default:
		base := len(c.stack)
		c.flush(c.disjuncts(e, want, nil))
		c.clause(c.stack[base:]...)
		c.stack = c.stack[:base]
	}
}

// isConjunction reports whether giving e the wanted value constrains each argument on its own.
func isConjunction(e *model.Expr, want bool) bool {
	if want {
		return e.Op == model.OpAnd
	}
	return e.Op == model.OpOr || e.Op == model.OpImplies
}

func argumentSign(e *model.Expr, i int, want bool) bool {
	return want != (e.Op == model.OpImplies && i == 0)
}

// literal returns a literal or gate that is true exactly when e has the wanted value.
func (c *compiler) literal(e *model.Expr, want bool) Lit {
	return c.lower(c.condition(e, want))
}

// condition is a compiled condition. One that concerns a single many-valued
// parameter stays a set of its values for as long as it can, so that
// `x > 2 && x != 7` needs no more helpers than `x = 3`.
type condition struct {
	lit    Lit
	param  int
	values []bool // nil when lit stands for the condition
}

func (c *compiler) condition(e *model.Expr, want bool) condition {
	if e.Shared {
		return condition{lit: signed(c.node(e), want)}
	}
	switch e.Op {
	case model.OpTrue, model.OpFalse:
		return condition{lit: signed(True, want == (e.Op == model.OpTrue))}
	case model.OpIs:
		lits := c.cnf.Values[e.Param]
		if len(lits) <= 2 {
			return condition{lit: signed(lits[e.Int], want)}
		}
		values := slices.Repeat([]bool{!want}, len(lits))
		values[e.Int] = want
		return condition{param: int(e.Param), values: values}
	case model.OpNot:
		return c.condition(e.Args[0], !want)
	case model.OpIff:
		a, b := c.literal(e.Args[0], true), c.literal(e.Args[1], want)
		return condition{lit: c.keep(c.and(c.or(a.Not(), b), c.or(a, b.Not())))}
	case model.OpAnd, model.OpOr, model.OpImplies:
		return c.junction(e, want)
	}
	return c.comparison(e, want)
}

// junction compiles a conjunction as the negation of a disjunction.
func (c *compiler) junction(e *model.Expr, want bool) condition {
	conjunction := isConjunction(e, want)
	base := len(c.stack)
	sets := c.disjuncts(e, want != conjunction, nil)
	if conjunction {
		for i := range c.stack[base:] {
			c.stack[base+i] ^= 1
		}
		for _, s := range sets {
			for v := range s.values {
				s.values[v] = !s.values[v]
			}
		}
	}
	if len(sets) == 1 && len(c.stack) == base {
		return sets[0]
	}
	c.flush(sets)
	args := c.stack[base:]
	c.stack = c.stack[:base]
	if conjunction {
		return condition{lit: c.and(args...)}
	}
	return condition{lit: c.or(args...)}
}

// disjuncts gathers the alternatives by which e can have the wanted value:
// literals on the stack, and for each many-valued parameter one set.
func (c *compiler) disjuncts(e *model.Expr, want bool, sets []condition) []condition {
	switch {
	case e.Shared:
	case e.Op == model.OpNot:
		return c.disjuncts(e.Args[0], !want, sets)
	case isConjunction(e, !want):
		for i, a := range e.Args {
			sets = c.disjuncts(a, argumentSign(e, i, want), sets)
		}
		return sets
	}
	d := c.condition(e, want)
	if d.values == nil {
		c.stack = append(c.stack, d.lit)
		return sets
	}
	at := slices.IndexFunc(sets, func(s condition) bool { return s.param == d.param })
	if at < 0 {
		return append(sets, d)
	}
	for v, in := range d.values {
		sets[at].values[v] = sets[at].values[v] || in
	}
	return sets
}

func (c *compiler) flush(sets []condition) {
	for _, s := range sets {
		c.stack = append(c.stack, c.lower(s))
	}
}

// lower turns a set into "none of the other values", which propagates further than "one of these".
func (c *compiler) lower(d condition) Lit {
	if d.values == nil {
		return d.lit
	}
	base, member := len(c.stack), False
	for v, l := range c.cnf.Values[d.param] {
		if d.values[v] {
			member = l
		} else {
			c.stack = append(c.stack, l.Not())
		}
	}
	others := c.stack[base:]
	c.stack = c.stack[:base]
	if len(others) >= len(d.values)-1 {
		return member
	}
	return c.and(others...)
}

func signed(l Lit, positive bool) Lit {
	if positive {
		return l
	}
	return l.Not()
}
