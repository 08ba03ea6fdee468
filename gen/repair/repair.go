// Package repair finds the fewest cells that must change to make a row valid.
package repair

import (
	"context"
	"slices"

	"github.com/covary/covary/flatten"
	"github.com/covary/covary/model"
	"github.com/covary/covary/solver"
)

// The search for a smaller repair stops after so many solves for one row. The
// repair found until then frees no cell needlessly, though another may free fewer.
const mostSolves = 2_000

// Mender repairs rows of one model.
type Mender struct {
	ctx     context.Context
	sat     *solver.SAT
	values  [][]solver.Lit
	invalid model.Tuple
	bans    []solver.Lit // of the invalid values that the row at hand may not hold
	until   int          // the solver's count of calls at which the search stops
	err     error
}

// New returns a Mender, or a *model.VoidError if no row can be valid.
func New(ctx context.Context, m *model.Model) (*Mender, error) {
	oracle, err := solver.New(ctx, m.Positive(), solver.Options{})
	if err != nil {
		return nil, err
	}
	oracle.Close()
	cnf, err := flatten.Model(m)
	if err != nil {
		return nil, err
	}
	cnf = cnf.Plain()
	r := &Mender{ctx: ctx, sat: solver.NewSAT(cnf.Vars), values: cnf.Values}
	for i := range cnf.Clauses.Len() {
		r.sat.Add(cnf.Clauses.At(i)...)
	}
	for p := range m.Params {
		for v := range m.Params[p].Values {
			if m.Params[p].Values[v].Role == model.Invalid {
				r.invalid = append(r.invalid, model.Setting{Param: p, Value: v})
			}
		}
	}
	return r, nil
}

// Free returns the fewest parameters whose cells must be freed so that the row can
// be completed with valid values, and holds at most one invalid value.
func (r *Mender) Free(row model.Row) ([]int, error) {
	var cells []solver.Lit
	for _, s := range row.Settings() {
		cells = append(cells, r.lit(s))
	}
	// Each invalid value of the row is tried as the one that stays.
	staying := slices.DeleteFunc(slices.Clone(r.invalid), func(s model.Setting) bool { return int(row[s.Param]) != s.Value })
	if len(staying) == 0 {
		staying = model.Tuple{{Param: -1}}
	}
	var best []solver.Lit
	for _, stays := range staying {
		r.bans = r.bans[:0]
		for _, s := range r.invalid {
			if s != stays {
				r.bans = append(r.bans, r.lit(s).Not())
			}
		}
		if kept := r.keepMost(cells); len(kept) > len(best) {
			best = kept
		}
	}
	var params []int
	for _, s := range row.Settings() {
		if !slices.Contains(best, r.lit(s)) {
			params = append(params, s.Param)
		}
	}
	return params, r.err
}

func (r *Mender) lit(s model.Setting) solver.Lit { return r.values[s.Param][s.Value] }

// keepMost returns as many of the cells as one valid row can hold.
func (r *Mender) keepMost(cells []solver.Lit) []solver.Lit {
	kept, dropped := cells, []solver.Lit(nil)
	for conflict := r.conflict(kept); len(conflict) > 0; conflict = r.conflict(kept) {
		last := conflict[len(conflict)-1]
		kept, dropped = without(kept, last), append(dropped, last)
	}
	for _, l := range dropped {
		if more := append(slices.Clip(kept), l); len(r.conflict(more)) == 0 {
			kept = more
		}
	}
	r.until = r.sat.Calls + mostSolves
	for drops := 1; drops < len(cells)-len(kept); drops++ {
		if better, found := r.search(cells, nil, drops); found {
			return better
		}
	}
	return kept
}

// search tries to mend cells by dropping so many, none of them spared. One of each conflict has to go.
func (r *Mender) search(cells, spared []solver.Lit, drops int) (kept []solver.Lit, found bool) {
	if r.sat.Calls >= r.until || r.err != nil {
		return nil, false
	}
	conflict := r.conflict(cells)
	if len(conflict) == 0 || drops == 0 {
		return cells, len(conflict) == 0
	}
	for _, l := range slices.Backward(conflict) {
		if slices.Contains(spared, l) {
			continue
		}
		if kept, found = r.search(without(cells, l), spared, drops-1); found {
			break
		}
		spared = append(slices.Clip(spared), l)
	}
	return kept, found
}

// conflict returns cells that cannot all stay, or none if all can.
func (r *Mender) conflict(cells []solver.Lit) []solver.Lit {
	ok, err := r.sat.Solve(r.ctx, slices.Concat(r.bans, cells)...)
	if err != nil {
		r.err = err
	}
	if ok || err != nil {
		return nil
	}
	core := r.sat.Core()
	return slices.DeleteFunc(slices.Clone(cells), func(l solver.Lit) bool {
		_, in := slices.BinarySearch(core, l)
		return !in
	})
}

func without(lits []solver.Lit, l solver.Lit) []solver.Lit {
	return slices.DeleteFunc(slices.Clone(lits), func(other solver.Lit) bool { return other == l })
}
