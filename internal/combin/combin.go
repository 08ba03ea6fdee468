// Package combin counts and lists the ways to choose some of many things.
package combin

import "iter"

// Choose estimates the number of ways to choose k of n. It rounds alike on every machine.
func Choose(n, k int) float64 {
	ways := 1.0
	for i := range k {
		ways = ways * float64(max(n-i, 0)) / float64(i+1)
	}
	return ways
}

// Subsets yields each choice of k of the items, in lexicographic order. It reuses the slice.
func Subsets(items []int, k int) iter.Seq[[]int] {
	return func(yield func([]int) bool) {
		var extend func(chosen, rest []int) bool
		extend = func(chosen, rest []int) bool {
			if len(chosen) == k {
				return yield(chosen)
			}
			for i := 0; len(chosen)+len(rest)-i >= k; i++ {
				if !extend(append(chosen, rest[i]), rest[i+1:]) {
					return false
				}
			}
			return true
		}
		extend(make([]int, 0, k), items)
	}
}
