package lint

import (
	"context"
	"slices"

	"github.com/covary/covary/model"
	"github.com/covary/covary/solver"
)

// oracleProver serves a model whose arithmetic is too wide to flatten. It asks the
// oracle of a model with one more parameter for each constraint: a switch that
// leaves the constraint out, demands it, or demands its opposite.
type oracleProver struct {
	oracle      *solver.Oracle
	params      int // before the switches
	constraints int32
	last        model.Tuple
}

// The values of a switch.
const (
	switchOff = iota
	switchHolds
	switchBroken
	switchValues
)

func newOracleProver(ctx context.Context, m *model.Model) (prover, error) {
	switched := &model.Model{Params: slices.Clone(m.Params)}
	for _, c := range m.Constraints {
		s := len(switched.Params)
		switched.Params = append(switched.Params, model.Param{Values: make([]model.Value, switchValues)})
		switched.Constraints = append(switched.Constraints,
			model.Constraint{Expr: model.Call(model.OpImplies, model.Is(s, switchHolds), c.Expr), Pos: c.Pos},
			model.Constraint{Expr: model.Call(model.OpImplies, model.Is(s, switchBroken), model.Not(c.Expr)), Pos: c.Pos})
	}
	o, err := solver.New(ctx, switched, solver.Options{})
	return &oracleProver{oracle: o, params: len(m.Params), constraints: int32(len(m.Constraints))}, err
}

func (p *oracleProver) ways(constraint int32) []question {
	return []question{{breaks: true, way: constraint}}
}

// ask blames every constraint that is on; the oracle does not say which it used.
func (p *oracleProver) ask(q question, on subset) (_ answer, core []int32, _ error) {
	p.last = append(p.last[:0], q.tuple...)
	if q.breaks {
		p.last = append(p.last, model.Setting{Param: p.params + int(q.way), Value: switchBroken})
	}
	for c := range p.constraints {
		if on.has(c) {
			p.last, core = append(p.last, model.Setting{Param: p.params + int(c), Value: switchHolds}), append(core, c)
		}
	}
	if p.oracle.Possible(p.last) {
		return satisfied, nil, p.oracle.Err()
	}
	return refuted, core, p.oracle.Err()
}

func (p *oracleProver) example() (model.Row, error) {
	row := make(model.Row, p.params)
	whole, _ := p.oracle.Complete(p.last, nil)
	copy(row, whole)
	return row, p.oracle.Err()
}

func (p *oracleProver) work() int64 {
	return p.oracle.Work() + stepsPerWideSolve*int64(p.oracle.Calls())
}

func (p *oracleProver) close() { p.oracle.Close() }
