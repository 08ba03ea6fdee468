package shrink

import (
	"math"
	"slices"

	"github.com/covary/covary/gen/space"
	"github.com/covary/covary/internal/bitset"
	"github.com/covary/covary/solver"
)

type symbol = space.Symbol

// suite is the rows under search, kept both by row and by symbol.
type suite struct {
	*space.Space
	rows    []row
	fixed   int          // rows[:fixed] are never dropped
	holders []bitset.Set // by symbol: the rows that hold it
	saved   []savedRow   // the best suite so far; position by position, it differs from rows only where they are dirty
}

type row struct {
	cells   []cell // by column
	held    bitset.Set
	witness solver.Witness
	origin  int32 // position in the suite that the search was given
	alone   int64 // the worth of the tuples that no other row holds
	dirty   bool
}

type cell struct {
	symbol symbol
	loss   int32 // the weight of the tuples through this cell that no other row holds
	frozen int32 // the step before which it may not change
}

const forever = math.MaxInt32

type savedRow struct {
	held    bitset.Set
	witness solver.Witness
	origin  int32
}

func newSuite(s *space.Space, given []space.Row) suite {
	u := suite{Space: s, rows: make([]row, len(given)), holders: make([]bitset.Set, len(s.Symbols))}
	columns, rowWords, symbolWords := len(s.Columns), bitset.Words(len(given)), bitset.Words(len(s.Symbols))
	cells := make([]cell, len(given)*columns)
	words := make([]uint64, len(s.Symbols)*rowWords+len(given)*symbolWords)
	for x := range u.holders {
		u.holders[x], words = words[:rowWords], words[rowWords:]
	}
	for r, from := range given {
		to := &u.rows[r]
		*to = row{cells: cells[:columns], held: words[:symbolWords], witness: slices.Clone(from.Witness), origin: int32(r), dirty: true}
		cells, words = cells[columns:], words[symbolWords:]
		for c := range to.cells {
			x := s.SymbolIn(from.Values, c)
			to.cells[c].symbol = x
			to.held.Add(int(x))
			u.holders[x].Add(r)
		}
		if from.Fixed != nil {
			u.fixed = r + 1
			u.freeze(to, from)
		}
	}
	return u
}

func (u *suite) freeze(to *row, from space.Row) {
	for _, s := range from.Fixed.Settings() {
		if x := u.SymbolOf(s.Param, s.Value); x != space.None {
			to.cells[u.Symbols[x].Column].frozen = forever
		}
		if u.Oracle.Constrained(s.Param) {
			to.witness.Pin(u.Oracle.Lit(s))
		}
	}
}

func (u *suite) set(r int, x symbol) {
	row := &u.rows[r]
	cell := &row.cells[u.Symbols[x].Column]
	u.holders[cell.symbol].Remove(r)
	row.held.Remove(int(cell.symbol))
	u.holders[x].Add(r)
	row.held.Add(int(x))
	cell.symbol, row.dirty = x, true
}

// remove puts the last row in r's place.
func (u *suite) remove(r int) {
	last := len(u.rows) - 1
	for _, c := range u.rows[r].cells {
		u.holders[c.symbol].Remove(r)
	}
	if r != last {
		for _, c := range u.rows[last].cells {
			u.holders[c.symbol].Remove(last)
			u.holders[c.symbol].Add(r)
		}
		u.rows[r] = u.rows[last]
		u.rows[r].dirty = true
	}
	u.rows = u.rows[:last]
}

// save copies only the rows that have changed since the last time.
func (u *suite) save() {
	if u.saved == nil {
		u.saved = make([]savedRow, len(u.rows))
	}
	u.saved = u.saved[:len(u.rows)]
	for r := range u.rows {
		if row, to := &u.rows[r], &u.saved[r]; row.dirty {
			*to = savedRow{append(to.held[:0], row.held...), append(to.witness[:0], row.witness...), row.origin}
			row.dirty = false
		}
	}
}

// best returns the saved suite, taking what has no column from the given rows.
func (u *suite) best(given []space.Row) []space.Row {
	rows := make([]space.Row, len(u.saved))
	for r, saved := range u.saved {
		from := given[saved.origin]
		rows[r] = space.Row{Values: slices.Clone(from.Values), Witness: slices.Clone(saved.witness), Fixed: from.Fixed}
		u.Decode(rows[r])
		for x := range saved.held.All() {
			rows[r].Values[u.ColumnOf(symbol(x)).Param] = u.Symbols[x].Value
		}
	}
	return rows
}

// copyFrom makes u the same as another suite that began alike and has no more rows.
func (u *suite) copyFrom(from *suite) {
	u.rows = u.rows[:len(from.rows)]
	for r, source := range from.rows {
		to := &u.rows[r]
		copy(to.cells, source.cells)
		copy(to.held, source.held)
		copy(to.witness, source.witness)
		to.origin, to.alone, to.dirty = source.origin, source.alone, true
	}
	for x := range u.holders {
		copy(u.holders[x], from.holders[x])
	}
	u.saved = append(u.saved[:0], make([]savedRow, len(from.saved))...)
	for r, saved := range from.saved {
		u.saved[r] = savedRow{slices.Clone(saved.held), slices.Clone(saved.witness), saved.origin}
	}
}
