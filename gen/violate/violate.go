// Package violate makes tests that each break exactly one constraint.
package violate

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/covary/covary/gen"
	"github.com/covary/covary/model"
	"github.com/covary/covary/solver"
)

// Result lists every constraint's first row, then every second row, and so on.
type Result struct {
	Rows        []model.Row
	Breaks      []int // for each row, the position of its constraint
	Broken      int   // how many constraints some row breaks
	Unbreakable []int // constraints that no row breaks alone
	SolverCalls int
}

// Generate returns, for each constraint that a test may break, rows that break it
// and no other. Between them they hold every value of the constraint's parameters
// that such a row can. They hold no invalid value.
func Generate(ctx context.Context, m *model.Model, opt gen.Options) (Result, error) {
	sound, err := solver.New(ctx, m.Positive(), opt.Solver)
	if err != nil {
		return Result{}, err
	}
	// Rows stay close to a valid one, so that a failure has one likely cause.
	near, _ := sound.Complete(nil, usual(m))
	if err := sound.Err(); err != nil {
		return Result{}, err
	} else if m.Broken(near) >= 0 {
		return Result{}, errors.New("internal error: the row to start from is invalid")
	}
	switched, targets := withSwitches(m)
	oracle, err := solver.New(ctx, switched.Positive(), opt.Solver)
	if err != nil {
		return Result{}, err
	}
	oracle.Seed(opt.Seed)
	b := newBreaker(m, oracle, near)
	var result Result
	var rounds [][]test
	for i, c := range targets {
		rows := b.ways(model.Setting{Param: len(m.Params) + i, Value: model.True}, m.Constraints[c].Expr.Params())
		if len(rows) == 0 {
			result.Unbreakable = append(result.Unbreakable, c)
		}
		for round, row := range rows {
			if !b.breaksOnly(row, c) {
				return Result{}, fmt.Errorf("internal error: a row does not break only %s", m.Quote(m.Constraints[c]))
			}
			if round == len(rounds) {
				rounds = append(rounds, nil)
			}
			rounds[round] = append(rounds[round], test{row, c})
		}
		if err := oracle.Err(); err != nil {
			return Result{}, err
		}
	}
	for _, t := range slices.Concat(rounds...) {
		if len(result.Rows) == opt.MaxRows && opt.MaxRows > 0 {
			break
		}
		result.Rows, result.Breaks = append(result.Rows, t.row), append(result.Breaks, t.breaks)
	}
	result.Broken = len(slices.Compact(slices.Sorted(slices.Values(result.Breaks))))
	result.SolverCalls = sound.Calls() + oracle.Calls()
	return result, ctx.Err()
}

type test struct {
	row    model.Row
	breaks int
}

// usual returns the row of each parameter's first base choice, free where there is none.
func usual(m *model.Model) model.Row {
	row := make(model.Row, len(m.Params))
	for p := range row {
		row[p] = uint16(slices.IndexFunc(m.Params[p].Values, func(v model.Value) bool { return v.Base }))
	}
	return row
}

// breakable leaves out facts of the environment, what a run assumes or a declaration
// implies, and rules for expected results, which say nothing about the input.
func breakable(m *model.Model, c model.Constraint) bool {
	return !c.Environment && c.Origin != model.Assumed && c.Origin != model.Implicit &&
		!slices.ContainsFunc(c.Expr.Params(), func(p int) bool { return m.Params[p].Output })
}

// withSwitches adds a boolean for each breakable constraint, true exactly when that
// is broken; at most one is true. One oracle then answers for all constraints.
func withSwitches(m *model.Model) (switched *model.Model, targets []int) {
	switched = m.With()
	switched.Params = slices.Clip(m.Params)
	broken, values := model.Call(model.OpCount), model.BoolValues()
	for i, c := range m.Constraints {
		if breakable(m, c) {
			on := model.Is(len(switched.Params), model.True)
			switched.Params = append(switched.Params, model.Param{Kind: model.Bool, Values: values})
			switched.Constraints[i].Expr = model.Call(model.OpIff, model.Not(on), c.Expr)
			broken.Args, targets = append(broken.Args, on), append(targets, i)
		}
	}
	return switched.With(model.Constraint{Expr: model.Call(model.OpLe, broken, model.Number(1)), Origin: model.Implicit}), targets
}

// breaker finds rows by repairing one valid row, so that they differ from it in few cells.
type breaker struct {
	model   *model.Model
	oracle  *solver.Oracle
	near    model.Row
	start   solver.Witness // near, with every switch off
	witness solver.Witness
	rules   [][]int // by parameter: the constraints that mention it
}

func newBreaker(m *model.Model, oracle *solver.Oracle, near model.Row) *breaker {
	b := &breaker{model: m, oracle: oracle, near: near, start: oracle.NewWitness(), rules: make([][]int, len(m.Params))}
	oracle.Force(b.start, b.lits(near.Settings()))
	for c := range m.Constraints {
		for _, p := range m.Constraints[c].Expr.Params() {
			b.rules[p] = append(b.rules[p], c)
		}
	}
	return b
}

func (b *breaker) lits(t model.Tuple) []solver.Lit {
	lits := make([]solver.Lit, len(t))
	for i, s := range t {
		lits[i] = b.oracle.Lit(s)
	}
	return lits
}

// ways returns rows that hold the switch, until each possible value of params has occurred.
func (b *breaker) ways(on model.Setting, params []int) (rows []model.Row) {
	if !b.oracle.Live(on) {
		return nil
	}
	var owed model.Tuple
	for _, p := range params {
		for v := range b.model.Params[p].Values {
			if s := (model.Setting{Param: p, Value: v}); b.oracle.Possible(model.Tuple{on, s}) {
				owed = append(owed, s)
			}
		}
	}
	for len(rows) == 0 || len(owed) > 0 {
		fixed := model.Tuple{on}
		for _, s := range owed {
			if fixed[len(fixed)-1].Param != s.Param && b.oracle.Possible(append(fixed, s)) {
				fixed = append(fixed, s)
			}
		}
		if b.witness = append(b.witness[:0], b.start...); !b.oracle.Force(b.witness, b.lits(fixed)) || b.oracle.Err() != nil {
			break
		}
		row := make(model.Row, len(b.near))
		for p := range row {
			row[p] = uint16(b.oracle.Value(b.witness, p))
		}
		owed = slices.DeleteFunc(owed, func(s model.Setting) bool { return int(row[s.Param]) == s.Value })
		rows = append(rows, row)
	}
	return rows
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

// Unbroken returns m with only the constraints that every row of a Result meets.
func Unbroken(m *model.Model) *model.Model {
	kept := m.With()
	kept.Constraints = slices.DeleteFunc(kept.Constraints, func(c model.Constraint) bool { return breakable(m, c) })
	return kept
}
