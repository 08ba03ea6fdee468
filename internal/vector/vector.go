// Package vector holds the inner loops of building and shrinking, each in
// portable Go and in amd64 assembly. All versions give the same results.
// The build tag purego, or GODEBUG=cpu.avx512f=off,cpu.avx2=off, selects the portable ones.
package vector

import "unsafe"

// Width is the number of words in a vector.
const Width = 8

// Aligned returns n zero words that start on a cache line.
func Aligned(n int) []uint64 {
	words := make([]uint64, n+Width)
	skip := -int(uintptr(unsafe.Pointer(&words[0]))/8) & (Width - 1)
	return words[skip : skip+n]
}

type instructionSet uint8

const (
	portable instructionSet = iota
	avx2
	avx512
)
