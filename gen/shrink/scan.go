package shrink

import (
	"math/bits"
	"slices"

	"github.com/covary/covary/internal/bitset"
	"github.com/covary/covary/internal/duo"
	"github.com/covary/covary/internal/vector"
)

// scanner finds the tuples that at most one row holds, without a table of tuples.
//
// It is given some symbols, its lanes, and copies their sets of holders into a
// matrix with one line for each word of rows. The holders of a tuple are an AND
// of lanes, and the last lane of every tuple is tried a vector at a time. Most
// tuples have many holders, so the first word or two settles them.
type scanner struct {
	lanes    []symbol
	below    []int32 // by lane: only lanes under this one may join it
	matrix   []uint64
	stride   int
	words    int
	strength int
	orphans  bool // whether to report tuples with no holder

	walks [2]*walk // a large scan is split between them
	pair  *duo.Pair
	work  int64
}

// walk is one thread's part of a scan.
type walk struct {
	*scanner
	tuple []symbol
	sets  [][]vector.Word // by depth: the holders of the tuple so far
	found []int32
	// scarce lists what was found: for each tuple its one holder or nobody, then its symbols.
	scarce []int32
	cost   int64
	_      [64]byte // keeps the two walks on different cache lines
}

const nobody = -1

// splitFrom is the number of tuples from which a scan is worth sharing between two threads.
const splitFrom = 8000

func newScanner(longest int) *scanner {
	s := &scanner{}
	for i := range s.walks {
		s.walks[i] = &walk{scanner: s, tuple: make([]symbol, longest, longest+16), sets: make([][]vector.Word, longest, longest+4)}
	}
	return s
}

// load fills the matrix for the lanes from first on. It leaves out one row, unless that is nobody.
func (s *scanner) load(u *suite, first, without int) {
	s.words = bitset.Words(len(u.rows))
	if first == 0 {
		if s.stride = (len(s.lanes) + vector.Width - 1) &^ (vector.Width - 1); len(s.matrix) < s.stride*s.words {
			s.matrix = vector.Aligned(s.stride * s.words)
		}
		for _, w := range s.walks {
			w.found = slices.Grow(w.found[:0], s.stride+vector.Width)
		}
	}
	matrix, stride := s.matrix, s.stride
	for i := first; i < len(s.lanes); i++ {
		at := i
		for _, word := range u.holders[s.lanes[i]][:s.words] {
			matrix[at] = word
			at += stride
		}
	}
	if without != nobody {
		line := matrix[without>>6*stride:][first:len(s.lanes)]
		for i := range line {
			line[i] &^= 1 << (without & 63)
		}
	}
	s.work += int64((len(s.lanes) - first) * (s.words + 6))
}

// combinations returns n choose k, roughly.
func combinations(n, k int) float64 {
	c := 1.0
	for i := range k {
		c = c * float64(max(n-i, 0)) / float64(i+1)
	}
	return c
}

// scan finds the scarce tuples whose highest lane is this one, and calls visit with each.
func (s *scanner) scan(lane int, visit func(holder int, tuple []symbol)) {
	a, b := s.walks[0], s.walks[1]
	if s.strength > 2 && combinations(lane, s.strength-1) >= splitFrom {
		s.pair.Both(func(half int) { s.walks[half].start(lane, half, 2) })
	} else {
		a.start(lane, 0, 1)
	}
	s.work += max(a.cost, b.cost)
	for _, w := range s.walks {
		for found := w.scarce; len(found) > 0; found = found[1+s.strength:] {
			visit(int(found[0]), found[1:1+s.strength])
			s.work += 20
		}
		w.scarce, w.cost = w.scarce[:0], 0
	}
}

// start walks the tuples whose second lane is part, counted modulo parts.
func (w *walk) start(lane, part, parts int) {
	set := w.sets[0][:0]
	for line := 0; line < w.words*w.stride; line += w.stride {
		if word := w.matrix[line+lane]; word != 0 {
			set = append(set, vector.Word{Bits: word, Line: line})
		}
	}
	w.sets[0], w.tuple[0] = set, w.lanes[lane]
	if w.strength > 1 {
		w.extend(1, part, parts, int(w.below[lane]))
	} else if len(set) == 0 || len(set) == 1 && bits.OnesCount64(set[0].Bits) == 1 {
		w.report(set, lane)
	}
}

// extend tries lanes under limit as symbol number depth of the tuple.
func (w *walk) extend(depth, first, step, limit int) {
	set, matrix := w.sets[depth-1], w.matrix
	if len(set) == 0 && !w.orphans {
		return
	}
	if depth == w.strength-1 {
		w.cost += int64(16 + limit*min(len(set), 4+len(set)/4)/10)
		for _, lane := range vector.Scarce(matrix, set, limit, w.found) {
			w.tuple[depth] = w.lanes[lane]
			w.report(set, int(lane))
		}
		return
	}
	narrowed := slices.Grow(w.sets[depth][:0], len(set)+4)[:len(set)]
	w.cost += int64(limit * len(set) / step)
	for lane := first + w.strength - 1 - depth; lane < limit; lane += step {
		n := 0
		for _, word := range set {
			word.Bits &= matrix[word.Line+lane]
			if narrowed[n] = word; word.Bits != 0 {
				n++
			}
		}
		w.sets[depth], w.tuple[depth] = narrowed[:n], w.lanes[lane]
		w.extend(depth+1, 0, 1, int(w.below[lane]))
	}
}

func (w *walk) report(set []vector.Word, lane int) {
	holder := int32(nobody)
	for _, word := range set {
		if shared := word.Bits & w.matrix[word.Line+lane]; shared != 0 {
			holder = int32(word.Line/w.stride<<6 | bits.TrailingZeros64(shared))
			break
		}
	}
	if w.cost += int64(5 + len(set)/2); holder != nobody || w.orphans {
		w.cost += 15
		w.scarce = append(append(w.scarce, holder), w.tuple[:w.strength]...)
	}
}
