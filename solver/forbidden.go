package solver

// forbidden remembers tuples that no valid row holds, as a trie of sorted literals.
type forbidden struct {
	first []int32 // by literal: the node of the tuples that start with it, or 0
	next  map[edge]int32
	nodes []trieNode // node 0 is not used
}

type edge struct {
	node int32
	lit  Lit
}

type trieNode struct {
	end    bool
	filter uint64 // bit l/2%64 for each literal l that leads on; saves most look-ups
}

func filterBit(l Lit) uint64 { return 1 << (l.Var() & 63) }

func newForbidden(literals int) forbidden {
	return forbidden{make([]int32, literals), map[edge]int32{}, make([]trieNode, 1)}
}

func (f *forbidden) grow() int32 {
	f.nodes = append(f.nodes, trieNode{})
	return int32(len(f.nodes) - 1)
}

func (f *forbidden) add(sorted []Lit) {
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

// within reports whether a remembered tuple is part of this one.
func (f *forbidden) within(sorted []Lit) bool {
	for i, l := range sorted {
		if node := f.first[l]; node != 0 && f.below(node, sorted[i+1:]) {
			return true
		}
	}
	return false
}

func (f *forbidden) below(node int32, sorted []Lit) bool {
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
