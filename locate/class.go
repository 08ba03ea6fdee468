package locate

import (
	"context"
	"slices"
)

// maxClasses bounds memory, at about 100 bytes a class.
const maxClasses = 1 << 20

// class is the suspicious combinations that exactly the same failing tests
// hold. The results say the same about each, so a class is weighed as one.
type class struct {
	failures set
	prior    float64 // that one or more of its combinations is a cause
	sum      float64 // of its combinations' priors
	lift     float64 // posterior over prior, the same for each of its combinations
}

// classes finds a class by its failing tests.
type classes struct {
	list    []*class
	byHash  map[uint64]*class
	recent  [1 << 12]recentClass // most lookups are for a few classes, and this is quicker than the map
	members int
}

type recentClass struct {
	key   uint64
	class *class
}

func (c *classes) of(failures set) *class {
	key := hash(failures)
	r := &c.recent[key%uint64(len(c.recent))]
	if r.key == key && r.class != nil {
		return r.class
	}
	if r.key, r.class = key, c.byHash[key]; r.class == nil {
		r.class = &class{failures: slices.Clone(failures)}
		c.byHash[key] = r.class
		c.list = append(c.list, r.class)
	}
	return r.class
}

func (c *classes) add(failures set, prior float64) {
	k := c.of(failures)
	k.prior += prior * (1 - k.prior)
	k.sum += prior
	c.members++
}

// unexplained returns the failing tests, of so many, that hold no suspicious combination.
func (c *classes) unexplained(failed int) set {
	left := fullSet(failed)
	for _, k := range c.list {
		subtract(left, k.failures)
	}
	return left
}

// classify sorts the suspicious combinations into classes, and returns the
// order that it reached: lower than asked where the work would be too much,
// higher where some failure has no smaller explanation.
func (l *Locator) classify(ctx context.Context, e *evidence) (*classes, int, error) {
	order := l.order
	for !l.affordable(e, order) {
		order--
	}
	for ceiling := len(l.inputs); ; {
		c := &classes{byHash: map[uint64]*class{}}
		tooMany := func(int) bool { return order > 1 && len(c.list) > maxClasses }
		if err := l.scan(ctx, e, order, func(s *scan) { c.add(s.failures, s.prior) }, tooMany); err != nil {
			return nil, 0, err
		}
		switch {
		case tooMany(0):
			order--
			ceiling = order
		case order < ceiling && c.unexplained(len(e.failed)).Count() > 0 && l.affordable(e, order+1):
			order++
		default:
			return c, order, nil
		}
	}
}
