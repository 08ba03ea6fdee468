package violate

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/covary/covary/gen"
	"github.com/covary/covary/internal/memory"
	"github.com/covary/covary/model"
	"github.com/covary/covary/solver"
)

// breaker finds rows by repairing one valid row. They differ from it in few cells,
// so that a failure has one likely cause.
type breaker struct {
	gen.Options
	ctx   context.Context
	model *model.Model
	near  model.Row
	rules [][]int // by parameter: the constraints that mention it

	oracle  *solver.Oracle // of the model with switches
	start   solver.Witness // near, with every switch off
	witness solver.Witness
	room    memory.Gauge // of the rows so far
}

func newBreaker(ctx context.Context, m *model.Model, opt gen.Options) (*breaker, error) {
	oracle, err := solver.New(ctx, m.Positive(), opt.Solver)
	if err != nil {
		return nil, err
	}
	defer oracle.Close()
	b := &breaker{Options: opt, ctx: ctx, model: m, rules: make([][]int, len(m.Params))}
	if b.near, _ = oracle.Complete(nil, usual(m)); oracle.Err() != nil {
		return nil, oracle.Err()
	} else if m.Broken(b.near) >= 0 {
		return nil, errors.New("internal error: the row to start from is invalid")
	}
	for c := range m.Constraints {
		for _, p := range m.Constraints[c].Expr.Params() {
			b.rules[p] = append(b.rules[p], c)
		}
	}
	return b, nil
}

// usual returns the row of each parameter's first base choice, free where there is none.
func usual(m *model.Model) model.Row {
	row := make(model.Row, len(m.Params))
	for p := range row {
		row[p] = uint16(slices.IndexFunc(m.Params[p].Values, func(v model.Value) bool { return v.Base }))
	}
	return row
}

// aim gives each target constraint a switch: a new boolean that is true exactly
// when the constraint is broken. At most one is true.
func (b *breaker) aim(targets []int) error {
	switched := b.model.With()
	switched.Params = slices.Clip(switched.Params)
	broken := model.Call(model.OpCount)
	for _, c := range targets {
		on := model.Is(len(switched.Params), model.True)
		switched.Params = append(switched.Params, model.Param{Kind: model.Bool, Values: model.BoolValues()})
		switched.Constraints[c].Expr = model.Call(model.OpIff, model.Not(on), switched.Constraints[c].Expr)
		broken.Args = append(broken.Args, on)
	}
	switched = switched.With(model.Constraint{Expr: model.Call(model.OpLe, broken, model.Number(1)), Origin: model.Implicit})
	oracle, err := solver.New(b.ctx, switched.Positive(), b.Solver)
	if err != nil {
		return err
	}
	b.close()
	b.oracle = oracle
	b.oracle.Seed(b.Seed)
	b.start = b.oracle.NewWitness()
	b.oracle.Force(b.start, b.lits(b.near.Settings()))
	return b.oracle.Err()
}

func (b *breaker) close() {
	if b.oracle != nil {
		b.oracle.Close()
	}
}

func (b *breaker) lits(t model.Tuple) []solver.Lit {
	lits := make([]solver.Lit, len(t))
	for i, s := range t {
		lits[i] = b.oracle.Lit(s)
	}
	return lits
}

// ways returns up to most rows that break constraint c, the i-th target, until each possible value of its parameters has occurred.
func (b *breaker) ways(i, c, most int) (rows []model.Row, err error) {
	on := model.Setting{Param: len(b.model.Params) + i, Value: model.True}
	if !b.oracle.Live(on) {
		return nil, nil
	}
	var owed []model.Tuple // for each parameter that has any left
	for _, p := range b.model.Constraints[c].Expr.Params() {
		var values model.Tuple
		for v := range b.model.Params[p].Values {
			if s := (model.Setting{Param: p, Value: v}); b.oracle.Possible(model.Tuple{on, s}) {
				values = append(values, s)
			}
		}
		if values != nil {
			owed = append(owed, values)
		}
	}
	for len(rows) == 0 || len(owed) > 0 && len(rows) < most {
		fixed := model.Tuple{on}
		for _, values := range owed {
			if at := slices.IndexFunc(values, func(s model.Setting) bool { return b.oracle.Possible(append(fixed, s)) }); at >= 0 {
				fixed = append(fixed, values[at])
			}
		}
		if b.witness = append(b.witness[:0], b.start...); !b.oracle.Force(b.witness, b.lits(fixed)) || b.oracle.Err() != nil {
			break
		}
		row := make(model.Row, len(b.near))
		for p := range row {
			row[p] = uint16(b.oracle.Value(b.witness, p))
		}
		if !b.breaksOnly(row, c) {
			return nil, fmt.Errorf("internal error: a row does not break only %s", b.model.Quote(b.model.Constraints[c]))
		}
		if err := b.room.Add(float64(2*len(row)), "set a row budget"); err != nil {
			return nil, err
		}
		owed = unmet(owed, row)
		rows = append(rows, row)
	}
	return rows, b.oracle.Err()
}

// unmet takes a row's values out of some ascending lists, and drops the lists that are then empty.
func unmet(owed []model.Tuple, row model.Row) []model.Tuple {
	for i, values := range owed {
		if at, met := slices.BinarySearchFunc(values, int(row[values[0].Param]), func(s model.Setting, v int) int { return s.Value - v }); met {
			copy(values[1:], values[:at]) // it is mostly the first
			owed[i] = values[1:]
		}
	}
	return slices.DeleteFunc(owed, func(values model.Tuple) bool { return len(values) == 0 })
}

// breaksOnly evaluates the constraints as they were written. One that sees no cell
// in which the row differs from the valid one still holds.
func (b *breaker) breaksOnly(row model.Row, broken int) bool {
	holds := func(c int) bool { return b.model.Holds(b.model.Constraints[c].Expr, row) }
	for p, v := range row {
		if v != b.near[p] && slices.ContainsFunc(b.rules[p], func(c int) bool { return c != broken && !holds(c) }) {
			return false
		}
	}
	return !holds(broken)
}
