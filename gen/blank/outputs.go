// Package blank frees the cells of a finished suite whose values say nothing:
// expected results that the constraints leave open, and inputs that do not matter.
package blank

import (
	"context"
	"slices"

	"github.com/covary/covary/model"
	"github.com/covary/covary/solver"
)

// Outputs frees each output cell for which a row's other cells allow a second
// value. The rows start with the fixed ones, whose given cells stay.
func Outputs(ctx context.Context, m *model.Model, rows, fixed []model.Row, opt solver.Options) error {
	var outputs []int
	for p := range m.Params {
		if m.Params[p].Output {
			outputs = append(outputs, p)
		}
	}
	if outputs == nil {
		return nil
	}
	oracle, err := solver.New(ctx, m, opt)
	if err != nil {
		return err
	}
	defer oracle.Close()
	for r, row := range rows {
		known := slices.DeleteFunc(row.Settings(), func(s model.Setting) bool {
			return !oracle.Constrained(s.Param) || m.Params[s.Param].Output && !given(fixed, r, s.Param)
		})
		for _, p := range outputs {
			for v := 0; v < len(m.Params[p].Values) && row[p] != model.Free && !given(fixed, r, p); v++ {
				if v != int(row[p]) && m.Params[p].Values[v].Role != model.Invalid && oracle.Possible(append(known, model.Setting{Param: p, Value: v})) {
					row[p] = model.Free
				}
			}
		}
	}
	return oracle.Err()
}

func given(fixed []model.Row, r, param int) bool {
	return r < len(fixed) && fixed[r][param] != model.Free
}
