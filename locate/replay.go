package locate

import (
	"context"
	"slices"

	"github.com/covary/covary/model"
)

// FIC and AIFL are procedures that run tests as they go. Here they are replayed
// from the start against the results, as far as the first test that is missing.

// wishlist is the tests that a method has asked about.
type wishlist struct {
	asked map[string]bool
	rows  []model.Row // those that have no result yet
}

// ask returns a test's result, or notes that it is wanted. No test at all counts as Flaky.
func (w *wishlist) ask(e *evidence, row model.Row) (result Result, known bool) {
	if row == nil {
		return Flaky, true
	}
	key := row.Key()
	result, known = e.results[key]
	if !known && !w.asked[key] {
		w.rows = append(w.rows, row)
	}
	if w.asked == nil {
		w.asked = map[string]bool{}
	}
	w.asked[key] = true
	return result, known
}

// replay applies a procedure to each failing test that is not its own and
// holds no cause found so far. The procedure returns the parameters at fault,
// and false if it still waits for results.
func (a *Analysis) replay(ctx context.Context, procedure func(model.Row, *wishlist) ([]int, bool)) (finding, error) {
	var found finding
	var wanted wishlist
	for _, row := range a.evidence.failed {
		if err := ctx.Err(); err != nil {
			return found, err
		}
		if wanted.asked[row.Key()] || slices.ContainsFunc(found.ranked, row.Holds) {
			continue
		}
		params, done := procedure(row, &wanted)
		if !done {
			break
		}
		if t := pick(row, params); len(t) > 0 && a.evidence.passes(t) == 0 {
			found.ranked = append(found.ranked, t)
		}
	}
	found.causes, found.wanted = len(found.ranked), wanted.rows
	return found, nil
}

// addUnsettled follows a procedure's causes with the other suspects, by the failures that they would explain.
func (a *Analysis) addUnsettled(ctx context.Context, causes []model.Tuple) ([]model.Tuple, error) {
	rest, err := a.minimal(ctx)
	top := newBest[model.Tuple](minRanked)
	for _, t := range rest {
		cost := -float64(a.evidence.failures(t).Count()) - 1/float64(1+len(t))
		if cost < top.bar && !slices.ContainsFunc(causes, equalTo(t)) {
			top.add(cost, t)
		}
	}
	return append(causes, top.ranked()...), err
}

// fic is Zhang and Zhang's FIC_BS. It changes all of a failing test but the
// values known to matter. While that passes, a binary search finds the shortest
// run of further values that brings the failure back: the last of them matters.
func (a *Analysis) fic(ctx context.Context) (finding, error) {
	l, e := a.locator, a.evidence
	return a.replay(ctx, func(failing model.Row, wanted *wishlist) ([]int, bool) {
		// Values of a passing test are the least likely to bring in a new cause.
		changed := slices.Clone(failing)
		for _, p := range l.inputs {
			values := l.alternatives(p, failing[p])
			if len(e.passed) > 0 && slices.Contains(values, int(e.passed[0][p])) {
				changed[p] = e.passed[0][p]
			} else if len(values) > 0 {
				changed[p] = uint16(values[0])
			}
		}
		var matter []int
		for candidates := l.inputs; ; {
			// Keeping the first hi candidates fails; keeping fewer than lo does not.
			lo, hi := 0, len(candidates)
			for keep := 0; lo < hi; keep = (lo + hi) / 2 {
				result, known := wanted.ask(e, l.complete(pick(failing, slices.Concat(matter, candidates[:keep])), changed))
				switch {
				case !known:
					return nil, false
				case result == Fail:
					hi = keep
				default:
					lo = keep + 1
				}
			}
			if hi == 0 {
				return matter, true
			}
			matter, candidates = append(matter, candidates[hi-1]), candidates[:hi-1]
		}
	})
}

// aifl changes one factor of a failing test at a time. Those whose change makes it pass are at fault.
func (a *Analysis) aifl(ctx context.Context) (finding, error) {
	return a.replay(ctx, func(failing model.Row, wanted *wishlist) (matter []int, done bool) {
		done = true
		for _, p := range a.locator.inputs {
			result, known := wanted.ask(a.evidence, a.locator.neighbour(failing, p, nil))
			if done = done && known; known && result == Pass {
				matter = append(matter, p)
			}
		}
		return matter, done
	})
}
