package shrink

import (
	"slices"

	"github.com/covary/covary/gen/space"
	"github.com/covary/covary/internal/bitset"
)

// ledger keeps, as rows change, the list of uncovered tuples and each cell's loss.
type ledger struct {
	suite
	*scanner
	weights
	uncovered []gap
	symbols   []symbol // those of uncovered[i] start at i*longest, and the last is repeated to fill the space
	longest   int
	missing   int64  // the worth of the uncovered tuples
	unlisted  bool   // uncovered tuples are too many to list
	changing  []bool // by column
	ranks     []int64
}

// gap is an uncovered tuple.
type gap struct {
	key           uint64
	worth, weight int32
	refusals      int32 // how often no move was found for it
}

func newLedger(s *space.Space, given []space.Row) ledger {
	l := ledger{suite: newSuite(s, given), changing: make([]bool, len(s.Columns))}
	for _, g := range s.Goals {
		l.longest = max(l.longest, g.Strength)
	}
	l.scanner = newScanner(l.longest)
	l.weights = weights{raised: map[uint64]int32{}, filter: bitset.New(filterBits)}
	return l
}

func (l *ledger) copyFrom(from *ledger) {
	l.suite.copyFrom(&from.suite)
	l.weights.copyFrom(&from.weights)
	l.uncovered, l.symbols = append(l.uncovered[:0], from.uncovered...), append(l.symbols[:0], from.symbols...)
	l.missing = from.missing
}

func (l *ledger) tupleOf(i int) []symbol { return l.symbols[i*l.longest:][:l.longest] }

// charge adds to, or with sign -1 takes from, a row's record of a tuple that it alone holds.
func (l *ledger) charge(r int, tuple []symbol, sign int32) {
	row, worth := &l.rows[r], l.worth(tuple)
	row.alone += int64(sign * worth)
	weight := sign * (worth + l.extra(space.Key(tuple)))
	for _, x := range tuple {
		row.cells[l.Symbols[x].Column].loss += weight
	}
}

// eachSole visits every tuple that exactly one row holds. It stops early, reporting false, when proceed does.
func (l *ledger) eachSole(visit func(holder int, tuple []symbol), proceed func() bool) bool {
	for _, g := range l.Goals {
		l.lanes, l.below = l.lanes[:0], l.below[:0]
		for x := range g.Members.All() {
			below := int32(len(l.lanes))
			if n := len(l.lanes); n > 0 && l.Symbols[l.lanes[n-1]].Column == l.Symbols[x].Column {
				below = l.below[n-1]
			}
			l.lanes, l.below = append(l.lanes, symbol(x)), append(l.below, below)
		}
		l.strength, l.orphans = g.Strength, false
		l.load(&l.suite, 0, nobody)
		for lane := range l.lanes {
			if l.scan(lane, visit); !proceed() {
				return false
			}
		}
	}
	return true
}

// audit works out every cell's loss.
func (l *ledger) audit(proceed func() bool) bool {
	return l.eachSole(func(holder int, tuple []symbol) { l.charge(holder, tuple, 1) }, proceed)
}

// book accounts for row r gaining (sign 1) or losing (-1) its tuples that have a lane from first on.
func (l *ledger) book(r, first int, sign int32) {
	l.below = l.below[:0]
	for lane := range l.lanes {
		l.below = append(l.below, int32(lane))
	}
	settle := func(other int, tuple []symbol) {
		if other != nobody {
			l.charge(other, tuple, -sign)
		} else if l.charge(r, tuple, sign); sign < 0 && !l.unlisted {
			l.uncover(tuple)
		}
	}
	for lane := first; lane < len(l.lanes); lane++ {
		l.scan(lane, settle)
	}
}

func (l *ledger) uncover(tuple []symbol) {
	g := gap{key: space.Key(tuple), worth: l.worth(tuple)}
	g.weight = g.worth + l.extra(g.key)
	l.uncovered, l.missing = append(l.uncovered, g), l.missing+int64(g.worth)
	for i := range l.longest {
		l.symbols = append(l.symbols, tuple[min(i, len(tuple)-1)])
	}
}

// steadyLanes starts a scan of a row with its cells that are not changing.
func (l *ledger) steadyLanes(g space.Goal, cells []cell) {
	l.lanes, l.strength, l.orphans = l.lanes[:0], g.Strength, true
	for _, c := range g.Columns {
		if !l.changing[c] {
			l.addLane(g, cells[c].symbol)
		}
	}
	// With the rare symbols last, they narrow the holders first, and the vectors
	// meet only commoner symbols, which are settled within a word or two.
	if combinations(len(l.lanes), g.Strength-1) >= splitFrom {
		l.ranks = l.ranks[:0]
		for _, x := range l.lanes {
			l.ranks = append(l.ranks, int64(-l.holders[x].Count())<<32|int64(x))
		}
		slices.Sort(l.ranks)
		for i, rank := range l.ranks {
			l.lanes[i] = symbol(rank)
		}
		l.work += int64(30 * len(l.lanes))
	}
}

func (l *ledger) addLane(g space.Goal, x symbol) {
	if g.Members.Has(int(x)) {
		l.lanes = append(l.lanes, x)
	}
}

// change puts symbols, each of another column, into a row.
func (l *ledger) change(r int, symbols []symbol) {
	cells := l.rows[r].cells
	for _, x := range symbols {
		l.changing[l.Symbols[x].Column] = true
	}
	for _, g := range l.Goals {
		// With the changing cells in the highest lanes, each tuple that they touch is met once.
		l.steadyLanes(g, cells)
		steady := len(l.lanes)
		for _, x := range symbols {
			l.addLane(g, cells[l.Symbols[x].Column].symbol)
		}
		old := len(l.lanes)
		for _, x := range symbols {
			l.addLane(g, x)
		}
		if len(l.lanes) > steady {
			l.exchange(r, steady, old)
		}
	}
	for _, x := range symbols {
		l.changing[l.Symbols[x].Column] = false
		l.set(r, x)
	}
	l.strikeCovered(r)
}

// exchange books the loss of lanes steady to old, and the gain of those after.
func (l *ledger) exchange(r, steady, old int) {
	all := l.lanes
	l.load(&l.suite, 0, r)
	l.lanes = all[:old]
	l.book(r, steady, -1)
	l.lanes = slices.Delete(all, steady, old)
	l.load(&l.suite, steady, r)
	l.book(r, steady, 1)
}

func (l *ledger) strikeCovered(r int) {
	held := l.rows[r].held
	l.work += int64(4 * len(l.uncovered))
next:
	for i := len(l.uncovered) - 1; i >= 0; i-- {
		for _, x := range l.tupleOf(i) {
			if !held.Has(int(x)) {
				continue next
			}
		}
		last := len(l.uncovered) - 1
		l.missing -= int64(l.uncovered[i].worth)
		copy(l.tupleOf(i), l.tupleOf(last))
		l.uncovered[i] = l.uncovered[last]
		l.uncovered, l.symbols = l.uncovered[:last], l.symbols[:last*l.longest]
	}
}

// drop takes a row out of the suite.
func (l *ledger) drop(r int) {
	for _, g := range l.Goals {
		l.steadyLanes(g, l.rows[r].cells)
		l.load(&l.suite, 0, r)
		l.book(r, 0, -1)
	}
	l.remove(r)
}
