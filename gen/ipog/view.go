package ipog

import (
	"math/bits"

	"github.com/covary/covary/internal/bitset"
	"github.com/covary/covary/internal/duo"
	"github.com/covary/covary/internal/vector"
)

// view is the part of a table that one row holds.
type view struct {
	blocks vector.Blocks
	held   []symbol // the row's symbols that can be in a prefix
	spare  []vector.Span
	ends   []int
	feet   []uint32 // by symbol: the words of the symbols that can precede it

	// A large view is shared between two threads. They divide the table at about
	// the same place for every row, so each keeps its part in its own cache.
	pair     *duo.Pair
	split    bool
	halves   [2]half
	job      func(half int)
	clearing int // a lane, or -1 to count them all
}

type half struct {
	blocks vector.Blocks
	outer  [1]vector.Span
	counts []uint64 // by symbol of the step
	_      [64]byte // keeps the halves on different cache lines
}

// splitFrom is the number of vectors from which a second thread gains more than the handover costs.
const splitFrom = 600

func (t *table) initView(pair *duo.Pair) {
	t.pair, t.feet = pair, make([]uint32, len(t.Symbols))
	for x := range t.feet {
		t.feet[x] = uint32(bitset.Words(t.before(symbol(x))))
	}
	t.job = func(i int) { t.visit(&t.halves[i].blocks, t.halves[i].counts) }
}

// aim lists the blocks whose prefixes a row holds, for tally and cover.
func (t *table) aim(held bitset.Set) {
	b, first := &t.blocks, int(t.step.First)
	b.Lanes, b.Row, b.Inner, b.Outer, t.held, t.split = t.lanes, held, b.Inner[:0], b.Outer[:0], t.held[:0], false
	if len(t.offset) == 0 {
		b.Inner = append(b.Inner, vector.Span{Len: uint32(bitset.Words(first))})
		b.Outer = append(b.Outer, vector.Span{Len: 1})
		return
	}
	lowest := true // the row's lowest symbol has no foot below it
	for w, word := range held[:bitset.Words(first)] {
		for word &= t.goal.Members[w]; word != 0; word &= word - 1 {
			if x := w<<6 | bits.TrailingZeros64(word); x < first && !lowest {
				t.held = append(t.held, symbol(x))
				b.Inner = append(b.Inner, vector.Span{Offset: t.offset[0][x], Len: t.feet[x]})
			}
			lowest = false
		}
	}
	if len(t.offset) > 1 {
		t.listOuter()
	} else if len(t.held) > 0 {
		b.Outer = append(b.Outer, vector.Span{Len: uint32(len(t.held))})
	}
	if t.pair != nil && len(b.Outer) > 0 {
		t.divide()
	}
}

// listOuter builds the prefixes less their earliest symbols, one place at a time.
// They stay sorted by their last symbol, and ends[i] counts those that end before held[i].
func (t *table) listOuter() {
	b := &t.blocks
	t.ends = t.ends[:0]
	for i, x := range t.held {
		if t.ends = append(t.ends, len(b.Outer)); i > 0 {
			b.Outer = append(b.Outer, vector.Span{Offset: t.offset[1][x], Len: uint32(i)})
		}
	}
	for _, offset := range t.offset[2:] {
		longer := t.spare[:0]
		for i, x := range t.held {
			shorter := b.Outer[:t.ends[i]]
			t.ends[i] = len(longer)
			for _, span := range shorter {
				longer = append(longer, vector.Span{Offset: span.Offset + offset[x], Len: span.Len})
			}
		}
		b.Outer, t.spare = longer, b.Outer
	}
}

// lowShare is, by length of prefix, the percentage of a row's spans that makes half its work. Later spans are longer.
var lowShare = [...]int{1: 70, 2: 75, 3: 66, 4: 62, 5: 60}

// divide splits a large view into halves.
func (t *table) divide() {
	b, n, places := &t.blocks, len(t.held), len(t.offset)
	blocks, planes := len(b.Outer)*n/places, (t.step.Size()+vector.Width-1)/vector.Width
	if t.split = n > 3 && blocks*planes*t.vectors(1+int(t.step.First)/(places+1)) >= splitFrom; !t.split {
		return
	}
	low, high, share := &t.halves[0], &t.halves[1], lowShare[min(places, len(lowShare)-1)]
	low.blocks, high.blocks = *b, *b
	if places > 1 {
		at := len(b.Outer) * share / 100
		low.blocks.Outer, high.blocks.Outer = b.Outer[:at], b.Outer[at:]
		return
	}
	at := n * share / 100
	low.outer[0].Len, high.outer[0].Len = uint32(at), uint32(n-at)
	low.blocks.Outer, high.blocks.Outer, high.blocks.Inner = low.outer[:], high.outer[:], b.Inner[at:]
}

// visit counts every lane into counts, or clears one and counts only that.
func (t *table) visit(b *vector.Blocks, counts []uint64) {
	if t.clearing >= 0 {
		counts[0] += b.Clear(t.cells[t.clearing/vector.Width*t.plane:], t.clearing%vector.Width)
		return
	}
	var lanes [vector.Width]uint64
	for cells := t.cells; len(counts) > 0; cells = cells[t.plane:] {
		b.Tally(cells, &lanes)
		n := min(len(counts), vector.Width)
		for v := range n {
			counts[v] += lanes[v]
		}
		counts = counts[n:]
	}
}

func (t *table) visitAll(lane int, counts []uint64) {
	if t.clearing = lane; !t.split {
		t.visit(&t.blocks, counts)
		return
	}
	for i := range t.halves {
		h := &t.halves[i]
		if cap(h.counts) < len(counts) {
			h.counts = vector.Aligned(len(counts) + vector.Width)
		}
		h.counts = h.counts[:len(counts)]
		clear(h.counts)
	}
	t.pair.Both(t.job)
	for v := range counts {
		counts[v] += t.halves[0].counts[v] + t.halves[1].counts[v]
	}
}

// tally adds, for each symbol of the step, the tuples that it would cover in the row aimed at.
func (t *table) tally(gains []uint64) { t.visitAll(-1, gains) }

// cover clears the tuples that the row aimed at has with a symbol of the step.
func (t *table) cover(x symbol) {
	var cleared [1]uint64
	t.visitAll(int(x-t.step.First), cleared[:])
	t.uncovered -= cleared[0]
}

// gain returns the tuples that one symbol of the step would cover in a row.
func (t *table) gain(held bitset.Set, x symbol) uint64 {
	var counts [vector.Width]uint64
	v := int(x - t.step.First)
	t.aim(held)
	t.blocks.Tally(t.cells[v/vector.Width*t.plane:], &counts)
	return counts[v%vector.Width]
}
