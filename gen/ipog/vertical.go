package ipog

import (
	"math/bits"

	"github.com/covary/covary/gen/space"
	"github.com/covary/covary/internal/bitset"
	"github.com/covary/covary/solver"
)

// vertical is the state of the walk over a table's remaining tuples.
type vertical struct {
	// tuple is the prefix, latest symbol first, then the step's symbol, then the foot.
	tuple []symbol
	// near[i] lists the rows that could take tuple[:i+1] when it was made. Neighbouring
	// tuples share their first symbols, so most of the search for a row is done once.
	near       []bitset.Sparse
	fresh      int              // near[:fresh] belong to the current tuple
	fits       [3]bitset.Sparse // rows that can take the tuple and lack one, two, or more of its symbols
	tupleLits  []solver.Lit
	auditioned []offer
	placed     int
}

const placedBetweenChecks = 1024

// A tuple gets a new row after this many rows have refused it.
const refusalsBeforeNewRow = 40

func (b *builder) growVertically(t *table) {
	strength := t.goal.Strength
	b.tuple, b.fresh = append(b.tuple[:0], make([]symbol, strength)...), 0
	for len(b.near) < strength {
		b.near = append(b.near, nil)
	}
	if strength > 1 {
		b.walk(t, len(t.offset)-1, 0, int(b.step.First))
		return
	}
	for x := b.step.First; x < b.step.End; x++ {
		if t.goal.Members.Has(int(x)) {
			b.tuple[0] = x
			b.place(t)
		}
	}
}

func (b *builder) setSymbol(i int, x symbol) { b.tuple[i], b.fresh = x, min(b.fresh, i) }

// walk places the tuples that are left under a partial prefix.
func (b *builder) walk(t *table, place, offset, limit int) {
	if place >= 0 {
		for x := symbol(0); int(x) < limit && t.uncovered > 0 && b.err == nil; x++ {
			if before := t.before(x); before > 0 && t.goal.Members.Has(int(x)) {
				b.setSymbol(len(t.offset)-1-place, x)
				b.walk(t, place-1, offset+int(t.offset[place][x]), before)
			}
		}
		return
	}
	size, at := b.step.Size(), len(t.offset)
	for v := range size {
		lane := t.lane(offset, v)
		for w := range bitset.Words(limit) {
			for word := &lane[w*t.lanes]; *word != 0; {
				if x := b.step.First + symbol(v); b.tuple[at] != x {
					b.setSymbol(at, x)
				}
				b.tuple[at+1] = symbol(w<<6 | bits.TrailingZeros64(*word))
				*word &= *word - 1
				t.uncovered--
				if b.placed++; b.placed%placedBetweenChecks == 0 && b.stopped() {
					return
				}
				b.place(t)
			}
		}
	}
}

// nearRows returns the rows that may be able to take all but the last symbol of the tuple.
func (b *builder) nearRows() bitset.Sparse {
	last := max(len(b.tuple)-2, 0)
	if len(b.tuple) == 1 {
		b.fresh = 0
	}
	for ; b.fresh <= last; b.fresh++ {
		list, takers, holders := b.near[b.fresh][:0], b.takers[b.tuple[b.fresh]], b.holders[b.tuple[b.fresh]]
		if b.fresh == 0 {
			for at, word := range takers[:bitset.Words(len(b.rows))] {
				if word |= holders[at]; at == len(b.rows)>>6 {
					word &= 1<<(len(b.rows)&63) - 1
				}
				if word != 0 {
					list = append(list, bitset.Word{At: at, Bits: word})
				}
			}
		} else {
			for _, w := range b.near[b.fresh-1] {
				if w.Bits &= takers[w.At] | holders[w.At]; w.Bits != 0 {
					list = append(list, w)
				}
			}
		}
		b.near[b.fresh] = list
	}
	return b.near[last]
}

