package witness

import (
	"math/big"
	"slices"
	"sort"

	"github.com/covary/covary/internal/boundary"
)

// A line is the values that one variable can take while a goal stays within reach.
type line struct {
	*search
	v    int
	goal []string
	err  error
}

func (l *line) allows(conditions ...string) (ok bool) {
	if l.err == nil {
		ok, l.err = l.ask(slices.Concat(l.goal, conditions)...)
	}
	return ok
}

// choose returns a value for a variable, given that there is one: the first in its
// sample if any will do, and else the one nearest to zero, with few decimals.
func (s *search) choose(v int, goal []string) (*big.Rat, error) {
	l, sample := &line{search: s, v: v, goal: goal}, s.sample(v)
	if l.allows(among(v, sample)) {
		return sample[sort.Search(len(sample)-1, func(i int) bool { return l.allows(among(v, sample[:i+1])) })], l.err
	}
	sign := big.NewRat(1, 1)
	if !l.allows(relate(">=", v, new(big.Rat))) {
		sign.Neg(sign)
	}
	x := l.nearest(sign)
	if l.err == nil && x == nil {
		l.err = errNoNumber
	}
	if l.err != nil {
		return nil, l.err
	}
	return x, nil
}

// nearest narrows down the least size of a value with this sign, one digit at a
// time, until the bound above it is a value itself.
func (l *line) nearest(sign *big.Rat) *big.Rat {
	const mostBits, mostDecimals = 140, 12
	times := func(a, b *big.Rat) *big.Rat { return new(big.Rat).Mul(a, b) }
	size := call("*", smtNumber(sign), name(l.v))
	within := func(bound *big.Rat) bool { return l.allows(call("<=", "0.0", size, smtNumber(bound))) }
	is := func(x *big.Rat) bool { return l.allows(relate("=", l.v, times(sign, x))) }
	bound := new(big.Rat)
	if within(bound) {
		return bound
	}
	step := big.NewRat(1, 1)
	for ; !within(step); step = times(step, big.NewRat(10, 1)) {
		if l.err != nil || step.Num().BitLen() > mostBits {
			return nil
		}
	}
	// From here on the least size lies between bound - step and bound.
	bound = step
	for decimals := 0; l.err == nil; {
		if step.Cmp(big.NewRat(1, 1)) <= 0 {
			if l.vars[l.v].Whole || is(bound) {
				return times(sign, bound)
			}
			if decimals++; decimals > mostDecimals {
				break
			}
			// A bound such as 1/3 has no last decimal.
			if x := simplest(new(big.Rat).Sub(bound, step), bound); decimals%3 == 0 && x.Sign() > 0 && is(x) {
				return times(sign, x)
			}
		}
		low := new(big.Rat).Sub(bound, step)
		step = times(step, big.NewRat(1, 10))
		at := func(digit int) *big.Rat { return new(big.Rat).Add(low, times(step, big.NewRat(int64(digit)+1, 1))) }
		bound = at(sort.Search(9, func(digit int) bool { return within(at(digit)) }))
	}
	return nil
}

// simplest returns the fraction with the least denominator from low to high, by continued fractions.
func simplest(low, high *big.Rat) *big.Rat {
	whole := boundary.Floor(high)
	if whole.Cmp(low) >= 0 {
		return whole
	}
	rest := func(x *big.Rat) *big.Rat { z := new(big.Rat).Sub(x, whole); return z.Inv(z) }
	x := simplest(rest(high), rest(low))
	return x.Add(whole, x.Inv(x))
}
