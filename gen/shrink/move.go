package shrink

import (
	"math"
	"math/bits"
	"slices"

	"github.com/covary/covary/gen/space"
	"github.com/covary/covary/internal/bitset"
	"github.com/covary/covary/internal/rng"
	"github.com/covary/covary/solver"
)

// search is one worker's local search.
type search struct {
	ledger
	oracle   *solver.Oracle
	rand     rng.Rand
	step     int32
	least    int32 // the lowest score of a move that is made
	stubborn bool  // weights stay as they are

	// About the tuple in hand:
	target   []symbol
	lits     []solver.Lit
	banned   bitset.Set // symbols that cannot stay beside it
	bans     []int      // the nonzero words of banned
	eligible bitset.Set // rows
	gains    []int32    // by row: the weight of the other uncovered tuples that it would cover too
	options  []option
	repaired *row
	cost     func(solver.Lit) int

	// The best move found for it:
	changes, trial []symbol
	flips          []solver.Lit
}

type option struct {
	row   int32
	score int32 // gain less loss, before any repair
	luck  uint32
}

const (
	// A changed cell stays for tenure to tenure+tenureSpread steps, or the search would undo its own moves.
	tenure, tenureSpread = 3, 5
	// One refused attempt in so many counts as a step, so that cells thaw when nothing can move.
	refusalsPerStep = 4
	// Up to this many rows, all are scored for each move.
	scoreAllUpTo = 100
	// Of a longer suite, so many rows are scored, and those that would cover a second tuple.
	mostScored = 256
	// So many of the best rows are repaired, and more for a tuple that is often refused.
	mostRepaired = 4
)

func newSearch(s *space.Space, given []space.Row, seed uint64) *search {
	w := &search{ledger: newLedger(s, given), oracle: s.Oracle.Fork(), rand: rng.Rand(seed)}
	w.oracle.Seed(seed)
	w.banned, w.eligible, w.gains = bitset.New(len(s.Symbols)), bitset.New(len(given)), make([]int32, len(given))
	w.cost = w.repairCost
	return w
}

// attempt tries to cover one uncovered tuple. It makes the best move for it
// unless that loses weight; then the tuple gets heavier, and wins some later time.
func (w *search) attempt() {
	i := w.rand.Intn(len(w.uncovered))
	w.aim(w.tupleOf(i))
	w.chooseRows()
	w.addGains(i)
	w.scoreRows(w.uncovered[i].weight)
	r := w.bestMove(w.uncovered[i])
	if r == nobody {
		if !w.stubborn {
			w.raise(&w.uncovered[i])
			w.uncovered[i].refusals++
		}
		if w.rand.Intn(refusalsPerStep) == 0 {
			w.step++
		}
		return
	}
	w.step++
	w.rows[r].witness.Toggle(w.flips)
	w.change(r, w.changes)
	for _, x := range w.changes {
		w.rows[r].cells[w.Symbols[x].Column].frozen = w.step + tenure + int32(w.rand.Intn(tenureSpread))
	}
}

func (w *search) aim(tuple []symbol) {
	w.target = slices.Compact(append(w.target[:0], tuple...))
	w.lits = w.Lits(w.lits[:0], w.target)
	clear(w.banned)
	for _, x := range w.target {
		w.Ban(w.banned, x)
	}
	w.bans = w.bans[:0]
	for at, word := range w.banned {
		if word != 0 {
			w.bans = append(w.bans, at)
		}
	}
	w.work += int64(150 + 3*len(w.banned))
}

// chooseRows considers every row of a short suite, and of a long one those that lack fewest of the tuple's symbols.
func (w *search) chooseRows() {
	words := bitset.Words(len(w.rows))
	w.eligible = w.eligible[:words]
	w.eligible.Fill(len(w.rows))
	if len(w.rows) <= scoreAllUpTo || w.rand.Intn(32) == 0 {
		return
	}
	for at := range words {
		var one, two uint64
		for _, x := range w.target {
			lacks := ^w.holders[x][at]
			one, two = one|lacks, two|one&lacks
		}
		w.eligible[at] &^= two
	}
	w.work += int64(words * len(w.target))
}

// forced reports whether a row that takes the target is sure to hold x.
func (w *search) forced(x symbol) bool {
	if y := w.Symbols[x].Opposite; y != space.None {
		return w.banned.Has(int(y))
	}
	return slices.Contains(w.target, x)
}

