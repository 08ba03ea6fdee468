// Package shrink makes a complete valid suite smaller by weighted local search.
//
// It drops the row that alone covers least, then changes cells of the other rows
// until the lost tuples are covered again, and repeats. Every row stays valid,
// and the best complete suite is always at hand.
package shrink

import (
	"cmp"
	"slices"

	"github.com/covary/covary/gen/space"
	"github.com/covary/covary/internal/duo"
	"github.com/covary/covary/internal/rng"
)

// Options configures a Shrinker.
type Options struct {
	Seed uint64
	Pair *duo.Pair
	Stop func() bool // asked often, from either thread
}

// Shrinker searches in slices of work, counted in deterministic units of about a nanosecond.
//
// Where one move is long, two threads share each move. Otherwise there are two
// searches, and after each slice the one that is behind starts from the other's
// suite. Neither depends on how many threads really run.
type Shrinker struct {
	Options
	given    []space.Row
	searches []*search
}

// mostBytes is the memory that the searches may take together.
const mostBytes = 3 << 29

func searchBytes(s *space.Space, rows int) int {
	return rows * (12*len(s.Columns) + len(s.Symbols)/2 + s.Oracle.Literals()/4 + 200)
}

// searches returns how many would run on a suite: none, if it is too large for the memory or the work.
func searches(s *space.Space, rows int, work int64) int {
	bytes := searchBytes(s, rows)
	if len(s.Goals) == 0 || bytes > mostBytes || s.Tuples()/4 > float64(work) {
		return 0
	}
	if g := s.Goals[0]; 2*bytes <= mostBytes && (g.Strength <= 2 || combinations(len(g.Columns), g.Strength-1) < 1.2*splitFrom) {
		return 2
	}
	return 1
}

// Bytes estimates the memory of the shrinker that New would return.
func Bytes(s *space.Space, rows int, work int64) float64 {
	return float64(searches(s, rows, work) * searchBytes(s, rows))
}

// New prepares to shrink a suite. It returns nil if that would take more than
// the given work, which it does not spend in vain, or too much memory.
func New(s *space.Space, given []space.Row, work int64, opt Options) *Shrinker {
	n := searches(s, len(given), work)
	if n == 0 {
		return nil
	}
	k := &Shrinker{Options: opt, given: given}
	first := newSearch(s, given, opt.Seed)
	first.pair = opt.Pair
	if !first.audit(func() bool { return first.spent() < work && !opt.Stop() }) {
		return nil
	}
	first.save()
	k.searches = append(k.searches, first)
	if n == 2 {
		second := newSearch(s, given, rng.Mix(opt.Seed+1))
		second.copyFrom(&first.ledger)
		second.least = 1
		first.pair, k.searches = nil, append(k.searches, second)
	}
	return k
}

// Rows returns the size of the best suite so far.
func (k *Shrinker) Rows() int { return len(k.leader().saved) }

// Best returns the best suite so far.
func (k *Shrinker) Best() []space.Row { return k.leader().best(k.given) }

// Spent returns the work done so far, along the slower thread.
func (k *Shrinker) Spent() (work int64) {
	for _, w := range k.searches {
		work = max(work, w.spent())
	}
	return work
}

func (k *Shrinker) leader() *search {
	return slices.MinFunc(k.searches, func(a, b *search) int { return len(a.saved) - len(b.saved) })
}

// Run searches for one slice of work, or until the suite has only so many rows.
func (k *Shrinker) Run(work int64, enough int) {
	run := func(i int) { k.searches[i].run(work, enough, k.Stop) }
	if len(k.searches) == 1 {
		run(0)
		return
	}
	k.Pair.Both(run)
	leader := k.leader()
	for _, w := range k.searches {
		if len(w.saved) > len(leader.saved) && len(leader.saved) > enough {
			w.copyFrom(&leader.ledger)
			w.step = leader.step
		}
	}
}

