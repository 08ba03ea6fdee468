// Package bound proves that a suite needs at least so many rows.
package bound

import (
	"slices"

	"github.com/covary/covary/gen/space"
	"github.com/covary/covary/internal/bitset"
)

// Count reads a bound off a complete suite, which shows exactly the possible tuples.
// It also returns the largest clique that it met. It takes about the given work, but
// always tries the largest columns.
func Count(s *space.Space, rows []space.Row, work int64) (bound int, clique []Tuple) {
	for _, g := range s.Goals {
		p := product{Space: s, rows: rows, strength: g.Strength, work: work / int64(len(s.Goals)), seen: map[uint64]struct{}{}}
		if p.choose(factors(s, g), 1); len(p.best) > len(clique)*g.Strength {
			clique = slices.Collect(slices.Chunk(p.best, g.Strength))
		}
		columns := float64(len(g.Columns))
		if g.Strength == 2 && columns*(columns+float64(len(rows)))*float64(bitset.Words(len(rows))) < float64(work) {
			bound = max(bound, binaryRows(independent(s, g, rows)))
		}
	}
	return max(bound, len(clique), 1), clique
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
