package ipog

import (
	"math"
	"math/bits"

	"github.com/covary/covary/gen/space"
	"github.com/covary/covary/internal/bitset"
	"github.com/covary/covary/internal/vector"
	"github.com/covary/covary/solver"
)

// grid is the growing suite, kept both by row and by symbol.
//
// A row commits only to the symbols that coverage needs, and to what they imply.
// Its witness is a complete valid row that agrees with them, so no row is ever a dead end.
type grid struct {
	rows    []row
	holders []bitset.Set // by symbol: the rows that hold it
	// takers has, by symbol, the rows that may yet come to hold it; it need not list those that do.
	// The symbols of an unconstrained column share one set, the rows in which that column is free.
	takers []bitset.Set
	rivals []bitset.Sparse // by symbol: the symbols that it excludes; built on first use
	linked bool
	room   int // rows that holders and takers have room for
	slab   []uint64
}

type row struct {
	held, can bitset.Set // over symbols; can includes held
	witness   solver.Witness
}

// A row that resists this long is left alone: another will take the tuple more cheaply.
var rowBudget = solver.Budget{Conflicts: 50, Flips: math.MaxInt}

func (b *builder) initGrid() {
	n := len(b.Symbols)
	b.holders, b.takers, b.rivals = make([]bitset.Set, n), make([]bitset.Set, n), make([]bitset.Sparse, n)
	b.linked = b.Linked()
}

func (b *builder) addRow(witness solver.Witness) int {
	r, words := len(b.rows), bitset.Words(len(b.Symbols))
	if r == b.room {
		b.widen()
	}
	// The kernels read a vector past the end of held.
	if len(b.slab) < 2*words+vector.Width {
		b.slab = make([]uint64, 2*words*min(r+16, 1024)+vector.Width)
	}
	b.rows = append(b.rows, row{b.slab[:words], b.slab[words : 2*words], witness})
	b.slab = b.slab[2*words:]
	b.rows[r].can.Fill(len(b.Symbols))
	return r
}

// widen doubles the room. Rows that do not exist yet count as takers, so adding one costs nothing here.
func (b *builder) widen() {
	words, sets := max(b.room/32, 1), len(b.Symbols)
	for _, c := range b.Columns {
		if sets++; c.Constrained {
			sets += c.Size() - 1
		}
	}
	// At a stride that is a power of two, all sets would compete for the same few cache lines.
	stride := words + min(words/8, vector.Width)
	slab := make([]uint64, sets*stride)
	next := func() (set bitset.Set) {
		set, slab = slab[:words], slab[stride:]
		return set
	}
	for x := range b.Symbols {
		holders := next()
		copy(holders, b.holders[x])
		b.holders[x] = holders
		if c := b.ColumnOf(symbol(x)); !c.Constrained && x > int(c.First) {
			b.takers[x] = b.takers[c.First]
			continue
		}
		takers := next()
		takers.Fill(64 * words)
		copy(takers, b.takers[x])
		b.takers[x] = takers
	}
	b.room = 64 * words
}

// try commits a row to symbols if its witness can be repaired to hold them.
func (b *builder) try(r int, symbols ...symbol) bool {
	row, lits, lacking, last := &b.rows[r], b.lits[:0], 0, symbol(0)
	changes := false
	for _, x := range symbols {
		if !row.held.Has(int(x)) && b.Constrained(x) {
			l := b.Symbols[x].Lit
			lits, lacking, last, changes = append(lits, l), lacking+1, x, changes || !row.witness.Holds(l)
		}
	}
	if b.lits = lits; changes && !b.Oracle.Try(row.witness, lits, rowBudget) {
		// Commitments only grow, so the row need not be asked about this symbol again.
		if lacking == 1 {
			b.ruleOut(r, last)
		}
		// A row that has spent its budget would refuse each other dear value in turn, and hide the rows that have room.
		b.Oracle.TooHeavy(row.witness, b.ColumnOf(last).Param, func(l solver.Lit) {
			if x := b.SymbolOfLit(l); x != space.None {
				b.withhold(r, x)
			}
		})
		return false
	}
	for _, x := range symbols {
		b.commit(r, x)
	}
	return true
}

// withhold notes that a row is not to take a symbol that its witness lacks.
func (b *builder) withhold(r int, x symbol) {
	b.rows[r].can.Remove(int(x))
	b.takers[x].Remove(r)
}

// ruleOut also commits the row to the other symbol of a column that has two.
func (b *builder) ruleOut(r int, x symbol) {
	b.withhold(r, x)
	if y := b.Symbols[x].Opposite; y != space.None {
		b.commit(r, y)
	}
}

// commit makes a row hold a symbol that its witness has, and so all that the symbol implies.
func (b *builder) commit(r int, x symbol) {
	row := &b.rows[r]
	if row.held.Has(int(x)) {
		return
	}
	row.held.Add(int(x))
	b.holders[x].Add(r)
	if b.rivals[x] == nil {
		b.listRivals(x)
	}
	if !b.Constrained(x) {
		b.takers[x].Remove(r)
		for _, w := range b.rivals[x] {
			row.can[w.At] &^= w.Bits
		}
		return
	}
	row.witness.Pin(b.Symbols[x].Lit)
	for _, w := range b.rivals[x] {
		lost := row.can[w.At] & w.Bits
		row.can[w.At] ^= lost
		for ; lost != 0; lost &= lost - 1 {
			y := w.At<<6 | bits.TrailingZeros64(lost)
			b.takers[y].Remove(r)
			info := &b.Symbols[y]
			if row.witness.Pin(info.Lit); info.Opposite != space.None {
				row.held.Add(int(info.Opposite))
				b.holders[info.Opposite].Add(r)
			}
		}
	}
}

func (b *builder) listRivals(x symbol) {
	banned := bitset.New(len(b.Symbols))
	b.Ban(banned, x)
	for at, rivals := range banned {
		if rivals != 0 {
			b.rivals[x] = append(b.rivals[x], bitset.Word{At: at, Bits: rivals})
		}
	}
}
