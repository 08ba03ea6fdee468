package order

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/covary/covary/internal/bitset"
	"github.com/covary/covary/model"
)

// ledger knows which of a goal's tuples are covered.
//
// The values that several tests hold are numbered, rarest first, as symbols. A
// tuple's first symbol thus gives the shortest list of tests that may hold it. A
// value of just one test needs no record: its tuples stay new until that is taken.
type ledger struct {
	Goal
	*scores
	symbolOf []int32 // by value, or -1
	symbols  []symbol
	width    int // words in a set of symbols

	// covered has, for each ascending prefix of Strength-1 symbols, the later
	// symbols that make a covered tuple with it. That set starts at the sum of
	// offsets[i][prefix[i]], and leaves out the words before the first later symbol.
	covered []uint64
	offsets [][]int
	overlap *overlap // if not nil, it takes their place

	step
}

type symbol struct {
	Value
	tests  []int32
	column bitset.Set // the same, if they are many
	local  int        // its position among the symbols of the test being taken
}

const advice = "lower the strength, or leave out columns of many values"

// newLedger also adds to the scores all that each test holds.
func newLedger(ctx context.Context, goal Goal, s *scores) (*ledger, error) {
	l := &ledger{Goal: goal, scores: s}
	l.Factor = cmp.Or(l.Factor, 1)
	holders, err := l.appraise(ctx)
	if err != nil {
		return nil, err
	}
	if err := l.number(holders); err != nil {
		return nil, err
	}
	var held []int32
	mostOwn := 0
	for test := range s.tuples {
		held = l.Held(held[:0], test)
		own := 0
		for _, v := range held {
			if x := l.symbolOf[v]; x >= 0 {
				l.symbols[x].add(test)
				own++
			}
		}
		mostOwn = max(mostOwn, own)
	}
	if l.Strength > 1 {
		l.overlap = l.newOverlap(mostOwn)
	}
	if l.overlap == nil {
		return l, l.layOut()
	}
	tuples := l.overlap.choose[l.Strength][mostOwn]
	if err := l.memory.Add(float64(tuples/8+8*len(l.tuples)), advice); err != nil {
		return nil, err
	}
	l.overlap.old = bitset.New(tuples)
	return l, nil
}

func (s *symbol) add(test int) {
	s.tests = append(s.tests, int32(test))
	if s.column != nil {
		s.column.Add(test)
	}
}

// appraise scores each test as if it came first, and counts the holders of each value.
func (l *ledger) appraise(ctx context.Context) (holders []int, err error) {
	holders = make([]int, len(l.Values))
	counts, weights := make([]float64, l.Strength+1), make([]float64, l.Strength+1)
	var held []int32
	for test := range l.tuples {
		if held = l.Held(held[:0], test); len(held) == 0 {
			continue
		}
		for _, v := range held {
			holders[v]++
		}
		count, weight := l.subsets(held, counts, weights)
		if count > model.MaxTuples {
			return nil, model.Limitf(model.Pos{}, "a test has more than %d combinations; lower the strength", int64(model.MaxTuples))
		}
		if math.IsInf(weight*l.Factor, 0) {
			return nil, model.Limitf(model.Pos{}, "the products of the weights are too large; scale the weights down")
		}
		if l.Across {
			slices.SortFunc(held, func(a, b int32) int { return cmp.Or(l.Values[a].Group-l.Values[b].Group, int(a-b)) })
			for from, to := 0, 0; from < len(held); from = to {
				for to < len(held) && l.Values[held[to]].Group == l.Values[held[from]].Group {
					to++
				}
				within, withinWeight := l.subsets(held[from:to], counts, weights)
				count, weight = count-within, weight-withinWeight
			}
		}
		if l.tuples[test] += int64(count); l.weights != nil {
			l.weights[test] += float64(weight * l.Factor)
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
	}
	return holders, nil
}

// subsets counts and weighs the tuples of some values, with room for sums of every length.
// Here and elsewhere a conversion keeps a product from fusing with a sum, which only some processors do.
func (l *ledger) subsets(values []int32, counts, weights []float64) (count, weight float64) {
	clear(counts)
	clear(weights)
	counts[0], weights[0] = 1, 1
	for _, v := range values {
		for t := l.Strength; t > 0; t-- {
			counts[t] += counts[t-1]
			weights[t] += float64(weights[t-1] * l.Values[v].Weight)
		}
	}
	return counts[l.Strength], weights[l.Strength]
}

// number makes symbols of the values that several tests hold.
func (l *ledger) number(holders []int) error {
	var shared []int
	bytes := 0
	for v, n := range holders {
		if n > 1 {
			shared, bytes = append(shared, v), bytes+4*n+min(8*n, len(l.tuples)/8) // a list, and perhaps a column
		}
	}
	if err := l.memory.Add(float64(bytes), "split the suite, or cover fewer parameters"); err != nil {
		return err
	}
	slices.SortStableFunc(shared, func(a, b int) int { return holders[a] - holders[b] })
	l.symbolOf, l.symbols, l.width = slices.Repeat([]int32{-1}, len(holders)), make([]symbol, len(shared)), bitset.Words(len(shared))
	for x, v := range shared {
		l.symbolOf[v], l.symbols[x] = int32(x), symbol{Value: l.Values[v], tests: make([]int32, 0, holders[v])}
		if holders[v] > bitset.Words(len(l.tuples)) {
			l.symbols[x].column = bitset.New(len(l.tuples))
		}
	}
	return nil
}

// layOut packs the sets of later symbols end to end, last prefix first.
func (l *ledger) layOut() error {
	sizes, total := make([]float64, len(l.symbols)), float64(l.width)
	for x := range sizes {
		sizes[x] = float64(l.width - (x+1)>>6)
	}
	l.offsets = make([][]int, l.Strength-1)
	for i := len(l.offsets) - 1; i >= 0; i-- {
		l.offsets[i], total = make([]int, len(sizes)), 0
		for x := len(sizes) - 1; x >= 0; x-- {
			l.offsets[i][x] = int(total)
			sizes[x], total = total, total+sizes[x]
		}
	}
	if 64*total > model.MaxTuples {
		return model.Limitf(model.Pos{}, "there are more than %d combinations to keep track of; %s", int64(model.MaxTuples), advice)
	}
	if err := l.memory.Add(8*total, advice); err != nil {
		return err
	}
	l.covered, l.prefix, l.holders = make([]uint64, int(total)), make([]int, l.Strength-1), make([][]int32, l.Strength-1)
	return nil
}
