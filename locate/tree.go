package locate

import (
	"slices"

	"github.com/covary/covary/model"
)

// tree grows a classification tree, as Yilmaz, Cohen and Porter did for
// configuration spaces. Each leaf where most tests fail names a suspect, scored
// by its F-measure as a predictor of failure. One in no passing test and in
// more than one failure is taken as found.
func (a *Analysis) tree() finding {
	e := a.evidence
	var leaves []model.Tuple
	a.grow(fullSet(a.Failed), fullSet(a.Passed), nil, &leaves)
	causes, others := newBest[model.Tuple](len(leaves)+1), newBest[model.Tuple](len(leaves)+1)
	for _, t := range leaves {
		failed, passed := e.failures(t).Count(), e.passes(t)
		score := 2 * float64(failed) / float64(failed+passed+a.Failed)
		if passed == 0 && failed > 1 {
			causes.add(-score, t)
		} else {
			others.add(-score, t)
		}
	}
	return finding{ranked: append(causes.ranked(), others.ranked()...), causes: len(causes.items)}
}

// grow splits a node's tests on the value that leaves the least Gini impurity.
// The path is the parameters asked about so far.
func (a *Analysis) grow(failed, passed set, path []int, leaves *[]model.Tuple) {
	e := a.evidence
	f, p := failed.Count(), passed.Count()
	if f == 0 {
		return
	}
	impurity := func(f, p int) float64 { return float64(f) * float64(p) / float64(max(f+p, 1)) }
	failedIn, passedIn := make(set, len(failed)), make(set, len(passed))
	divide := func(s model.Setting) (fIn, pIn int) {
		meet(failedIn, failed, e.failing[s.Param][s.Value])
		meet(passedIn, passed, e.passing[s.Param][s.Value])
		return failedIn.Count(), passedIn.Count()
	}
	question, least := model.Setting{Param: -1}, impurity(f, p)*(1-1e-9)
	for _, param := range a.locator.inputs {
		for v := range e.failing[param] {
			s := model.Setting{Param: param, Value: v}
			fIn, pIn := divide(s)
			if after := impurity(fIn, pIn) + impurity(f-fIn, p-pIn); after < least {
				question, least = s, after
			}
		}
	}
	if question.Param < 0 {
		if t := a.shared(failed, path); f > p && len(t) > 0 && !slices.ContainsFunc(*leaves, equalTo(t)) {
			*leaves = append(*leaves, t)
		}
		return
	}
	if !slices.Contains(path, question.Param) {
		path = append(slices.Clip(path), question.Param)
	}
	divide(question)
	subtract(failed, failedIn)
	subtract(passed, passedIn)
	a.grow(failedIn, passedIn, path, leaves)
	a.grow(failed, passed, path, leaves)
}

// shared returns the values of some parameters that a set of failing tests have in common.
func (a *Analysis) shared(failed set, params []int) model.Tuple {
	var t model.Tuple
	for f := range failed.All() {
		row := a.evidence.failed[f]
		if t == nil {
			t = pick(row, params)
		}
		t = slices.DeleteFunc(t, func(s model.Setting) bool { return int(row[s.Param]) != s.Value })
	}
	return t
}

func equalTo(t model.Tuple) func(model.Tuple) bool {
	return func(u model.Tuple) bool { return slices.Equal(t, u) }
}
