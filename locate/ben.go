package locate

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/covary/covary/model"
)

const (
	benRound   = 10      // top suspects that get a test in one round
	maxMinimal = 1 << 20 // suspects kept; bounds memory
)

// minimal returns the suspicious combinations of which no part is suspicious:
// those of up to t values, and larger ones for failures that these leave unexplained.
func (a *Analysis) minimal(ctx context.Context) ([]model.Tuple, error) {
	e := a.evidence
	var found []model.Tuple
	open := fullSet(a.Failed)
	shared := make(set, len(open))
	full := func(int) bool { return len(found) >= maxMinimal }
	for size := 1; size <= len(a.locator.inputs) && a.locator.affordable(e, size) && (size <= a.locator.options.Strength || open.Count() > 0); size++ {
		wanted := fullSet(a.Failed)
		if size > a.locator.options.Strength {
			wanted = slices.Clone(open)
		}
		err := a.locator.scan(ctx, e, size, func(s *scan) {
			if meet(shared, s.failures, wanted); len(s.params) < size || shared.Count() == 0 || full(0) {
				return
			}
			t := pick(e.failed[s.failure], s.params)
			for i := range t {
				if size > 1 && e.passes(slices.Concat(t[:i], t[i+1:])) == 0 {
					return
				}
			}
			found = append(found, t)
			subtract(open, s.failures)
		}, full)
		if err != nil {
			return nil, err
		}
	}
	return found, nil
}

// suspiciousness is BEN's measure of each value: the mean of its share of the
// failing tests, the failing share of its tests, and its share of the suspects.
type suspiciousness [][]float64

func (a *Analysis) suspiciousness(suspects []model.Tuple) suspiciousness {
	e := a.evidence
	rho := make(suspiciousness, len(e.failing))
	for p := range rho {
		rho[p] = make([]float64, len(e.failing[p]))
		for v := range rho[p] {
			if failed := float64(e.failing[p][v].Count()); failed > 0 {
				rho[p][v] = (failed/float64(a.Failed) + failed/(failed+float64(e.passing[p][v].Count()))) / 3
			}
		}
	}
	for _, t := range suspects {
		for _, s := range t {
			rho[s.Param][s.Value] += 1 / float64(3*len(suspects))
		}
	}
	return rho
}

func (rho suspiciousness) sum(t model.Tuple) (sum float64) {
	for _, s := range t {
		sum += rho[s.Param][s.Value]
	}
	return sum
}

// calmest returns a row of each parameter's least suspicious value, which may break constraints.
func (a *Analysis) calmest(rho suspiciousness) model.Row {
	row := slices.Clone(a.evidence.failed[0])
	for _, p := range a.locator.inputs {
		if values := a.locator.alternatives(p, model.Free); len(values) > 0 {
			row[p] = uint16(slices.MinFunc(values, func(v, w int) int { return cmp.Compare(rho[p][v], rho[p][w]) }))
		}
	}
	return row
}

// benRank orders suspects by the sum of two ranks: their own suspiciousness,
// high first, and that of their calmest surroundings in a failing test, low first.
func (a *Analysis) benRank(suspects []model.Tuple, rho suspiciousness) []model.Tuple {
	whole := make([]float64, a.Failed)
	for f, row := range a.evidence.failed {
		whole[f] = rho.sum(row.Settings())
	}
	own, around := make([]float64, len(suspects)), make([]float64, len(suspects))
	for i, t := range suspects {
		own[i], around[i] = -round(rho.sum(t)/float64(len(t))), math.Inf(1)
		for f := range a.evidence.failures(t).All() {
			around[i] = min(around[i], float64(float32(whole[f]-rho.sum(t))))
		}
	}
	ownOrder, aroundOrder := slices.Sorted(slices.Values(own)), slices.Sorted(slices.Values(around))
	top := newBest[model.Tuple](max(minRanked, a.locator.options.Top))
	for i, t := range suspects {
		first, _ := slices.BinarySearch(ownOrder, own[i])
		second, _ := slices.BinarySearch(aroundOrder, around[i])
		// The suspect's own rank breaks ties.
		if cost := float64(first+second) + float64(first)/float64(len(suspects)); cost < top.bar {
			top.add(cost, t)
		}
	}
	return top.ranked()
}

// ben is the ranking and refinement of Ghandehari et al. Each top suspect gets
// a test in the calmest surroundings, until those that stand explain every
// failure. A suspect stands when it has failed twice: once in that test, or
// with no other suspect beside it.
func (a *Analysis) ben(ctx context.Context) (finding, error) {
	l, e := a.locator, a.evidence
	suspects, err := a.minimal(ctx)
	if err != nil {
		return finding{}, err
	}
	rho := a.suspiciousness(suspects)
	calmest, open := a.calmest(rho), fullSet(a.Failed)
	explainsMore := func(t model.Tuple) bool {
		failures := e.failures(t)
		meet(failures, failures, open)
		return failures.Count() > 0
	}
	var causes, others []model.Tuple
	failsCalmly := func(t model.Tuple) bool {
		row := l.complete(t, calmest)
		return row != nil && e.results[row.Key()] == Fail && !slices.ContainsFunc(causes, row.Holds)
	}
	for _, t := range a.benRank(suspects, rho) {
		if explainsMore(t) && e.failures(t).Count() > 1 && (a.failedAlone(t, suspects) || failsCalmly(t)) {
			causes = append(causes, t)
			subtract(open, e.failures(t))
		} else {
			others = append(others, t)
		}
	}
	var wanted wishlist
	for _, t := range others {
		if len(wanted.rows) < benRound && explainsMore(t) {
			wanted.ask(e, l.complete(t, calmest))
		}
	}
	return finding{append(causes, others...), len(causes), wanted.rows}, nil
}

// failedAlone reports whether some failing test holds t, and no suspect that t does not force.
func (a *Analysis) failedAlone(t model.Tuple, suspects []model.Tuple) bool {
	forced := a.locator.consequences(t)
	for f := range a.evidence.failures(t).All() {
		row := a.evidence.failed[f]
		if !slices.ContainsFunc(suspects, func(u model.Tuple) bool { return row.Holds(u) && !forced.include(u) }) {
			return true
		}
	}
	return false
}
