// Package repair finds the fewest cells that must change to make a row valid.
package repair

import (
	"context"
	"slices"

	"github.com/covary/covary/model"
	"github.com/covary/covary/solver"
)

// Mender repairs rows of one model.
type Mender struct {
	oracle  *solver.Oracle
	search  *search // nil if the model cannot be flattened
	invalid model.Tuple
}

// New returns a Mender, or a *model.VoidError if no row can be valid.
func New(ctx context.Context, m *model.Model) (*Mender, error) {
	invalid := m.InvalidValues()
	oracle, err := solver.New(ctx, m.Positive(), solver.Options{})
	if err == nil && len(invalid) > 0 { // that one has shown that some row needs no invalid value
		oracle.Close()
		oracle, err = solver.New(ctx, m, solver.Options{})
	}
	if err != nil {
		return nil, err
	}
	return &Mender{oracle, newSearch(ctx, m), invalid}, nil
}

// Close releases the solver.
func (r *Mender) Close() { r.oracle.Close() }

// Free returns the fewest parameters whose cells must be freed so that the row can
// be completed with valid values, and holds at most one invalid value. If the search
// runs out of budget, no cell is freed needlessly, but fewer might do.
func (r *Mender) Free(row model.Row) (params []int, err error) {
	cells := slices.DeleteFunc(row.Settings(), func(s model.Setting) bool { return !r.oracle.Live(s) })
	backward := slices.Clone(cells)
	slices.Reverse(backward)
	// Each invalid value of the row is tried as the one that stays.
	staying := slices.DeleteFunc(slices.Clone(r.invalid), func(s model.Setting) bool { return int(row[s.Param]) != s.Value })
	if len(staying) == 0 {
		staying = model.Tuple{{Param: -1}}
	}
	var best model.Tuple
	for _, stays := range staying {
		banned := without(r.invalid, stays)
		for _, order := range []model.Tuple{cells, backward} {
			if kept := r.keepInOrder(order, banned); len(kept) > len(best) {
				best = kept
			}
		}
		if r.search != nil {
			if best, err = r.search.improve(cells, banned, best); err != nil {
				return nil, err
			}
		}
	}
	lost := slices.Clone(row)
	for _, s := range best {
		lost[s.Param] = model.Free
	}
	for _, s := range lost.Settings() {
		params = append(params, s.Param)
	}
	return params, r.oracle.Err()
}

// keepInOrder keeps each cell that fits beside those kept before it.
func (r *Mender) keepInOrder(cells, banned model.Tuple) (kept model.Tuple) {
	witness := r.oracle.NewWitness()
	hold := func(l solver.Lit) bool {
		ok := r.oracle.Force(witness, []solver.Lit{l})
		if ok {
			witness.Pin(l)
		}
		return ok
	}
	for _, s := range banned {
		hold(r.oracle.Lit(s).Not())
	}
	for _, s := range cells {
		if hold(r.oracle.Lit(s)) {
			kept = append(kept, s)
		}
	}
	return kept
}

func without(t model.Tuple, s model.Setting) model.Tuple {
	return slices.DeleteFunc(slices.Clone(t), func(other model.Setting) bool { return other == s })
}
