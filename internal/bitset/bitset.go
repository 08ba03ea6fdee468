// Package bitset is a set of small integers in a plain slice of words.
package bitset

import (
	"iter"
	"math/bits"
)

// Set holds i when bit i%64 of word i/64 is set.
type Set []uint64

// Words returns how many words hold n bits.
func Words(n int) int { return (n + 63) >> 6 }

// New returns an empty set with room for 0 to n-1.
func New(n int) Set { return make(Set, Words(n)) }

// Has reports whether i is in the set.
func (s Set) Has(i int) bool { return s[i>>6]>>(i&63)&1 != 0 }

// Add puts i in the set.
func (s Set) Add(i int) { s[i>>6] |= 1 << (i & 63) }

// Remove takes i out of the set.
func (s Set) Remove(i int) { s[i>>6] &^= 1 << (i & 63) }

// Fill makes the set 0 to n-1.
func (s Set) Fill(n int) {
	clear(s[n>>6:])
	for i := range s[:n>>6] {
		s[i] = ^uint64(0)
	}
	if n&63 != 0 {
		s[n>>6] = 1<<(n&63) - 1
	}
}

// Count returns the number of members.
func (s Set) Count() (n int) {
	for _, w := range s {
		n += bits.OnesCount64(w)
	}
	return n
}

// CountBoth returns the number of members that s shares with a set of the same length.
func (s Set) CountBoth(other Set) (n int) {
	for i, w := range s {
		n += bits.OnesCount64(w & other[i])
	}
	return n
}

// All yields the members in ascending order.
func (s Set) All() iter.Seq[int] {
	return func(yield func(int) bool) {
		for i, w := range s {
			for ; w != 0; w &= w - 1 {
				if !yield(i<<6 | bits.TrailingZeros64(w)) {
					return
				}
			}
		}
	}
}
