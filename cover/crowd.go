package cover

import (
	"math/bits"

	"github.com/covary/covary/internal/bitset"
)

// crowd is a node of many rows, as a column. In a suite that people wrote, most rows
// hold the usual values, and what their node still lacks after a few of them are
// tuples with a rare one. Comparing columns finds those 64 rows at a time.
type crowd struct {
	rows bitset.Set
	// starts has for each symbol one more than the first word in which it meets rows, or 0 until that is asked.
	starts []int32
}

// crowded reports whether a node has enough rows to repay a column. No more than 32 of a level do.
func (k *walker) crowded(n *node) bool { return len(n.rows) > max(2*k.height, 64) }

func (k *walker) crowdOf(n *node) *crowd {
	if n.crowd != nil {
		return n.crowd
	}
	if k.crowdsUsed == len(k.crowds) {
		k.crowds = append(k.crowds, &crowd{make(bitset.Set, k.height), make([]int32, len(k.settings))})
	}
	c := k.crowds[k.crowdsUsed]
	k.crowdsUsed++
	clear(c.starts)
	copy(c.rows, k.column(n.symbol))
	for up := n.parent; up.parent != nil; up = up.parent {
		for w, word := range k.column(up.symbol) {
			c.rows[w] &= word
		}
	}
	n.crowd = c
	return c
}

// strikeCrowd takes out of missing, which starts at word from of a set of symbols, what the
// crowd's rows with a symbol hold. The rows before word w of a column were dealt with.
// It goes row by row for as long as that promises to be quicker than symbol by symbol.
func (k *walker) strikeCrowd(c *crowd, symbol int, missing bitset.Set, from, w int) {
	rows, own, first := c.rows, k.column(symbol)[:len(c.rows)], w
	for done, look := 0, 4; w < len(rows); w++ {
		both := rows[w] & own[w]
		if both == 0 {
			continue
		}
		for ; both != 0; both &= both - 1 {
			r := w<<6 | bits.TrailingZeros64(both)
			for i, word := range k.row(r)[from:][:len(missing)] {
				if hit := missing[i] & word; hit != 0 {
					missing[i] &^= hit
					k.credit(r, bits.OnesCount64(hit))
				}
			}
			done++
		}
		if done >= look {
			if look = 2 * done; missing.Count()*(w+1-first) < 16*done*len(missing) {
				break
			}
		}
	}
	if w++; w >= len(rows) {
		return
	}
	for last := range missing.All() {
		column := k.column(from<<6 + last)[:len(rows)]
		for at := max(w, c.start(from<<6+last, column)); at < len(rows); at++ {
			if all := rows[at] & own[at] & column[at]; all != 0 {
				missing.Remove(last)
				k.credit(at<<6|bits.TrailingZeros64(all), 1)
				break
			}
		}
	}
}

func (c *crowd) start(symbol int, column bitset.Set) int {
	if c.starts[symbol] == 0 {
		w := 0
		for w < len(column) && c.rows[w]&column[w] == 0 {
			w++
		}
		c.starts[symbol] = int32(w + 1)
	}
	return int(c.starts[symbol] - 1)
}

func (k *walker) credit(row, tuples int) {
	if k.gains != nil {
		k.gains[row] += int64(tuples)
	}
}
