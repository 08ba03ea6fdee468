// Package locate finds the combinations of values behind failing tests, and
// chooses the tests that would tell most about them.
//
// An analysis depends on the results alone, never on how they were come by, so
// a search can stop at any point and go on from a file of results.
package locate

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/covary/covary/model"
	"github.com/covary/covary/solver"
)

// Method is a way to rank suspects and choose extra tests.
type Method string

const (
	MaLT Method = "malt" // Bayesian posteriors; tests by expected fall in risk
	BEN  Method = "ben"  // suspiciousness of values; a test for each top suspect
	FIC  Method = "fic"  // binary search within one failing test
	AIFL Method = "aifl" // one factor at a time
	Tree Method = "tree" // a classification tree; no extra tests
)

// Methods returns every method, the default first.
func Methods() []Method { return []Method{MaLT, BEN, FIC, AIFL, Tree} }

// What a zero in Options stands for.
const (
	DefaultWeight     = 10
	DefaultConfidence = 0.99
	DefaultTop        = 20
)

// Options tunes an analysis. The zero value is ready to use.
type Options struct {
	Method     Method
	Strength   int     // of the suite, 2 if zero; suspects have up to one value more
	Priors     []Prior // later ones override earlier ones
	Weight     float64 // W: the cost of missing a cause, where a false alarm costs 1
	Confidence float64 // the probability at which MaLT takes a cause as found
	Top        int     // the most suspects to list, beyond the causes found
	Seed       uint64
}

// Locator analyses results of one model. It is for one goroutine at a time.
type Locator struct {
	model   *model.Model
	options Options
	oracle  *solver.Oracle
	live    [][]int     // for each parameter, the values that some valid test holds
	inputs  []int       // the parameters that can vary, expected results aside
	priors  [][]float64 // for each parameter and value
	order   int         // the most values in a suspect
}

// New checks the options and prepares for analyses.
func New(ctx context.Context, m *model.Model, o Options) (*Locator, error) {
	if err := o.settle(); err != nil {
		return nil, err
	}
	l := &Locator{model: testable(m), options: o, live: make([][]int, len(m.Params))}
	var err error
	if l.oracle, err = solver.New(ctx, l.model, solver.Options{}); err != nil {
		return nil, err
	}
	for p, param := range m.Params {
		for v := range param.Values {
			if l.oracle.Live(model.Setting{Param: p, Value: v}) {
				l.live[p] = append(l.live[p], v)
			}
		}
		if len(l.live[p]) > 1 && !param.Output {
			l.inputs = append(l.inputs, p)
		}
	}
	l.order = max(min(o.Strength, len(l.inputs)-1)+1, 1)
	if err := l.setPriors(); err != nil {
		return nil, err
	}
	return l, l.oracle.Err()
}

// settle fills in the defaults and checks the rest.
func (o *Options) settle() error {
	o.Method = cmp.Or(Method(strings.ToLower(string(o.Method))), MaLT)
	o.Strength = cmp.Or(o.Strength, 2)
	o.Weight = cmp.Or(o.Weight, DefaultWeight)
	o.Confidence = cmp.Or(o.Confidence, DefaultConfidence)
	o.Top = cmp.Or(o.Top, DefaultTop)
	switch {
	case !slices.Contains(Methods(), o.Method):
		return model.Errorf(model.Pos{}, "there is no method %q; choose malt, ben, fic, aifl or tree", o.Method)
	case o.Strength < 1:
		return model.Errorf(model.Pos{}, "the strength must be at least 1, not %d", o.Strength)
	case !(1 <= o.Weight && o.Weight <= 1e9):
		return model.Errorf(model.Pos{}, "the weight must be from 1 to a billion, not %g", o.Weight)
	case !(0.5 < o.Confidence && o.Confidence < 1):
		return model.Errorf(model.Pos{}, "the confidence must lie between 0.5 and 1, not %g", o.Confidence)
	case o.Top < 1:
		return model.Errorf(model.Pos{}, "the number of suspects to list must be at least 1, not %d", o.Top)
	}
	return nil
}

// Narrow runs extra tests, one at a time and at most budget of them, until the
// causes are clear or no test would help. It returns the last analysis.
func (l *Locator) Narrow(ctx context.Context, tests []Test, budget int, run func(model.Row) (Result, error)) (*Analysis, error) {
	tests = slices.Clip(tests)
	for {
		a, err := l.analyze(ctx, tests, budget > 0)
		if err != nil || a.Status == Clear || budget <= 0 {
			return a, err
		}
		round := budget // the other methods ask for their tests in rounds
		if a.Method == MaLT || a.Status == AllFailed {
			round = 1
		}
		next, err := a.Next(ctx, round)
		if err != nil || len(next) == 0 {
			if a.Status == Open {
				a.Status = Stalled
			}
			return a, err
		}
		for _, row := range next {
			result, err := run(row)
			if err != nil {
				return nil, err
			}
			tests, budget = append(tests, Test{row, result}), budget-1
		}
	}
}