// findRows sorts the rows that can take the tuple into fits. It returns a row that holds it already, or -1.
func (b *builder) findRows() int {
	for i := range b.fits {
		b.fits[i] = b.fits[i][:0]
	}
	foot := b.tuple[len(b.tuple)-1]
	takers, holders := b.takers[foot], b.holders[foot]
	for _, w := range b.nearRows() {
		can := w.Bits & (takers[w.At] | holders[w.At])
		if can == 0 {
			continue
		}
		var one, two, three uint64 // rows that lack at least so many
		for _, x := range b.tuple {
			lacks := ^b.holders[x][w.At]
			can &= b.takers[x][w.At] | ^lacks
			one, two, three = one|lacks, two|one&lacks, three|two&lacks
		}
		if holds := can &^ one; holds != 0 {
			return w.At<<6 | bits.TrailingZeros64(holds)
		}
		for i, rows := range [...]uint64{can &^ two, can & two &^ three, can & three} {
			if rows != 0 {
				b.fits[i] = append(b.fits[i], bitset.Word{At: w.At, Bits: rows})
			}
		}
	}
	return -1
}

// place covers the current tuple, if it is possible.
func (b *builder) place(t *table) {
	if len(b.tuple) == 2 && b.InConflict(b.tuple[0], b.tuple[1]) {
		return
	}
	if b.tupleLits = b.Lits(b.tupleLits[:0], b.tuple); len(b.tupleLits) > 1 && b.Oracle.Refuted(b.tupleLits) {
		return
	}
	if !b.targeted {
		b.placeAnywhere()
	} else if r := b.placePair(t); r >= 0 && t.uncovered > 0 {
		t.aim(b.rows[r].held)
		t.cover(b.tuple[0])
	}
}

// placeAnywhere puts the tuple in the row that has to change least, or in a new
// one. It returns the row, or -1 if the tuple is impossible.
func (b *builder) placeAnywhere() int {
	if r := b.findRows(); r >= 0 {
		return r
	}
	// A row that takes the tuple proves it possible, so the oracle is asked only after a refusal.
	refusals := 0
	for _, list := range b.fits {
		for _, w := range list {
			for ; w.Bits != 0 && refusals < refusalsBeforeNewRow; w.Bits &= w.Bits - 1 {
				r := w.At<<6 | bits.TrailingZeros64(w.Bits)
				if b.try(r, b.tuple...) {
					return r
				}
				if refusals++; refusals == 1 && !b.possible() {
					return -1
				}
			}
		}
	}
	if !b.linked {
		return b.newRow(nil)
	}
	witness, possible := b.Oracle.WitnessOf(b.tupleLits)
	if !possible {
		b.noteImpossible()
		return -1
	}
	return b.newRow(witness)
}

func (b *builder) newRow(witness solver.Witness) int {
	r := b.addRow(witness)
	for _, x := range b.tuple {
		b.commit(r, x)
	}
	for i, list := range b.near[:b.fresh] {
		b.near[i] = list.With(r)
	}
	return r
}

func (b *builder) possible() bool {
	if len(b.tupleLits) < 2 || b.Oracle.Allows(b.tupleLits) {
		return true
	}
	b.noteImpossible()
	return false
}

// noteImpossible passes a refuted pair on to later steps and to the shrinker,
// with the pairs in which one of its symbols gives way to another that implies it.
func (b *builder) noteImpossible() {
	if len(b.tuple) != 2 {
		return
	}
	for i, x := range b.tuple {
		other := b.tuple[1-i]
		b.addConflict(x, other)
		if opposite := b.Symbols[x].Opposite; opposite != space.None {
			for y := range b.Conflicts[opposite].All() {
				if b.Symbols[y].Column != b.Symbols[other].Column {
					b.addConflict(symbol(y), other)
				}
			}
		}
	}
}

func (b *builder) addConflict(x, y symbol) {
	if !b.InConflict(x, y) {
		b.AddConflict(x, y)
		b.rivals[x], b.rivals[y] = nil, nil
	}
}
