package algebraic

import (
	"math"

	"github.com/covary/covary/internal/rng"
)

// climber is a local search for a covering perfect hash family. Its cost is the
// number of tuples on the sets of columns that no layer covers.
type climber struct {
	*scanner
	field  *field
	sizes  []int
	shared []int
	layers [][]vector
	cost   int
	rng    *rng.Rand
	// A set that stays uncovered gains weight, which leads out of local minima.
	penalties [1 << 15]uint8

	others  [][]vector // scratch
	costs   []int
	normals []vector
	sums    []uint8
}

const (
	maxChoices = 1500 // vectors that one move weighs
	baseWeight = 64   // of a tuple, before penalties
)

func newClimber(f *field, sizes []int, t int, shared []int, r *rng.Rand) *climber {
	h := &climber{scanner: newScanner(f, len(sizes), t, len(shared)), field: f, sizes: sizes, shared: shared, rng: r}
	for range shared {
		h.layers = append(h.layers, make([]vector, len(sizes)))
	}
	h.costs, h.sums = make([]int, maxChoices), make([]uint8, maxChoices)
	return h
}

// run searches until the cost is zero or the budget falls to floor, and leaves
// the best family met. It reports whether it came to a family at all.
func (h *climber) run(b *budget, floor int) bool {
	k := len(h.sizes)
	paid := func(floor int) bool {
		b.spend(h.work)
		h.work = 0
		return b.above(floor)
	}
	// Fitting each column to the earlier ones costs a t-th of a sweep.
	for c := range k {
		h.scatter(c, h.t)
		for layer := range h.layers {
			h.move(layer, c, c)
		}
		h.cost += h.weigh(h.scan(h.layers, c, c))
		if !paid(0) {
			return false
		}
	}
	best, least := h.snapshot(nil), h.cost
	for c := 0; h.cost > 0 && paid(floor); c = (c + 1) % k {
		if h.shared[0] > 1 {
			h.kick(c)
		}
		for layer := range h.layers {
			h.cost += h.move(layer, c, k)
			if h.cost < least {
				best, least = h.snapshot(best), h.cost
			}
		}
	}
	h.layers, h.cost = best, least
	return true
}

func (h *climber) snapshot(into [][]vector) [][]vector {
	if into == nil {
		into = make([][]vector, len(h.layers))
	}
	for i, vectors := range h.layers {
		into[i] = append(into[i][:0], vectors...)
	}
	return into
}

// scatter draws the first n coordinates of column c afresh in every layer.
func (h *climber) scatter(c, n int) {
	first := &h.layers[0][c]
	for i, vectors := range h.layers {
		for d := range n {
			if i == 0 || n == h.t {
				vectors[c][d] = uint8(h.rng.Intn(h.q))
			}
		}
		// Scale is immaterial, and a shared zero wastes a coordinate, so it is kept rare.
		if i == 0 && h.shared[0] > 0 {
			first[0] = 1
			if h.shared[0] > 1 && h.rng.Intn(h.q+1) == 0 {
				first[0] = 0
			}
		}
		copy(vectors[c][:h.shared[i]], first[:])
	}
}

// kick redraws the shared coordinates of column c, which no move can change, and
// keeps them unless the column is then worse off after a move in each layer.
func (h *climber) kick(c int) {
	k := len(h.sizes)
	before := h.weigh(h.scan(h.layers, c, k))
	if before == 0 && h.rng.Intn(8) > 0 {
		return
	}
	var old []vector
	for _, vectors := range h.layers {
		old = append(old, vectors[c])
	}
	h.scatter(c, h.shared[0])
	after := h.weigh(h.scan(h.layers, c, k))
	for layer := range h.layers {
		after += h.move(layer, c, k)
	}
	if after <= before {
		h.cost += after - before
		return
	}
	for i, vectors := range h.layers {
		vectors[c] = old[i]
	}
}

func (h *climber) weigh(sets []columnSet) (tuples int) {
	for i := range sets {
		tuples += h.tuples(&sets[i])
	}
	return tuples
}

func (h *climber) tuples(set *columnSet) int {
	n := 1
	for _, c := range set[:h.t] {
		n *= h.sizes[c]
	}
	return n
}

