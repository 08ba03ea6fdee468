package order

import (
	"context"
	"math/bits"

	"github.com/covary/covary/internal/bitset"
	"github.com/covary/covary/internal/combin"
	"github.com/covary/covary/model"
)

// overlap stands in for a ledger's table where tests seldom share a tuple, as when
// there are many values. Most of that table would never be read. Instead a step finds the
// few tests that share enough symbols with the one being taken, and goes through
// their common tuples: those that a spent test holds are old, and the others new.
type overlap struct {
	shared []int // by test: base plus the number of symbols in common, if there are any
	base   int
	near   []int32 // the tests that share a tuple
	common []int   // positions in own

	choose  [][]int    // choose[k][n] is the number of ways to choose k of n
	old     bitset.Set // tuples of positions in own, by their rank; all zero between steps
	touched []int      // its words that are not zero

	fresh       int // the tuples that one test loses,
	freshWeight float64
}

// sampleEvery is a prime, to keep out of step with the patterns of a suite.
const sampleEvery = 17

// mostSharers returns how many other tests may hold a test's tuple, on average, before a
// table is quicker. That is more if the table would be too large for the processor's cache.
func (l *ledger) mostSharers() float64 {
	const cacheBits = 1 << 28
	if combin.Choose(len(l.symbols), l.Strength) > cacheBits {
		return 2
	}
	return 0.25
}

// newOverlap returns nil if a sample of the tests shows that they share too much.
func (l *ledger) newOverlap(mostOwn int) *overlap {
	o := &overlap{shared: make([]int, len(l.tuples)), choose: make([][]int, l.Strength+1)}
	for k := range o.choose {
		o.choose[k] = make([]int, mostOwn+1)
		for n := range o.choose[k] {
			switch {
			case k == 0:
				o.choose[k][n] = 1
			case n > 0: // a sum that overflows is of no tuple's rank
				o.choose[k][n] = o.choose[k][n-1] + o.choose[k-1][n-1]
			}
		}
	}
	tuples, allowed := o.choose[l.Strength], 0.0
	for test := 0; test < len(l.tuples); test += sampleEvery {
		l.load(test)
		allowed += float64(tuples[len(l.own)])
	}
	allowed = min(float64(allowed*l.mostSharers()), model.MaxTuples/sampleEvery)
	for test := 0; test < len(l.tuples) && allowed >= 0; test += sampleEvery {
		l.load(test)
		l.findNear(o, test)
		l.unmark()
		for _, other := range o.near {
			allowed -= float64(tuples[o.shared[other]-o.base])
		}
	}
	if allowed < 0 {
		return nil
	}
	return o
}

// findNear marks every symbol of the loaded test, and lists the other tests that share a tuple with it.
func (l *ledger) findNear(o *overlap, test int) {
	o.base += len(o.choose[0])
	near, shared, base, enough := o.near[:0], o.shared, o.base, o.base+l.Strength
	for i, x := range l.own {
		l.debt[i] = marked
		masks, bit := l.masks(i), uint64(1)<<(i&63)
		for _, other := range l.symbols[x].tests {
			masks[other] |= bit
			if shared[other] = max(shared[other], base) + 1; shared[other] == enough && int(other) != test {
				near = append(near, other)
			}
		}
	}
	o.near = near
}

// coverNear takes the loaded test's new tuples off the scores of the tests that hold them.
func (l *ledger) coverNear(ctx context.Context, test int) error {
	o := l.overlap
	l.findNear(o, test)
	for _, other := range o.near {
		if l.tuples[other] <= 0 && ctx.Err() == nil {
			o.retire(l.commonWith(other), l.Strength, 0)
		}
	}
	for _, other := range o.near {
		if l.tuples[other] > 0 && ctx.Err() == nil {
			o.fresh, o.freshWeight = 0, 0
			l.weigh(l.commonWith(other), l.Strength, 0, l.Factor, anyGroup)
			l.lose(other, o.fresh, o.freshWeight)
		}
	}
	for _, w := range o.touched {
		o.old[w] = 0
	}
	o.touched = o.touched[:0]
	l.unmark()
	return ctx.Err()
}

func (l *ledger) commonWith(other int32) []int {
	common := l.overlap.common[:0]
	for from := 0; from < len(l.own); from += 64 {
		for mask := l.masks(from)[other]; mask != 0; mask &= mask - 1 {
			common = append(common, from+bits.TrailingZeros64(mask))
		}
	}
	l.overlap.common = common
	return common
}

// retire makes old every tuple that adds so many more of the positions to some higher ones.
func (o *overlap) retire(positions []int, more, rank int) {
	for i := more - 1; i < len(positions); i++ {
		rank := rank + o.choose[more][positions[i]]
		if more > 1 {
			o.retire(positions[:i], more-1, rank)
			continue
		}
		if o.old[rank>>6] == 0 {
			o.touched = append(o.touched, rank>>6)
		}
		o.old.Add(rank)
	}
}

// What weigh knows of the values so far, if they are not all of one group.
const (
	anyGroup      = -1 // there are none
	severalGroups = -2
)

// weigh goes through the same tuples as retire, and adds up those that count and are not old.
func (l *ledger) weigh(positions []int, more, rank int, weight float64, group int) {
	o := l.overlap
	for i := more - 1; i < len(positions); i++ {
		s := &l.symbols[l.own[positions[i]]]
		rank, weight, common := rank+o.choose[more][positions[i]], float64(weight*s.Weight), severalGroups
		if l.Across && (group == anyGroup || group == s.Group) {
			common = s.Group
		}
		if more > 1 {
			l.weigh(positions[:i], more-1, rank, weight, common)
		} else if common == severalGroups && !o.old.Has(rank) {
			o.fresh, o.freshWeight = o.fresh+1, o.freshWeight+weight
		}
	}
}
