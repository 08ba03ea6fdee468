package submodel

import (
	"context"
	"slices"
	"strconv"

	"github.com/covary/covary/gen"
	"github.com/covary/covary/model"
)

// plan is a job on a model that has one more parameter for each sub-model.
type plan struct {
	model *model.Model
	goals []model.Goal
	fixed []model.Row
	calls int
}

// Under constraints, equally many set-ups can need very different numbers of rows.
// So several choices are tried, while that takes few rows in all.
const (
	mostChoices = 12
	choiceRows  = 5_000
)

// choose returns the plan whose set-ups combine in the fewest rows.
func choose(ctx context.Context, m *model.Model, base model.Goal, subs []model.Goal, opt gen.Options) (plan, error) {
	opt.Progress, opt.MaxRows = nil, 0
	if len(m.Constraints) == 0 || opt.Effort == gen.Fast && opt.Deadline.IsZero() {
		return newPlan(ctx, m, base, subs, opt)
	}
	var best plan
	var fewest, spent, calls int
	for i := 0; i < mostChoices && spent < choiceRows; i++ {
		p, err := newPlan(ctx, m, base, subs, opt.Share(mostChoices-i))
		if err != nil {
			return plan{}, err
		}
		trial := opt.Hasty()
		trial.Fixed = p.fixed
		suite, err := gen.Generate(ctx, p.model, p.goals, trial)
		if err != nil {
			return plan{}, err
		}
		if i == 0 || len(suite.Rows) < fewest {
			best, fewest = p, len(suite.Rows)
		}
		opt.Seed++
		spent, calls = spent+len(suite.Rows), calls+p.calls+suite.SolverCalls
	}
	best.calls = calls
	return best, nil
}

// newPlan builds each group within the set-ups of those before it, so that they fit together.
func newPlan(ctx context.Context, m *model.Model, base model.Goal, subs []model.Goal, opt gen.Options) (plan, error) {
	p := plan{model: m, fixed: opt.Fixed}
	_, top := divide(base.Params, subs)
	for i, g := range subs {
		opt.Fixed = p.fixed
		own, err := gen.Generate(ctx, p.model, []model.Goal{g}, opt.Share(len(subs)-i))
		if err != nil {
			return plan{}, err
		}
		top, p.calls = append(top, len(p.model.Params)), p.calls+own.SolverCalls
		if p.model, p.fixed, err = widen(p.model, g.Params, own.Rows, p.fixed); err != nil {
			return plan{}, err
		}
	}
	p.goals = []model.Goal{{Params: top, Strength: min(base.Strength, len(top))}}
	return p, nil
}

// widen adds a parameter that chooses among the set-ups that rows show for params.
// It also widens the fixed rows, with which rows begin.
func widen(m *model.Model, params []int, rows, fixed []model.Row) (*model.Model, []model.Row, error) {
	var choice model.Param
	var links []model.Constraint
	known := map[string]int{}
	fixed = slices.Clone(fixed)
	for r, row := range rows {
		setup, cells := model.Call(model.OpAnd), make(model.Row, len(params))
		for i, p := range params {
			setup.Args, cells[i] = append(setup.Args, model.Is(p, int(row[p]))), row[p]
		}
		v, seen := known[cells.Key()]
		if !seen {
			v, known[cells.Key()] = len(known), len(known)
			choice.Values = append(choice.Values, model.Value{Text: strconv.Itoa(v)})
			links = append(links, model.Constraint{Expr: model.Call(model.OpImplies, model.Is(len(m.Params), v), setup), Origin: model.Implicit})
		}
		if len(known) > model.MaxValues {
			return nil, nil, model.Limitf(m.Params[params[0]].Pos, "a sub-model of %s has more than %d set-ups; lower its order", m.Params[params[0]].Name, model.MaxValues)
		}
		if r < len(fixed) {
			fixed[r] = append(slices.Clip(fixed[r]), uint16(v))
		}
	}
	wide := m.With(links...)
	wide.Params = append(slices.Clip(m.Params), choice)
	return wide, fixed, nil
}
