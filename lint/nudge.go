package lint

import (
	"slices"

	"github.com/covary/covary/model"
	"github.com/covary/covary/solver"
)

// nudger moves a valid row from one pair of values to the next by evaluating constraints.
// A question to the oracle reads every value of the parameters that it changes. With
// long lists of numbers this is far cheaper, since a value close by will mostly do.
type nudger struct {
	mentions
	m      *model.Model
	oracle *solver.Oracle
	suits  []bool // by parameter: it has many values, and short constraints
	row    model.Row
	before model.Tuple // the earlier values of the parameters that this move has set
	steps  int64
}

func newNudger(a *analysis) *nudger {
	const leastValues = 16
	n := &nudger{m: a.m, oracle: a.oracle, suits: make([]bool, len(a.m.Params)), row: slices.Clone(a.valid)}
	for p, param := range a.m.Params {
		if len(param.Values) < leastValues {
			continue
		}
		if n.on == nil {
			n.mentions = mentionsOf(a.m, func(model.Constraint) bool { return true })
		}
		nodes := 0
		for _, c := range n.on[p] {
			nodes += n.reaches[c].nodes
		}
		n.suits[p] = nodes <= len(param.Values)
	}
	return n
}

// move makes the row hold two live values, or leaves it as it was. It never goes back
// on a choice, so it refutes only what one constraint on these two forbids.
func (n *nudger) move(a, b model.Setting) answer {
	n.before = n.before[:0]
	n.set(a)
	n.set(b)
	for i := 0; i < len(n.before); i++ {
		was := n.before[i]
		if int(n.row[was.Param]) == was.Value {
			continue
		}
		for _, c := range n.on[was.Param] {
			params := n.reaches[c].params
			if n.holds(c) || slices.ContainsFunc(params, func(p int) bool { return n.mend(c, p) }) {
				continue
			}
			for _, s := range n.before {
				n.row[s.Param] = uint16(s.Value)
			}
			if slices.ContainsFunc(params, func(p int) bool { return p != a.Param && p != b.Param }) {
				return undecided
			}
			return refuted
		}
	}
	return satisfied
}

func (n *nudger) set(s model.Setting) {
	n.before = append(n.before, model.Setting{Param: s.Param, Value: int(n.row[s.Param])})
	n.row[s.Param] = uint16(s.Value)
}

func (n *nudger) holds(constraint int32) bool {
	const stepsPerNode = 4
	n.steps += int64(stepsPerNode * n.reaches[constraint].nodes)
	return n.m.Holds(n.m.Constraints[constraint].Expr, n.row)
}

// mend gives a parameter that this move has not set the nearest value that meets a constraint.
func (n *nudger) mend(constraint int32, param int) bool {
	const mostSet = 16
	if len(n.before) == mostSet || slices.ContainsFunc(n.before, func(s model.Setting) bool { return s.Param == param }) {
		return false
	}
	was, size := int(n.row[param]), len(n.m.Params[param].Values)
	for distance := 1; distance <= max(was, size-1-was); distance++ {
		for _, v := range [...]int{was + distance, was - distance} {
			if v < 0 || v >= size {
				continue
			}
			if n.row[param] = uint16(v); n.holds(constraint) && n.oracle.Live(model.Setting{Param: param, Value: v}) {
				n.before = append(n.before, model.Setting{Param: param, Value: was})
				return true
			}
		}
	}
	n.row[param] = uint16(was)
	return false
}
