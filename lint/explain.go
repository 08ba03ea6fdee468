package lint

import (
	"context"
	"slices"

	"github.com/covary/covary/model"
)

// Explanation says whether a partial test can be completed.
type Explanation struct {
	Model *model.Model
	Tuple model.Tuple // what was asked
	Row   model.Row   // a valid row that holds it, or nil
	// Without a row: a part of Tuple that is impossible already, and the constraints
	// that make it so. Nothing can be left out of either. For a void model the part is empty.
	Conflict model.Tuple
	Because  []Reason
}

// Explain completes a partial test, or says why that cannot be done.
// The row holds an invalid value only if the tuple does.
func Explain(ctx context.Context, m *model.Model, tuple model.Tuple) (*Explanation, error) {
	tuple, err := distinct(m, tuple)
	if err != nil {
		return nil, err
	}
	e := &Explanation{Model: m, Tuple: tuple}
	a, err := analyse(ctx, m, nil)
	if conflict, isVoid := conflictOf(err); isVoid {
		e.Because = conflict
		return e, nil
	} else if err != nil {
		return nil, err
	}
	defer a.close()
	if result, _ := a.ask(question{tuple: e.Tuple}, a.rowsFor(e.Tuple)); result == satisfied {
		e.Row = a.example()
	} else {
		e.Conflict, e.Because = a.conflict(e.Tuple)
	}
	if a.err != nil {
		return nil, a.err
	}
	return e, nil
}

// distinct checks a partial test, and leaves out its repeats.
func distinct(m *model.Model, tuple model.Tuple) (settings model.Tuple, _ error) {
	given := model.FreeRow(len(m.Params))
	for _, s := range tuple {
		if s.Param < 0 || s.Param >= len(m.Params) || s.Value < 0 || s.Value >= len(m.Params[s.Param].Values) {
			return nil, model.Errorf(model.Pos{}, "the model has no value %d of parameter %d", s.Value, s.Param)
		}
		if earlier := int(given[s.Param]); earlier == model.Free {
			given[s.Param], settings = uint16(s.Value), append(settings, s)
		} else if earlier != s.Value {
			return nil, model.Errorf(model.Pos{}, "a row cannot have both %s", m.Describe(model.Tuple{{Param: s.Param, Value: earlier}, s}))
		}
	}
	return settings, nil
}

func (a *analysis) hasInvalid(tuple model.Tuple) bool {
	return slices.ContainsFunc(tuple, func(s model.Setting) bool { return a.m.Params[s.Param].Values[s.Value].Role == model.Invalid })
}

// rowsFor admits invalid values only for a tuple that has one.
func (a *analysis) rowsFor(tuple model.Tuple) subset {
	if a.hasInvalid(tuple) {
		return a.anyTest
	}
	return a.positive
}

// conflict shrinks an impossible tuple until no value can be left out, and explains the rest.
// It tries to drop long runs first, since a whole row may be given.
func (a *analysis) conflict(tuple model.Tuple) (model.Tuple, []Reason) {
	for run := (len(tuple) + 1) / 2; run > 0; run /= 2 {
		for end := len(tuple); end > 0; end -= run {
			rest := slices.Delete(slices.Clone(tuple), max(end-run, 0), end)
			if result, _ := a.ask(question{tuple: rest}, a.rowsFor(rest)); result == refuted {
				tuple = rest
			}
		}
	}
	return tuple, a.because(a.rowsFor(tuple), tuple)
}
