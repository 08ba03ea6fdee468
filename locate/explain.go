package locate

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/covary/covary/internal/rng"
)

// explanation is a set of classes that accounts for all of a part's failures,
// with none to spare: a minimal set cover.
type explanation struct {
	classes []*class
	share   float64 // its prior, over that of all the explanations found
}

const (
	maxBeam     = 400  // partial explanations kept at each size
	maxBranches = 1000 // classes tried for one failure
	horizon     = 14   // an explanation e^14 times less likely than the best, a million, is dropped
)

// branch is a class as a step of the search. Costs are negative logarithms of priors.
type branch struct {
	class *class
	id    uint64
	cost  float64
}

// partial is an explanation in the making, as a list that shares its tail.
type partial struct {
	last   branch
	before *partial
	open   set    // failures not yet accounted for
	id     uint64 // the same for the same classes in any order
}

// explain finds the likeliest explanations by beam search. Each failure has a
// price, the least that any class pays for it when its cost is shared evenly.
// A partial explanation is ranked by what it has paid beyond those prices,
// which never overstates what the whole will.
func (p *part) explain(ctx context.Context) ([]explanation, error) {
	if p.explanations != nil {
		return p.explanations, nil
	}
	price, branches := p.branches()
	dearest := slices.Clone(p.failures)
	slices.SortStableFunc(dearest, func(f, g int) int { return cmp.Compare(price[g], price[f]) })
	root := &partial{open: make(set, len(p.classes[0].failures))}
	for _, f := range p.failures {
		root.open.Add(f)
	}
	width := min(max(maxBeam*32/len(p.failures), 4), maxBeam)
	var done []*partial
	limit := math.Inf(1)
	newly := make(set, len(root.open))
	for beam := []costed[*partial]{{item: root}}; len(beam) > 0; {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		next, seen := newBest[*partial](width), map[uint64]bool{}
		for _, at := range beam {
			from := at.item
			for _, b := range branches[dearest[slices.IndexFunc(dearest, from.open.Has)]] {
				if at.cost+b.cost >= min(limit, next.bar) {
					break
				}
				excess := at.cost + b.item.cost
				meet(newly, from.open, b.item.class.failures)
				for f := range newly.All() {
					excess -= price[f]
				}
				id := from.id ^ b.item.id
				if excess >= min(limit, next.bar) || seen[id] {
					continue
				}
				seen[id] = true
				to := &partial{last: b.item, before: from, open: slices.Clone(from.open), id: id}
				if subtract(to.open, newly); to.open.Count() > 0 {
					next.add(excess, to)
				} else {
					done, limit = append(done, to), min(limit, excess+horizon)
				}
			}
		}
		beam = next.sorted()
	}
	p.explanations = shares(done, len(price))
	return p.explanations, nil
}

// branches gives each failure its price, and its classes by what they cost beyond the prices.
func (p *part) branches() (price []float64, branches [][]costed[branch]) {
	n := slices.Max(p.failures) + 1
	price = slices.Repeat([]float64{math.Inf(1)}, n)
	for _, c := range p.classes {
		each := -math.Log(c.prior) / float64(c.failures.Count())
		for f := range c.failures.All() {
			price[f] = min(price[f], each)
		}
	}
	cheapest := make([]*best[branch], n)
	for _, f := range p.failures {
		cheapest[f] = newBest[branch](maxBranches)
	}
	for i, c := range p.classes {
		b := branch{c, rng.Mix(uint64(i + 1)), -math.Log(c.prior)}
		excess := b.cost
		for f := range c.failures.All() {
			excess -= price[f]
		}
		for f := range c.failures.All() {
			if excess < cheapest[f].bar {
				cheapest[f].add(excess, b)
			}
		}
	}
	branches = make([][]costed[branch], n)
	for _, f := range p.failures {
		branches[f] = cheapest[f].sorted()
	}
	return price, branches
}

// shares rids the covers of spare classes and of repeats, and weighs them against each other.
func shares(covers []*partial, failed int) []explanation {
	var found []explanation
	var costs []float64
	seen := map[uint64]bool{}
	times := make([]int, failed)
	tally := func(c *class, n int) {
		for f := range c.failures.All() {
			times[f] += n
		}
	}
	needed := func(c *class) bool {
		for f := range c.failures.All() {
			if times[f] == 1 {
				return true
			}
		}
		return false
	}
	for _, cover := range covers {
		clear(times)
		for at := cover; at.before != nil; at = at.before {
			tally(at.last.class, 1)
		}
		var x explanation
		id, cost := cover.id, 0.0
		for at := cover; at.before != nil; at = at.before {
			if needed(at.last.class) {
				x.classes, cost = append(x.classes, at.last.class), cost+at.last.cost
			} else {
				tally(at.last.class, -1)
				id ^= at.last.id
			}
		}
		if !seen[id] {
			seen[id] = true
			found, costs = append(found, x), append(costs, cost)
		}
	}
	least, total := slices.Min(costs), 0.0
	for i := range found {
		found[i].share = math.Exp(least - costs[i])
		total += found[i].share
	}
	for i := range found {
		found[i].share /= total
	}
	return found
}
