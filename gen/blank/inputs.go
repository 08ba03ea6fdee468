package blank

import (
	"context"
	"slices"

	"github.com/covary/covary/gen/negative"
	"github.com/covary/covary/internal/bitset"
	"github.com/covary/covary/model"
)

// Inputs frees the cells that no owed tuple needs and where every valid value is
// allowed, however the row's other free cells are filled. The rows start with the
// fixed ones, whose given cells stay.
func Inputs(ctx context.Context, m *model.Model, goals []model.Goal, rows, fixed []model.Row) error {
	rules, stays := rulesOf(m)
	for _, part := range negative.Split(m, goals, rows) {
		x := newIndex(m, rows, part.Members)
		// Late rows cover least, so they have most to give up.
		for i, r := range slices.Backward(part.Members) {
			if err := ctx.Err(); err != nil {
				return err
			}
			row := rows[r]
			clear(x.needed)
			for p, v := range row {
				if stays[p] || x.needed[p] || given(fixed, r, p) || m.Params[p].Values[v].Role != model.Valid {
					continue
				}
				row[p] = model.Free
				if slices.ContainsFunc(rules[p], func(e *model.Expr) bool { return !always(m, e, row) }) || x.needs(part.Goals, i, row, p, v) {
					row[p] = v
				} else {
					x.holders[p][v].Remove(i)
				}
			}
		}
	}
	return nil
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

// index holds, for each value, the rows of one part that hold it.
type index struct {
	model   *model.Model
	holders [][]bitset.Set
	levels  [][]word // the rows that hold the tuple so far, for each length
	needed  []bool   // by parameter: cells of the row at hand that lie in a tuple found to be its alone
}

// word is a non-zero word of a set of rows.
type word struct {
	at   int
	bits uint64
}

func newIndex(m *model.Model, rows []model.Row, members []int) *index {
	x := &index{model: m, holders: make([][]bitset.Set, len(m.Params)), needed: make([]bool, len(m.Params))}
	for p := range x.holders {
		x.holders[p] = make([]bitset.Set, len(m.Params[p].Values))
	}
	for i, r := range members {
		for p, v := range rows[r] {
			if x.holders[p][v] == nil {
				x.holders[p][v] = bitset.New(len(members))
			}
			x.holders[p][v].Add(i)
		}
	}
	return x
}

// needs reports whether row i alone holds some owed tuple with value v of p. That cell is free in row.
func (x *index) needs(goals []model.Goal, i int, row model.Row, p int, v uint16) bool {
	for _, g := range goals {
		if _, named := slices.BinarySearch(g.Params, p); !named {
			continue
		}
		for len(x.levels) < g.Strength {
			x.levels = append(x.levels, nil)
		}
		others := x.levels[g.Strength-1][:0]
		for at, bits := range x.holders[p][v] {
			if at == i/64 {
				bits &^= 1 << (i % 64)
			}
			if bits != 0 {
				others = append(others, word{at, bits})
			}
		}
		x.levels[g.Strength-1] = others
		if x.alone(others, row, g.Params, g.Strength-1) {
			return true
		}
	}
	return false
}

// alone reports whether so many more of the row's cells make a tuple that none of the others holds.
func (x *index) alone(others []word, row model.Row, params []int, more int) bool {
	if more == 0 {
		return len(others) == 0
	}
	for at, p := range params[:max(len(params)-more+1, 0)] {
		if row[p] == model.Free || x.model.Params[p].Values[row[p]].Role != model.Valid {
			continue
		}
		holders, fewer := x.holders[p][row[p]], x.levels[more-1][:0]
		for _, w := range others {
			if w.bits &= holders[w.at]; w.bits != 0 {
				if fewer = append(fewer, w); more == 1 {
					break
				}
			}
		}
		x.levels[more-1] = fewer
		if x.alone(fewer, row, params[at+1:], more-1) {
			x.needed[p] = true
			return true
		}
	}
	return false
}
