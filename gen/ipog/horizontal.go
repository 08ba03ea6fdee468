package ipog

import (
	"cmp"
	"container/heap"
	"slices"

	"github.com/covary/covary/gen/space"
	"github.com/covary/covary/internal/bitset"
)

// Growth is the order in which horizontal growth visits the rows.
type Growth uint8

const (
	// Default is BestFirst for small steps, Estimated for values that exclude several
	// others, and InOrder for the rest. Pairs are targeted instead: placed hardest first, each in the best of a few rows.
	Default Growth = iota
	// InOrder takes the rows first to last, as IPOG does.
	InOrder
	// BestFirst always takes the row that gains most, as IPOG-F does (Forbes et al.).
	BestFirst
	// Estimated ranks the rows by gains that are refreshed only a few times, in the spirit of IPOG-F2.
	Estimated
)

type horizontal struct {
	gains    []uint64   // by symbol of the step
	uses     []int      // by symbol of the step
	taken    bitset.Set // the rows that are not open
	targeted bool       // this step leaves the choice of rows to vertical growth
	open     []offer    // rows that hold none of the step's symbols
}

// offer is a row, and the most that it could gain when last asked. Gains only fall.
type offer struct {
	row  int
	gain uint64
}

// eachTable visits the tables that have tuples left for horizontal growth.
func (b *builder) eachTable(visit func(*table)) {
	for _, t := range b.active {
		if t.goal.Strength > 1 && t.uncovered > 0 {
			visit(t)
		}
	}
}

func (b *builder) finished() bool {
	left := false
	b.eachTable(func(*table) { left = true })
	return !left
}

func (b *builder) aim(r int) { b.eachTable(func(t *table) { t.aim(b.rows[r].held) }) }

func (b *builder) cover(x symbol) {
	b.uses[x-b.step.First]++
	b.eachTable(func(t *table) { t.cover(x) })
}

// assess works out a row's gains, and returns the greatest that it can take.
func (b *builder) assess(r int) uint64 {
	b.aim(r)
	clear(b.gains)
	b.eachTable(func(t *table) { t.tally(b.gains) })
	if x := b.bestSymbol(r); x != space.None {
		return b.gains[x-b.step.First]
	}
	return 0
}

// A row that refuses so many symbols has its value all but decided, as by an equation.
const refusalsBeforeWitness = 16

// assign gives the row just assessed the best symbol that its witness accepts, or else the one that it has.
func (b *builder) assign(r int) {
	for range refusalsBeforeWitness {
		x := b.bestSymbol(r)
		if x == space.None {
			return
		} else if b.try(r, x) {
			b.cover(x)
			return
		}
	}
	x := b.SymbolOf(b.step.Param, b.Oracle.Value(b.rows[r].witness, b.step.Param))
	if b.gains[x-b.step.First] > 0 && b.rows[r].can.Has(int(x)) {
		b.commit(r, x)
		b.cover(x)
	}
}

// bestSymbol returns None if no symbol covers anything. Ties go to the symbol used least.
func (b *builder) bestSymbol(r int) symbol {
	best, can := -1, b.rows[r].can
	for v, gain := range b.gains {
		if gain > 0 && can.Has(int(b.step.First)+v) && (best < 0 || gain > b.gains[best] || gain == b.gains[best] && b.uses[v] < b.uses[best]) {
			best = v
		}
	}
	if best < 0 {
		return space.None
	}
	return b.step.First + symbol(best)
}

// Targeting looks at every row for every pair, so it is not for columns whose pairs alone make a long suite.
const mostTargeted = 5000

// Under targeted growth, so many rows that hold a symbol already are counted at
// once. They cover nearly all that its holders do, and vertical growth finds the rest.
const holdersCounted = 64

// BestFirst saves about one row in twenty and takes seven times as long. Up to so many tuples that goes unnoticed.
const smallStep = 4000

func (b *builder) small() bool {
	var uncovered, words int
	b.eachTable(func(t *table) { uncovered, words = uncovered+int(t.uncovered), words+len(t.cells) })
	return max(uncovered, words/2) <= smallStep
}