// move gives column c its best vector in one layer, as far as the columns below
// limit go, and returns the change in cost. Each set that no other layer covers
// rules out a hyperplane of vectors.
func (h *climber) move(layer, c, limit int) int {
	h.others = append(append(h.others[:0], h.layers[:layer]...), h.layers[layer+1:]...)
	sets, vectors := h.scan(h.others, c, limit), h.layers[layer]

	var places [maxFamilyStrength]int
	moving := places[:0]
	for d := h.shared[layer]; d < h.t; d++ {
		moving = append(moving, d)
	}
	rng.Shuffle(h.rng, moving)
	for power(h.q, len(moving)) > maxChoices {
		moving = moving[1:]
	}
	still := vectors[c]
	for _, d := range moving {
		still[d] = 0
	}
	costs := h.costs[:power(h.q, len(moving))]
	clear(costs)
	h.normals = h.normals[:0]
	for i := range sets {
		var rows [maxFamilyStrength]vector
		for j, other := range sets[i][1:h.t] {
			rows[j] = vectors[other]
		}
		normal := h.normal(rows[:h.t-1], h.t)
		h.charge(costs, &normal, h.dot(&normal, &still, h.t), moving, h.tuples(&sets[i])*(baseWeight+int(*h.penalty(&sets[i]))))
		h.normals = append(h.normals, normal)
	}
	h.work += 100 + 3*len(costs) + len(sets)*(h.t*h.t*h.t+30+3*len(costs)/h.q)

	chosen, ties := -1, 0
	for choice, cost := range costs {
		switch {
		case chosen < 0 || cost < costs[chosen]:
			chosen, ties = choice, 1
		case cost == costs[chosen]:
			if ties++; h.rng.Intn(ties) == 0 {
				chosen = choice
			}
		}
	}
	old := vectors[c]
	for _, d := range moving {
		vectors[c][d], chosen = uint8(chosen%h.q), chosen/h.q
	}
	change := 0
	for i := range sets {
		if h.dot(&h.normals[i], &old, h.t) == 0 {
			change -= h.tuples(&sets[i])
		}
		if h.dot(&h.normals[i], &vectors[c], h.t) == 0 {
			change += h.tuples(&sets[i])
			h.penalize(&sets[i])
		}
	}
	return change
}

func (h *climber) penalize(set *columnSet) {
	penalty := h.penalty(set)
	if *penalty++; *penalty == math.MaxUint8 {
		for i := range h.penalties {
			h.penalties[i] /= 2
		}
		h.work += len(h.penalties)
	}
}

// penalty returns the extra weight of a set of columns. Sets may share one.
func (h *climber) penalty(set *columnSet) *uint8 {
	var key uint64
	for _, c := range set[:h.t] {
		key += rng.Mix(uint64(c) + 1)
	}
	return &h.penalties[key%uint64(len(h.penalties))]
}

// charge adds weight to each choice of the moving coordinates that makes their
// dot product with normal, plus offset, zero.
func (h *climber) charge(costs []int, normal *vector, offset uint8, moving []int, weight int) {
	last := len(moving) - 1
	sums := append(h.sums[:0], offset)
	for _, d := range moving[:last] {
		n := len(sums)
		sums = sums[:n*h.q]
		for x := 1; x < h.q; x++ {
			plus, block := &h.sum[h.mul(uint8(x), normal[d])&elementMask], sums[x*n:][:n]
			for i := range block {
				block[i] = plus[sums[i]&elementMask]
			}
		}
	}
	if a := normal[moving[last]]; a != 0 {
		solve := &h.product[h.negInv[a&elementMask]&elementMask]
		for i, sum := range sums {
			costs[int(solve[sum&elementMask])*len(sums)+i] += weight
		}
		return
	}
	for i, sum := range sums {
		for ; sum == 0 && i < len(costs); i += len(sums) {
			costs[i] += weight
		}
	}
}

// result returns the family and the sets of columns that it leaves uncovered.
func (h *climber) result() (family, []columnSet) {
	out := family{f: h.field, shared: h.shared}
	for _, vectors := range h.layers {
		out.layers = append(out.layers, tabulate(len(vectors), h.t, func(c, d int) uint16 { return uint16(vectors[c][d]) }))
	}
	var uncovered []columnSet
	for c := 0; h.cost > 0 && c < len(h.sizes); c++ {
		uncovered = append(uncovered, h.scan(h.layers, c, c)...)
	}
	return out, uncovered
}
