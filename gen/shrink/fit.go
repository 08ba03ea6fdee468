package shrink

import "github.com/covary/covary/gen/space"

// Past this many tuples a list of the uncovered ones would be too long to search, and rows are only dropped.
const mostListed = 20_000_000

// Weights help the search past the last few tuples. With more to cover they only lead it astray.
const raiseUpTo = 40

// Fit cuts a suite down to n rows, and spends the given work on covering as much
// as they can. A tuple is worth the product of its values' weights.
func Fit(s *space.Space, given []space.Row, n int, work int64, opt Options) []space.Row {
	w := newSearch(s, given, opt.Seed)
	w.pair, w.shares, w.unlisted = opt.Pair, valueShares(s), s.Tuples() > mostListed
	w.audit(func() bool { return true })
	for len(w.rows) > max(n, w.fixed) {
		w.drop(w.leastUseful())
	}
	w.save()
	least := w.missing
	for end := w.spent() + work; len(w.uncovered) > 0 && w.spent() < end && !opt.Stop(); {
		w.stubborn = len(w.uncovered) > raiseUpTo
		if w.attempt(); w.missing < least {
			least = w.missing
			w.save()
		}
	}
	return w.best(given)
}