func (w *search) spent() int64 { return w.work + w.oracle.Work() }

// checkEvery is the work between two questions to stop.
const checkEvery = 1 << 20

func (w *search) run(work int64, enough int, stop func() bool) {
	for end, check := w.spent()+work, int64(0); ; {
		if len(w.uncovered) == 0 {
			if w.save(); len(w.rows) <= max(enough, w.fixed, 1) {
				return
			}
		}
		if now := w.spent(); now >= check {
			if check = min(now+checkEvery, end); now >= end || stop() {
				return
			}
		}
		if len(w.uncovered) == 0 {
			w.drop(w.leastUseful())
		} else if w.raises > forgetAfter || w.step > forever/2 {
			w.forget(stop)
		} else {
			w.attempt()
		}
	}
}

// After so many raises the weights say more about the past than about the present suite.
// Starting afresh also keeps weights, losses and steps far from overflow.
const forgetAfter = 1_000_000

func (w *search) forget(stop func() bool) {
	clear(w.raised)
	clear(w.filter)
	w.raises, w.step = 0, 0
	for i := range w.uncovered {
		w.uncovered[i].weight, w.uncovered[i].refusals = w.uncovered[i].worth, 0
	}
	for r := range w.rows {
		w.rows[r].alone = 0
		for c := range w.rows[r].cells {
			cell := &w.rows[r].cells[c]
			if cell.loss = 0; cell.frozen != forever {
				cell.frozen = 0
			}
		}
	}
	// If this is cut short, the losses are wrong; but then the search is over.
	w.audit(func() bool { return !stop() })
}

func (w *search) leastUseful() int {
	best, ties := nobody, 0
	for r := w.fixed; r < len(w.rows); r++ {
		switch {
		case best == nobody || w.rows[r].alone < w.rows[best].alone:
			best, ties = r, 1
		case w.rows[r].alone == w.rows[best].alone:
			if ties++; w.rand.Intn(ties) == 0 {
				best = r
			}
		}
	}
	w.work += int64(3 * len(w.rows))
	return best
}

// Hardest returns about n of the tuples that the search finds hardest to share a
// row with others, hardest first, and the work that took. They are the likely members of a lower bound.
func (k *Shrinker) Hardest(n int) (tuples [][]space.Symbol, work int64) {
	type ranked struct {
		rank  int64
		tuple []symbol
	}
	w := k.leader()
	before, perRow, byRow := w.work, n/len(w.rows)+1, make([][]ranked, len(w.rows))
	conflicts := make([]int64, len(w.Symbols))
	for x := range conflicts {
		conflicts[x] = int64(w.Conflicts[x].Count() + w.ColumnOf(symbol(x)).Size())
	}
	harder := func(a, b ranked) int { return cmp.Compare(b.rank, a.rank) }
	trim := func(list []ranked) []ranked {
		slices.SortStableFunc(list, harder)
		return list[:min(len(list), perRow)]
	}
	w.eachSole(func(r int, tuple []symbol) {
		rank := int64(w.extra(space.Key(tuple))) * 16
		for _, x := range tuple {
			rank += conflicts[x]
		}
		w.work += 100
		if byRow[r] = append(byRow[r], ranked{rank<<16 | int64(w.rand.Intn(1<<16)), slices.Clone(tuple)}); len(byRow[r]) > 4*perRow {
			byRow[r] = trim(byRow[r])
		}
	}, func() bool { return !k.Stop() })
	for i := range min(len(w.uncovered), n) {
		tuples = append(tuples, slices.Compact(slices.Clone(w.tupleOf(i))))
	}
	for r := range byRow {
		byRow[r] = trim(byRow[r])
	}
	for _, r := range slices.SortedStableFunc(slices.Values(slices.Concat(byRow...)), harder) {
		tuples = append(tuples, r.tuple)
	}
	work, w.work = w.work-before, before
	return tuples, work
}
