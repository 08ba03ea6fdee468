package locate

import (
	"cmp"
	"slices"

	"github.com/covary/covary/model"
)

// testable narrows m to the rows that are tests: those with at most one invalid value.
func testable(m *model.Model) *model.Model {
	var invalid []*model.Expr
	for p, param := range m.Params {
		for v, value := range param.Values {
			if value.Role == model.Invalid {
				invalid = append(invalid, model.Is(p, v))
			}
		}
	}
	if len(invalid) < 2 {
		return m
	}
	atMostOne := model.Call(model.OpLe, model.Call(model.OpCount, invalid...), model.Number(1))
	return m.With(model.Constraint{Expr: atMostOne, Text: "a test has at most one invalid value", Origin: model.Implicit})
}

// Runnable returns the distinct rows with their free cells filled, or an error for the first that cannot be valid.
func (l *Locator) Runnable(rows []model.Row) ([]model.Row, error) {
	var distinct []model.Row
	seen := map[string]bool{}
	for i, given := range rows {
		if err := l.fits(i, given, func(*model.Param) bool { return true }); err != nil {
			return nil, err
		}
		row := l.fill(given)
		if broken := l.model.Broken(row); broken >= 0 {
			why := "it breaks " + l.model.Quote(l.model.Constraints[broken])
			if slices.Contains(given, model.Free) {
				why = "no values in its free cells meet the constraints"
			}
			return nil, cmp.Or[error](l.oracle.Err(), model.Errorf(model.Pos{}, "test %d of the suite is not valid: %s", i+1, why))
		}
		if key := row.Key(); !seen[key] {
			seen[key], distinct = true, append(distinct, row)
		}
	}
	return distinct, nil
}

// fits checks that the row at position i has a value for each parameter, or a free cell where that is allowed.
func (l *Locator) fits(i int, row model.Row, mayBeFree func(*model.Param) bool) error {
	if len(row) != len(l.model.Params) {
		return model.Errorf(model.Pos{}, "test %d is not a row of this model", i+1)
	}
	for p, v := range row {
		if param := &l.model.Params[p]; int(v) >= len(param.Values) && (v != model.Free || !mayBeFree(param)) {
			return model.Errorf(model.Pos{}, "test %d has no value for %s", i+1, param.Name)
		}
	}
	return nil
}

// fill gives a row's free cells values, which make it valid if any do.
func (l *Locator) fill(given model.Row) model.Row {
	row := slices.Clone(given)
	for p, v := range given {
		if v == model.Free {
			row[p] = uint16(append(l.alternatives(p, v), l.live[p]...)[0])
		}
	}
	if valid := l.complete(given.Settings(), row); valid != nil {
		return valid
	}
	return row
}

// alternatives returns the values that an extra test may put in place of a parameter's value.
func (l *Locator) alternatives(param int, value uint16) []int {
	return slices.DeleteFunc(slices.Clone(l.live[param]), func(v int) bool {
		return v == int(value) || l.model.Params[param].Values[v].Role == model.Invalid
	})
}

// complete returns a valid test that holds fixed and is close to near, or nil.
// Every extra test comes from here.
func (l *Locator) complete(fixed model.Tuple, near model.Row) model.Row {
	near = with(near, fixed)
	if l.model.Broken(near) < 0 {
		return near
	}
	row, ok := l.oracle.Complete(fixed, near)
	if !ok || l.model.Broken(row) >= 0 {
		return nil
	}
	return row
}

// neighbour returns a valid test that has another value of one parameter and
// keeps what it can of the rest, kept above all; or nil.
func (l *Locator) neighbour(row model.Row, param int, kept model.Tuple) model.Row {
	var nearest model.Row
	for _, v := range l.alternatives(param, row[param]) {
		next := l.complete(append(slices.Clip(kept), model.Setting{Param: param, Value: v}), row)
		if next != nil && (nearest == nil || distance(next, row) < distance(nearest, row)) {
			if nearest = next; distance(next, row) == 1 {
				break
			}
		}
	}
	if nearest == nil && len(kept) > 0 {
		return l.neighbour(row, param, nil)
	}
	return nearest
}

func distance(a, b model.Row) int {
	n := 0
	for p := range a {
		if a[p] != b[p] {
			n++
		}
	}
	return n
}

// consequences tells which values the constraints force beside a combination.
type consequences struct {
	locator *Locator
	of      model.Tuple
	known   map[model.Setting]bool
}

func (l *Locator) consequences(t model.Tuple) *consequences {
	return &consequences{locator: l, of: t, known: map[model.Setting]bool{}}
}

// include reports whether every valid test that holds the combination also holds t.
func (c *consequences) include(t model.Tuple) bool {
	for _, s := range t {
		if slices.Contains(c.of, s) {
			continue
		}
		oracle := c.locator.oracle
		if mentions(c.of, s.Param) || !oracle.Constrained(s.Param) {
			return false
		}
		forced, ok := c.known[s]
		if !ok {
			possible := func(v int) bool {
				return oracle.Possible(append(slices.Clip(c.of), model.Setting{Param: s.Param, Value: v}))
			}
			other := func(v int) bool { return v != s.Value && possible(v) }
			forced = !slices.ContainsFunc(c.locator.live[s.Param], other) && possible(s.Value)
			c.known[s] = forced
		}
		if !forced {
			return false
		}
	}
	return true
}

// equal reports whether exactly the same valid tests hold the combination and t.
func (c *consequences) equal(t model.Tuple) bool {
	return c.include(t) && c.locator.consequences(t).include(c.of)
}
