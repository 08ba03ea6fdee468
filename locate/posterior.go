package locate

import (
	"cmp"
	"context"
	"math"
	"slices"
)

// A test fails exactly when it holds a cause, and each combination is a cause
// or not independently. So for a suspicious combination c,
//
//	P(c | results) = P(c) × P(the failures without c have causes) / P(all failures have causes).
//
// BayesFLo (Ji, Mak, Lekivetz and Morgan) divides by the chance that only c's
// own failures have causes, which is the same when no other suspect links them
// to further failures. Here the whole is computed, part by independent part.

// part is a set of failing tests that shares no class with the others.
type part struct {
	failures     []int
	classes      []*class
	explanations []explanation // once explain has found them
}

// split divides the classes into parts.
func split(classes []*class, failed int) []*part {
	leader := make([]int, failed)
	for f := range leader {
		leader[f] = f
	}
	find := func(f int) int {
		for leader[f] != f {
			leader[f] = leader[leader[f]]
			f = leader[f]
		}
		return f
	}
	member := make([]int, len(classes)) // one failure of each class
	for i, c := range classes {
		member[i] = first(c.failures)
		for f := range c.failures.All() {
			leader[find(f)] = find(member[i])
		}
	}
	var parts []*part
	byLeader := make([]*part, failed)
	for i, c := range classes {
		f := find(member[i])
		if byLeader[f] == nil {
			byLeader[f] = &part{}
			parts = append(parts, byLeader[f])
		}
		byLeader[f].classes = append(byLeader[f].classes, c)
	}
	for f := range failed {
		if p := byLeader[find(f)]; p != nil {
			p.failures = append(p.failures, f)
		}
	}
	return parts
}

const (
	// maxExactSteps is about a tenth of a second: any 13 failures, and more when classes are few.
	maxExactSteps = 1 << 26
	// maxExactFailures keeps the table of sets of failures within 32 MB.
	maxExactFailures = 22
)

// weigh sets each class's lift, and reports whether exactly.
func (p *part) weigh(ctx context.Context) (exact bool, err error) {
	if p.weighExactly() {
		return true, nil
	}
	explanations, err := p.explain(ctx)
	if err != nil {
		return false, err
	}
	p.weighBy(explanations)
	p.temper(slices.MaxFunc(explanations, func(x, y explanation) int { return cmp.Compare(x.share, y.share) }).classes)
	return false, nil
}

// weighExactly finds the chance of each set of failures being the one that has
// causes, adding a class at a time. Inclusion and exclusion would be quicker,
// but its terms are near 1 and their sum may be 1e-40; here none is negative.
func (p *part) weighExactly() bool {
	n := len(p.failures)
	if n > maxExactFailures || len(p.classes) > maxExactSteps>>n {
		return false
	}
	masks := make([]int, len(p.classes))
	chance := make([]float64, 1<<n)
	chance[0] = 1
	for i, c := range p.classes {
		mask := 0
		for bit, f := range p.failures {
			if c.failures.Has(f) {
				mask |= 1 << bit
			}
		}
		masks[i] = mask
		for s := len(chance) - 1; s >= 0; s-- {
			moved := chance[s] * c.prior
			chance[s] -= moved
			chance[s|mask] += moved
		}
	}
	// From "exactly these failures" to "at least these".
	for bit := 1; bit < len(chance); bit <<= 1 {
		for s := range chance {
			if s&bit == 0 {
				chance[s] += chance[s|bit]
			}
		}
	}
	all := len(chance) - 1
	if chance[all] < 1e-290 { // too near underflow
		return false
	}
	for i, c := range p.classes {
		c.lift = chance[all&^masks[i]] / chance[all]
	}
	return true
}

// weighBy takes the explanations for all that there are. A class holds a cause
// where an explanation needs it, and elsewhere with its prior probability.
func (p *part) weighBy(explanations []explanation) {
	needed := map[*class]float64{}
	for _, x := range explanations {
		for _, c := range x.classes {
			needed[c] += x.share
		}
	}
	for _, c := range p.classes {
		c.lift = 1 + needed[c]*(1-c.prior)/c.prior
	}
}

const (
	deepExplanation = 4  // classes from which on a beam's explanations mostly share their first choices
	maxReopened     = 11 // failures weighed again for each class
)

// temper guards against a beam that is sure of a class only because it dropped
// the rivals early. Each class of the best explanation is weighed again,
// exactly, with the classes far from it taken as given. The lower result stands.
func (p *part) temper(best []*class) {
	if len(best) < deepExplanation {
		return
	}
	for _, c := range best {
		open := reopen(c, best)
		if open.Count() > maxReopened {
			continue
		}
		local, inside := &classes{byHash: map[uint64]*class{}}, make(set, len(open))
		for _, other := range p.classes {
			if meet(inside, other.failures, open); inside.Count() > 0 {
				local.add(inside, other.prior)
			}
		}
		nearby := &part{failures: slices.Collect(open.All()), classes: local.list}
		if meet(inside, c.failures, open); nearby.weighExactly() {
			c.lift = min(c.lift, local.of(inside).lift)
		}
	}
}

// reopen returns the failures that an explanation leaves open without c, and
// without as many of the classes that overlap c as maxReopened allows.
func reopen(c *class, explanation []*class) set {
	openWithout := func(dropped []*class) set {
		open := make(set, len(c.failures))
		for _, d := range dropped {
			for f := range d.failures.All() {
				open.Add(f)
			}
		}
		for _, kept := range explanation {
			if !slices.Contains(dropped, kept) {
				subtract(open, kept.failures)
			}
		}
		return open
	}
	dropped, shared := []*class{c}, make(set, len(c.failures))
	for _, other := range explanation {
		meet(shared, c.failures, other.failures)
		if other != c && shared.Count() > 0 && openWithout(append(dropped, other)).Count() <= maxReopened {
			dropped = append(dropped, other)
		}
	}
	return openWithout(dropped)
}

// round keeps twelve digits, so that equal probabilities tie whatever the order of their sums.
func round(p float64) float64 {
	if p < 1e-290 {
		return 0
	}
	scale := math.Pow10(11 - int(math.Floor(math.Log10(p))))
	return min(math.Round(p*scale)/scale, 1)
}
