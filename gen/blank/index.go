package blank

import (
	"slices"

	"github.com/covary/covary/internal/bitset"
	"github.com/covary/covary/internal/memory"
	"github.com/covary/covary/model"
)

// index is a ledger that has, for each value, the rows that hold it.
type index struct {
	model   *model.Model
	goals   []model.Goal
	holders [][]bitset.Set
	levels  []bitset.Sparse // the rows that hold the tuple so far, for each length
	needed  []int           // by parameter: the last row in which its cell was met in a tuple that no other holds
}

func newIndex(m *model.Model, goals []model.Goal, rows []model.Row) (*index, error) {
	x := &index{model: m, goals: goals, holders: make([][]bitset.Set, len(m.Params)), needed: slices.Repeat([]int{-1}, len(m.Params))}
	for p := range x.holders {
		x.holders[p] = make([]bitset.Set, len(m.Params[p].Values))
	}
	var room memory.Gauge
	for i, row := range rows {
		for p, v := range row {
			if x.holders[p][v] == nil {
				if err := room.Add(float64(len(rows)/8), "leave out --dont-care, or lower the strength"); err != nil {
					return nil, err
				}
				x.holders[p][v] = bitset.New(len(rows))
			}
			x.holders[p][v].Add(i)
		}
	}
	return x, nil
}

func (x *index) release(i int, row model.Row, p int) bool {
	if x.needed[p] == i || x.needs(i, row, p) {
		return false
	}
	x.holders[p][row[p]].Remove(i)
	return true
}

// needs reports whether row i alone holds some owed tuple through its cell of p.
func (x *index) needs(i int, row model.Row, p int) bool {
	v := row[p]
	defer func() { row[p] = v }()
	row[p] = model.Free // so that alone passes over it
	for _, g := range x.goals {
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
				others = append(others, bitset.Word{At: at, Bits: bits})
			}
		}
		x.levels[g.Strength-1] = others
		if x.alone(others, i, row, g.Params, g.Strength-1) {
			return true
		}
	}
	return false
}

// alone reports whether so many more cells of row i make a tuple that none of the others holds.
func (x *index) alone(others bitset.Sparse, i int, row model.Row, params []int, more int) bool {
	if more == 0 {
		return len(others) == 0
	}
	for at, p := range params[:max(len(params)-more+1, 0)] {
		if row[p] == model.Free || x.model.Params[p].Values[row[p]].Role != model.Valid {
			continue
		}
		holders := x.holders[p][row[p]]
		if more == 1 && !meets(others, holders) || more > 1 && x.alone(x.narrow(more-1, others, holders), i, row, params[at+1:], more-1) {
			x.needed[p] = i
			return true
		}
	}
	return false
}

func meets(rows bitset.Sparse, holders bitset.Set) bool {
	// Four words at a time, since a branch on each would be hard to predict.
	for ; len(rows) >= 4; rows = rows[4:] {
		if rows[0].Bits&holders[rows[0].At]|rows[1].Bits&holders[rows[1].At]|rows[2].Bits&holders[rows[2].At]|rows[3].Bits&holders[rows[3].At] != 0 {
			return true
		}
	}
	return slices.ContainsFunc(rows, func(w bitset.Word) bool { return w.Bits&holders[w.At] != 0 })
}

// narrow returns the rows that are among the holders, in the space of a level.
func (x *index) narrow(level int, rows bitset.Sparse, holders bitset.Set) bitset.Sparse {
	x.levels[level] = slices.Grow(x.levels[level][:0], len(rows))
	kept, n := x.levels[level][:len(rows)], 0
	for _, w := range rows {
		w.Bits &= holders[w.At]
		kept[n] = w
		n += int((w.Bits | -w.Bits) >> 63) // 1 unless the word is zero, without a branch
	}
	return kept[:n]
}
