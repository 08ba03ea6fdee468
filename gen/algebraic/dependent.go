package algebraic

import "math/bits"

// The family search keeps vectors and tables in fixed arrays.
const (
	maxFamilyStrength = 8
	maxFamilyOrder    = 64
	elementMask       = maxFamilyOrder - 1 // spares the bounds checks
)

type vector [maxFamilyStrength]uint8

// smallField is a field as tables.
type smallField struct {
	sum, product [maxFamilyOrder][maxFamilyOrder]uint8
	negInv       [maxFamilyOrder]uint8 // -1/x
}

func newSmallField(f *field) *smallField {
	s := new(smallField)
	for a := range uint16(f.q) {
		for b := range uint16(f.q) {
			s.sum[a][b], s.product[a][b] = uint8(f.add(a, b)), uint8(f.mul(a, b))
		}
		if a != 0 {
			s.negInv[a] = uint8(f.neg(f.inv(a)))
		}
	}
	return s
}

func (f *smallField) mul(a, b uint8) uint8 { return f.product[a&elementMask][b&elementMask] }

// mulAdd returns a*b + c.
func (f *smallField) mulAdd(a, b, c uint8) uint8 {
	return f.sum[f.mul(a, b)&elementMask][c&elementMask]
}

// quotient maps vectors of the given dimension to one fewer, with kernel u. When
// u is zero the set is dependent already, and so every image is zero.
func (f *smallField) quotient(images, vectors []vector, u vector, dimension int) {
	last := dimension - 1
	pivot := last
	for u[pivot] == 0 {
		if pivot--; pivot < 0 {
			clear(images[:len(vectors)])
			return
		}
	}
	scale := f.negInv[u[pivot]&elementMask]
	for d := range last {
		from := d
		if d == pivot {
			from = last
		}
		factor := &f.product[f.mul(u[from], scale)&elementMask]
		for i := range vectors {
			images[i][d] = f.sum[factor[vectors[i][pivot]&elementMask]&elementMask][vectors[i][from]&elementMask]
		}
	}
}

// normal returns a vector whose dot product with each of t-1 rows is zero, or the
// zero vector when they are dependent. It overwrites them.
func (f *smallField) normal(rows []vector, t int) (n vector) {
	var pivots [maxFamilyStrength]int
	rest := t * (t - 1) / 2 // the one coordinate that is no pivot
	for i := range rows {
		u, p := &rows[i], 0
		for u[p] == 0 {
			if p++; p == t {
				return n
			}
		}
		pivots[i], rest = p, rest-p
		for j := i + 1; j < len(rows); j++ {
			w := &rows[j]
			factor := f.mul(w[p], f.negInv[u[p]&elementMask])
			for d := p; d < t; d++ {
				w[d] = f.mulAdd(factor, u[d], w[d])
			}
		}
	}
	n[rest] = 1
	for i := len(rows) - 1; i >= 0; i-- {
		p := pivots[i]
		n[p] = f.mul(f.dot(&rows[i], &n, t), f.negInv[rows[i][p]&elementMask])
	}
	return n
}

func (f *smallField) dot(a, b *vector, t int) (sum uint8) {
	for d := range t {
		sum = f.mulAdd(a[d], b[d], sum)
	}
	return sum
}

// scanner finds the sets of t columns that are dependent in each of some layers.
//
// It picks columns one by one, and takes the others modulo each pick. With two to
// go, the others lie on a projective line, and a pair is dependent when it shares
// a point. The last pick is thus an AND of bit sets, and nothing is stored for
// each set of columns.
type scanner struct {
	*smallField
	q, t    int
	images  [][][]vector // number of picks - 1, layer, column
	atPoint []uint64     // layer, point: a word of columns
	points  []uint8      // column, layer
	picks   columnSet
	found   []columnSet
	work    int
}

func newScanner(f *field, k, t, layers int) *scanner {
	s := &scanner{smallField: newSmallField(f), q: f.q, t: t, images: make([][][]vector, t-2)}
	for depth := range s.images {
		for range layers {
			s.images[depth] = append(s.images[depth], make([]vector, k))
		}
	}
	s.atPoint, s.points = make([]uint64, layers*(f.q+2)), make([]uint8, layers*k)
	return s
}

// scan returns the dependent sets made of column c, which comes first, and others
// below limit. The result is valid until the next call.
func (s *scanner) scan(layers [][]vector, c, limit int) []columnSet {
	s.found = s.found[:0]
	s.pick(layers, 0, c, limit)
	return s.found
}

func (s *scanner) pick(layers [][]vector, depth, c, limit int) {
	s.picks[depth] = int32(c)
	images := s.images[depth][:len(layers)]
	for i, vectors := range layers {
		s.quotient(images[i], vectors[:limit], vectors[c], s.t-depth)
	}
	s.work += len(layers) * (12 + limit) * (s.t - depth - 1)
	if depth == s.t-3 {
		s.pickPair(images, limit)
		return
	}
	for next := s.t - depth - 2; next < limit; next++ {
		if next != int(s.picks[0]) {
			s.pick(images, depth+1, next, next)
		}
	}
}

func (s *scanner) pickPair(layers [][]vector, limit int) {
	n, zero, first := len(layers), s.q+1, int(s.picks[0])
	for i, vectors := range layers {
		for c := range vectors[:limit] {
			x, y := vectors[c][0], vectors[c][1]
			point := s.mul(y, s.negInv[x&elementMask])
			if x == 0 {
				point = uint8(s.q)
			}
			if x|y == 0 {
				point = uint8(zero)
			}
			s.points[c*n+i] = point
		}
	}
	for low := 0; low < limit; low += 64 {
		clear(s.atPoint)
		var earlier uint64
		for c := low; c < limit; c++ {
			if c == first {
				continue
			}
			partners, bit := earlier, uint64(1)<<uint(c-low)
			for i, point := range s.points[c*n : (c+1)*n] {
				line := s.atPoint[i*(zero+1):]
				with := line[point] | line[zero]
				if int(point) == zero {
					with = earlier
				}
				partners &= with
				line[point] |= bit
			}
			earlier |= bit
			for ; partners != 0; partners &= partners - 1 {
				s.picks[s.t-2], s.picks[s.t-1] = int32(c), int32(low+bits.TrailingZeros64(partners))
				s.found = append(s.found, s.picks)
				s.work += 8
			}
		}
		s.work += (limit - low) * (2*n + 2)
	}
}
