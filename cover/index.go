// Package cover checks suites: that each row meets the constraints as they were
// written, and which combinations of values the rows hold. It shares no code
// with the generator, so that a fault in one is not repeated in the other.
package cover

import (
	"context"
	"slices"

	"github.com/covary/covary/internal/bitset"
	"github.com/covary/covary/internal/parallel"
	"github.com/covary/covary/model"
)

// alphabet numbers some values of some parameters, in declared order. Those numbers are symbols.
type alphabet struct {
	params   []int
	place    []int32         // of each of the model's parameters in params, or -1
	first    []int           // symbol of each of params, and one past the last
	settings []model.Setting // of each symbol
	offset   []int32         // of each of params in symbols
	symbols  []uint32        // for a free cell, then for each value; len(settings) stands for none
}

func newAlphabet(m *model.Model, params []int, keep func(*model.Value) bool) *alphabet {
	values := 0
	for _, p := range params {
		values += len(m.Params[p].Values)
	}
	a := &alphabet{
		params:   params,
		place:    slices.Repeat([]int32{-1}, len(m.Params)),
		first:    make([]int, len(params)+1),
		settings: make([]model.Setting, 0, values),
		offset:   make([]int32, len(params)),
		symbols:  make([]uint32, 0, values+len(params)),
	}
	const none = ^uint32(0)
	for i, p := range params {
		a.place[p], a.offset[i] = int32(i), int32(len(a.symbols))
		a.symbols = append(a.symbols, none)
		for v := range m.Params[p].Values {
			symbol := none
			if keep(&m.Params[p].Values[v]) {
				symbol = uint32(len(a.settings))
				a.settings = append(a.settings, model.Setting{Param: p, Value: v})
			}
			a.symbols = append(a.symbols, symbol)
		}
		a.first[i+1] = len(a.settings)
	}
	for i, symbol := range a.symbols {
		a.symbols[i] = min(symbol, uint32(len(a.settings)))
	}
	return a
}

// symbol returns the symbol for a cell of the i-th of params.
func (a *alphabet) symbol(i int, cell uint16) int {
	return int(a.symbols[int(a.offset[i])+int(cell+1)]) // Free wraps to 0
}

// size is the number of symbols of the i-th of params.
func (a *alphabet) size(i int) int { return a.first[i+1] - a.first[i] }

// width is the number of words in a set of symbols, with room for none.
func (a *alphabet) width() int { return bitset.Words(len(a.settings) + 1) }

// encode fills set with the symbols of a row.
func (a *alphabet) encode(set bitset.Set, row model.Row) {
	clear(set)
	offset, symbols := a.offset[:len(a.params)], a.symbols
	for i, p := range a.params {
		symbol := symbols[int(offset[i])+int(row[p]+1)]
		set[symbol>>6] |= 1 << (symbol & 63)
	}
	set.Remove(len(a.settings))
}

// index is a suite as a matrix of bits, with a set of rows for each symbol.
type index struct {
	*alphabet
	height  int // words in a column, a multiple of blockWords
	columns []uint64
	rows    []uint64 // the same matrix with a set of symbols for each row, if it was asked for
}

// A block of rows fills one cache line of a column.
const (
	blockWords = 8
	blockRows  = 64 * blockWords
)

func newIndex(ctx context.Context, a *alphabet, rows []model.Row, keepRows bool, jobs int) (*index, error) {
	width, words := a.width(), bitset.Words(len(rows))
	x := &index{alphabet: a, height: (words + blockWords - 1) / blockWords * blockWords}
	x.columns = make([]uint64, 64*width*x.height)
	if keepRows {
		x.rows = make([]uint64, 64*words*width)
	}
	share := min(blockWords, words/parallel.Workers(jobs)+1) // words of each column that one task fills
	scratch := make([][]uint64, parallel.Workers(jobs))
	err := parallel.For(ctx, jobsFor(jobs, len(rows)*len(a.params)), (words+share-1)/share, func(worker, task int) error {
		from, to := task*share, min((task+1)*share, words)
		var band []uint64
		if keepRows {
			band = x.rows[64*from*width : 64*to*width]
		} else {
			if scratch[worker] == nil {
				scratch[worker] = make([]uint64, 64*share*width)
			}
			band = scratch[worker][:64*(to-from)*width]
		}
		own := rows[64*from : min(64*to, len(rows))]
		for r, row := range own {
			a.encode(band[r*width:][:width], row)
		}
		clear(band[len(own)*width:])
		x.fillColumns(band, from, to)
		return nil
	})
	return x, err
}

// jobsFor keeps a job of few steps on one goroutine, where it ends before another would wake.
func jobsFor(jobs, steps int) int {
	if steps < 1<<16 {
		return 1
	}
	return jobs
}

// fillColumns sets the words from and up to to of every column, given those rows.
func (x *index) fillColumns(band []uint64, from, to int) {
	width := x.width()
	var square [64]uint64
	for w := range width {
		for word := from; word < to; word++ {
			for r := range square {
				square[r] = band[(64*(word-from)+r)*width+w]
			}
			transpose(&square)
			for s, bits := range &square {
				x.columns[(64*w+s)*x.height+word] = bits
			}
		}
	}
}

// transpose flips a square of bits by swapping ever smaller quarters.
func transpose(m *[64]uint64) {
	mask := uint64(1<<32 - 1)
	for step := uint(32); step > 0; step >>= 1 {
		for i := uint(0); i < 64; i = (i + step + 1) &^ step {
			a, b := &m[i&63], &m[(i+step)&63]
			swap := (*a>>(step&63) ^ *b) & mask
			*a ^= swap << (step & 63)
			*b ^= swap
		}
		mask ^= mask << (step >> 1)
	}
}

func (x *index) column(symbol int) bitset.Set { return x.columns[symbol*x.height:][:x.height] }

func (x *index) row(r int) bitset.Set { return x.rows[r*x.width():][:x.width()] }
