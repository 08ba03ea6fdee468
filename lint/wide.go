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
	oracle *solver.Oracle
	params int // before the switches
	parts  []model.Part
	partOf []int       // by parameter, switches included; -1 for none
	last   model.Tuple // the last question, with the switches of the parts that it touches
	on     subset      // those of the last question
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
	p := &oracleProver{oracle: o, params: len(m.Params), parts: m.Parts(), partOf: slices.Repeat([]int{-1}, len(switched.Params))}
	for i, part := range p.parts {
		for _, param := range part.Params {
			p.partOf[param] = i
		}
		for _, c := range part.Constraints {
			p.partOf[p.params+c] = i
		}
	}
	return p, err
}

func (p *oracleProver) ways(constraint int32) []question {
	return []question{{breaks: true, way: constraint}}
}

// ask blames every constraint that is on and linked to the question; the oracle does not say which it used.
func (p *oracleProver) ask(q question, on subset) (_ answer, core []int32, _ error) {
	p.last, p.on = append(p.last[:0], q.tuple...), on
	if q.breaks {
		p.last = append(p.last, model.Setting{Param: p.params + int(q.way), Value: switchBroken})
	}
	var touched []int
	for _, s := range p.last {
		if i := p.partOf[s.Param]; i >= 0 && !slices.Contains(touched, i) {
			touched = append(touched, i)
			core = append(core, p.switchOn(p.parts[i])...)
		}
	}
	if p.oracle.Possible(p.last) {
		return satisfied, nil, p.oracle.Err()
	}
	slices.Sort(core)
	return refuted, core, p.oracle.Err()
}

// switchOn adds to the last question the constraints of a part that are on, and returns them.
func (p *oracleProver) switchOn(part model.Part) (constraints []int32) {
	for _, c := range part.Constraints {
		if p.on.has(int32(c)) {
			p.last, constraints = append(p.last, model.Setting{Param: p.params + c, Value: switchHolds}), append(constraints, int32(c))
		}
	}
	return constraints
}

func (p *oracleProver) example() (model.Row, error) {
	for _, part := range p.parts {
		p.switchOn(part)
	}
	row := make(model.Row, p.params)
	whole, _ := p.oracle.Complete(p.last, nil)
	copy(row, whole)
	return row, p.oracle.Err()
}

func (p *oracleProver) work() int64 {
	return p.oracle.Work() + stepsPerWideSolve*int64(p.oracle.Calls())
}

func (p *oracleProver) close() { p.oracle.Close() }
