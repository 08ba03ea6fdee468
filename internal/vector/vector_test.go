package vector

import (
	"slices"
	"testing"

	"github.com/covary/covary/internal/rng"
)

// eachInstructionSet runs a test on every version that this processor has.
func eachInstructionSet(test func()) {
	best := instructions
	defer func() { instructions = best }()
	for _, instructions = range []instructionSet{portable, avx2, avx512}[:best+1] {
		test()
	}
}

func TestTallyAndClearCountBitByBit(t *testing.T) {
	eachInstructionSet(func() {
		for seed := range 200 {
			r := rng.Rand(seed)
			b := Blocks{Lanes: 1 << r.Intn(4), Row: make([]uint64, 20+Width)}
			for w := range b.Row {
				b.Row[w] = r.Uint64()
			}
			const room = 20 // vectors for each block
			for i := range uint32(3) {
				b.Outer = append(b.Outer, Span{i * 3 * room, uint32(1 + r.Intn(3))})
				b.Inner = append(b.Inner, Span{i * room, uint32(1 + r.Intn(20))})
			}
			table, cleared, lane := Aligned(9*room*Width), Aligned(9*room*Width), r.Intn(b.Lanes)
			var want, got [Width]uint64
			for _, outer := range b.Outer {
				for _, inner := range b.Inner[:outer.Len] {
					for i := range int(inner.Len) * b.Lanes {
						at := int(outer.Offset+inner.Offset)*Width + i
						table[at] = r.Uint64()
						if cleared[at] = table[at]; i%b.Lanes == lane {
							cleared[at] &^= b.Row[i/b.Lanes]
						}
						for bit := range 64 {
							want[i%b.Lanes] += table[at] & b.Row[i/b.Lanes] >> bit & 1
						}
					}
				}
			}
			if b.Tally(table, &got); got != want || b.Clear(table, lane) != want[lane] || !slices.Equal(table, cleared) {
				t.Fatalf("set %d, seed %d: counted %v, want %v, or cleared the wrong bits", instructions, seed, got, want)
			}
		}
	})
}

// sparse returns a word in which each bit is set with a chance of one in 2^n.
func sparse(r *rng.Rand, n int) uint64 {
	word := r.Uint64()
	for range n - 1 {
		word &= r.Uint64()
	}
	return word
}

func TestScarceCountsBitByBit(t *testing.T) {
	eachInstructionSet(func() {
		for seed := range 500 {
			r := rng.Rand(seed)
			const stride = 40
			n, matrix := r.Intn(stride), make([]uint64, 5*stride)
			for i := range matrix {
				matrix[i] = sparse(&r, 4)
			}
			var set []Word
			for w := range r.Intn(5) {
				set = append(set, Word{sparse(&r, 2), w * stride})
			}
			var want []int32
			for c := range n {
				var shared uint64
				for _, w := range set {
					for bit := range 64 {
						shared += matrix[w.Line+c] & w.Bits >> bit & 1
					}
				}
				if shared < 2 {
					want = append(want, int32(c))
				}
			}
			if got := Scarce(matrix, set, n, make([]int32, n+Width)); !slices.Equal(got, want) {
				t.Fatalf("set %d, seed %d: found %v, want %v", instructions, seed, got, want)
			}
		}
	})
}
