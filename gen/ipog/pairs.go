package ipog

import (
	"math/bits"

	"github.com/covary/covary/internal/bitset"
)

// Pairs have a growth of their own. Giving every row a value, as horizontal growth
// does, wastes rows when a value excludes many others, as in an alternative
// group. Instead the uncovered pairs are taken hardest first, and each goes to the
// best of a few rows that lack only one of its symbols. Other rows stay open.

// So many rows audition for a pair; fewer when the suite is too large to stay in the cache.
const (
	mostAuditions, leastAuditions = 16, 4
	cachedBits                    = 1 << 26
)

// placePair covers the current pair and returns its row, or -1 if it is impossible.
func (b *builder) placePair(t *table) int {
	x, foot, words := b.tuple[0], b.tuple[1], bitset.Words(len(b.rows))
	holdX, holdFoot := b.holders[x][:words], b.holders[foot][:words]
	for w := range holdX {
		if both := holdX[w] & holdFoot[w]; both != 0 {
			return w<<6 | bits.TrailingZeros64(both)
		}
	}
	auditions := min(max(mostAuditions*cachedBits/(len(b.rows)*len(b.Symbols)+1), leastAuditions), mostAuditions)
	takeX, takeFoot := b.takers[x][:words], b.takers[foot][:words]
	b.auditioned = b.auditioned[:0]
	refusals := 0
	// Always starting at the first row would use up all the rows of some early symbols.
	w, unread := b.rand.Intn(words), words
	for rows := uint64(0); refusals < refusalsBeforeNewRow; {
		for len(b.auditioned) < auditions {
			for ; rows == 0 && unread > 0; unread-- {
				if w++; w == words {
					w = 0
				}
				rows = holdFoot[w]&takeX[w] | holdX[w]&takeFoot[w]
			}
			if rows == 0 {
				break
			}
			r := w<<6 | bits.TrailingZeros64(rows)
			b.auditioned, rows = append(b.auditioned, offer{r, t.gain(b.rows[r].held, x)}), rows&(rows-1)
		}
		if len(b.auditioned) == 0 {
			break
		}
		best := 0
		for i, o := range b.auditioned {
			if o.gain > b.auditioned[best].gain {
				best = i
			}
		}
		r := b.auditioned[best].row
		if b.try(r, x, foot) {
			return r
		}
		if refusals++; refusals == 1 && !b.possible() {
			return -1
		}
		b.auditioned = append(b.auditioned[:best], b.auditioned[best+1:]...)
	}
	return b.placeAnywhere()
}
