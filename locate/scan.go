package locate

import (
	"context"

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
	sieve    []int     // room for the result of unblocked
}

// scan visits every suspicious combination of up to order values once, in a
// fixed order. It passes over the failing tests for which skip, if set, reports true.
func (l *Locator) scan(ctx context.Context, e *evidence, order int, visit func(*scan), skip func(failure int) bool) error {
	split, failWords := bitset.Words(len(e.passed)), bitset.Words(len(e.failed))
	s := &scan{inputs: l.inputs, order: order, visit: visit, split: split, width: split + failWords, sieve: make([]int, len(l.inputs))}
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
	s.params = append(s.params, 0)
	if depth+1 == s.order {
		for _, i := range s.unblocked(from, s.prefixes[depth]) {
			s.choose(depth, i, prior)
			s.visit(s)
		}
	} else {
		for i := from; i < len(s.inputs); i++ {
			s.choose(depth, i, prior)
			if meet(s.prefixes[depth+1], s.prefixes[depth], s.blockers[i*s.width:]); first(s.prefixes[depth+1]) < 0 {
				s.visit(s)
			}
			s.extend(i+1, prior*s.priors[i])
		}
	}
	s.params = s.params[:depth]
}

// choose ends the combination with input i, after a prefix of this depth and prior.
func (s *scan) choose(depth, i int, prior float64) {
	meet(s.holders[depth+1], s.holders[depth], s.blockers[i*s.width+s.split:])
	s.params[depth], s.failures, s.prior = s.inputs[i], s.holders[depth+1], prior*s.priors[i]
}

// unblocked returns the inputs, from the given one on, whose value none of some tests holds.
// Most of a scan is spent here, on answers that no branch could predict, so it sifts without one.
func (s *scan) unblocked(from int, tests set) []int {
	left, blockers, width := s.sieve[from:], s.blockers, s.width
	for k := range left {
		left[k] = from + k
	}
	for w := 0; w < len(tests) && len(left) > 0; w++ {
		word := tests[w]
		if word == 0 {
			continue
		}
		kept := 0
		for _, i := range left {
			if left[kept] = i; blockers[i*width+w]&word == 0 {
				kept++
			}
		}
		left = left[:kept]
	}
	return left
}

// maxScan bounds the combinations that one scan looks at, to about a second.
const maxScan = 3e8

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
