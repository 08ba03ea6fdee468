package algebraic

import (
	"cmp"
	"context"
	"slices"

	"github.com/covary/covary/internal/rng"
)

// searcher is a planner that can also spend work on finding arrays.
type searcher struct {
	*planner
	ctx context.Context
	rng rng.Rand
}

// budget is the work that one search may still do.
type budget struct {
	ctx  context.Context
	left int
}

func (b *budget) spend(work int) { b.left -= work }

// above reports whether more than floor is left and the caller still waits.
func (b *budget) above(floor int) bool { return b.left > floor && b.ctx.Err() == nil }

// search looks for arrays of fewer than under rows for a shape, and for the parts
// of its likeliest plans, and keeps them for the planner. When sizes are smaller
// than the shape's, it may return an array that suits only them.
func (s *searcher) search(whole shape, sizes []int, under, work int) (special array) {
	if whole.t < 2 || whole.k <= whole.t+1 || whole.v == 2 && whole.t == 2 || s.best(whole).rows == power(whole.v, whole.t) {
		return nil
	}
	// try runs a search on a percentage of the work; what it leaves goes to the next.
	try := func(percent int, find func(under int, b *budget) array) array {
		under = min(under, s.best(whole).rows)
		b := budget{s.ctx, work / 100 * percent}
		work -= b.left
		a := find(under, &b)
		work += b.left
		return a
	}
	keep := func(a array) {
		if a != nil {
			s.keep(whole, a)
		}
	}
	// Only the family search gains from small columns. The others would build the
	// whole shape, and have little hope against a caller who has already beaten it.
	hopeless := under < s.best(whole).rows && 5*sum(sizes) < 4*whole.k*whole.v
	if !hopeless {
		keep(try(60, func(under int, b *budget) array { return cyclotomic(whole, under, b) }))
	}
	familyShare, partShare := 50, 30
	if hopeless || !startersFit(whole, work) {
		familyShare, partShare = 90, 100
	}
	a := try(familyShare, func(under int, b *budget) array { return findFamily(sizes, whole.t, under, &s.rng, b) })
	if a != nil && sizes[whole.k-1] < whole.v {
		special, under = a, len(a)
	} else {
		keep(a)
	}
	if hopeless {
		return special
	}
	try(partShare, func(under int, b *budget) array { s.searchParts(whole, under, b); return nil })
	keep(try(100, func(under int, b *budget) array { return s.findStarters(whole, under, b) }))
	return special
}

// searchParts searches for the parts of the recursions that come nearest to under.
func (s *searcher) searchParts(whole shape, under int, b *budget) {
	const (
		tried     = 3
		leastWork = 100_000
	)
	var near []plan
	s.recursions(whole, func(p plan) {
		// Searching seldom takes more than a third off a closed form.
		if p.rows < under+under/2 {
			near = append(near, p)
		}
	})
	slices.SortStableFunc(near, func(a, b plan) int { return cmp.Compare(a.rows, b.rows) })
	var parts []shape
	for _, p := range near[:min(tried, len(near))] {
		for _, part := range p.parts {
			if part.k < whole.k && !slices.Contains(parts, part) && s.best(part).rows > power(part.v, part.t) {
				parts = append(parts, part)
			}
		}
	}
	for i, part := range parts {
		if work := b.left / (len(parts) - i); work >= leastWork && b.above(0) {
			s.search(part, part.sizes(), huge, work)
			b.spend(work)
		}
	}
}
