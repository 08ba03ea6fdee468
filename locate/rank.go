package locate

import (
	"cmp"
	"context"
	"slices"

	"github.com/covary/covary/model"
)

// finding is a method's own verdict, before probabilities.
type finding struct {
	ranked []model.Tuple
	causes int // how many of the first it takes as found
	wanted []model.Row
}

// minRanked suspects are searched for the ones that the constraints tie to the best.
const minRanked = 2000

// rank lists the suspects in the method's order, each with its posterior.
func (a *Analysis) rank(ctx context.Context, hurry bool) (err error) {
	l, e := a.locator, a.evidence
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
	if a.Status, a.wanted = Open, found.wanted; err != nil || hurry && len(a.wanted) > 0 {
		return err
	}
	if a.Method == FIC || a.Method == AIFL {
		if found.ranked, err = a.addUnsettled(ctx, found.ranked); err != nil {
			return err
		}
	}
	if a.classes, a.Order, err = l.classify(ctx, e); err != nil {
		return err
	}
	a.Suspicious, a.Reduced = a.classes.members, a.Order < l.order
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
		s.Example = e.failed[first(failures[i])]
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
			a.Suspects[i].Example = a.evidence.failed[first(own)]
		}
	}
	if open.Count() == 0 && a.Method == MaLT {
		a.wanted = a.confirmations()
	}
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
