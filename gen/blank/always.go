package blank

import "github.com/covary/covary/model"

// A constraint that takes more fillings than this to settle counts as one that may break.
const mostFillings = 4096

// always reports whether a condition holds however the row's free cells are filled with valid values.
func always(m *model.Model, e *model.Expr, row model.Row) bool {
	left := mostFillings
	var settle func() bool
	settle = func() bool {
		holds, open := partly(m, e, row)
		if open < 0 {
			return holds
		}
		defer func() { row[open] = model.Free }()
		for v := range m.Params[open].Values {
			if m.Params[open].Values[v].Role != model.Valid {
				continue
			}
			row[open] = uint16(v)
			if left--; left < 0 || !settle() {
				return false
			}
		}
		return true
	}
	return settle()
}

// partly evaluates a condition on a row with free cells. If the result depends on
// one of those, open is its parameter; otherwise it is -1.
func partly(m *model.Model, e *model.Expr, row model.Row) (holds bool, open int) {
	open = -1
	switch e.Op {
	case model.OpNot:
		holds, open = partly(m, e.Args[0], row)
		return !holds, open
	case model.OpAnd, model.OpOr, model.OpImplies:
		decisive := e.Op != model.OpAnd
		for i, a := range e.Args {
			holds, p := partly(m, a, row)
			if negated := e.Op == model.OpImplies && i == 0; p < 0 && holds != negated == decisive {
				return decisive, -1
			}
			open = max(open, p)
		}
		return !decisive, open
	}
	e.Walk(func(x *model.Expr) {
		if (x.Op == model.OpIs || x.Op == model.OpParam) && row[x.Param] == model.Free {
			open = int(x.Param)
		}
	})
	return open < 0 && m.Holds(e, row), open
}
