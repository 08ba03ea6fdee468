package submodel

import (
	"context"
	"slices"
	"strconv"

	"github.com/covary/covary/gen"
	"github.com/covary/covary/model"
)

// Builder returns a builder that combines the set-ups of the model's sub-models
// with the base goal's other parameters. Where constraints rule out every set-up
// that would carry an owed tuple, it adds rows with set-ups of their own.
func Builder(build gen.Builder, base model.Goal) gen.Builder {
	return func(ctx context.Context, m *model.Model, goals []model.Goal, opt gen.Options) (gen.Result, error) {
		subs := groups(m, base)
		if len(subs) == 0 {
			return build(ctx, m, goals, opt)
		}
		_, top := divide(base.Params, subs)
		wide, step, calls := m, opt, 0
		step.Progress = nil
		// Each group is built within the set-ups of those before it, so that they fit together.
		for i, g := range subs {
			own, err := gen.Generate(ctx, wide, []model.Goal{g}, step.Share(2*len(subs)-i))
			if err != nil {
				return gen.Result{}, err
			}
			top, calls = append(top, len(wide.Params)), calls+own.SolverCalls
			if wide, step.Fixed, err = widen(wide, g.Params, own.Rows, step.Fixed); err != nil {
				return gen.Result{}, err
			}
		}
		step.Progress = opt.Progress
		combined, err := build(ctx, wide, []model.Goal{{Params: top, Strength: min(base.Strength, len(top))}}, step)
		if err != nil {
			return gen.Result{}, err
		}
		for r, row := range combined.Rows {
			combined.Rows[r] = slices.Clip(row[:len(m.Params)])
		}
		if opt = opt.Share(1); combined.Interrupted {
			ctx, opt = context.WithoutCancel(ctx), opt.Hasty()
		}
		result, err := gen.Supplement(ctx, m, goals, opt, combined.Rows)
		result.SolverCalls += calls + combined.SolverCalls
		result.Interrupted = result.Interrupted || combined.Interrupted
		return result, err
	}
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
