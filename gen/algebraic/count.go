package algebraic

import "math"

// huge stands for any count too large to matter. Sums of a few do not overflow.
const huge = 1 << 50

func times(a, b int) int {
	if b != 0 && a > huge/b {
		return huge
	}
	return a * b
}

func power(base, n int) int {
	p := 1
	for range n {
		p = times(p, base)
	}
	return p
}

func sum(sizes []int) (total int) {
	for _, v := range sizes {
		total += v
	}
	return total
}

func product(sizes []int) int {
	p := 1
	for _, v := range sizes {
		p = times(p, v)
	}
	return p
}

func choose(n, k int) int {
	c := 1
	for i := range k {
		if c = times(c, max(n-i, 0)); c == huge {
			return huge
		}
		c /= i + 1
	}
	return c
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }

// nextSubset steps an increasing list of numbers below n to the next in
// colexicographic order, and reports whether there was one.
func nextSubset(set []int, n int) bool {
	for i := range set {
		limit := n
		if i+1 < len(set) {
			limit = set[i+1]
		}
		if set[i]+1 < limit {
			set[i]++
			return true
		}
		set[i] = i
	}
	return false
}

// upTo returns 0, 1, ..., n-1.
func upTo(n int) []int {
	s := make([]int, n)
	for i := range s {
		s[i] = i
	}
	return s
}

// Estimates steer the searches, so they must round alike on every machine. The
// math package's Pow and Log do not promise that, and the compiler may fuse a
// product into a sum unless it is wrapped in float64().

func chance(p float64, n int) float64 {
	all := 1.0
	for ; n > 0; n /= 2 {
		if n%2 == 1 {
			all = float64(all * p)
		}
		p = float64(p * p)
	}
	return all
}

// ln is the natural logarithm of a positive x, to about five digits.
func ln(x float64) float64 {
	frac, exp := math.Frexp(x)
	if frac < math.Sqrt2/2 {
		frac, exp = float64(2*frac), exp-1
	}
	z := (frac - 1) / (frac + 1)
	return float64(float64(exp)*math.Ln2) + float64(2*(z+chance(z, 3)/3+chance(z, 5)/5))
}
