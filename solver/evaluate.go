package solver

import (
	"slices"

	"github.com/covary/covary/model"
)

// evaluator repairs opaque constraints. It takes one that the row breaks, fixes
// its parameters one at a time, and cuts off a branch as soon as interval
// arithmetic shows that the constraint cannot hold. Each step goes through the
// repairer, so the clauses hold throughout. A failure within the budget is a proof.
type evaluator struct {
	values      model.Row // these two are current for the rule last read
	cells       []cell
	pending     []int32 // rules that a change may have broken
	changes     []Lit   // every flip on this branch, in order
	pins        []Lit   // those that this search added
	open        []ranked
	supportLits []Lit
	loads       []load
	limits      Budget
	steps       int // evaluations left
}

type ranked struct {
	param int
	key   int64
}

const (
	stepsPerConflict = 32 // evaluations that a conflict of a Budget pays for
	mostScanned      = 16 // parameters tried as the only one to change
)

func newEvaluator(m *model.Model) evaluator {
	e := evaluator{values: make(model.Row, len(m.Params)), cells: make([]cell, len(m.Params))}
	for p, param := range m.Params {
		open := interval{lo: -(model.NaN + 1), hi: model.NaN + 1}
		for v := range param.Values {
			if n := param.Values[v].Number(); n == model.NaN {
				open.lapse = true
			} else {
				open.lo, open.hi = min(open.lo, n), max(open.hi, n)
			}
		}
		e.cells[p].open, e.cells[p].number = open, exactly(param.Values[0].Number())
	}
	return e
}

// attempt is repair for all the constraints, opaque or not.
func (o *Oracle) attempt(row Witness, lits []Lit, budget Budget) answer {
	result := o.repair(row, lits, budget)
	if o.opaque == nil || result != yes {
		return result
	}
	o.pending = o.pending[:0]
	return o.evaluate(row, lits, budget)
}

// evaluate goes on from a repair of the clauses, and undoes that too unless it answers yes.
func (o *Oracle) evaluate(row Witness, lits []Lit, budget Budget) answer {
	o.changes, o.pins = o.changes[:0], o.pins[:0]
	if o.note(); len(o.pending) == 0 {
		return yes
	}
	for _, l := range lits {
		o.hold(row, l)
	}
	first := &o.opaque.rules[o.pending[0]]
	o.limits, o.steps = budget, stepsPerConflict*(min(budget.Conflicts, 1<<24)+1)+2*len(o.pending)+2*first.values
	if budget.Conflicts >= conflictsBeforeSolver {
		o.steps += first.patience
	}
	result := o.mend(row, 0, true)
	o.row, o.flipped, o.budget.Conflicts = row, o.flipped[:0], min(o.steps/stepsPerConflict, budget.Conflicts)
	if result != yes {
		o.back(row, 0, 0)
		return result
	}
	o.back(row, len(o.changes), 0)
	// A variable that flipped an even number of times is as it was.
	slices.Sort(o.changes)
	for _, l := range o.changes {
		if last := len(o.flipped) - 1; last >= 0 && o.flipped[last].Var() == l.Var() {
			o.flipped = o.flipped[:last]
		} else {
			o.flipped = append(o.flipped, current(row, int32(l.Var())))
		}
	}
	return yes
}

// note takes over what the repairer has just flipped.
func (o *Oracle) note() {
	o.changes = append(o.changes, o.flipped...)
	for _, l := range o.flipped {
		if l.Var() > o.valueVars || o.setting[l].Param < 0 {
			continue
		}
		o.pending = append(o.pending, o.opaque.mentions[o.setting[l].Param]...)
	}
}

// hold pins a true literal and what it implies through two-literal clauses, so that the intervals allow for that too.
func (o *Oracle) hold(row Witness, l Lit) {
	if row.pinned(l) {
		return
	}
	row.Pin(l)
	o.pins = append(o.pins, l)
	o.ticks += int64(len(o.of[l].implies))
	for _, m := range o.of[l].implies {
		o.hold(row, m)
	}
}

// back undoes all but the first changes and pins.
func (o *Oracle) back(row Witness, changes, pins int) {
	row.Toggle(o.changes[changes:])
	for _, l := range o.pins[pins:] {
		row[l>>6] &^= 2 << (l & 62)
	}
	o.changes, o.pins = o.changes[:changes], o.pins[:pins]
}

// read loads a rule's parameters from the row.
func (o *Oracle) read(row Witness, r *rule) {
	o.ticks += int64(4 * len(r.params))
	for _, p := range r.params {
		lits := o.cnf.Values[p]
		if !row.Holds(lits[o.values[p]]) {
			o.suppose(p, o.Value(row, p))
			o.ticks += int64(o.values[p]) / 2
		}
		l := lits[o.values[p]]
		o.cells[p].fixed = row.pinned(l) || o.settled[l]
	}
}

