package strategy

import (
	"cmp"

	"github.com/covary/covary/internal/memory"
	"github.com/covary/covary/model"
)

// list is complete rows that start with the fixed ones. No other row repeats an earlier one.
type list struct {
	*job
	rows []model.Row
	seen map[string]bool
	key  model.Row

	room    memory.Gauge
	tooLong error // once set, the list is full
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
	if l.tooLong == nil {
		l.tooLong = cmp.Or(checkRows(float64(len(l.rows))), l.room.Add(l.rowBytes(), advice))
	}
	return true
}

// full reports whether the row budget is spent, or the list has failed.
func (l *list) full() bool { return l.MaxRows > 0 && len(l.rows) >= l.MaxRows || l.err() != nil }

func (l *list) err() error { return cmp.Or(l.tooLong, l.oracle.Err()) }

const advice = "set a row budget, or choose another algorithm"

// checkRoom refuses beforehand a list of so many rows, or of the budget if that is less.
func (j *job) checkRoom(rows float64) error {
	if j.MaxRows > 0 {
		rows = min(rows, float64(j.MaxRows))
	}
	return cmp.Or(checkRows(rows), memory.Check(rows*j.rowBytes(), advice))
}

func checkRows(rows float64) error {
	if rows > model.MaxRows {
		return model.Limitf(model.Pos{}, "this would take about %.2g rows, and the limit is %d; %s", rows, model.MaxRows, advice)
	}
	return nil
}

// rowBytes is the memory that a row takes in the list, in its keys and in the engine.
func (j *job) rowBytes() float64 { return float64(400 + 12*len(j.model.Params)) }
