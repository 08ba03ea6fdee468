package function

import (
	"encoding/binary"
	"errors"
	"slices"

	"go.starlark.net/starlark"

	"github.com/covary/covary/internal/memory"
	"github.com/covary/covary/model"
)

// Block says which values each parameter may have. A parameter that is in
// neither list is not restricted.
type Block struct {
	Fixed [][]int   // by parameter: the positions of values that are always allowed
	Calls [][]*Call // by parameter: the calls whose results are allowed too
}

// Table holds the values of one parameter for each combination of the parameters that its calls read.
type Table struct {
	Param int
	Calls []*Call

	args     []int
	domains  [][]int // of each argument
	cells    []int32 // a position in sets for each combination, the last argument changing fastest
	sets     interned[int]
	failures []failure
}

type failure struct {
	cell int
	err  error
}

// interned numbers lists, so that equal ones are stored once.
type interned[T int | int32] struct {
	lists [][]T
	ids   map[string]int32
	key   []byte
}

func (s *interned[T]) id(list []T) int32 {
	s.key = s.key[:0]
	for _, n := range list {
		s.key = binary.AppendVarint(s.key, int64(n))
	}
	id, ok := s.ids[string(s.key)]
	if !ok {
		if s.ids == nil {
			s.ids = map[string]int32{}
		}
		id = int32(len(s.lists))
		s.ids[string(s.key)], s.lists = id, append(s.lists, slices.Clone(list))
	}
	return id
}

// Tabulate makes a table for each parameter of the block that has calls, arguments
// first. It calls done, if that is set, as each parameter has got its values.
func (e *Evaluator) Tabulate(b Block, done func(param int) error) ([]*Table, error) {
	order, err := inOrder(b.Calls, func(p int) string { return e.model.Params[p].Name })
	if err != nil {
		return nil, err
	}
	// reach has the values that each parameter can take in the block; nil means all.
	reach := slices.Clone(b.Fixed)
	var tables []*Table
	for _, p := range order {
		t := &Table{Param: p, Calls: b.Calls[p], args: columns(b.Calls[p]...)}
		for _, a := range t.args {
			if reach[a] == nil {
				for v := range e.model.Params[a].Values {
					reach[a] = append(reach[a], v)
				}
			}
			t.domains = append(t.domains, reach[a])
		}
		if err := e.fill(t, b.Fixed[p]); err != nil {
			return nil, err
		}
		reach[p] = slices.Compact(slices.Sorted(slices.Values(slices.Concat(t.sets.lists...))))
		if done != nil {
			if reach[p], err = nil, done(p); err != nil {
				return nil, err
			}
		}
		tables = append(tables, t)
	}
	return tables, nil
}

// fill calls the functions for each combination. One that holds an invalid value
// is not put to them: it belongs to a negative test, which has no right answer.
func (e *Evaluator) fill(t *Table, fixed []int) error {
	size := 1
	for _, d := range t.domains {
		size = min(size*len(d), model.MaxCalls+1)
	}
	if e.program.calls += size; e.program.calls > model.MaxCalls {
		return model.Limitf(t.Calls[0].Pos, "the functions have more than %d combinations of arguments; split %s, or make it a substitution", model.MaxCalls, t.Calls[0].Text)
	}
	const perCell = 100 // bytes, with its share of the diagram
	if err := memory.Check(perCell*float64(e.program.calls), "split "+t.Calls[0].Text+", or make it a substitution"); err != nil {
		return err
	}
	t.cells = make([]int32, size)
	row, at := make([]starlark.Value, len(e.model.Params)), model.FreeRow(len(e.model.Params))
	var set []int
	for cell := range t.cells {
		t.decode(e.model, cell, at)
		negative := false
		for _, a := range t.args {
			if row[a] = starlark.None; int(at[a]) < len(e.model.Params[a].Values) {
				row[a] = e.domain(a).values[at[a]]
				negative = negative || e.model.Params[a].Values[at[a]].Role == model.Invalid
			}
		}
		set = append(set[:0], fixed...)
		var err error
		for i := 0; i < len(t.Calls) && !negative && err == nil; i++ {
			set, err = e.appendResults(set, t.Param, t.Calls[i], row)
		}
		if _, isFault := errors.AsType[*model.Diagnostic](err); isFault {
			// No valid row will have this combination, so any result will do: it keeps the first.
			t.failures = append(t.failures, failure{cell, err})
			continue
		} else if err != nil {
			return err
		}
		if len(set) == 0 {
			set, e.domains[t.Param].optional = append(set, absent), true
		}
		slices.Sort(set)
		t.cells[cell] = t.sets.id(slices.Compact(set))
	}
	if len(t.failures) > 0 && !slices.ContainsFunc(t.sets.lists, func(set []int) bool { return set[0] != absent }) {
		return t.failures[0].err
	}
	return nil
}

// decode writes a cell's combination into a row. Absent becomes the position
// that it has or will have: see Param.AllowInapplicable.
func (t *Table) decode(m *model.Model, cell int, row model.Row) {
	for i, a := range slices.Backward(t.args) {
		n := len(t.domains[i])
		row[a], cell = uint16(position(&m.Params[a], t.domains[i][cell%n])), cell/n
	}
}

func position(p *model.Param, v int) int {
	if v != absent {
		return v
	}
	if v = p.Inapplicable(); v >= 0 {
		return v
	}
	return len(p.Values)
}

// appendResults makes one call, which may return a value, several, or None.
func (e *Evaluator) appendResults(set []int, p int, c *Call, row []starlark.Value) ([]int, error) {
	args := c.bind(make(starlark.Tuple, 0, len(c.args)), row)
	result, err := e.program.run(e.program.thread, c, args)
	if e.program.thread.Steps > model.MaxAllSteps {
		return set, model.Limitf(c.Pos, "the functions take more than %d steps in all; give %s fewer combinations, or less to do", model.MaxAllSteps, c.Text)
	}
	if err != nil || result == starlark.None {
		return set, err
	}
	add := func(result starlark.Value) error {
		written, err := spell(result)
		if err != nil {
			return model.Errorf(c.Pos, "%s returns %v", c.with(args), err)
		}
		v, fits, err := e.addResult(p, result, written)
		if set = append(set, v); !fits {
			return model.Errorf(c.Pos, "%s returns %s, which does not fit the type of %q", c.with(args), result, e.model.Params[p].Name)
		}
		return err
	}
	several, ok := result.(starlark.Sequence)
	if _, isDict := result.(starlark.Mapping); !ok || isDict {
		err = add(result)
		return set, err
	}
	if e.program.thread.Steps += uint64(several.Len()); several.Len() > model.MaxValues {
		return set, model.Limitf(c.Pos, "%s returns more than %d values", c.with(args), model.MaxValues)
	}
	for result := range starlark.Elements(several) {
		if err := add(result); err != nil {
			return set, err
		}
	}
	return set, nil
}

// Failure returns the error of the first call that failed, leaving out those whose
// arguments break one of the conditions that concern nothing else.
func (t *Table) Failure(m *model.Model, conditions []*model.Expr) error {
	if len(t.failures) == 0 {
		return nil
	}
	conditions = slices.DeleteFunc(slices.Clone(conditions), func(c *model.Expr) bool {
		return slices.ContainsFunc(c.Params(), func(p int) bool { return !slices.Contains(t.args, p) })
	})
	row := model.FreeRow(len(m.Params))
	for _, f := range t.failures {
		t.decode(m, f.cell, row)
		if !slices.ContainsFunc(conditions, func(c *model.Expr) bool { return !m.Holds(c, row) }) {
			return f.err
		}
	}
	return nil
}
