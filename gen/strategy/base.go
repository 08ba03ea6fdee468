package strategy

import (
	"slices"
	"strings"

	"github.com/covary/covary/internal/memory"
	"github.com/covary/covary/model"
)

// vary is base-choice testing: each combination of base values, then that row with
// one value changed at a time. Where the constraints forbid such a row, other
// cells change with it, so that no value goes untested.
func (j *job) vary() ([]model.Row, error) {
	bases, err := j.baseRows()
	if err != nil {
		return nil, err
	}
	least := 1 // row for each change that no constraint can undo
	for _, p := range j.covered {
		if !j.oracle.Constrained(p) {
			least += len(j.changes(p, bases[0]))
		}
	}
	if err := j.checkRoom(float64(least)); err != nil {
		return nil, err
	}
	l, err := j.newList(func() model.Row { return bases[0] })
	if err != nil {
		return nil, err
	}
	for i := 0; i < len(bases) && !l.full(); i++ {
		l.addAround(bases[i])
	}
	return l.rows, l.err()
}

// addAround adds the valid row nearest to a base row, and then a row for each change.
func (l *list) addAround(base model.Row) {
	valid, ok := l.oracle.Complete(nil, base)
	if !ok {
		return
	}
	l.add(valid)
	for _, p := range l.covered {
		for _, v := range l.changes(p, base) {
			if l.full() {
				return
			}
			if !l.oracle.Constrained(p) {
				row := slices.Clone(valid)
				row[p] = v
				l.add(row)
			} else if row, ok := l.oracle.Complete(model.Tuple{{Param: p, Value: int(v)}}, base); ok {
				l.add(row)
			}
		}
	}
}

// changes returns the values that are tried in place of a base row's cell.
func (j *job) changes(p int, base model.Row) []uint16 {
	return slices.DeleteFunc(slices.Clone(j.live[p]), func(v uint16) bool {
		value := &j.model.Params[p].Values[v]
		return v == base[p] || value.Base || value.Role != model.Valid
	})
}

// baseRows returns every combination of base values, valid or not.
func (j *job) baseRows() ([]model.Row, error) {
	rows := []model.Row{make(model.Row, len(j.model.Params))}
	for p := range j.model.Params {
		choices, n := j.choices(p), len(rows)
		if n*len(choices) > model.MaxBaseRows {
			return nil, model.Limitf(j.model.Params[p].Pos, "the base choices combine in more than %d ways; mark fewer", model.MaxBaseRows)
		}
		if len(choices) > 1 {
			if err := memory.Check(float64(2*n*len(choices)*len(j.model.Params)), "mark fewer base choices"); err != nil {
				return nil, err
			}
		}
		for _, row := range rows {
			row[p] = choices[0]
		}
		for _, v := range choices[1:] {
			for _, row := range rows[:n] {
				row = slices.Clone(row)
				row[p], rows = v, append(rows, row)
			}
		}
	}
	return rows, nil
}

// choices returns a parameter's live base values or, if there are none, the first live one as written.
func (j *job) choices(p int) []uint16 {
	marked := slices.DeleteFunc(slices.Clone(j.live[p]), func(v uint16) bool { return !j.model.Params[p].Values[v].Base })
	if len(marked) > 0 {
		return marked
	}
	if written := j.model.Params[p].Written; len(written) > 0 && strings.EqualFold(written[0], "true") {
		return j.live[p][len(j.live[p])-1:]
	}
	return j.live[p][:1]
}
