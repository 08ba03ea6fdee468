//go:build !purego

package vector

import (
	"math/bits"

	"golang.org/x/sys/cpu"
)

var instructions = func() instructionSet {
	switch {
	case cpu.X86.HasAVX512F && cpu.X86.HasAVX512VL && cpu.X86.HasAVX512DQ && cpu.X86.HasAVX512VPOPCNTDQ:
		return avx512
	case cpu.X86.HasAVX2:
		return avx2
	}
	return portable
}()

// spread gives, by the logarithm of Lanes, the row word that each word of a vector meets.
var spread = [4][Width]uint64{{0, 1, 2, 3, 4, 5, 6, 7}, {0, 0, 1, 1, 2, 2, 3, 3}, {0, 0, 0, 0, 1, 1, 1, 1}, {}}

// firstLane marks the words of a vector that belong to lane 0.
var firstLane = [4]uint64{0xff, 0x55, 0x11, 0x01}

func (b *Blocks) visit(table []uint64, clearLane int, counts *[Width]uint64) {
	if instructions == portable || len(b.Outer) == 0 {
		b.visitPortable(table, clearLane, counts)
		return
	}
	shift := bits.TrailingZeros(uint(b.Lanes))
	var clear uint64
	if clearLane >= 0 {
		clear = firstLane[shift] << clearLane
	}
	if instructions == avx512 {
		visitAVX512(&table[0], b.Outer, &b.Inner[0], &b.Row[0], &spread[shift], 8*Width>>shift, clear, counts)
	} else {
		var masks, halves [Width]uint64
		for i, w := range spread[shift] {
			masks[i], halves[i] = -(clear >> i & 1), 2*w|(2*w+1)<<32
		}
		visitAVX2(&table[0], b.Outer, &b.Inner[0], &b.Row[0], &halves, 8*Width>>shift, clear, counts, &masks)
	}
	for i := b.Lanes; i < Width; i++ {
		counts[i&(b.Lanes-1)] += counts[i]
		counts[i] = 0
	}
}

func scarce(matrix []uint64, set []Word, n int, out []int32) int {
	switch {
	case n == 0 || len(set) == 0 || instructions == portable:
		return scarcePortable(matrix, set, n, out)
	case instructions == avx512:
		return scarceAVX512(&matrix[0], set, n, &out[0])
	}
	return scarceAVX2(&matrix[0], set, n, &out[0])
}

//go:noescape
func visitAVX512(table *uint64, outer []Span, inner *Span, row *uint64, spread *[Width]uint64, step int, clear uint64, counts *[Width]uint64)

//go:noescape
func visitAVX2(table *uint64, outer []Span, inner *Span, row *uint64, spread *[Width]uint64, step int, clear uint64, counts, masks *[Width]uint64)

//go:noescape
func scarceAVX512(matrix *uint64, set []Word, n int, out *int32) int

//go:noescape
func scarceAVX2(matrix *uint64, set []Word, n int, out *int32) int