func (o *Oracle) suppose(param, value int) {
	o.values[param], o.cells[param].value = uint16(value), int32(value)
	o.cells[param].number = exactly(o.opaque.m.Params[param].Values[value].Number())
}

func (o *Oracle) holds(r *rule) bool {
	o.steps, o.ticks = o.steps-1, o.ticks+2*r.size
	if r.table != nil {
		return r.table.Allows(o.opaque.m, o.values)
	}
	return o.opaque.m.Holds(r.expr, o.values)
}

func (o *Oracle) mayHold(r *rule) bool {
	o.steps, o.ticks = o.steps-1, o.ticks+4*r.size
	return bound(r.expr, o.cells).hi == 1
}

// available reports whether nothing keeps a value's literal false.
func (o *Oracle) available(row Witness, l Lit) bool {
	return !o.settled[l.Not()] && (row.Holds(l) || !row.pinned(l))
}

// mend makes the pending rules hold, of which the first few are known to.
// Unless the row has changed since the last call, no single change can do it.
func (o *Oracle) mend(row Witness, known int, changed bool) answer {
	var r *rule
	for ; ; known++ {
		if len(o.changes) > o.limits.Flips {
			return unknown
		} else if known == len(o.pending) {
			return yes
		}
		r = &o.opaque.rules[o.pending[known]]
		if r.scale != nil {
			if excess, loose := o.weigh(row, r.scale); excess > 0 {
				return o.lighten(row, known, r.scale, excess, loose)
			}
		} else if o.read(row, r); !o.holds(r) {
			break
		}
	}
	if r.table != nil {
		return o.mendTable(row, known, r)
	}
	if !o.mayHold(r) {
		return no
	}
	param, first := o.pick(row, r, changed)
	lits, result := o.cnf.Values[param], no
	shift, stale := o.rand.Intn(len(lits)), true
	for i := -1; i < len(lits); i++ {
		v := first
		if i >= 0 {
			v = (i + shift) % len(lits)
		}
		if o.steps < 0 {
			return unknown
		} else if i >= 0 && v == first || !o.available(row, lits[v]) {
			continue
		}
		if stale {
			o.read(row, r)
		}
		o.suppose(param, v)
		if o.cells[param].fixed, stale = true, false; !o.mayHold(r) {
			continue
		}
		if result, stale = max(result, o.descend(row, known, lits[v:v+1])), true; result == yes {
			break
		}
	}
	return result
}

// descend fixes some values and goes on mending. Unless it answers yes, it leaves the row as it was.
func (o *Oracle) descend(row Witness, known int, lits []Lit) answer {
	changes, pins, pending := len(o.changes), len(o.pins), len(o.pending)
	result := o.repair(row, lits, o.limits)
	if o.steps -= o.limits.Conflicts - o.budget.Conflicts; result != yes {
		return result
	}
	o.note()
	for _, l := range lits {
		o.hold(row, l)
	}
	if result = o.mend(row, known, len(o.changes) > changes); result != yes {
		o.back(row, changes, pins)
		o.pending = o.pending[:pending]
	}
	return result
}

// pick chooses the parameter to fix next and the value to try first: the cheapest
// that mends a rule by itself or else, with the value that it has, the dearest.
func (o *Oracle) pick(row Witness, r *rule, scan bool) (param, value int) {
	o.open = o.open[:0]
	for _, p := range r.params {
		if o.cells[p].fixed {
			continue
		}
		key := int64(o.rand.Uint64() & 0xffff)
		if o.limits.Cost != nil {
			key |= int64(o.limits.Cost(o.cnf.Values[p][o.values[p]])) << 16
		}
		o.open, o.cells[p].fixed = append(o.open, ranked{p, key}), true
	}
	byKey := func(a, b ranked) int { return int(min(max(a.key-b.key, -1), 1)) }
	if scan {
		slices.SortStableFunc(o.open, byKey)
		for _, c := range o.open[:min(len(o.open), mostScanned)] {
			if v := o.mendingValue(row, r, c.param); v >= 0 {
				return c.param, v
			}
		}
	}
	param = slices.MaxFunc(o.open, byKey).param
	return param, int(o.values[param])
}

// mendingValue returns a value that makes a rule hold if all else stays, or -1.
func (o *Oracle) mendingValue(row Witness, r *rule, param int) int {
	lits, was := o.cnf.Values[param], o.values[param]
	o.cells[param].fixed = false
	hope := len(lits) <= 3 || o.mayHold(r)
	o.cells[param].fixed = true
	defer func() { o.values[param] = was }()
	for i, shift := 0, o.rand.Intn(len(lits)); hope && i < len(lits); i++ {
		v := (i + shift) % len(lits)
		if o.values[param] = uint16(v); v != int(was) && o.available(row, lits[v]) && o.holds(r) {
			return v
		}
	}
	return -1
}
