// Package mft finds a model's minimum forbidden tuples (Yu, Duan, Lei, Kacker and
// Kuhn): the combinations that no valid row holds, though one holds each smaller
// part of them. A partial row can be completed exactly when it holds none.
package mft

import (
	"cmp"
	"context"
	"slices"

	"github.com/covary/covary/flatten"
	"github.com/covary/covary/model"
)

// Derive returns all minimum forbidden tuples of one of m.Parts(), shortest first
// and then by parameter and value. If the part is void, that is the empty tuple alone.
//
// Their number can grow exponentially, so the work is bounded: past budget steps,
// of some tens of nanoseconds each, the error is a *model.LimitError.
func Derive(ctx context.Context, m *model.Model, part model.Part, budget int) ([]model.Tuple, error) {
	cnf, err := flatten.Model(m.Only(part))
	if err != nil {
		return nil, err
	}
	d := newDeriver(ctx, cnf, budget)
	d.state(cnf)
	d.close(d.domains[len(part.Params):], true)
	d.close(d.domains[:len(part.Params)], false)
	switch {
	case d.void:
		return []model.Tuple{{}}, nil
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case d.stopped():
		return nil, model.Limitf(m.Constraints[part.Constraints[0]].Pos,
			"this constraint and those linked to it, on %d parameters, have too many minimum forbidden tuples to derive; use --validity auto or sat", len(part.Params))
	}
	var tuples []model.Tuple
	for _, t := range d.tuples {
		if t.lits == nil {
			continue
		}
		tuple := make(model.Tuple, len(t.lits))
		for i, l := range t.lits {
			tuple[i] = model.Setting{Param: part.Params[d.setting[l].Param], Value: d.setting[l].Value}
		}
		tuples = append(tuples, tuple)
	}
	slices.SortFunc(tuples, compare)
	return tuples, nil
}

func compare(a, b model.Tuple) int {
	if len(a) != len(b) {
		return len(a) - len(b)
	}
	return slices.CompareFunc(a, b, func(x, y model.Setting) int { return cmp.Or(x.Param-y.Param, x.Value-y.Value) })
}
