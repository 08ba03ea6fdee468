package locate

import (
	"slices"

	"github.com/covary/covary/internal/bitset"
	"github.com/covary/covary/model"
)

// Result is how a test ended.
type Result uint8

const (
	Pass Result = iota
	Fail
	Flaky // it both passed and failed, so it is evidence of neither
)

func (r Result) String() string { return [...]string{"pass", "fail", "flaky"}[r] }

// Test is a complete row that has been run.
type Test struct {
	Row    model.Row
	Result Result
}

// evidence is the distinct tests, in the order given, indexed by value.
type evidence struct {
	passed, failed, flaky []model.Row
	results               map[string]Result
	passing, failing      [][]set // for each parameter and value, the tests that hold it
}

func newEvidence(m *model.Model, tests []Test) *evidence {
	e := &evidence{results: make(map[string]Result, len(tests))}
	var distinct []model.Row
	for _, t := range tests {
		key := t.Row.Key()
		if before, ok := e.results[key]; !ok {
			e.results[key] = t.Result
			distinct = append(distinct, t.Row)
		} else if before != t.Result {
			e.results[key] = Flaky
		}
	}
	lists := [...]*[]model.Row{Pass: &e.passed, Fail: &e.failed, Flaky: &e.flaky}
	for _, row := range distinct {
		list := lists[e.results[row.Key()]]
		*list = append(*list, row)
	}
	e.passing, e.failing = index(m, e.passed), index(m, e.failed)
	return e
}

func index(m *model.Model, rows []model.Row) [][]set {
	n := bitset.Words(len(rows))
	nowhere := make(set, n)
	holders := make([][]set, len(m.Params))
	for p := range m.Params {
		holders[p] = make([]set, len(m.Params[p].Values))
		for i, row := range rows {
			if holders[p][row[p]] == nil {
				holders[p][row[p]] = make(set, n)
			}
			holders[p][row[p]].Add(i)
		}
		for v := range holders[p] {
			if holders[p][v] == nil {
				holders[p][v] = nowhere
			}
		}
	}
	return holders
}

func (e *evidence) tested(row model.Row) bool {
	_, ok := e.results[row.Key()]
	return ok
}

// failures returns the failing tests that hold t.
func (e *evidence) failures(t model.Tuple) set { return holding(e.failing, len(e.failed), t) }

// passes counts the passing tests that hold t.
func (e *evidence) passes(t model.Tuple) int { return holding(e.passing, len(e.passed), t).Count() }

func holding(holders [][]set, tests int, t model.Tuple) set {
	if len(t) == 0 {
		return fullSet(tests)
	}
	s := slices.Clone(holders[t[0].Param][t[0].Value])
	for _, x := range t[1:] {
		meet(s, s, holders[x.Param][x.Value])
	}
	return s
}

// pick returns a row's values of some parameters, in the model's order.
func pick(row model.Row, params []int) model.Tuple {
	t := make(model.Tuple, len(params))
	for i, p := range params {
		t[i] = model.Setting{Param: p, Value: int(row[p])}
	}
	slices.SortFunc(t, func(a, b model.Setting) int { return a.Param - b.Param })
	return t
}

// with returns a copy of row that holds t.
func with(row model.Row, t model.Tuple) model.Row {
	row = slices.Clone(row)
	for _, s := range t {
		row[s.Param] = uint16(s.Value)
	}
	return row
}

func mentions(t model.Tuple, param int) bool {
	return slices.ContainsFunc(t, func(s model.Setting) bool { return s.Param == param })
}
