// Package algebraic constructs covering arrays for columns without constraints.
//
// Closed forms and recursions are planned by size and only the winner is built.
// With a work budget, three searches look for a small seed that symmetry expands
// into an array: a covering perfect hash family, starter rows under a group, and
// a cyclotomic matrix. No array is stored. docs/constructions.md lists them all.
package algebraic

import (
	"cmp"
	"context"
	"slices"

	"github.com/covary/covary/internal/rng"
	"github.com/covary/covary/model"
)

// Options bound and seed Build.
type Options struct {
	Under int   // only an array with fewer rows is wanted; zero for any size
	Work  int64 // for the searches, in units of about a nanosecond; zero for closed forms only
	Seed  uint64
}

// maxCells keeps an array, of which building holds a few copies, within half a gigabyte.
const maxCells = 1 << 28

// Build returns the smallest array that it can construct in which any t columns
// show all their combinations, or nil when it has none under opt.Under rows.
// Column c holds numbers below sizes[c], or model.Free where any will do. When
// ctx ends, the searches stop and the best array so far is returned.
func Build(ctx context.Context, sizes []int, t int, opt Options) [][]uint16 {
	if len(sizes) == 0 || t < 1 || slices.Min(sizes) < 1 {
		return nil
	}
	under := min(model.MaxRows, maxCells/len(sizes)) + 1
	if opt.Under > 0 {
		under = min(under, opt.Under)
	}
	order, sorted := largestFirst(sizes)
	s := searcher{newPlanner(), ctx, rng.Rand(opt.Seed)}
	a := s.mixed(sorted, min(t, len(sorted)), under, int(min(opt.Work, huge)))
	return restore(a, order, len(sizes))
}

// largestFirst returns the columns by falling size, and their sizes. Columns of
// one value are left out, unless there is no other.
func largestFirst(sizes []int) (order, sorted []int) {
	order = upTo(len(sizes))
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(sizes[b], sizes[a]) })
	for i, c := range order {
		if i == 0 || sizes[c] > 1 {
			sorted = append(sorted, sizes[c])
		}
	}
	return order[:len(sorted)], sorted
}

// restore undoes largestFirst.
func restore(a array, order []int, k int) array {
	if a == nil || len(order) == k && slices.IsSorted(order) {
		return a
	}
	out := newArray(len(a), k)
	for r, row := range a {
		for i, c := range order {
			out[r][c] = row[i]
		}
	}
	return out
}

// mixed builds an array of fewer than under rows for sizes that never rise.
func (s *searcher) mixed(sizes []int, t, under, work int) array {
	k, least := len(sizes), product(sizes[:t])
	switch {
	case least >= under:
		return nil
	case k <= t+1:
		return zeroSum(sizes, t)
	}
	var best array
	take := func(a array) {
		if a != nil && len(a) < under {
			best, under = a, len(a)
		}
	}
	if t > 1 && sizes[0] > sizes[1] {
		work /= 2
		take(s.widenFirst(sizes, t, under, work))
	}
	whole := shape{k, sizes[0], t}
	if under > least && work > 0 {
		take(s.search(whole, sizes, under, work))
	}
	if p := s.best(whole); p.rows < under {
		take(fit(p.build(), sizes, t))
	}
	return best
}

// widenFirst builds as if the first column were no larger than the second, then
// gives each of its other values an array of strength t-1 on the other columns.
func (s *searcher) widenFirst(sizes []int, t, under, work int) array {
	extra := sizes[0] - sizes[1]
	narrowed := slices.Concat(sizes[1:2], sizes[1:])
	spare := under - product(narrowed[:t])
	rest := s.mixed(sizes[1:], t-1, ceilDiv(spare, extra), work/4)
	if rest == nil {
		return nil
	}
	a := s.mixed(narrowed, t, under-extra*len(rest), work-work/4)
	if a == nil {
		return nil
	}
	return append(a, tabulate(extra*len(rest), len(sizes), func(r, c int) uint16 {
		if c == 0 {
			return uint16(sizes[1] + r/len(rest))
		}
		return rest[r%len(rest)][c-1]
	})...)
}
