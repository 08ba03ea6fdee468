package vector

import "math/bits"

// Word is a nonzero word of a bit set over rows, and where that word's line starts in a matrix.
type Word struct {
	Bits uint64
	Line int
}

// Scarce finds the columns of a matrix that share at most one bit with a set.
// Column c has its word for set[i] at matrix[set[i].Line+c]. Of the columns below
// n, those found are written to out, which needs room for n+Width. The matrix
// is read in whole vectors.
func Scarce(matrix []uint64, set []Word, n int, out []int32) []int32 {
	return out[:scarce(matrix, set, n, out[:n+Width])]
}

func scarcePortable(matrix []uint64, set []Word, n int, out []int32) (found int) {
next:
	for c := range n {
		shared := 0
		for _, w := range set {
			if shared += bits.OnesCount64(matrix[w.Line+c] & w.Bits); shared > 1 {
				continue next
			}
		}
		out[found] = int32(c)
		found++
	}
	return found
}
