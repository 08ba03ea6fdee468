package gen

import (
	"github.com/covary/covary/gen/ipog"
	"github.com/covary/covary/gen/space"
	"github.com/covary/covary/internal/memory"
	"github.com/covary/covary/model"
	"github.com/covary/covary/solver"
)

// checkSize refuses, before any of it is built, a suite that is sure to be too large.
func checkSize(s *space.Space) error {
	rows := s.Floor()
	if rows > model.MaxRows {
		return model.Limitf(model.Pos{}, "the suite needs at least %.4g rows, and the limit is %d; %s", rows, model.MaxRows, ipog.Advice)
	}
	if tuples := s.Tuples(); tuples > model.MaxTuples {
		return model.Limitf(model.Pos{}, "there are %.3g combinations to cover, and the limit is %.3g; %s", tuples, float64(model.MaxTuples), ipog.Advice)
	}
	return memory.Check(ipog.Bytes(s, rows), ipog.Advice)
}

// checkWidth refuses a model whose matrix of conflicts, a bit for each pair of values, would not fit
// in memory beside a row for each value of one parameter.
func checkWidth(m *model.Model, oracle *solver.Oracle, goals []model.Goal) error {
	var most float64
	for _, g := range goals {
		var values, constrained, rows float64
		for _, p := range g.Params {
			n := float64(len(m.Params[p].Values))
			if values, rows = values+n, max(rows, owedValues(m, oracle, p)); oracle.Constrained(p) {
				constrained += n
			}
		}
		most = max(most, constrained*values/8+1000*values+rows*values/2)
	}
	return memory.Check(most, "cover fewer parameters or values")
}

func owedValues(m *model.Model, oracle *solver.Oracle, param int) (n float64) {
	for v := range m.Params[param].Values {
		if m.Params[param].Values[v].Role == model.Valid && oracle.Live(model.Setting{Param: param, Value: v}) {
			n++
		}
	}
	return n
}
