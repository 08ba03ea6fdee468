package solver

import (
	"fmt"
	"slices"
	"strings"

	"github.com/covary/covary/model"
)

// solvePart is solveGroup for a group with opaque constraints. Unless a witness is
// wanted, it may answer yes and leave the row as it is.
func (o *Oracle) solvePart(row Witness, part *part, lits []Lit, witness bool) bool {
	e, err := part.encoded()
	if err != nil {
		o.err = err
		return false
	}
	allowed := make([][]int, len(part.Params))
	for i, p := range part.Params {
		if allowed[i] = o.allowedValues(row, p, lits); allowed[i] == nil {
			return false
		}
	}
	switch {
	case e.cnf != nil && !o.askGini(part, e, allowed), e.smt != nil && !o.askZ3(e, allowed):
		return false
	case !witness:
		return true
	case e.smt != nil:
		near := make([]int, len(allowed))
		for i, p := range part.Params {
			near[i] = o.Value(row, p)
		}
		o.narrow(e, allowed, near, 0, len(allowed))
	}
	solution := make([]Lit, len(allowed))
	for i, p := range part.Params {
		solution[i] = o.cnf.Values[p][allowed[i][0]]
	}
	// The helper variables of the group's other constraints have to follow.
	earlier := slices.Clone(o.flipped)
	ok := o.repair(row, solution, thorough) == yes || o.err == nil && o.solveGroup(row, o.groups.groupOf[solution[0].Var()], solution)
	o.flipped = append(o.flipped, earlier...)
	return ok && o.err == nil
}

// allowedValues returns the values that the pins and literals leave to a parameter.
func (o *Oracle) allowedValues(row Witness, param int, lits []Lit) (allowed []int) {
	values, demanded := o.cnf.Values[param], []Lit(nil)
	for _, l := range lits {
		if o.setting[l].Param == param {
			demanded = append(demanded, l)
		}
	}
	if l := values[o.Value(row, param)]; row.pinned(l) {
		demanded = append(demanded, l)
	}
	for v, l := range values {
		if o.available(row, l) && !slices.Contains(lits, l.Not()) && !slices.ContainsFunc(demanded, func(d Lit) bool { return d != l }) {
			allowed = append(allowed, v)
		}
	}
	return allowed
}

// askGini narrows each list of allowed values to the value in a solution, if there is one.
func (o *Oracle) askGini(part *part, e *encoding, allowed [][]int) bool {
	key := int32(-1 - part.Constraints[0]) // clear of the groups' numbers
	if o.solvers[key] == nil {
		o.solvers[key] = loadSAT(e.cnf)
	}
	var assume []Lit
	for i, lits := range e.cnf.Values {
		for v, l := range lits {
			if _, in := slices.BinarySearch(allowed[i], v); !in {
				assume = append(assume, l.Not())
			}
		}
	}
	o.ticks += int64(len(e.cnf.Clauses.Lits))
	if !o.solve(o.solvers[key], assume) {
		return false
	}
	for i, lits := range e.cnf.Values {
		allowed[i] = []int{slices.IndexFunc(lits, o.solvers[key].Holds)}
	}
	return true
}

func (o *Oracle) askZ3(e *encoding, allowed [][]int) bool {
	var question strings.Builder
	for i, values := range allowed {
		if len(values) < len(e.m.Params[i].Values) {
			fmt.Fprintf(&question, "(assert %s)", e.smt.Among(i, values))
		}
	}
	return o.checkZ3(e, e.script, question.String())
}

func (o *Oracle) checkZ3(e *encoding, script, question string) (sat bool) {
	const ticksPerCheck = 100_000
	if o.err == nil {
		o.calls.Add(1)
		o.ticks += ticksPerCheck
		sat, o.err = o.opaque.z3.Check(script, question, e.m.Constraints[0].Pos)
	}
	return sat
}

// narrow leaves one allowed value to each parameter in a range, given that a
// solution exists: in turn its near value if that can be, and else the first that can.
// Z3 is asked only yes or no, so the rows do not depend on its version.
func (o *Oracle) narrow(e *encoding, allowed [][]int, near []int, from, to int) {
	trial, fits, open := slices.Clone(allowed), true, false
	for i := from; i < to; i++ {
		if len(allowed[i]) > 1 {
			trial[i], fits, open = near[i:i+1], fits && slices.Contains(allowed[i], near[i]), true
		}
	}
	switch {
	case !open || o.err != nil:
	case fits && o.askZ3(e, trial):
		copy(allowed, trial)
	case to-from > 1:
		o.narrow(e, allowed, near, from, (from+to)/2)
		o.narrow(e, allowed, near, (from+to)/2, to)
	default:
		for values := allowed[from]; len(values) > 1; values = allowed[from] {
			if allowed[from] = values[:len(values)/2]; !o.askZ3(e, allowed) {
				allowed[from] = values[len(values)/2:]
			}
		}
	}
}

func (e *encoding) switchOn(constraints []int) string {
	var b strings.Builder
	for _, c := range constraints {
		fmt.Fprintf(&b, "(assert %s)", e.smt.Switch(c))
	}
	return b.String()
}

// explainPart returns the VoidError for a part that has no valid row.
func (o *Oracle) explainPart(part *part) error {
	conflict := positions(len(part.Constraints))
	if len(conflict) > 1 {
		e, err := part.encoded()
		if err != nil {
			return err
		}
		if e.cnf != nil {
			conflict, o.err = minimalConflict(o.ctx, e.cnf, len(conflict))
		} else {
			conflict = o.shrinkConflict(e, conflict)
		}
	}
	if o.err != nil {
		return o.err
	}
	for i, c := range conflict {
		conflict[i] = part.Constraints[c]
	}
	return &model.VoidError{Model: o.opaque.m, Conflict: conflict}
}

// shrinkConflict leaves out ever shorter runs of constraints, while Z3 finds that the rest still conflict.
func (o *Oracle) shrinkConflict(e *encoding, conflict []int) []int {
	script := e.smt.Script()
	for run := len(conflict) / 2; run > 0; run /= 2 {
		for at := 0; at < len(conflict); {
			rest := slices.Concat(conflict[:at], conflict[min(at+run, len(conflict)):])
			if o.checkZ3(e, script, e.switchOn(rest)) {
				at += run
			} else {
				conflict = rest
			}
		}
	}
	return conflict
}
