package strategy

import (
	"slices"
	"strings"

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
	l, err := j.newList(func() model.Row { return bases[0] })
	if err != nil {
		return nil, err
	}
	add := func(change model.Tuple, base model.Row) {
		if l.full() {
			return
		}
		if row, ok := j.oracle.Complete(change, base); ok {
			l.add(row)
		}
	}
	for _, base := range bases {
		add(nil, base)
		for _, p := range j.covered {
			for _, v := range j.live[p] {
				if value := &j.model.Params[p].Values[v]; v != base[p] && !value.Base && value.Role == model.Valid {
					add(model.Tuple{{Param: p, Value: int(v)}}, base)
				}
			}
		}
		if err := j.checkRoom(float64(len(l.rows))); err != nil {
			return nil, err
		}
	}
	return l.rows, j.oracle.Err()
}

// baseRows returns every combination of base values, valid or not.
func (j *job) baseRows() ([]model.Row, error) {
	rows := []model.Row{make(model.Row, len(j.model.Params))}
	for p := range j.model.Params {
		choices, n := j.choices(p), len(rows)
		if n*len(choices) > model.MaxBaseRows {
			return nil, model.Limitf(j.model.Params[p].Pos, "the base choices combine in more than %d ways; mark fewer", model.MaxBaseRows)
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
