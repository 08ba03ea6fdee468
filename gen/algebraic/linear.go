package algebraic

// family is a covering perfect hash family (Sherwood, Martirosyan and Colbourn).
// Each layer gives each column a vector of GF(q)^t, and stands for q^t rows: row
// x holds the dot product of x with each column's vector. A layer covers the
// sets of t columns whose vectors are independent in it.
type family struct {
	f      *field
	layers []array // layer, column, coordinate
	// shared[i] leading coordinates of every vector are the same in layer i as in
	// layer 0, so the rows that use no other coordinate are written only once.
	shared []int
}

func familyRows(q, t int, shared []int) int {
	rows := power(q, t)
	for _, d := range shared[1:] {
		rows = min(huge, rows+power(q, t)-power(q, d))
	}
	return rows
}

// rows writes the family out. The first row is zero; when every vector starts
// with 1, the first q rows are constant.
func (h family) rows() array {
	f, k, t := h.f, len(h.layers[0]), len(h.layers[0][0])
	var all array
	for i, vectors := range h.layers {
		a := newArray(power(f.q, t), k)
		done := 1
		for d := range t {
			for x := 1; x < f.q; x++ {
				step := a[x*done]
				for c, vector := range vectors {
					step[c] = f.mul(uint16(x), vector[d])
				}
				for r := 1; r < done; r++ {
					row := a[x*done+r]
					for c, y := range a[r] {
						row[c] = f.add(y, step[c])
					}
				}
			}
			done *= f.q
		}
		if i == 0 {
			all = a
		} else {
			all = append(all, a[power(f.q, h.shared[i]):]...)
		}
	}
	return all
}

// bushColumns is the width of Bush's orthogonal array.
func bushColumns(q, t int) int {
	if t == 3 && q%2 == 0 {
		return q + 2
	}
	return q + 1
}

// bush evaluates every polynomial of degree below t at each element. Column q
// holds the leading coefficient, and column q+1 the middle one of three.
func bush(k, q, t int) array {
	f := newField(q)
	vectors := newArray(k, t)
	for c, vector := range vectors {
		if c >= q {
			vector[t-1-(c-q)] = 1
			continue
		}
		vector[0] = 1
		for d := 1; d < t; d++ {
			vector[d] = f.mul(vector[d-1], uint16(c))
		}
	}
	return family{f, []array{vectors}, []int{0}}.rows()
}

// pairLayerColumns is the width of pairLayers.
func pairLayerColumns(q, n int) int { return times(power(q, n-1), q+n) }

// pairLayers is the n-fold product of the orthogonal array of strength 2, with
// its q near-constant rows written once. A column is a word of n slopes of which
// at most one is infinite; that one's layer covers what the shared rows miss.
func pairLayers(k, q, n int) array {
	h := family{f: newField(q)}
	finite := power(q, n)
	for layer := range n {
		vectors := newArray(k, 2)
		for c, vector := range vectors {
			word, place := c, layer
			vector[0] = 1
			if c >= finite {
				infinite := (c - finite) / (finite / q)
				if word = c - finite; layer == infinite {
					vector[0], vector[1] = 0, 1
					continue
				} else if layer > infinite {
					place--
				}
			}
			vector[1] = uint16(word / power(q, place) % q)
		}
		h.layers, h.shared = append(h.layers, vectors), append(h.shared, 1)
	}
	a := h.rows()
	for _, row := range a[:q] {
		for c := finite; c < k; c++ {
			row[c] = 0
		}
	}
	return a
}

// inversePlanes has strength 3, 2q^3-1 rows and up to q^2+q+1 columns (Raaphorst,
// Moura and Stevens). Its layers are the points of the projective plane, read as
// elements of GF(q^3), and their inverses: inversion takes each line to a conic.
func inversePlanes(k, q int) array {
	f := newField(q)
	a, b := irreducibleCubic(f)
	timesRoot := func(x [3]uint16) [3]uint16 {
		return [3]uint16{f.mul(b, x[2]), f.add(x[0], f.mul(a, x[2])), x[1]}
	}
	points, inverses := newArray(k, 3), newArray(k, 3)
	for c := range k {
		x := [3]uint16{0, 0, 1}
		if c < q*q {
			x = [3]uint16{1, uint16(c % q), uint16(c / q)}
		} else if c < q*q+q {
			x = [3]uint16{0, 1, uint16(c % q)}
		}
		copy(points[c], x[:])
		// Up to a factor, 1/x is the mix of these whose two upper coefficients vanish.
		m := [3][3]uint16{x, timesRoot(x), timesRoot(timesRoot(x))}
		for d := range 3 {
			u, w := m[(d+1)%3], m[(d+2)%3]
			inverses[c][d] = f.sub(f.mul(u[1], w[2]), f.mul(u[2], w[1]))
		}
	}
	return family{f, []array{points, inverses}, []int{0, 0}}.rows()
}

// irreducibleCubic returns a and b for which x^3 = ax + b has no root.
func irreducibleCubic(f *field) (a, b uint16) {
	for ; ; a++ {
		reached := make([]bool, f.q)
		for x := range uint16(f.q) {
			reached[f.mul(x, f.sub(f.mul(x, x), a))] = true
		}
		for b, hasRoot := range reached {
			if !hasRoot {
				return a, uint16(b)
			}
		}
	}
}

// projection is Colbourn's trade of symbols for columns: strength 2, q^2-x rows,
// q+1+x columns and v = q-x symbols. Each dropped symbol gets a column that says
// where it stood in the row, and the cells that it leaves take the row's slope.
func projection(k, q, v int) array {
	lines := bush(q+1, q, 2)
	lines = append(lines[:v], lines[q:]...)
	a := tabulate(len(lines), 2*q+1-v, func(int, int) uint16 { return free })
	for r, line := range lines {
		row, slope := a[r], line[q]
		if int(slope) < v {
			row[q] = slope
		}
		for c, x := range line[:q] {
			if int(x) < v {
				row[c] = x
			} else if c < v {
				row[q+1+int(x)-v] = uint16(c)
				if int(slope) <= v {
					row[c] = slope - 1
				}
			}
		}
		for c := q + 1; r < v && c < len(row); c++ {
			row[c] = uint16(r)
		}
		a[r] = row[:k]
	}
	return a
}
