package algebraic

import "slices"

// zeroSum is the full product of the first t columns, and where there is one
// more column, no larger than the others, their sum in it. It is optimal.
func zeroSum(sizes []int, t int) array {
	a := newArray(product(sizes[:t]), len(sizes))
	for r, row := range a {
		sum := 0
		for c, v := range sizes[:t] {
			row[c] = uint16(r % v)
			sum += r % v
			r /= v
		}
		if len(sizes) > t {
			row[t] = uint16(sum % sizes[t])
		}
	}
	return a
}

// binaryPairRows is the least number of rows for pairs of k binary columns.
func binaryPairRows(k int) int {
	n := 4
	for choose(n-1, (n+1)/2) < k {
		n++
	}
	return n
}

// binaryPairs is the optimal array of Kleitman and Spencer, and of Katona: below
// a row of zeros, each column has its ones in a different majority of the rows.
func binaryPairs(k int) array {
	n := binaryPairRows(k)
	a := newArray(n, k)
	ones := upTo((n + 1) / 2)
	for c := range k {
		for _, r := range ones {
			a[1+r][c] = 1
		}
		nextSubset(ones, n-1)
	}
	return a
}

// paleyOrder returns the least prime power from 11 and k up that is 3 modulo step.
func paleyOrder(k, step int) int {
	q := max(k, 11)
	for q%step != 3 || primeOf(q) == 0 {
		q++
	}
	return q
}

// paley is Paley's Hadamard matrix of order q+1 without its constant column. It
// has strength 3.
func paley(k, q int) array {
	f := newField(q)
	return tabulate(q+1, k, func(r, c int) uint16 {
		if r == 0 {
			return 0
		}
		if x := f.sub(uint16(r-1), uint16(c)); x != 0 {
			return f.log[x] % 2
		}
		return 1
	})
}

// foldedPaley is a Hadamard matrix over its complement. It has strength 4 when
// the order is 4 modulo 8, since no four columns then multiply to a constant.
func foldedPaley(k, q int) array {
	half := paley(k-1, q)
	return tabulate(2*len(half), k, func(r, c int) uint16 {
		if c == k-1 {
			return uint16(r % 2)
		}
		return half[r/2][c] ^ uint16(r%2)
	})
}

// orderedDesign has strength 3 on v = q+1 symbols and up to v columns (Cohen,
// Colbourn and Ling). The maps of PGL(2,q) cover the triples of distinct symbols,
// and a copy of a binary array on each pair of symbols covers the rest.
func orderedDesign(k, v int, binary plan) array {
	q := v - 1
	f := newField(q)
	infinity := uint16(q)
	a := constantRows(v, k)
	for pole := range uint16(v) {
		// Each map sends one point to infinity, and is then affine.
		points := make([]uint16, k)
		for c := range points {
			switch x := uint16(c); {
			case pole == infinity:
				points[c] = x
			case x == pole:
				points[c] = infinity
			case x != infinity:
				points[c] = f.inv(f.sub(x, pole))
			}
		}
		a = append(a, tabulate(q*(q-1), k, func(r, c int) uint16 {
			if points[c] == infinity {
				return infinity
			}
			return f.add(f.mul(uint16(1+r/q), points[c]), uint16(r%q))
		})...)
	}
	mixed := binary.build()[binary.constants:]
	for pair, more := upTo(2), true; more; more = nextSubset(pair, v) {
		a = append(a, rename(mixed, k, func(_ int, x uint16) uint16 { return uint16(pair[x]) })...)
	}
	return slices.Clip(a)
}
