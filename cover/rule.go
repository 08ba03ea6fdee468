package cover

import "github.com/covary/covary/internal/bitset"

// rule is a node of the trie of minimal impossible tuples.
type rule struct {
	banned bitset.Sparse // last symbols of the tuples that start with the path to here
	next   map[int]*rule
}

func (r *rule) at(path []int) *rule {
	for _, symbol := range path {
		if r.next == nil {
			r.next = map[int]*rule{}
		}
		if r.next[symbol] == nil {
			r.next[symbol] = &rule{}
		}
		r = r.next[symbol]
	}
	return r
}

func remove(set bitset.Set, members bitset.Sparse) {
	for _, w := range members {
		set[w.At] &^= w.Bits
	}
}
