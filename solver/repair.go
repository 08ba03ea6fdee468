package solver

import (
	"math/bits"

	"github.com/covary/covary/internal/rng"
)

// Witness is a complete solution of the clauses, and so a valid row, in which
// some variables are pinned. Variable v has its value in bit 2v and its pin in bit 2v+1.
type Witness []uint64

const valueBits = 0x5555555555555555

// Holds reports whether l is true in the row.
func (w Witness) Holds(l Lit) bool { return (w[l>>6]>>(l&62)^uint64(l))&1 != 0 }

// Pin keeps repairs from changing l's variable.
func (w Witness) Pin(l Lit) { w[l>>6] |= 2 << (l & 62) }

// Unpin releases every variable.
func (w Witness) Unpin() {
	for i := range w {
		w[i] &= valueBits
	}
}

func (w Witness) pinned(l Lit) bool { return w[l>>6]>>(l&62)&2 != 0 }

func (w Witness) flip(l Lit) { w[l>>6] ^= 1 << (l & 62) }

// next returns the first true one of the positive literals from l to last, or one past them.
func (w Witness) next(l, last Lit) Lit {
	for ; l <= last; l = l | 63 + 1 {
		if word := w[l>>6] & valueBits >> (l & 63); word != 0 {
			return l + Lit(bits.TrailingZeros64(word))
		}
	}
	return l
}

// blame is the set of guesses that something depends on: bit d for the guess at
// depth d, with the last bit shared by all deeper ones.
type blame uint64

// given is set in every blame, so that zero can mean "none".
const given blame = 1

const lastDepth = 63

// repairer changes a witness as little as it can so that it holds some literals.
//
// It is a DPLL search that starts from a solution instead of from nothing: only
// the clauses that a changed variable breaks are ever read, so its cost follows
// the size of the change, not of the model. A variable changes at most once on
// a branch. Backjumping keeps independent repairs from multiplying. When it
// fails within its budget, that is a proof.
type repairer struct {
	*formula
	valueVars int
	rand      rng.Rand

	row     Witness
	why     []blame // by variable; nonzero while this repair, or the model itself, holds it still
	held    []Lit   // the literals that this repair holds still
	flipped []Lit   // those of them that were false before
	visited int     // flipped[:visited] have had their clauses read
	broken  []int32 // clauses that were found false with several ways to mend them
	mended  int     // broken[:mended] have been dealt with
	budget  Budget  // what is left
	ticks   int64   // clauses and literals read, ever
}

// Budget bounds one repair.
type Budget struct {
	Conflicts int
	Flips     int
	// Cost, if set, ranks the ways to mend a clause by the harm in making a value's literal true.
	Cost func(Lit) int
}

type answer int8

const (
	no answer = iota - 1
	unknown
	yes
)

// repair leaves the row unchanged unless it answers yes.
func (r *repairer) repair(row Witness, lits []Lit, budget Budget) answer {
	r.row, r.budget = row, budget
	r.flipped, r.visited, r.broken, r.mended = r.flipped[:0], 0, r.broken[:0], 0
	var conflict blame
	for _, l := range lits {
		conflict |= r.demand(l, given)
	}
	if conflict == 0 {
		conflict = r.search(1)
	}
	r.release(0)
	if conflict == 0 {
		return yes
	}
	r.unflip(0)
	if r.budget.Conflicts < 0 {
		return unknown
	}
	return no
}

func (r *repairer) release(mark int) {
	for _, l := range r.held[mark:] {
		r.why[l.Var()] = 0
	}
	r.held = r.held[:mark]
}

func (r *repairer) unflip(mark int) {
	for _, l := range r.flipped[mark:] {
		r.row.flip(l)
	}
	r.flipped, r.visited = r.flipped[:mark], mark
}

// lock says why l's variable cannot change, or returns zero if it can.
func (r *repairer) lock(l Lit) blame {
	if r.row.pinned(l) {
		return given
	}
	return r.why[l.Var()]
}

// demand makes l true and holds it so, or returns the blame for a conflict.
func (r *repairer) demand(l Lit, why blame) blame {
	lock, holds := r.lock(l), r.row.Holds(l)
	if lock != 0 {
		if holds {
			return 0
		}
		return lock | why
	}
	r.why[l.Var()] = why
	r.held = append(r.held, l)
	if !holds {
		r.row.flip(l)
		r.flipped = append(r.flipped, l)
	}
	return 0
}

