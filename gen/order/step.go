package order

import (
	"context"
	"math/bits"
	"slices"

	"github.com/covary/covary/internal/bitset"
)

// step is a ledger's scratch space for the test being taken.
type step struct {
	own    []int32       // the test's symbols, ascending
	pieces bitset.Sparse // the same as a sparse set
	// debt says for each of own how many tests were looked up in its column, or is
	// marked once its bit is set in scores.agree for all that hold it.
	debt []int

	prefix  []int         // positions in own
	holders [][]int32     // of the prefix up to each length
	known   int           // how many of holders are up to date
	fresh   bitset.Sparse // of own: the marked symbols that make a new tuple with the prefix
}

const marked = -1

// cover records a test's tuples, and takes the new ones off the scores of all tests that hold them.
func (l *ledger) cover(ctx context.Context, test int) error {
	l.load(test)
	if l.overlap != nil {
		return l.coverNear(ctx, test)
	}
	if l.Strength == 1 {
		l.coverSingles()
		return ctx.Err()
	}
	err := l.extend(ctx, 0, 0, 0)
	l.unmark()
	return err
}

// load starts a step with a test's symbols.
func (l *ledger) load(test int) {
	l.own = l.Held(l.own[:0], test)
	for i, v := range l.own {
		l.own[i] = l.symbolOf[v]
	}
	l.own = slices.DeleteFunc(l.own, func(x int32) bool { return x < 0 })
	slices.Sort(l.own)
	l.pieces, l.debt = l.pieces[:0], l.debt[:0]
	for i, x := range l.own {
		l.symbols[x].local, l.pieces, l.debt = i, l.pieces.With(int(x)), append(l.debt, 0)
	}
	if words := bitset.Words(len(l.own)) * len(l.tuples); words > len(l.agree) {
		l.agree = make([]uint64, words)
	}
}

func (l *ledger) coverSingles() {
	for _, x := range l.own {
		if covered := bitset.Set(l.covered); !covered.Has(int(x)) {
			covered.Add(int(x))
			for _, test := range l.symbols[x].tests {
				l.lose(test, 1, l.Factor*l.symbols[x].Weight)
			}
		}
	}
}

func (l *ledger) lose(test int32, tuples int, weight float64) {
	if l.tuples[test] -= int64(tuples); l.weights != nil {
		l.weights[test] -= float64(weight)
	}
}

// extend goes through the prefixes that continue the first depth symbols, from a position in own on.
func (l *ledger) extend(ctx context.Context, depth, from, offset int) error {
	pieces := l.pieces
	for i := from; i+l.Strength-depth <= len(l.own); i++ {
		x := int(l.own[i])
		l.prefix[depth], l.known = i, min(l.known, depth)
		if depth+1 < len(l.prefix) {
			if err := l.extend(ctx, depth+1, i+1, offset+l.offsets[depth][x]); err != nil {
				return err
			}
			continue
		}
		for pieces[0].At < (x+1)>>6 {
			pieces = pieces[1:]
		}
		l.fan(x+1, pieces, l.covered[offset+l.offsets[depth][x]:])
	}
	return ctx.Err()
}

// fan covers the tuples of the prefix with each of the test's symbols from later on.
func (l *ledger) fan(later int, pieces bitset.Sparse, covered []uint64) {
	var (
		holders []int32
		weight  float64
		group   int
		begun   bool
	)
	l.fresh = l.fresh[:0]
	for _, p := range pieces {
		word := &covered[p.At-later>>6]
		fresh := p.Bits &^ *word
		if p.At == later>>6 {
			fresh &^= 1<<(later&63) - 1
		}
		if fresh == 0 {
			continue
		}
		if *word |= fresh; !begun {
			holders, begun = l.prefixHolders(), true
			weight, group = l.prefixValue()
		}
		for ; fresh != 0; fresh &= fresh - 1 {
			last := &l.symbols[p.At<<6|bits.TrailingZeros64(fresh)]
			switch {
			case last.Group == group:
			case l.debt[last.local] == marked || l.mark(last, len(holders)):
				l.fresh = l.fresh.With(last.local)
			default:
				for _, test := range holders {
					if last.column.Has(int(test)) {
						l.lose(test, 1, weight*last.Weight)
					}
				}
			}
		}
	}
	for _, p := range l.fresh {
		l.discount(holders, p, weight)
	}
}

// discount takes a word of new tuples off the scores of the prefix's holders.
func (l *ledger) discount(holders []int32, fresh bitset.Word, weight float64) {
	tuples := l.tuples
	agree := l.agree[fresh.At*len(tuples):][:len(tuples)]
	for _, test := range holders {
		tuples[test] -= int64(bits.OnesCount64(agree[test] & fresh.Bits))
	}
	if l.weights == nil {
		return
	}
	own := l.own[fresh.At<<6:]
	for _, test := range holders {
		for shared := agree[test] & fresh.Bits; shared != 0; shared &= shared - 1 {
			l.weights[test] -= float64(weight * l.symbols[own[bits.TrailingZeros64(shared)]].Weight)
		}
	}
}

// prefixValue returns the prefix's weight, and the group whose values do not count with it, or -1.
func (l *ledger) prefixValue() (weight float64, group int) {
	weight, group = l.Factor, l.symbols[l.own[l.prefix[0]]].Group
	for _, i := range l.prefix {
		s := &l.symbols[l.own[i]]
		if weight *= s.Weight; !l.Across || s.Group != group {
			group = -1
		}
	}
	return weight, group
}

func (l *ledger) prefixHolders() []int32 {
	for ; l.known < len(l.prefix); l.known++ {
		s := &l.symbols[l.own[l.prefix[l.known]]]
		if l.known == 0 {
			l.holders[0] = s.tests
			continue
		}
		parents, kept := l.holders[l.known-1], l.holders[l.known][:0]
		inMasks := s.column == nil && (l.debt[s.local] == marked || l.mark(s, len(parents)))
		for _, test := range parents {
			if inMasks && l.masks(s.local)[test]>>(s.local&63)&1 != 0 || !inMasks && s.column.Has(int(test)) {
				kept = append(kept, test)
			}
		}
		l.holders[l.known] = kept
	}
	return l.holders[len(l.holders)-1]
}

// masks returns the word of each test's mask that has a position in own.
func (l *ledger) masks(local int) []uint64 {
	return l.agree[local>>6*len(l.tuples):][:len(l.tuples)]
}

// mark sets a symbol's bit in the masks of its tests, once looking tests up in its
// column has cost about as much. It reports whether it did.
func (l *ledger) mark(s *symbol, lookups int) bool {
	if l.debt[s.local] += lookups; s.column != nil && 4*l.debt[s.local] < len(s.tests) {
		return false
	}
	l.debt[s.local] = marked
	masks, bit := l.masks(s.local), uint64(1)<<(s.local&63)
	for _, test := range s.tests {
		masks[test] |= bit
	}
	return true
}

// unmark clears the masks: all at once, unless few have a bit.
func (l *ledger) unmark() {
	for from := 0; from < len(l.own); from += 64 {
		masks, own, set := l.masks(from), l.own[from:min(from+64, len(l.own))], 0
		for i, x := range own {
			if l.debt[from+i] != marked {
				continue
			}
			if set += len(l.symbols[x].tests); 16*set > len(masks) {
				clear(masks)
				break
			}
			for _, test := range l.symbols[x].tests {
				masks[test] = 0
			}
		}
	}
}
