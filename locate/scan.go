package locate

import (
	"context"
	"slices"

	"github.com/covary/covary/internal/bitset"
)

// A suspicious combination is in a failing test and in no passing one. There
// may be tens of millions, so a scan shows each to a visitor and stores none.
type scan struct {
	failure  int     // the first failing test that holds the combination
	params   []int   // its parameters, ascending
	failures set     // all failing tests that hold it
	prior    float64 // the product of its values' priors

	inputs   []int
	order    int
	visit    func(*scan)
	priors   []float64 // of the failing test's value of each input
	blockers []uint64  // for each input, the passing and then the failing tests with that value
	width    int       // words that one input takes in blockers
	split    int       // of which passing tests take the first
	prefixes []set     // for each depth, the passing and earlier failing tests that hold the prefix
	holders  []set     // for each depth, the failing tests that do
}

// scan visits every suspicious combination of up to order values once, in a
// fixed order. It passes over the failing tests for which skip, if set, reports true.
func (l *Locator) scan(ctx context.Context, e *evidence, order int, visit func(*scan), skip func(failure int) bool) error {
	split, failWords := bitset.Words(len(e.passed)), bitset.Words(len(e.failed))
	s := &scan{inputs: l.inputs, order: order, visit: visit, split: split, width: split + failWords}
	for range order + 1 {
		s.prefixes = append(s.prefixes, make(set, s.width))
		s.holders = append(s.holders, make(set, failWords))
	}
	copy(s.prefixes[0], fullSet(len(e.passed)))
	s.holders[0] = fullSet(len(e.failed))
	for f, row := range e.failed {
		if err := ctx.Err(); err != nil {
			return err
		}
		if skip == nil || !skip(f) {
			s.failure, s.priors, s.blockers = f, s.priors[:0], s.blockers[:0]
			for _, p := range l.inputs {
				s.priors = append(s.priors, l.priors[p][row[p]])
				s.blockers = append(append(s.blockers, e.passing[p][row[p]]...), e.failing[p][row[p]]...)
			}
			s.extend(0, 1)
		}
		s.prefixes[0][split:].Add(f) // what it holds is not to be visited again
	}
	return nil
}

// extend tries each input from the given one on after the current prefix.
func (s *scan) extend(from int, prior float64) {
	depth := len(s.params)
	prefix, last := s.prefixes[depth], depth+1 == s.order
	s.params = append(s.params, 0)
	for i := from; i < len(s.inputs); i++ {
		column := s.blockers[i*s.width:][:len(prefix)]
		var blocked uint64
		for w := 0; w < len(prefix) && blocked == 0; w++ {
			blocked = prefix[w] & column[w]
		}
		if blocked != 0 && last {
			continue
		}
		s.params[depth] = s.inputs[i]
		meet(s.holders[depth+1], s.holders[depth], column[s.split:])
		if blocked == 0 {
			s.failures, s.prior = s.holders[depth+1], prior*s.priors[i]
			s.visit(s)
		}
		if !last {
			meet(s.prefixes[depth+1], prefix, column)
			s.extend(i+1, prior*s.priors[i])
		}
	}
	s.params = s.params[:depth]
}

const (
	// maxScan bounds the combinations that one scan looks at, to about a second.
	maxScan = 3e8
	// maxClasses bounds memory, at about 100 bytes a class.
	maxClasses = 1 << 20
)

// affordable reports whether a scan up to this order stays within maxScan.
func (l *Locator) affordable(e *evidence, order int) bool {
	// Most combinations are cleared by the first few words of tests.
	cost := float64(len(e.failed)) * (1 + float64(bitset.Words(len(e.failed)))/4)
	total := 0.0
	for k := range order {
		cost *= float64(len(l.inputs)-k) / float64(k+1)
		total += cost
	}
	return order <= 1 || total <= maxScan
}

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