// visit reads the clauses that l may have broken by becoming true.
func (r *repairer) visit(l Lit) blame {
	row, of, why := r.row, &r.of[l], r.why[l.Var()]
	r.ticks += int64(4 + len(of.implies) + len(of.weakens))
	for _, m := range of.implies {
		if conflict := r.demand(m, why); conflict != 0 {
			return conflict
		}
	}
	for _, at := range of.rivals {
		r.ticks += int64(r.arena[at]) / 2
		if first, last, ok := r.run(at); ok {
			for m := row.next(first, last); m <= last; m = row.next(m+2, last) {
				if m != l {
					if conflict := r.demand(m.Not(), why); conflict != 0 {
						return conflict
					}
				}
			}
			continue
		}
		for _, m := range r.list(at) {
			if row.Holds(m) && m != l {
				if conflict := r.demand(m.Not(), why); conflict != 0 {
					return conflict
				}
			}
		}
	}
	for _, o := range of.weakens {
		if row.Holds(o.blocker) || r.satisfied(o.clause) {
			continue
		}
		switch way, ways, rest := r.ways(o.clause); ways {
		case 0:
			return rest
		case 1:
			r.demand(way, rest)
		default:
			r.broken = append(r.broken, o.clause)
		}
	}
	return 0
}

func (r *repairer) satisfied(clause int32) bool {
	r.ticks += 2
	row := r.row
	if first, last, ok := r.run(clause); ok {
		return row.next(first, last) <= last
	}
	for _, l := range r.list(clause) {
		if row.Holds(l) {
			return true
		}
	}
	return false
}

// ways counts the literals of a false clause that could become true, and blames the rest.
func (r *repairer) ways(clause int32) (way Lit, ways int, rest blame) {
	r.ticks += int64(r.arena[clause])
	for _, l := range r.list(clause) {
		if lock := r.lock(l); lock != 0 {
			rest |= lock
		} else {
			way = l
			ways++
		}
	}
	return way, ways, rest
}

// cheapest prefers a helper variable, whose change costs the row nothing by itself.
func (r *repairer) cheapest(clause int32) (best Lit) {
	least := int64(1) << 62
	for _, l := range r.list(clause) {
		if r.lock(l) != 0 {
			continue
		}
		var cost int
		switch {
		case l.Var() > r.valueVars:
			cost = -1
		case r.budget.Cost != nil:
			cost = r.budget.Cost(l)
		default:
			cost = min(r.reach(l), 64) / 4
		}
		if key := int64(cost)<<8 | int64(r.rand.Uint64()&255); key < least {
			best, least = l, key
		}
	}
	return best
}

// search mends every broken clause, or returns the guesses to blame.
func (r *repairer) search(depth int) blame {
	for ; r.visited < len(r.flipped); r.visited++ {
		if len(r.flipped) > r.budget.Flips {
			r.budget.Conflicts = -1
			return given
		}
		if conflict := r.visit(r.flipped[r.visited]); conflict != 0 {
			return conflict
		}
	}
	for r.mended < len(r.broken) && r.satisfied(r.broken[r.mended]) {
		r.mended++
	}
	if r.mended == len(r.broken) {
		return 0
	}
	clause, guess := r.broken[r.mended], blame(1)<<min(depth, lastDepth)
	for {
		way, ways, rest := r.ways(clause)
		if ways == 0 {
			return rest
		}
		if ways == 1 {
			r.demand(way, rest)
			return r.search(depth)
		}
		way = r.cheapest(clause)
		held, flipped, broken, mended := len(r.held), len(r.flipped), len(r.broken), r.mended
		r.demand(way, guess|given)
		conflict := r.search(depth + 1)
		if conflict&guess == 0 {
			return conflict
		}
		if r.budget.Conflicts--; r.budget.Conflicts < 0 {
			return given
		}
		r.release(held)
		r.unflip(flipped)
		r.broken, r.mended = r.broken[:broken], mended
		if depth <= lastDepth { // deeper down, the bit also stands for earlier guesses
			conflict &^= guess
		}
		r.demand(way.Not(), conflict)
	}
}
