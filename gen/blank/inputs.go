package blank

import (
	"context"
	"slices"

	"github.com/covary/covary/gen/negative"
	"github.com/covary/covary/model"
)

// Inputs frees the cells that no owed tuple needs and where every valid value is
// allowed, however the row's other free cells are filled. The rows start with the
// fixed ones, whose given cells stay.
func Inputs(ctx context.Context, m *model.Model, goals []model.Goal, rows, fixed []model.Row) error {
	rules, stays := rulesOf(m)
	for _, part := range negative.Split(m, goals, rows) {
		members := make([]model.Row, len(part.Members))
		for i, r := range part.Members {
			members[i] = rows[r]
		}
		held, err := newLedger(m, part.Goals, members)
		if err != nil {
			return err
		}
		// Late rows cover least, so they have most to give up.
		for i, row := range slices.Backward(members) {
			if err := ctx.Err(); err != nil {
				return err
			}
			for p, v := range row {
				if stays[p] || given(fixed, part.Members[i], p) || m.Params[p].Values[v].Role != model.Valid {
					continue
				}
				if anyWillDo(m, rules[p], row, p) && held.release(i, row, p) {
					row[p] = model.Free
				}
			}
		}
	}
	return nil
}

// ledger knows which owed tuples the rows of one part hold.
type ledger interface {
	// release gives up the tuples through a cell of the i-th row, unless no other row
	// holds one of them. It reports whether it did.
	release(i int, row model.Row, param int) bool
}

func newLedger(m *model.Model, goals []model.Goal, rows []model.Row) (ledger, error) {
	if t := newTally(m, goals, rows); t != nil {
		return t, nil
	}
	return newIndex(m, goals, rows)
}

// anyWillDo reports whether the rules would always hold if a cell were free too.
func anyWillDo(m *model.Model, rules []*model.Expr, row model.Row, param int) bool {
	defer func(v uint16) { row[param] = v }(row[param])
	row[param] = model.Free
	return !slices.ContainsFunc(rules, func(e *model.Expr) bool { return !always(m, e, row) })
}

// rulesOf returns the constraints on each parameter, and the parameters whose cells are never
// freed: those without a choice, those of set-ups, and those that decide an expected result.
func rulesOf(m *model.Model) (rules [][]*model.Expr, stays []bool) {
	rules, stays = make([][]*model.Expr, len(m.Params)), make([]bool, len(m.Params))
	for p, param := range m.Params {
		stays[p] = param.Output || len(param.Values) < 2 || m.Substitutions != nil && slices.Contains(m.Substitutions.Params, p)
	}
	for _, sub := range m.SubModels {
		for _, p := range sub.Params {
			stays[p] = true
		}
	}
	for _, c := range m.Constraints {
		params := c.Expr.Params()
		decides := slices.ContainsFunc(params, func(p int) bool { return m.Params[p].Output })
		for _, p := range params {
			rules[p], stays[p] = append(rules[p], c.Expr), stays[p] || decides
		}
	}
	return rules, stays
}
