package blank

import (
	"slices"

	"github.com/covary/covary/internal/combin"
	"github.com/covary/covary/internal/memory"
	"github.com/covary/covary/model"
)

// tally is a ledger that counts the rows that hold each tuple. Unlike an index, it
// takes no longer for a cell when there are more rows.
type tally struct {
	model  *model.Model
	sets   [][]*paramSet // by parameter: those that it is in
	counts []int32
}

// paramSet is a choice of parameters whose tuples are owed.
type paramSet struct {
	params []int
	first  int // of its counts
}

// newTally returns nil if an index promises to be quicker, or the counts would take too much room.
func newTally(m *model.Model, goals []model.Goal, rows []model.Row) *tally {
	var sets float64
	for _, g := range goals {
		sets += combin.Choose(len(g.Params), g.Strength)
	}
	// For each row a tally goes through every set, and an index through a word for each 64 rows and each cell.
	if sets > float64(len(m.Params))*float64(len(rows))/256 {
		return nil
	}
	t := &tally{model: m, sets: make([][]*paramSet, len(m.Params))}
	var all []*paramSet
	var size float64
	for _, g := range goals {
		for params := range combin.Subsets(g.Params, g.Strength) {
			tuples := 1.0
			for _, p := range params {
				tuples = float64(tuples * float64(len(m.Params[p].Values)))
			}
			all, size = append(all, &paramSet{slices.Clone(params), int(size)}), size+tuples
		}
	}
	if size > 4*sets*float64(len(rows)) || memory.Check(4*size, "") != nil {
		return nil
	}
	t.counts = make([]int32, int(size))
	for _, set := range all {
		for _, p := range set.params {
			t.sets[p] = append(t.sets[p], set)
		}
		for _, row := range rows {
			if at := t.find(set, row); at >= 0 {
				t.counts[at]++
			}
		}
	}
	return t
}

// find returns the position in counts of the row's tuple, or -1 if a cell is free or not Valid.
func (t *tally) find(set *paramSet, row model.Row) int {
	code := 0
	for _, p := range set.params {
		values, v := t.model.Params[p].Values, int(row[p])
		if v >= len(values) || values[v].Role != model.Valid {
			return -1
		}
		code = code*len(values) + v
	}
	return set.first + code
}

func (t *tally) release(_ int, row model.Row, p int) bool {
	for _, set := range t.sets[p] {
		if at := t.find(set, row); at >= 0 && t.counts[at] == 1 {
			return false
		}
	}
	for _, set := range t.sets[p] {
		if at := t.find(set, row); at >= 0 {
			t.counts[at]--
		}
	}
	return true
}
