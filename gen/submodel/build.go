package submodel

import (
	"context"
	"slices"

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
		plan, err := choose(ctx, m, base, subs, opt.Share(2))
		if err != nil {
			return gen.Result{}, err
		}
		step := opt
		step.Fixed = plan.fixed
		combined, err := build(ctx, plan.model, plan.goals, step)
		if err != nil {
			return gen.Result{}, err
		}
		for r, row := range combined.Rows {
			combined.Rows[r] = slices.Clip(row[:len(m.Params)])
		}
		if combined.Interrupted {
			ctx, opt = context.WithoutCancel(ctx), opt.Hasty()
		}
		result, err := gen.Supplement(ctx, m, goals, opt, combined.Rows)
		result.SolverCalls += plan.calls + combined.SolverCalls
		result.Interrupted = result.Interrupted || combined.Interrupted
		result.Partial = result.Partial || combined.Partial
		return result, err
	}
}
