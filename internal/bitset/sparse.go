package bitset

// Sparse is a set as its words that are not zero, in ascending order.
type Sparse []Word

// Word is the word of a Set at some position.
type Word struct {
	At   int
	Bits uint64
}

// With returns s with a member that is above all others. Like append, it may change s.
func (s Sparse) With(i int) Sparse {
	if len(s) == 0 || s[len(s)-1].At != i>>6 {
		s = append(s, Word{At: i >> 6})
	}
	s[len(s)-1].Bits |= 1 << (i & 63)
	return s
}
