package repair

import (
	"context"
	"slices"

	"github.com/covary/covary/flatten"
	"github.com/covary/covary/model"
	"github.com/covary/covary/solver"
)

// The budget for one row. A solve takes time in proportion to the variables.
const mostSolves, mostVariableSolves = 2_000, 200_000

// search looks for the smallest repair by iterative deepening on the solver's cores.
type search struct {
	ctx    context.Context
	sat    *solver.SAT
	values [][]solver.Lit
	budget int

	bans  []solver.Lit
	until int // the solver's count of calls at which to stop
	err   error
}

// newSearch returns nil for a model that is too large for clauses.
func newSearch(ctx context.Context, m *model.Model) *search {
	cnf, err := flatten.Model(m)
	if err != nil {
		return nil
	}
	cnf = cnf.Plain()
	s := &search{ctx: ctx, sat: solver.NewSAT(cnf.Vars), values: cnf.Values, budget: min(mostSolves, mostVariableSolves/(cnf.Vars+1))}
	for i := range cnf.Clauses.Len() {
		s.sat.Add(cnf.Clauses.At(i)...)
	}
	return s
}

func (s *search) lit(at model.Setting) solver.Lit { return s.values[at.Param][at.Value] }

// improve returns as many cells as a row without the banned values can hold, or best if it finds no more than that.
func (s *search) improve(cells, banned, best model.Tuple) (model.Tuple, error) {
	s.bans, s.until = s.bans[:0], s.sat.Calls+s.budget
	for _, at := range banned {
		s.bans = append(s.bans, s.lit(at).Not())
	}
	for drops := 1; drops < len(cells)-len(best); drops++ {
		if kept, found := s.drop(cells, nil, drops); found {
			return kept, nil
		}
	}
	return best, s.err
}

// drop tries to mend cells by dropping so many, none of them spared. One of each conflict has to go.
func (s *search) drop(cells, spared model.Tuple, drops int) (kept model.Tuple, found bool) {
	if s.sat.Calls >= s.until || s.err != nil {
		return nil, false
	}
	assumed := slices.Clone(s.bans)
	for _, at := range cells {
		assumed = append(assumed, s.lit(at))
	}
	if found, s.err = s.sat.Solve(s.ctx, assumed...); found || drops == 0 || s.err != nil {
		return cells, found
	}
	core := s.sat.Core()
	for _, at := range slices.Backward(cells) {
		if _, in := slices.BinarySearch(core, s.lit(at)); !in || slices.Contains(spared, at) {
			continue
		}
		if kept, found = s.drop(without(cells, at), spared, drops-1); found || s.sat.Calls >= s.until {
			break
		}
		spared = append(slices.Clip(spared), at)
	}
	return kept, found
}
