package lint

import (
	"errors"
	"slices"
	"testing"

	"github.com/covary/covary/internal/rng"
	"github.com/covary/covary/model"
)

func TestRuledOutAgreesWithExplain(t *testing.T) {
	for seed := range 150 {
		m, r := randomModel(seed), rng.Rand(seed)
		var partial model.Tuple
		for p, param := range m.Params {
			if param.Kind != model.Bool && len(param.Values) > 1 && r.Intn(3) == 0 {
				param.Values[0].Role = model.Invalid
			}
			if r.Intn(3) == 0 {
				partial = append(partial, model.Setting{Param: p, Value: r.Intn(len(param.Values))})
			}
		}
		ruledOut, err := RuledOut(t.Context(), m, partial)
		if _, isVoid := errors.AsType[*model.VoidError](err); isVoid {
			continue
		} else if err != nil {
			t.Fatal(err)
		}
		for p, param := range m.Params {
			others := slices.DeleteFunc(slices.Clone(partial), func(s model.Setting) bool { return s.Param == p })
			for v := range param.Values {
				s := model.Setting{Param: p, Value: v}
				e, err := Explain(t.Context(), m, append(others, s))
				if err != nil || slices.Contains(ruledOut, s) != (e.Row == nil) {
					t.Fatalf("seed %d: %v beside %v: ruled out are %v; error %v", seed, s, partial, ruledOut, err)
				}
			}
		}
	}
}