func (w *search) addGains(skip int) {
	var buffer [8]symbol
	w.work += int64(len(w.uncovered) * 4 * w.longest)
next:
	for i, g := range w.uncovered {
		needed := buffer[:0]
		for _, x := range w.tupleOf(i) {
			if w.banned.Has(int(x)) {
				continue next
			}
			if !w.forced(x) {
				needed = append(needed, x)
			}
		}
		if len(needed) == w.longest || i == skip {
			continue
		}
		w.work += int64(2 * len(w.eligible))
		for at, rows := range w.eligible {
			for _, x := range needed {
				rows &= w.holders[x][at]
			}
			for ; rows != 0; rows &= rows - 1 {
				w.gains[at<<6|bits.TrailingZeros64(rows)] += g.weight
				w.work++
			}
		}
	}
}

// scoreRows lists the rows that could take the target without loss, counting only the cells that it bans.
func (w *search) scoreRows(weight int32) {
	w.options = w.options[:0]
	left, start := mostScored, w.rand.Intn(len(w.eligible))
	for i := range w.eligible {
		at := (start + i) % len(w.eligible)
		for rows := w.eligible[at]; rows != 0; rows &= rows - 1 {
			r := at<<6 | bits.TrailingZeros64(rows)
			gain := weight + w.gains[r]
			if w.gains[r] = 0; left <= 0 && gain == weight {
				continue
			}
			left--
			if score := w.score(&w.rows[r], gain); score >= w.least {
				w.options = append(w.options, option{int32(r), score, uint32(w.rand.Uint64())})
			}
		}
	}
}

func (w *search) score(row *row, score int32) int32 {
	w.work += int64(8 + len(w.bans))
	for _, at := range w.bans {
		for lost := row.held[at] & w.banned[at]; lost != 0; lost &= lost - 1 {
			cell := &row.cells[w.Symbols[at<<6|bits.TrailingZeros64(lost)].Column]
			if w.work += 3; cell.frozen > w.step {
				return math.MinInt32
			}
			if score -= cell.loss; score < 0 {
				return score
			}
		}
	}
	return score
}

// bestMove repairs the most promising rows, and leaves the best result in changes and flips.
func (w *search) bestMove(g gap) int {
	best, bestScore := nobody, w.least-1
	for tries := mostRepaired + int(g.refusals)/8; tries > 0 && len(w.options) > 0; tries-- {
		top := 0
		for i, o := range w.options {
			if t := w.options[top]; o.score > t.score || o.score == t.score && o.luck > t.luck {
				top = i
			}
		}
		o := w.options[top]
		if o.score <= bestScore {
			break
		}
		w.work += int64(len(w.options))
		w.options[top] = w.options[len(w.options)-1]
		w.options = w.options[:len(w.options)-1]
		flips, ok := w.repair(&w.rows[o.row], g)
		if !ok {
			continue
		}
		if score := w.rescore(&w.rows[o.row], o.score); score > bestScore {
			best, bestScore = int(o.row), score
			w.changes, w.trial = w.trial, w.changes
			w.flips = append(w.flips[:0], flips...)
		}
	}
	return best
}

// repair lists in trial the symbols that a row must take to hold the target and stay valid.
func (w *search) repair(row *row, g gap) (flips []solver.Lit, ok bool) {
	w.trial = w.trial[:0]
	for _, x := range w.target {
		if !w.Constrained(x) && !row.held.Has(int(x)) {
			w.trial = append(w.trial, x)
		}
	}
	if len(w.lits) == 0 {
		return nil, true
	}
	w.repaired = row
	if !w.oracle.Try(row.witness, w.lits, solver.Budget{Conflicts: 10 + int(g.refusals), Flips: math.MaxInt, Cost: w.cost}) {
		return nil, false
	}
	flips = w.oracle.Changed()
	row.witness.Toggle(flips)
	for _, l := range flips {
		if x := w.SymbolOfLit(l); x != space.None {
			w.trial = append(w.trial, x)
		}
	}
	return flips, true
}

// repairCost steers a repair towards the cells that cover least.
func (w *search) repairCost(l solver.Lit) int {
	x := w.SymbolOfLit(l)
	if x == space.None {
		if x = w.SymbolOfLit(l.Not()); x == space.None {
			return 1
		}
	}
	cell := &w.repaired.cells[w.Symbols[x].Column]
	if cell.frozen > w.step {
		return math.MaxInt32
	}
	return int(cell.loss)
}

// rescore subtracts the cells that the repair changes beyond those banned.
func (w *search) rescore(row *row, score int32) int32 {
	for _, x := range w.trial {
		cell := &row.cells[w.Symbols[x].Column]
		if cell.frozen > w.step {
			return math.MinInt32
		}
		if !w.banned.Has(int(cell.symbol)) {
			score -= cell.loss
		}
	}
	return score
}
