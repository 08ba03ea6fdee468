package algebraic

import (
	"cmp"
	"slices"

	"github.com/covary/covary/internal/rng"
)

// layout is a number of layers and the coordinates that each shares with the first.
type layout struct {
	shared []int // the first layer's entry is the largest of the others
	rows   int
	// strain is the number of sets that a random family leaves uncovered, over the
	// logarithm of the number of families. Past 1, a perfect one is unlikely to exist.
	strain    float64
	uncovered float64
}

const (
	easyStrain = 0.25
	hardStrain = 2.5
	maxPatch   = 1 << 22 // uncovered sets of columns, to bound memory
)

// layouts lists the families under a number of rows, largest first, from the
// smallest that is easy to find.
func layouts(k, q, t, under int) []layout {
	var all []layout
	for n, easy := 1, false; !easy && familyRows(q, t, slices.Repeat([]int{t - 1}, n)) < under; n++ {
		for d := range t {
			for _, tied := range slices.Compact([]int{min(n, 2), n}) {
				if n == 1 && d > 0 || d < 2 && tied < n || tied == n && d > 1 && k > (t-d+1)*(q+1)+d {
					continue
				}
				shared := slices.Concat(slices.Repeat([]int{d}, tied), slices.Repeat([]int{1}, n-tied))
				if l := newLayout(k, q, t, shared, tied); l.rows < under {
					all = append(all, l)
					easy = easy || l.strain < easyStrain
				}
			}
		}
	}
	// Keep a layout only if each smaller one is harder.
	slices.SortStableFunc(all, func(a, b layout) int { return cmp.Compare(a.rows, b.rows) })
	var front []layout
	for _, l := range all {
		if len(front) == 0 || l.strain < front[0].strain && front[0].strain >= easyStrain {
			front = slices.Insert(front, 0, l)
		}
	}
	return front
}

func newLayout(k, q, t int, shared []int, tied int) layout {
	// fullRank is the chance that random vectors add the ranks from low+1 to high.
	fullRank := func(low, high int) float64 {
		p := 1.0
		for rank := low; rank < high; rank++ {
			p = float64(p * (1 - chance(1/float64(q), t-rank)))
		}
		return p
	}
	d, n := shared[0], len(shared)
	layerCovers, prefixFails := fullRank(d, t), 1-fullRank(1, d)
	if d == 0 {
		layerCovers /= chance(fullRank(0, 1), t) // no vector is zero
	}
	fails := prefixFails + float64((1-prefixFails)*chance(1-layerCovers, tied))
	uncovered := float64(choose(k, t)) * fails * chance(1-fullRank(1, t), n-tied)
	coordinates := max(d-1, 0) + tied*(t-max(d, 1)) + (n-tied)*(t-1)
	return layout{shared, familyRows(q, t, shared), uncovered / (float64(k*coordinates) * ln(float64(q))), uncovered}
}

// findFamily searches ever smaller covering perfect hash families over the least
// field that holds the sizes. A family that leaves a few sets uncovered is patched,
// which often costs far fewer rows than another layer.
func findFamily(sizes []int, t, under int, r *rng.Rand, b *budget) array {
	k, q := len(sizes), fieldOrder(sizes[0])
	if t < 3 || t > maxFamilyStrength || q > maxFamilyOrder {
		return nil
	}
	var best array
	f, failures := newField(q), 0
	for _, l := range layouts(k, q, t, under) {
		n := len(l.shared)
		if l.rows >= under {
			continue
		}
		// Without free cells, a patch for this many sets costs more than a layer.
		if sizes[k-1] == sizes[0] && (n == 1 || l.strain > hardStrain) {
			break
		}
		firstPass := times(choose(k, t-1), 5*n*n) + times(int(min(l.uncovered, huge)), 2*n*t*t*t)
		if failures == 2 || !b.above(firstPass) || l.uncovered > maxPatch {
			break
		}
		h := newClimber(f, sizes, t, l.shared, r)
		// A small family settles long before a large budget ends.
		if !h.run(b, max(b.left/2, b.left-times(firstPass+50_000, 3000))) {
			break
		}
		found, uncovered := h.result()
		b.spend(h.work + 10*l.rows*k)
		share := budget{b.ctx, max(b.left/3, 0)}
		b.spend(share.left)
		a := patch(fit(found.rows(), sizes, t), sizes, t, uncovered, under, r, &share)
		b.spend(-share.left)
		if a == nil {
			failures++
		} else {
			best, under = a, len(a)
		}
	}
	return best
}
