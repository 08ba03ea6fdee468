package ipog

import (
	"math/bits"
	"slices"

	"github.com/covary/covary/gen/space"
	"github.com/covary/covary/internal/bitset"
	"github.com/covary/covary/internal/duo"
	"github.com/covary/covary/internal/vector"
)

// table holds a bit for each tuple of one goal that the current step has yet to cover.
//
// Such a tuple is a symbol of the step and t-1 earlier ones. Call the earliest
// its foot, and the t-2 others its prefix. Each prefix has a block, with a bit
// for each foot and a lane for each symbol of the step; a row's gains for all
// lanes are then one AND and population count for each prefix that it holds.
//
// Blocks lie in colexicographic order of their prefixes, so a block's offset is
// a sum with one term for each symbol of the prefix. A step with more symbols
// than a vector has lanes takes several planes, each a whole set of blocks.
//
// Tuples with a known conflict never get a bit. Other impossible ones cannot
// mislead a row, which could not take them, and are weeded out by vertical growth.
type table struct {
	*space.Space
	goal space.Goal
	step space.Column

	cells     []uint64
	plane     int        // words in a plane
	lanes     int        // in a plane
	offset    [][]uint32 // by place in the prefix, earliest first, and symbol; in vectors
	uncovered uint64

	fits []bitset.Set // scratch: by symbol of the step, then by depth
	view
}

func newTable(s *space.Space, goal space.Goal, pair *duo.Pair) *table {
	t := &table{Space: s, goal: goal, offset: make([][]uint32, max(goal.Strength-2, 0))}
	t.initView(pair)
	return t
}

// before returns the first symbol of x's column. Only symbols below it can precede x in a tuple.
func (t *table) before(x symbol) int { return int(t.ColumnOf(x).First) }

func (t *table) vectors(feet int) int {
	return (bitset.Words(feet)*t.lanes + vector.Width - 1) / vector.Width
}

// layOut computes the offsets and returns the number of vectors in a plane.
func (t *table) layOut() int {
	first := int(t.step.First)
	total := t.vectors(first)
	for place := range t.offset {
		offset := slices.Grow(t.offset[place][:0], first)[:first]
		total = 0
		for x := range offset {
			offset[x] = uint32(total)
			switch before := t.before(symbol(x)); {
			case !t.goal.Members.Has(x):
			case place == 0:
				total += t.vectors(before)
			default:
				total += int(t.offset[place-1][before])
			}
		}
		t.offset[place] = offset
	}
	return total
}

// open fills the table for a step.
func (t *table) open(step space.Column) {
	t.step, t.uncovered = step, 0
	size, words := step.Size(), bitset.Words(int(step.First))
	for len(t.fits) < size+t.goal.Strength {
		t.fits = append(t.fits, bitset.New(len(t.Symbols)))
	}
	for x := range size {
		fits := t.fits[x][:words]
		if clear(fits); t.goal.Members.Has(int(step.First) + x) {
			copy(fits, t.goal.Members)
			t.Exclude(fits, step.First+symbol(x))
			t.uncovered++
		}
	}
	if t.uncovered == 0 || t.goal.Strength == 1 {
		return
	}
	if step.First == 0 {
		t.uncovered = 0
		return
	}
	t.lanes = min(1<<bits.Len(uint(size-1)), vector.Width)
	t.plane = t.layOut() * vector.Width
	need := t.plane * ((size + t.lanes - 1) / t.lanes)
	if need > cap(t.cells) {
		t.cells = nil // let it be collected first
		t.cells = vector.Aligned(max(need, t.largest()))
	} else {
		clear(t.cells[:need])
	}
	t.cells, t.uncovered = t.cells[:need], 0
	t.fill(len(t.offset)-1, 0, int(step.First), t.goal.Members, make([]symbol, 0, len(t.offset)))
}

// largest returns the words that the table needs at its largest step.
func (t *table) largest() int { return int(tableWords(t.Space, t.goal)) }

// fill sets the bits under a partial prefix. fits holds the symbols that may join it, which lie below limit.
func (t *table) fill(place, offset, limit int, fits bitset.Set, prefix []symbol) {
	size, words := t.step.Size(), bitset.Words(limit)
	if place >= 0 {
		narrowed := t.fits[size+place]
		for x := range fits[:words].All() {
			if x >= limit {
				break
			}
			if before := t.before(symbol(x)); before > 0 {
				copy(narrowed[:bitset.Words(before)], fits)
				t.Exclude(narrowed[:bitset.Words(before)], symbol(x))
				t.fill(place-1, offset+int(t.offset[place][x]), before, narrowed, append(prefix, symbol(x)))
			}
		}
		return
	}
next:
	for v := range size {
		beside := t.fits[v]
		for _, x := range prefix {
			if !beside.Has(int(x)) {
				continue next
			}
		}
		lane := t.lane(offset, v)
		for w := range words {
			feet := fits[w] & beside[w]
			if w == limit>>6 {
				feet &= 1<<(limit&63) - 1
			}
			lane[w*t.lanes] = feet
			t.uncovered += uint64(bits.OnesCount64(feet))
		}
	}
}

// lane returns the cells from the first word that the step's v'th symbol has in a block.
func (t *table) lane(offset, v int) []uint64 {
	return t.cells[v/vector.Width*t.plane+offset*vector.Width+v%vector.Width:]
}

// tableWords returns the size of a goal's table at its largest step. It counts in floating point, which cannot overflow.
func tableWords(s *space.Space, goal space.Goal) (most float64) {
	if goal.Strength < 2 {
		return 0
	}
	// vectors[shift][j] counts the vectors under the prefixes of j+1 symbols so far, with 1<<shift lanes.
	var vectors [4][]float64
	for shift := range vectors {
		vectors[shift] = make([]float64, goal.Strength-1)
	}
	for _, step := range s.Columns {
		size, members := step.Size(), 0.0
		for x := step.First; x < step.End; x++ {
			if goal.Members.Has(int(x)) {
				members++
			}
		}
		for shift, under := range vectors {
			under[0] = float64((bitset.Words(int(step.First))<<shift + vector.Width - 1) / vector.Width)
			if members > 0 && shift == min(bits.Len(uint(size-1)), 3) {
				most = max(most, under[len(under)-1]*vector.Width*float64((size+vector.Width-1)/vector.Width))
			}
			for j := len(under) - 1; j > 0; j-- {
				under[j] += members * under[j-1]
			}
		}
	}
	return most
}
