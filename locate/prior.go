package locate

import (
	"slices"
	"strconv"
	"strings"

	"github.com/covary/covary/model"
	"github.com/covary/covary/table"
)

// Prior is the chance, before any test, that a value alone causes failure.
// A combination's prior is the product of its values' priors.
type Prior struct {
	Param, Value int // either may be Every
	Probability  float64
}

// Every stands for all parameters, or all values of one.
const Every = -1

// leastPrior keeps products of priors far from underflow.
const leastPrior = 1e-9

// ParsePrior reads "0.01" for every value, "os=0.05" for the values of one
// parameter, or "os=linux=0.2" for one value.
func ParsePrior(m *model.Model, text string) (Prior, error) {
	prior := Prior{Param: Every, Value: Every}
	at := strings.LastIndex(text, "=")
	var err error
	if prior.Probability, err = strconv.ParseFloat(strings.TrimSpace(text[at+1:]), 64); err != nil {
		return prior, &model.Diagnostic{
			Message: "the prior " + strconv.Quote(text) + " does not end in a probability",
			Hint:    "write PARAMETER=VALUE=0.2, PARAMETER=0.2 or just 0.2",
		}
	}
	if at < 0 {
		return prior, nil
	}
	matcher := table.NewMatcher(m)
	if p, ok := matcher.Param(text[:at]); ok {
		prior.Param = p
		return prior, nil
	}
	s, err := matcher.Setting(text[:at])
	prior.Param, prior.Value = s.Param, s.Value
	return prior, err
}

// setPriors starts every value at one over the number of values, so that a
// test is expected to hold about as many causes in a large model as in a small.
func (l *Locator) setPriors() error {
	values := 0
	for _, p := range l.inputs {
		values += len(l.live[p])
	}
	l.priors = make([][]float64, len(l.model.Params))
	for p, param := range l.model.Params {
		l.priors[p] = slices.Repeat([]float64{1 / float64(max(values, 20))}, len(param.Values))
	}
	for _, prior := range l.options.Priors {
		if !(leastPrior <= prior.Probability && prior.Probability < 1) {
			return model.Errorf(model.Pos{}, "a prior must be at least %g and less than 1, not %g", leastPrior, prior.Probability)
		}
		matched := false
		for p, priors := range l.priors {
			for v := range priors {
				if (prior.Param == Every || prior.Param == p) && (prior.Value == Every || prior.Value == v) {
					priors[v], matched = prior.Probability, true
				}
			}
		}
		if !matched {
			return model.Errorf(model.Pos{}, "the model has no value %d of parameter %d to take a prior", prior.Value, prior.Param)
		}
	}
	return nil
}

func (l *Locator) prior(t model.Tuple) float64 {
	prior := 1.0
	for _, s := range t {
		prior *= l.priors[s.Param][s.Value]
	}
	return prior
}
