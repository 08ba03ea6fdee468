package locate

import (
	"context"
	"slices"

	"github.com/covary/covary/model"
)

// Neighbours returns BEN's group of tests for a suspect. The first is the core:
// the failing test that holds it in the least suspicious surroundings. Each
// other changes one value of the suspect, and whatever the constraints then
// demand, so it should pass while running nearly the same code.
func (a *Analysis) Neighbours(ctx context.Context, s Suspect) ([]model.Row, error) {
	suspects, err := a.minimal(ctx)
	if err != nil {
		return nil, err
	}
	rho := a.suspiciousness(suspects)
	core := s.Example
	for f := range a.evidence.failures(s.Combination).All() {
		if row := a.evidence.failed[f]; rho.sum(row.Settings()) < rho.sum(core.Settings()) && a.locator.model.Broken(row) < 0 {
			core = row
		}
	}
	if core = a.locator.complete(s.Combination, core); core == nil {
		return nil, model.Errorf(model.Pos{}, "no valid test holds %s", a.locator.model.Describe(s.Combination))
	}
	group := []model.Row{core}
	for i, changed := range s.Combination {
		row := a.locator.neighbour(core, changed.Param, slices.Concat(s.Combination[:i], s.Combination[i+1:]))
		if row != nil && !slices.ContainsFunc(group, func(r model.Row) bool { return slices.Equal(r, row) }) {
			group = append(group, row)
		}
	}
	return group, a.locator.oracle.Err()
}
