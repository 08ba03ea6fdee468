// Package bound proves that a suite needs at least so many rows.
package bound

import (
	"math"
	"slices"

	"github.com/covary/covary/gen/space"
	"github.com/covary/covary/internal/bitset"
)

// Count reads bounds off a complete suite, which shows exactly the possible tuples.
// It takes about the given work at most, but always tries the largest columns.
func Count(s *space.Space, rows []space.Row, work int64) int {
	bound := 1
	for _, g := range s.Goals {
		bound = max(bound, projections(s, g, rows, work))
		if g.Strength == 2 && float64(len(g.Columns))*float64(len(g.Columns)+len(rows))*float64(bitset.Words(len(rows))) < float64(work) {
			bound = max(bound, binaryRows(independent(s, g, rows)))
		}
	}
	return bound
}

// projections returns the most tuples that any t of the first columns have, since each needs a row of its own.
func projections(s *space.Space, g space.Goal, rows []space.Row, work int64) (most int) {
	chosen, seen := make([]int32, 0, g.Strength), map[uint64]struct{}{}
	var choose func(from []int32, product float64)
	choose = func(from []int32, product float64) {
		if len(chosen) == g.Strength {
			most = max(most, distinct(s, g, rows, chosen, seen))
			work -= 30 * int64(len(rows))
			return
		}
		for i, c := range from[:len(from)-(g.Strength-len(chosen)-1)] {
			// Columns mostly shrink from here on, so no later choice is likely to do better.
			size := float64(s.Columns[c].Size())
			if most > 0 && work < 0 || product*math.Pow(size, float64(g.Strength-len(chosen))) < float64(most)+0.5 {
				return
			}
			chosen = append(chosen, c)
			choose(from[i+1:], product*size)
			chosen = chosen[:len(chosen)-1]
		}
	}
	choose(g.Columns, 1)
	return most
}

// distinct counts by hash. A collision could only make the bound lower.
func distinct(s *space.Space, g space.Goal, rows []space.Row, columns []int32, seen map[uint64]struct{}) int {
	clear(seen)
	tuple := make(Tuple, len(columns))
next:
	for _, row := range rows {
		for i, c := range columns {
			if tuple[i] = s.SymbolIn(row.Values, int(c)); !g.Members.Has(int(tuple[i])) {
				continue next
			}
		}
		seen[space.Key(tuple)] = struct{}{}
	}
	return len(seen)
}

// independent counts, greedily, columns of which any two show all four ways of holding their first symbols or not.
func independent(s *space.Space, g space.Goal, rows []space.Row) int {
	var kept []bitset.Set
	for _, c := range slices.Backward(g.Columns) { // the last have fewest conflicts
		column, set, owed := s.Columns[c], bitset.New(len(rows)), true
		for x := column.First; x < column.End; x++ {
			owed = owed && g.Members.Has(int(x))
		}
		for r, row := range rows {
			if s.SymbolIn(row.Values, int(c)) == column.First {
				set.Add(r)
			}
		}
		ones := set.Count()
		if owed && !slices.ContainsFunc(kept, func(other bitset.Set) bool {
			both, others := set.CountBoth(other), other.Count()
			return both == 0 || both == ones || both == others || ones+others-both == len(rows)
		}) {
			kept = append(kept, set)
		}
	}
	return len(kept)
}

// binaryRows returns the rows that k independent two-valued columns need. By the
// theorem of Katona, Kleitman and Spencer, n rows hold at most C(n-1, ceil(n/2)).
func binaryRows(k int) int {
	if k < 2 {
		return 1
	}
	for n := 4; ; n++ {
		room := 1
		for i := range (n + 1) / 2 {
			room = room * (n - 1 - i) / (i + 1)
		}
		if room >= k {
			return n
		}
	}
}
