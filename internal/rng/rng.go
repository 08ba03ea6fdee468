// Package rng is a small random generator whose stream is fixed for ever, so
// that a seed gives the same suite with any Go release on any machine.
package rng

import "math/bits"

// Rand is Steele, Lea and Flood's SplitMix64. Any value is a good seed.
type Rand uint64

// Uint64 returns the next 64 bits.
func (r *Rand) Uint64() uint64 {
	*r += 0x9e3779b97f4a7c15
	return Mix(uint64(*r))
}

// Intn returns a number from 0 to n-1.
func (r *Rand) Intn(n int) int {
	hi, _ := bits.Mul64(r.Uint64(), uint64(n))
	return int(hi)
}

// Mix scrambles x, one to one.
func Mix(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// Shuffle puts s in random order.
func Shuffle[T any](r *Rand, s []T) {
	for i := len(s) - 1; i > 0; i-- {
		j := r.Intn(i + 1)
		s[i], s[j] = s[j], s[i]
	}
}

// Draw returns a random item of a list that is pruned lazily, or -1 if none is left.
// Items that it draws and that keep rejects are removed from the list.
func Draw(r *Rand, list *[]int32, keep func(int32) bool) int {
	for len(*list) > 0 {
		s := *list
		i, last := r.Intn(len(s)), len(s)-1
		if keep(s[i]) {
			return int(s[i])
		}
		s[i], *list = s[last], s[:last]
	}
	return -1
}