// growHorizontally gives rows the symbol that covers most, and leaves a cell free if none covers anything.
func (b *builder) growHorizontally() {
	size := b.step.Size()
	b.gains, b.uses, b.open = append(b.gains[:0], make([]uint64, size)...), append(b.uses[:0], make([]int, size)...), b.open[:0]
	b.targeted = b.growth == Default && len(b.active) == 1 && b.active[0].goal.Strength == 2 && size*b.Columns[0].Size() <= mostTargeted
	if b.finished() {
		return
	}
	taken, small := b.taken[:0], b.small()
	for x := b.step.First; x < b.step.End; x++ {
		for r := range b.holders[x].All() {
			if b.finished() || b.targeted && b.uses[x-b.step.First] == holdersCounted {
				break
			}
			b.aim(r)
			b.cover(x)
		}
	}
	if b.targeted {
		return
	}
	taken = append(taken, make([]uint64, b.room/64)...)
	for x := b.step.First; x < b.step.End; x++ {
		for w, word := range b.holders[x] {
			taken[w] |= word
		}
	}
	b.taken = taken
	for r := range b.rows {
		if !taken.Has(r) {
			b.open = append(b.open, offer{r, ^uint64(0)})
		}
	}
	// Fixed rows leave few tuples in tables that are no quicker to read for that.
	small = (small || b.fixed == 0 && b.small()) && len(b.open) <= smallStep/16
	switch {
	case b.growth == BestFirst, b.growth == Default && small:
		b.bestFirst()
	case b.growth == Estimated, b.growth == Default && b.exclusive():
		b.inPasses()
	default:
		b.sweep(0)
	}
}

// exclusive reports whether a symbol of the step rules out several others, so that
// a row should be given it only for a good gain.
func (b *builder) exclusive() bool {
	return slices.ContainsFunc(b.Conflicts[b.step.First:b.step.End], func(c bitset.Set) bool { return c.Count() >= 2 })
}

// sweep assigns, in order, the open rows that gain more than floor. The others stay open, with their gains.
func (b *builder) sweep(floor uint64) {
	left := b.open[:0]
	for i, o := range b.open {
		if b.finished() || i%256 == 255 && b.stopped() {
			left = left[:0]
			break
		}
		if o.gain > floor {
			if o.gain = b.assess(o.row); o.gain > floor {
				b.assign(o.row)
				continue
			}
		}
		if o.gain > 0 {
			left = append(left, o)
		}
	}
	b.open = left
}

// inPasses lowers the gain that a row must bring, pass by pass.
func (b *builder) inPasses() {
	if len(b.open) == 0 {
		return
	}
	for floor := b.assess(b.open[0].row); len(b.open) > 0; {
		floor = floor * 2 / 3
		b.sweep(floor)
		slices.SortStableFunc(b.open, func(x, y offer) int { return cmp.Compare(y.gain, x.gain) })
	}
}

// bestFirst is lazy: it asks a row again only when its last answer leads the others.
func (b *builder) bestFirst() {
	queue := offers(b.open) // equal gains in row order make a heap
	for asked := 1; len(queue) > 0 && !b.finished() && (asked%256 != 0 || !b.stopped()); asked++ {
		r := queue[0].row
		queue[0].gain = b.assess(r)
		if heap.Fix(queue, 0); queue[0].row == r {
			b.assign(r)
			queue[0] = queue[len(queue)-1]
			if queue = queue[:len(queue)-1]; len(queue) > 0 {
				heap.Fix(queue, 0)
			}
		}
	}
}

// offers is a heap of fixed size with the greatest gain on top.
type offers []offer

func (h offers) Len() int      { return len(h) }
func (h offers) Swap(i, j int) { h[i], h[j] = h[j], h[i] }
func (h offers) Push(any)      {}
func (h offers) Pop() any      { return nil }
func (h offers) Less(i, j int) bool {
	return h[i].gain > h[j].gain || h[i].gain == h[j].gain && h[i].row < h[j].row
}
