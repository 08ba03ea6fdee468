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

// finding is a method's own verdict, before probabilities.
type finding struct {
	ranked []model.Tuple
	causes int // how many of the first it takes as found
	wanted []model.Row
}

// minRanked suspects are searched for the ones that the constraints tie to the best.
const minRanked = 2000

// Analyze ranks the combinations that may cause the failures among the tests.
func (l *Locator) Analyze(ctx context.Context, tests []Test) (*Analysis, error) {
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
		if err := a.rank(ctx); err != nil {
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

func (a *Analysis) rank(ctx context.Context) (err error) {
	l, e := a.locator, a.evidence
	if a.classes, a.Order, err = l.classify(ctx, e); err != nil {
		return err
	}
	a.Suspicious, a.Reduced = a.classes.members, a.Order < l.order
	var found finding
	switch a.Method {
	case BEN:
		found, err = a.ben(ctx)
	case FIC:
		found, err = a.fic(ctx)
	case AIFL:
		found, err = a.aifl(ctx)
	case Tree:
		found = a.tree()
	}
	if err != nil {
		return err
	}
	a.wanted = found.wanted
	for _, t := range found.ranked {
		if len(t) > a.Order && e.passes(t) == 0 { // larger than any that the scan saw
			a.classes.add(e.failures(t), max(l.prior(t), 1e-200))
		}
	}
	for f := range a.classes.unexplained(a.Failed).All() {
		a.Unexplained = append(a.Unexplained, e.failed[f])
	}
	a.parts = split(a.classes.list, a.Failed)
	for _, p := range a.parts {
		exact, err := p.weigh(ctx)
		if err != nil {
			return err
		}
		a.Exact = a.Exact && exact
	}
	if a.Method == MaLT {
		if found.ranked, err = a.likeliest(ctx); err != nil {
			return err
		}
	}
	a.conclude(a.group(found))
	return nil
}

// likeliest returns the suspicious combinations of highest posterior, best first.
func (a *Analysis) likeliest(ctx context.Context) ([]model.Tuple, error) {
	top := newBest[model.Tuple](max(minRanked, a.locator.options.Top))
	err := a.locator.scan(ctx, a.evidence, a.Order, func(s *scan) {
		if cost := -s.prior * a.classes.of(s.failures).lift; cost < top.bar {
			top.add(cost, pick(a.evidence.failed[s.failure], s.params))
		}
	}, nil)
	return top.ranked(), err
}

// group joins the combinations that the constraints make indistinguishable,
// for as many suspects as can be listed or could be causes.
func (a *Analysis) group(found finding) []Suspect {
	l, e := a.locator, a.evidence
	failures := make([]set, len(found.ranked))
	for i, t := range found.ranked {
		failures[i] = e.failures(t)
	}
	var suspects []Suspect
	joined := make([]bool, len(found.ranked))
	for i, t := range found.ranked {
		if joined[i] {
			continue
		}
		s := Suspect{Combination: t, Cause: i < found.causes, Failed: failures[i].Count(), Passed: e.passes(t)}
		s.Example = a.example(failures[i])
		prior, tied := l.prior(t), l.consequences(t)
		for j := i + 1; j < len(found.ranked); j++ {
			if u := found.ranked[j]; !joined[j] && slices.Equal(failures[i], failures[j]) && tied.equal(u) {
				joined[j], s.Same = true, append(s.Same, u)
				prior += l.prior(u) * (1 - prior)
			}
		}
		if s.Passed == 0 {
			s.Probability = round(prior * a.classes.of(failures[i]).lift)
		}
		suspects = append(suspects, s)
		if len(suspects) >= max(l.options.Top, DefaultTop, found.causes) && (a.Method != MaLT || s.Probability < 0.1) {
			break
		}
	}
	return suspects
}

// example returns the first of some failing tests.
func (a *Analysis) example(failures set) model.Row {
	for f := range failures.All() {
		return a.evidence.failed[f]
	}
	return nil
}

// conclude lists the suspects and decides whether the causes among them account for every failure.
func (a *Analysis) conclude(suspects []Suspect) {
	options := a.locator.options
	if a.Method == MaLT {
		slices.SortStableFunc(suspects, func(s, t Suspect) int { return cmp.Compare(t.Probability, s.Probability) })
	}
	open := fullSet(a.Failed)
	for _, s := range suspects {
		if a.Method == MaLT {
			s.Cause = s.Probability >= options.Confidence
		}
		if s.Cause {
			subtract(open, a.evidence.failures(s.Combination))
		}
		if s.Cause || len(a.Suspects) < options.Top {
			a.Suspects = append(a.Suspects, s)
		}
	}
	for i, s := range a.Suspects {
		if own, _ := a.alone(s.Combination); own.Count() > 0 {
			a.Suspects[i].Example = a.example(own)
		}
	}
	if open.Count() == 0 && a.Method == MaLT {
		a.wanted = a.confirmations()
	}
	a.Status = Open
	if open.Count() == 0 && len(a.wanted) == 0 {
		a.Status = Clear
	}
}

// alone returns the failing tests that hold t and none of the other causes, and those causes.
func (a *Analysis) alone(t model.Tuple) (own set, others []model.Tuple) {
	own = a.evidence.failures(t)
	for _, s := range a.Suspects {
		if s.Cause && !slices.Equal(s.Combination, t) {
			others = append(others, s.Combination)
			subtract(own, a.evidence.failures(s.Combination))
		}
	}
	return own, others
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
