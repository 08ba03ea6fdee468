package vector

import "math/bits"

// Span is an offset into a table, in vectors, and a length.
type Span struct{ Offset, Len uint32 }

// Blocks names the blocks of a table that one row touches: for each outer span,
// the first outer.Len inner spans, at the sum of the two offsets. A block is
// inner.Len words long in each of its lanes, and interleaves them: word w of lane
// v is at w*Lanes+v. It is padded with zeros to whole vectors.
type Blocks struct {
	Outer, Inner []Span   // no Len is zero
	Lanes        int      // 1, 2, 4 or 8
	Row          []uint64 // with capacity for Width words past the longest block
}

// Tally counts, for each lane, the bits that the blocks share with the row.
func (b *Blocks) Tally(table []uint64, counts *[Width]uint64) { b.visit(table, -1, counts) }

// Clear removes the row's bits from one lane of the blocks, and returns how many there were.
func (b *Blocks) Clear(table []uint64, lane int) uint64 {
	var counts [Width]uint64
	b.visit(table, lane, &counts)
	return counts[lane]
}

func (b *Blocks) visitPortable(table []uint64, clearLane int, counts *[Width]uint64) {
	*counts = [Width]uint64{}
	for _, outer := range b.Outer {
		for _, inner := range b.Inner[:outer.Len] {
			block := table[int(outer.Offset+inner.Offset)*Width:]
			for w, row := range b.Row[:inner.Len] {
				lanes := block[w*b.Lanes:][:b.Lanes]
				if clearLane >= 0 {
					counts[clearLane] += uint64(bits.OnesCount64(lanes[clearLane] & row))
					lanes[clearLane] &^= row
					continue
				}
				for v, word := range lanes {
					counts[v&(Width-1)] += uint64(bits.OnesCount64(word & row))
				}
			}
		}
	}
}
