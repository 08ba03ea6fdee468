package locate

import (
	"cmp"
	"context"
	"slices"

	"github.com/covary/covary/model"
)

// Status is how far the results settle the causes.
type Status string

const (
	NoFailure Status = "no-failure" // nothing to explain
	AllFailed Status = "all-failed" // every value was tried and no test passed, so none stands out
	Open      Status = "open"       // some failure has no sure cause yet
	Stalled   Status = "stalled"    // as Open, and Narrow found no test that would tell more
	Clear     Status = "clear"      // every failing test holds a cause that the method takes as found
)

// Suspect is a combination that may cause failures.
type Suspect struct {
	Combination model.Tuple
	Same        []model.Tuple // other suspects that the constraints put in exactly the same tests
	Probability float64       // that it, or one of Same, is a cause
	Cause       bool          // the method takes it as found
	Failed      int           // failing tests that hold it
	Passed      int           // passing tests that hold it: none, except in a tree's leaf
	Example     model.Row     // one of those failing tests, if possible with no other cause in it
}

// Analysis is what a set of results shows.
type Analysis struct {
	Method         Method
	Status         Status
	Suspects       []Suspect // best first
	Passed, Failed int       // distinct tests
	Suspicious     int       // combinations of up to Order values in a failing test and in no passing one
	Order          int
	Reduced        bool        // Order is less than the strength plus one, to bound the work
	Exact          bool        // probabilities are exact, not summed over the likeliest explanations
	Flaky          []model.Row // tests that both passed and failed, and were left out
	Unexplained    []model.Row // failing tests that hold no suspicious combination
	Invalid        []model.Row // tests that break a constraint; they count all the same

	locator  *Locator
	evidence *evidence
	classes  *classes
	parts    []*part
	wanted   []model.Row // tests that the method has asked for while ranking
}

// Analyze ranks the combinations that may cause the failures among the tests.
func (l *Locator) Analyze(ctx context.Context, tests []Test) (*Analysis, error) {
	return l.analyze(ctx, tests, false)
}

// analyze, in a hurry, ranks nothing if the method already knows which tests it wants.
func (l *Locator) analyze(ctx context.Context, tests []Test, hurry bool) (*Analysis, error) {
	tests, err := l.check(tests)
	if err != nil {
		return nil, err
	}
	e := newEvidence(l.model, tests)
	a := &Analysis{Method: l.options.Method, Passed: len(e.passed), Failed: len(e.failed), Flaky: e.flaky, Exact: true, locator: l, evidence: e}
	for _, row := range slices.Concat(e.failed, e.passed) {
		if l.model.Broken(row) >= 0 {
			a.Invalid = append(a.Invalid, row)
		}
	}
	switch {
	case a.Failed == 0:
		a.Status = NoFailure
	case a.Passed == 0 && l.everyValueFailed(e):
		a.Status = AllFailed
	default:
		if err := a.rank(ctx, hurry); err != nil {
			return nil, err
		}
	}
	return a, l.oracle.Err()
}

// check returns the tests with the values filled in that follow from the others.
func (l *Locator) check(tests []Test) ([]Test, error) {
	tests = slices.Clone(tests)
	for i, t := range tests {
		if err := l.fits(i, t.Row, follows); err != nil {
			return nil, err
		}
		if t.Result > Flaky {
			return nil, model.Errorf(model.Pos{}, "test %d has no result", i+1)
		}
		if slices.Contains(t.Row, model.Free) {
			tests[i].Row = l.fill(t.Row)
		}
	}
	return tests, nil
}

func (l *Locator) everyValueFailed(e *evidence) bool {
	for _, p := range l.inputs {
		for _, v := range l.alternatives(p, model.Free) {
			if e.failing[p][v].Count() == 0 {
				return false
			}
		}
	}
	return true
}

// Causes returns the suspects that the method takes as found.
func (a *Analysis) Causes() []Suspect {
	return slices.DeleteFunc(slices.Clone(a.Suspects), func(s Suspect) bool { return !s.Cause })
}

// Next returns up to n valid tests that have not been run, to be run in any
// order. It returns fewer when more would tell nothing until those have results.
func (a *Analysis) Next(ctx context.Context, n int) (rows []model.Row, err error) {
	switch {
	case n <= 0 || a.Status == NoFailure:
	case a.Status == AllFailed:
		rows = a.seekPass(n)
	case a.Method == MaLT && len(a.wanted) == 0:
		rows, err = a.maltNext(ctx, n)
	default:
		rows = a.wanted[:min(n, len(a.wanted))]
	}
	return rows, cmp.Or(err, a.locator.oracle.Err())
}
