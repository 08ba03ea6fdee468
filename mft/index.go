package mft

import "github.com/covary/covary/flatten"

// Index holds forbidden tuples as a trie of sorted literals, so that a look-up
// costs what the question's length does, however many tuples there are.
type Index struct {
	first []int32 // by literal: the node of the tuples that start with it, or 0
	next  map[edge]int32
	nodes []trieNode // node 0 is not used
}

type edge struct {
	node int32
	lit  flatten.Lit
}

type trieNode struct {
	end    bool
	filter uint64 // bit l/2%64 for each literal l that leads on; saves most look-ups
}

func filterBit(l flatten.Lit) uint64 { return 1 << (l.Var() & 63) }

// NewIndex returns an empty index for the literals below a bound.
func NewIndex(literals int) Index {
	return Index{make([]int32, literals), map[edge]int32{}, make([]trieNode, 1)}
}

func (f *Index) grow() int32 {
	f.nodes = append(f.nodes, trieNode{})
	return int32(len(f.nodes) - 1)
}

// Empty reports whether no tuple was added.
func (f *Index) Empty() bool { return len(f.nodes) <= 1 }

// Add stores a tuple of at least one literal.
func (f *Index) Add(sorted []flatten.Lit) {
	if f.first[sorted[0]] == 0 {
		f.first[sorted[0]] = f.grow()
	}
	node := f.first[sorted[0]]
	for _, l := range sorted[1:] {
		f.nodes[node].filter |= filterBit(l)
		if f.next[edge{node, l}] == 0 {
			f.next[edge{node, l}] = f.grow()
		}
		node = f.next[edge{node, l}]
	}
	f.nodes[node].end = true
}

// Forbids reports whether a stored tuple is part of this one.
func (f *Index) Forbids(sorted []flatten.Lit) bool {
	for i, l := range sorted {
		if node := f.first[l]; node != 0 && f.below(node, sorted[i+1:]) {
			return true
		}
	}
	return false
}

func (f *Index) below(node int32, sorted []flatten.Lit) bool {
	n := f.nodes[node]
	if n.end {
		return true
	}
	for i, l := range sorted {
		if n.filter&filterBit(l) == 0 {
			continue
		}
		if child := f.next[edge{node, l}]; child != 0 && f.below(child, sorted[i+1:]) {
			return true
		}
	}
	return false
}
