package gen

import (
	"context"
	"math"
	"time"

	"github.com/covary/covary/gen/bound"
	"github.com/covary/covary/gen/ipog"
	"github.com/covary/covary/gen/shrink"
	"github.com/covary/covary/internal/memory"
)

// The budget of normal effort, in work units of about a nanosecond. Wide models
// need many moves, and each tuple makes a move dearer.
const (
	leastWork           = 40e6
	workPerColumnPair   = 2000
	workPerColumnTriple = 9
	workPerTuple        = 150
	mostWork            = 12e9
)

// Work is done in slices that grow by half, up to this size. Between them the searches compare notes.
const firstSlice, longestSlice = 200_000, 400e6

func (j *job) normalBudget() int64 {
	columns := float64(len(j.space.Columns))
	return int64(min(leastWork+(workPerColumnPair+workPerColumnTriple*columns)*columns*columns+workPerTuple*j.space.Tuples(), mostWork))
}

// budget returns the work allowed; for a deadline, a guess at what will fit.
func (j *job) budget() int64 {
	if !j.Deadline.IsZero() {
		return int64(max(time.Until(j.Deadline), 0))
	}
	return j.Effort.Scale() * j.normalBudget()
}

func (j *job) stopped() bool {
	return j.ctx.Err() != nil || !j.Deadline.IsZero() && time.Now().After(j.Deadline)
}

func (j *job) timed() (context.Context, context.CancelFunc) {
	if j.Deadline.IsZero() {
		return j.ctx, func() {}
	}
	return context.WithDeadline(j.ctx, j.Deadline)
}

// enough is the size at which there is no point in going on.
func (j *job) enough() int { return max(j.bound, j.MaxRows) }

func (j *job) shrinkOptions() shrink.Options {
	return shrink.Options{Seed: j.Seed, Pair: j.pair, Stop: j.stopped}
}

// improve spends the budget on a smaller suite and a higher bound. The search
// goes first, so that a construction has to beat a good suite to be used.
func (j *job) improve() error {
	budget := j.budget()
	if budget == 0 || len(j.rows) <= j.enough() {
		return nil
	}
	// Going without would make the rows depend on the machine.
	if bytes := shrink.Bytes(j.space, len(j.rows), budget); bytes > 0 {
		if err := memory.Check(bytes+ipog.RowBytes(j.space)*float64(len(j.rows)), "use --effort fast"); err != nil {
			return err
		}
	}
	var spent int64
	k := shrink.New(j.space, j.rows, budget, j.shrinkOptions())
	if j.constructible() {
		share := budget / 2
		if j.space.Linked() {
			share = budget / 8
		}
		j.search(k, budget/8)
		if len(j.rows) <= j.enough() || j.stopped() {
			return nil
		}
		if spent = share / 2; j.construct(len(j.rows), share) {
			spent, k = budget/8+share, shrink.New(j.space, j.rows, budget-share, j.shrinkOptions())
		}
	}
	if !j.Deadline.IsZero() {
		budget = math.MaxInt64
	}
	j.search(k, budget-spent)
	return nil
}

// search shrinks until it has spent so much in all, turning to the bound whenever a slice brings nothing.
func (j *job) search(k *shrink.Shrinker, until int64) {
	if k == nil {
		return
	}
	var proving int64
	audit, nextExact := k.Spent(), int64(leastWork/2)
	for slice := int64(firstSlice); k.Rows() > j.enough() && !j.stopped(); slice = min(slice+slice/2, longestSlice) {
		j.Progress(Progress{Shrinking: true, Built: 1, Rows: k.Rows(), LowerBound: j.bound})
		left, before := until-k.Spent()-proving, k.Rows()
		if left <= 0 {
			break
		}
		k.Run(min(slice, left), j.enough())
		stuck, last := k.Rows() == before, slice >= left
		if k.Rows() > j.enough() && (stuck || last) && 5*proving < k.Spent() && audit < until/8 {
			proving += j.raiseBound(k, min(slice, until/8))
		}
		if stuck && k.Spent() > nextExact && k.Rows() > j.enough() && len(j.Fixed) == 0 && bound.ExactFits(j.space, k.Rows(), j.clique, k.Spent()/2) {
			j.keep(k)
			if nextExact = 3 * k.Spent(); j.settle(k.Spent() / 2) {
				if k = shrink.New(j.space, j.rows, until, j.shrinkOptions()); k == nil {
					return
				}
			}
		}
	}
	j.keep(k)
}

func (j *job) keep(k *shrink.Shrinker) {
	if k.Rows() < len(j.rows) {
		j.rows = k.Best()
	}
}

// raiseBound looks for a larger clique among the tuples that the search finds hardest.
func (j *job) raiseBound(k *shrink.Shrinker, work int64) int64 {
	// Enough candidates that each row has some, and few enough for many steps.
	n := min(max(int(work)/(40*k.Rows()), 4*k.Rows()), 20000+4*k.Rows())
	if int64(n)*int64(k.Rows()) > 4*work { // too little even to pick a first clique
		return 0
	}
	candidates, listing := k.Hardest(n)
	// Every third search starts afresh, in case the best clique so far is a dead end.
	var start []bound.Tuple
	if j.cliqueSearches++; j.cliqueSearches%3 != 2 {
		start = j.clique
	}
	clique, searching := bound.Clique(j.space, start, candidates, k.Rows(), work, j.Seed+uint64(k.Spent()), j.stopped)
	if j.hard = candidates; len(clique) >= len(j.clique) {
		j.clique, j.bound = clique, max(j.bound, len(clique))
	}
	return listing + searching
}

// settle has gini try to prove the suite optimal. Under a deadline it also takes
// a smaller suite if gini finds one, and reports that. Otherwise the rows must not depend on gini.
func (j *job) settle(work int64) bool {
	ctx, cancel := j.ctx, func() {}
	if !j.Deadline.IsZero() {
		ctx, cancel = context.WithTimeout(ctx, min(time.Duration(work), time.Until(j.Deadline)))
		work = 0
	}
	defer cancel()
	smaller, impossible, calls := bound.Exact(ctx, j.space, j.rows, j.clique, j.hard, work)
	if j.exactCalls += calls; impossible {
		j.bound = len(j.rows)
	}
	return work == 0 && j.rebuild(smaller, len(j.rows))
}

// fit cuts the suite down to MaxRows.
func (j *job) fit() {
	options := j.shrinkOptions()
	options.Stop = func() bool { return j.ctx.Err() != nil }
	j.rows = shrink.Fit(j.space, j.rows, j.MaxRows, j.Effort.Scale()*j.normalBudget(), options)
}
