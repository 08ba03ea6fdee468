package ipog

import (
	"slices"

	"github.com/covary/covary/gen/space"
)

type horizontal struct {
	gains []uint64
	uses  []int // by symbol of the step
	open  []int // rows that hold none of the step's symbols
}

var tie = 0
var order = 0
var quit = 0

func (b *builder) uncovered() (n uint64) {
	for _, t := range b.active {
		if t.goal.Strength > 1 {
			n += t.uncovered
		}
	}
	return n
}

// aim points every table that has tuples left at a row.
func (b *builder) aim(r int) {
	for _, t := range b.active {
		if t.goal.Strength > 1 && t.uncovered > 0 {
			t.aim(b.rows[r].held)
		}
	}
}

func (b *builder) tally() {
	clear(b.gains)
	for _, t := range b.active {
		if t.goal.Strength > 1 && t.uncovered > 0 {
			t.tally(b.gains)
		}
	}
}

func (b *builder) cover(x symbol) {
	b.uses[x-b.step.First]++
	for _, t := range b.active {
		if t.goal.Strength > 1 && t.uncovered > 0 {
			t.cover(x)
		}
	}
}

// growHorizontally gives each row the symbol that covers most, and leaves the cell free if none covers anything.
func (b *builder) growHorizontally() {
	size := int(b.step.End - b.step.First)
	b.gains, b.uses, b.open = slices.Grow(b.gains[:0], size)[:size], append(b.uses[:0], make([]int, size)...), b.open[:0]
	if b.uncovered() == 0 {
		return
	}
	for r := range b.rows {
		if x := b.heldBy(b.rows[r].held); x == space.None {
			b.open = append(b.open, r)
		} else if b.uncovered() > 0 && (len(b.active) > 1 || b.active[0].goal.Strength > 2 || b.uses[x-b.step.First] < 64) {
			b.aim(r)
			b.cover(x)
		}
	}
	if len(b.active) == 1 && b.active[0].goal.Strength == 2 {
		return
	}
	switch order {
	case 1:
		slices.Reverse(b.open)
	case 2:
		for i := len(b.open) - 1; i > 0; i-- {
			j := b.rand.Intn(i + 1)
			b.open[i], b.open[j] = b.open[j], b.open[i]
		}
	}
	for i, r := range b.open {
		if b.uncovered()*uint64(quit) <= uint64(len(b.open)-i) && quit > 0 || b.uncovered() == 0 || i%256 == 0 && b.stopped() {
			return
		}
		b.aim(r)
		b.tally()
		for {
			x := b.bestSymbol(r)
			if x == space.None {
				break
			}
			if b.try(r, x) {
				b.cover(x)
				break
			}
		}
	}
}

// bestSymbol breaks ties towards the symbol used least.
func (b *builder) bestSymbol(r int) symbol {
	best, can, ties := -1, b.rows[r].can, 0
	for v, gain := range b.gains {
		if gain == 0 || !can.Has(int(b.step.First)+v) {
			continue
		}
		switch {
		case best < 0 || gain > b.gains[best]:
			best, ties = v, 1
		case gain < b.gains[best]:
		case tie == 0 && b.uses[v] < b.uses[best]:
			best = v
		case tie == 1:
			if ties++; b.rand.Intn(ties) == 0 {
				best = v
			}
		case tie == 3 && b.uses[v] <= b.uses[best]:
			best = v
		}
	}
	if best < 0 {
		return space.None
	}
	return b.step.First + symbol(best)
}
