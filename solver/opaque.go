package solver

import (
	"context"
	"errors"
	"sync"

	"github.com/covary/covary/flatten"
	"github.com/covary/covary/internal/z3"
	"github.com/covary/covary/model"
)

// opaque describes the constraints that are evaluated rather than flattened. All forks share it.
type opaque struct {
	m        *model.Model
	rules    []rule
	mentions [][]int32 // by parameter: its rules
	parts    []*part   // those that have a rule
	partOf   []*part   // by parameter, or nil
	z3       *z3.Child
}

var bitVectors = z3.Dialect{Options: "(set-logic QF_BV)", Check: "(check-sat)", Instead: "try --validity sat"}

// A part is a group of constraints of which some are opaque. What evaluation
// leaves open about it is put to a solver that has the whole group.
type part struct {
	model.Part
	rules []int32
	// encoded is built on first use, so a model that needs no solver pays for none.
	encoded func() (*encoding, error)
}

// encoding is a part as a model of its own, for gini or else for Z3.
type encoding struct {
	m      *model.Model
	cnf    *flatten.CNF
	smt    *flatten.SMT
	script string // smt with every constraint switched on
}

// newOpaque takes some constraints of m, which cnf has left out.
func newOpaque(ctx context.Context, m *model.Model, cnf *flatten.CNF, constraints []int, validity Validity) *opaque {
	q := &opaque{m: m, mentions: make([][]int32, len(m.Params)), partOf: make([]*part, len(m.Params)), z3: z3.New(ctx, bitVectors)}
	linked, rulesOf := m.With(), map[int][]int32{}
	for _, c := range constraints {
		for _, r := range newRules(m, cnf, &m.Constraints[c]) {
			if r.table != nil { // its condition leaves out an argument that makes no difference
				linked.Constraints[c].Expr = r.mention()
			}
			for _, p := range r.params {
				q.mentions[p] = append(q.mentions[p], int32(len(q.rules)))
				r.values += len(m.Params[p].Values)
			}
			rulesOf[c], q.rules = append(rulesOf[c], int32(len(q.rules))), append(q.rules, r)
		}
	}
	for _, group := range linked.Parts() {
		part := &part{Part: group, encoded: sync.OnceValues(func() (*encoding, error) { return encode(m.Only(group), validity) })}
		for _, c := range group.Constraints {
			part.rules = append(part.rules, rulesOf[c]...)
		}
		if part.rules != nil {
			q.parts = append(q.parts, part)
			for _, p := range group.Params {
				q.partOf[p] = part
			}
		}
	}
	return q
}

func encode(m *model.Model, validity Validity) (e *encoding, err error) {
	e = &encoding{m: m}
	switch validity {
	case WithSAT:
		e.cnf, err = flatten.Model(m)
		return e, err
	case Auto:
		e.cnf, err = flatten.Within(m, mostForGini)
		if _, tooWide := errors.AsType[*model.LimitError](err); !tooWide {
			return e, err
		}
	}
	e.smt = flatten.BitVectors(m)
	e.script = e.smt.Script() + e.switchOn(positions(len(m.Constraints)))
	return e, nil
}

func positions(n int) []int {
	all := make([]int, n)
	for i := range all {
		all[i] = i
	}
	return all
}

// links returns, for each part, literals that belong to one group though no clause says so.
func (o *Oracle) links() (links [][]Lit) {
	if o.opaque == nil {
		return nil
	}
	for _, part := range o.opaque.parts {
		var lits []Lit
		for _, p := range part.Params {
			lits = append(lits, o.cnf.Values[p]...)
		}
		if lits != nil {
			links = append(links, lits)
		}
	}
	return links
}

// partOf returns the part that a value's literal belongs to, if that has opaque constraints.
func (o *Oracle) partOf(l Lit) *part {
	if o.opaque == nil {
		return nil
	}
	return o.opaque.partOf[max(o.setting[l].Param, o.setting[l.Not()].Param)]
}

// startOpaque makes the first row meet the opaque constraints too.
func (o *Oracle) startOpaque() error {
	for _, part := range o.opaque.parts {
		o.flipped, o.pending = o.flipped[:0], append(o.pending[:0], part.rules...)
		result := o.evaluate(o.base, nil, thorough)
		if result == yes || result == unknown && o.solvePart(o.base, part, nil, true) {
			continue
		}
		if o.err != nil {
			return o.err
		}
		return o.explainPart(part)
	}
	copy(o.scratch, o.base)
	return nil
}

// Close ends the Z3 process of this oracle and its forks, if there is one. Without
// it the process ends with the context, or after a second without a question.
func (o *Oracle) Close() {
	if o.opaque != nil {
		o.opaque.z3.Close()
	}
}
