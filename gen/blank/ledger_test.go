package blank

import (
	"slices"
	"testing"

	"github.com/covary/covary/internal/combin"
	"github.com/covary/covary/internal/rng"
	"github.com/covary/covary/model"
)

// alone reports whether only row i holds some tuple of valid values through its cell of p.
func alone(m *model.Model, goal model.Goal, rows []model.Row, i, p int) bool {
	for params := range combin.Subsets(goal.Params, goal.Strength) {
		tuple := slices.DeleteFunc(rows[i].Settings(), func(s model.Setting) bool {
			return !slices.Contains(params, s.Param) || m.Params[s.Param].Values[s.Value].Role != model.Valid
		})
		holds := func(row model.Row) bool { return row.Holds(tuple) }
		if len(tuple) == len(params) && slices.Contains(params, p) && !slices.ContainsFunc(rows[:i], holds) && !slices.ContainsFunc(rows[i+1:], holds) {
			return true
		}
	}
	return false
}

func TestLedgersReleaseWhatOtherRowsHold(t *testing.T) {
	for strength := 1; strength <= 3; strength++ {
		r, values := rng.Rand(strength), make([]model.Value, []int{1: 300, 20, 8}[strength])
		values[0].Role = model.NotApplicable
		m := &model.Model{Params: slices.Repeat([]model.Param{{Values: values}}, 5)}
		goals := []model.Goal{{Params: []int{0, 1, 3, 4}, Strength: strength}}
		rows := make([]model.Row, 400)
		for i := range rows {
			for range m.Params {
				rows[i] = append(rows[i], uint16(r.Intn(len(values))))
			}
		}
		counts := newTally(m, goals, rows)
		sets, err := newIndex(m, goals, rows)
		if counts == nil || err != nil {
			t.Fatal("a ledger is missing", err)
		}
		for i, row := range slices.Backward(rows) {
			for p, v := range row {
				if v == 0 {
					continue
				}
				want := !alone(m, goals[0], rows, i, p)
				if a, b := counts.release(i, row, p), sets.release(i, row, p); a != want || b != want {
					t.Fatalf("strength %d, row %d, cell %d: the tally says %v and the index %v, want %v", strength, i, p, a, b, want)
				}
				if want {
					row[p] = model.Free
				}
			}
		}
	}
}
