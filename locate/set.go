package locate

import (
	"github.com/covary/covary/internal/bitset"
	"github.com/covary/covary/internal/rng"
)

// set holds positions of tests. Sets that meet have the same length.
type set = bitset.Set

func fullSet(n int) set {
	s := bitset.New(n)
	s.Fill(n)
	return s
}

// first returns the least member of a set, or -1.
func first(s set) int {
	for i := range s.All() {
		return i
	}
	return -1
}

// meet makes s the intersection of a and b.
func meet(s, a, b set) {
	for i := range s {
		s[i] = a[i] & b[i]
	}
}

func subtract(s, t set) {
	for i := range s {
		s[i] &^= t[i]
	}
}

// hash tells sets apart: without fail up to 64 tests, and beyond with odds of 2^64 to one.
func hash(s set) uint64 {
	var h uint64
	for i, w := range s {
		h += rng.Mix(w + uint64(i)*0x9e3779b97f4a7c15) // a sum, so that no word waits for the one before
	}
	return h
}
