package algebraic

import (
	"math/bits"
	"slices"

	"github.com/covary/covary/internal/rng"
)

// columnSet is a set of t columns, in its first t places.
type columnSet [maxFamilyStrength]int32

// tuple is one combination that an array lacks.
type tuple struct {
	columns *columnSet
	values  [maxFamilyStrength]uint8
}

// maxMissing bounds the memory of a patch, at 16 bytes a tuple in three lists.
const maxMissing = 1 << 22

// missingTuples lists the combinations of the given sets of columns that a lacks,
// unless they are too many for the budget to place.
func missingTuples(a array, sizes []int, t int, sets []columnSet, b *budget) (missing []tuple, ok bool) {
	var seen []bool
	for i := range sets {
		columns := sets[i][:t]
		n := 1
		for _, c := range columns {
			n *= sizes[c]
		}
		seen = append(seen[:0], make([]bool, n)...)
	rows:
		for _, row := range a {
			code := 0
			for _, c := range columns {
				if row[c] == free {
					continue rows
				}
				code = code*sizes[c] + int(row[c])
			}
			seen[code] = true
		}
		for code, ok := range seen {
			if !ok {
				m := tuple{columns: &sets[i]}
				for j, c := range slices.Backward(columns) {
					m.values[j], code = uint8(code%sizes[c]), code/sizes[c]
				}
				missing = append(missing, m)
			}
		}
		b.spend(len(a)*t + n)
		if len(missing) > maxMissing || !b.above(len(missing)*placeWork(t, len(a))) {
			return nil, false
		}
	}
	return missing, true
}

func placeWork(t, rows int) int {
	return 60 + t*rows/48
}

// patch completes an array that covers all but the given sets of columns, in its
// free cells and in new rows. It returns nil unless that takes fewer than under rows.
//
// Each round places the tuples first-fit, taking those that shared a row in the
// last round together, as in Culberson's iterated greedy colouring.
func patch(a array, sizes []int, t int, sets []columnSet, under int, r *rng.Rand, b *budget) array {
	const patience = 30
	missing, ok := missingTuples(a, sizes, t, sets, b)
	if !ok {
		return nil
	}
	if len(missing) == 0 {
		return a
	}
	// Later rounds seldom save half of the new rows.
	limit := min(2*under-len(a), 2*len(a), len(a)+len(missing))
	var best array
	for round, stale, fewest := 0, 0, limit+1; stale < patience && fewest > len(a) && b.above(0); round++ {
		packed, groups := pack(a, sizes, t, missing, limit, b)
		if packed == nil {
			break
		}
		if stale++; len(packed) < fewest {
			stale, fewest = 0, len(packed)
		}
		if len(packed) < under {
			best, under = packed, len(packed)
		}
		if slices.Reverse(groups); round%4 == 3 {
			rng.Shuffle(r, groups)
		}
		missing = slices.Concat(groups...)
	}
	return best
}

// pack puts each tuple in the row that needs the fewest cells set, and returns
// the rows and the tuples of each, or nil when limit rows or the budget
// are too few.
func pack(a array, sizes []int, t int, missing []tuple, limit int, b *budget) (array, [][]tuple) {
	k, v, words := len(sizes), sizes[0], ceilDiv(limit, 64)
	// For each column, the rows that hold each symbol, and then those that are free.
	index := make([]uint64, k*(v+1)*words)
	rowsWith := func(c int32, x int) []uint64 { return index[(int(c)*(v+1)+x)*words:][:words] }
	rows := tabulate(limit, k, func(r, c int) uint16 {
		x := uint16(free)
		if r < len(a) {
			x = a[r][c]
		}
		rowsWith(int32(c), min(int(x), v))[r/64] |= 1 << (r % 64)
		return x
	})
	b.spend(6 * limit * k)
	groups := make([][]tuple, limit)
	used := len(a)
	for _, m := range missing {
		var holds, open [maxFamilyStrength][]uint64
		for j, c := range m.columns[:t] {
			holds[j], open[j] = rowsWith(c, int(m.values[j])), rowsWith(c, v)
		}
		chosen, mostHeld := used, -1
		for w := range ceilDiv(used, 64) {
			fits := ^uint64(0)
			for j := range t {
				fits &= holds[j][w] | open[j][w]
			}
			for ; fits != 0; fits &= fits - 1 {
				bit, held := bits.TrailingZeros64(fits), 0
				for j := range t {
					held += int(holds[j][w] >> bit & 1)
				}
				if b.spend(t); held > mostHeld && w*64+bit < used {
					chosen, mostHeld = w*64+bit, held
				}
			}
		}
		if b.spend(placeWork(t, used)); chosen == limit || b.left < 0 {
			return nil, nil
		}
		used = max(used, chosen+1)
		groups[chosen] = append(groups[chosen], m)
		for j, c := range m.columns[:t] {
			rows[chosen][c] = uint16(m.values[j])
			holds[j][chosen/64] |= 1 << (chosen % 64)
			open[j][chosen/64] &^= 1 << (chosen % 64)
		}
	}
	return rows[:used], groups[:used]
}
