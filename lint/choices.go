package lint

import (
	"cmp"
	"context"
	"slices"

	"github.com/covary/covary/model"
)

// RuledOut returns the values that Explain would find impossible beside a partial
// test. A value of a parameter that the test sets is tried in place of that setting.
func RuledOut(ctx context.Context, m *model.Model, partial model.Tuple) (ruledOut model.Tuple, err error) {
	if partial, err = distinct(m, partial); err != nil {
		return nil, err
	}
	a, err := analyse(ctx, m, nil)
	if err != nil {
		return nil, err
	}
	defer a.close()
	possible := func(tuple model.Tuple) bool {
		if !a.hasInvalid(tuple) {
			return a.oracle.Possible(tuple)
		}
		result, _ := a.ask(question{tuple: tuple}, a.anyTest)
		return result == satisfied
	}
	for p, param := range m.Params {
		others := slices.DeleteFunc(slices.Clone(partial), func(s model.Setting) bool { return s.Param == p })
		for v := range param.Values {
			if s := (model.Setting{Param: p, Value: v}); !possible(append(others, s)) {
				ruledOut = append(ruledOut, s)
			}
		}
		if err := cmp.Or(a.err, a.oracle.Err()); err != nil {
			return nil, err
		}
	}
	return ruledOut, nil
}
