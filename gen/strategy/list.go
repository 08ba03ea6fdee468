package strategy

import (
	"github.com/covary/covary/internal/memory"
	"github.com/covary/covary/model"
)

// list is complete rows that start with the fixed ones. No other row repeats an earlier one.
type list struct {
	*job
	rows []model.Row
	seen map[string]bool
	key  model.Row
}

func (j *job) emptyList() *list {
	return &list{job: j, seen: map[string]bool{}, key: make(model.Row, len(j.covered))}
}

// distinct drops the rows that repeat an earlier one, unless they are fixed.
func (j *job) distinct(rows []model.Row) []model.Row {
	l := j.emptyList()
	for r, row := range rows {
		if !l.add(row) && r < len(j.Fixed) {
			l.rows = append(l.rows, row)
		}
	}
	return l.rows
}

// newList completes each fixed row near the one that near returns.
func (j *job) newList(near func() model.Row) (*list, error) {
	l := j.emptyList()
	for r, fixed := range j.Fixed {
		row, ok := j.oracle.Complete(fixed.Settings(), near())
		if err := j.oracle.Err(); err != nil {
			return nil, err
		} else if !ok {
			return nil, model.Errorf(model.Pos{}, "given row %d breaks the constraints", r+1)
		}
		if !l.add(row) {
			l.rows = append(l.rows, row)
		}
	}
	return l, nil
}

// add appends a row, unless an earlier one has the same values for the parameters to cover.
func (l *list) add(row model.Row) bool {
	for i, p := range l.covered {
		l.key[i] = row[p]
	}
	key := l.key.Key()
	if l.seen[key] {
		return false
	}
	l.seen[key], l.rows = true, append(l.rows, row)
	return true
}

// full reports whether the row budget is spent.
func (l *list) full() bool { return l.MaxRows > 0 && len(l.rows) >= l.MaxRows }

// checkRoom refuses a list of so many rows if it is past the limits.
func (j *job) checkRoom(rows float64) error {
	const advice = "set a row budget, or choose another algorithm"
	if rows > model.MaxRows {
		return model.Limitf(model.Pos{}, "this would take about %.2g rows, and the limit is %d; %s", rows, model.MaxRows, advice)
	}
	const perRow, perCell = 400, 12 // in the list, in its keys and in the engine
	return memory.Check(rows*float64(perRow+perCell*len(j.model.Params)), advice)
}
