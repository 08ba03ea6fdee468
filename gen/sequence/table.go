package sequence

import (
	"math"
	"unsafe"

	"github.com/covary/covary/internal/rng"
	"github.com/covary/covary/model"
)

// table counts the tests that hold each order.
//
// Swapping two neighbours in a test changes only the orders that hold both, with
// any t-2 of the events to their left and right. A move is a run of such swaps.
type table struct {
	cells     []cell  // by code
	uncovered []int32 // may also list orders that have since been covered
	work      int64
	raised    int // weights, since they were last halved

	base, length int
	// The codes of the orders of each length on either side of a swap. Those made
	// only of the events furthest from it come first.
	left, right [model.MaxSequenceStrength - 1][]int32
	powers      [model.MaxSequenceStrength]int32
}

type cell struct {
	count  uint16
	weight uint8 // above 1
	listed bool
}

const cellBytes = int64(unsafe.Sizeof(cell{}))

func newTable(n, t int) *table {
	tb := &table{cells: make([]cell, codes(n, t)), base: n, length: t}
	for i := range t {
		tb.powers[i] = int32(codes(n, i))
	}
	return tb
}

func (tb *table) cover(code int, lasts model.Ordering) {
	for _, last := range lasts {
		tb.cells[code+last].count++
	}
}

func (tb *table) uncover(code int, lasts model.Ordering) {
	for _, last := range lasts {
		tb.release(int32(code + last))
	}
	tb.work += int64(3 * len(lasts))
}

func (tb *table) release(code int32) {
	c := &tb.cells[code]
	if c.count--; c.count == 0 && !c.listed {
		c.listed, tb.uncovered = true, append(tb.uncovered, code)
	}
}

// excuseUncovered counts once and for all the orders that a complete array lacks.
// A move may pass through them, and they are not owed.
func (tb *table) excuseUncovered() {
	for i := range tb.cells {
		tb.cells[i].count = max(tb.cells[i].count, 1)
	}
}

// pickUncovered returns the code of a random uncovered order, or -1.
func (tb *table) pickUncovered(r *rng.Rand) int {
	return rng.Draw(r, &tb.uncovered, func(i int32) bool {
		c := &tb.cells[i]
		c.listed = c.count == 0
		return c.listed
	})
}

// raise adds weight to an order. Now and then it halves all weights, or old
// trouble would outweigh new.
func (tb *table) raise(code int) {
	tb.cells[code].weight++
	if tb.raised++; tb.raised > len(tb.cells)/32 || tb.cells[code].weight == math.MaxUint8 {
		for i := range tb.cells {
			tb.cells[i].weight /= 2
		}
		tb.raised = 0
		tb.work += int64(len(tb.cells) / 2)
	}
}

// gather lists the orders within left and within right. It returns how many of
// each length use none of the nearest skipLeft or skipRight events.
func (tb *table) gather(left, right model.Ordering, skipLeft, skipRight int) (farLeft, farRight [model.MaxSequenceStrength - 1]int) {
	for size := range tb.length - 1 {
		tb.left[size], tb.right[size] = tb.left[size][:0], tb.right[size][:0]
	}
	tb.left[0], tb.right[0] = append(tb.left[0], 0), append(tb.right[0], 0)
	farLeft[0], farRight[0] = 1, 1
	for i, event := range left {
		for size := tb.length - 2; size > 0; size-- {
			longer := tb.left[size]
			for _, code := range tb.left[size-1] {
				longer = append(longer, code*int32(tb.base)+int32(event))
			}
			if tb.left[size] = longer; i < len(left)-skipLeft {
				farLeft[size] = len(longer)
			}
		}
	}
	for i := len(right) - 1; i >= 0; i-- {
		for size := tb.length - 2; size > 0; size-- {
			longer, first := tb.right[size], int32(right[i])*tb.powers[size-1]
			for _, code := range tb.right[size-1] {
				longer = append(longer, first+code)
			}
			if tb.right[size] = longer; i >= skipRight {
				farRight[size] = len(longer)
			}
		}
	}
	tb.work += int64(30 + 4*tb.length*tb.base)
	return farLeft, farRight
}

// span returns, for orders with size events left of the neighbours a and b, the
// unit of a left code, and what a then b and b then a add to it.
func (tb *table) span(size, a, b int) (unit, ab, ba int32) {
	low := tb.powers[tb.length-2-size]
	n := int32(tb.base)
	return low * n * n, low * (int32(a)*n + int32(b)), low * (int32(b)*n + int32(a))
}

// loss returns the weight that a move would uncover, less the weight it would cover.
func (tb *table) loss(x test, event, to int) (loss int) {
	from := x.places[event]
	for place := from; place != to; place = x.places[event] {
		at, passedLeft, passedRight := place, place-from, 0
		if to < from {
			at, passedLeft, passedRight = place-1, 0, from-place
		}
		farLeft, farRight := tb.gather(x.events[:at], x.events[at+2:], passedLeft, passedRight)
		for size := range tb.length - 1 {
			unit, ab, ba := tb.span(size, x.events[at], x.events[at+1])
			rights := tb.right[tb.length-2-size]
			for i, left := range tb.left[size] {
				// An order with an event that was passed arose in this move, and is not counted yet.
				counted := farRight[tb.length-2-size]
				if i >= farLeft[size] {
					counted = 0
				}
				old, fresh := tb.cells[left*unit+ab:], tb.cells[left*unit+ba:]
				for _, right := range rights[:counted] {
					loss += old[right].weightAt(1) - fresh[right].weightAt(0)
				}
				for _, right := range rights[counted:] {
					loss += old[right].weightAt(0) - fresh[right].weightAt(0)
				}
			}
			tb.work += int64(len(tb.left[size]) * (5 + 5*len(rights)))
		}
		x.swap(at)
	}
	x.move(event, from)
	return loss
}

// weightAt returns the weight if the count is at most n, else 0, without a branch.
func (c cell) weightAt(n int) int { return (int(c.weight) + 1) & ((int(c.count) - n - 1) >> 31) }

// carry makes a move.
func (tb *table) carry(x test, event, to int) {
	for at := x.places[event]; at != to; at = x.places[event] {
		if to < at {
			at--
		}
		tb.gather(x.events[:at], x.events[at+2:], 0, 0)
		for size := range tb.length - 1 {
			unit, ab, ba := tb.span(size, x.events[at], x.events[at+1])
			rights := tb.right[tb.length-2-size]
			for _, left := range tb.left[size] {
				for _, right := range rights {
					tb.release(left*unit + ab + right)
					tb.cells[left*unit+ba+right].count++
				}
			}
			tb.work += int64(len(tb.left[size]) * (5 + 6*len(rights)))
		}
		x.swap(at)
	}
}
