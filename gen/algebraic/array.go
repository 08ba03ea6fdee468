package algebraic

import (
	"slices"

	"github.com/covary/covary/model"
)

// array is a list of rows. An array is never changed once its maker returns it.
type array = [][]uint16

const free = model.Free

// newArray returns n rows of k zeros.
func newArray(n, k int) array {
	cells := make([]uint16, n*k)
	a := make(array, n)
	for r := range a {
		a[r] = cells[r*k : (r+1)*k : (r+1)*k]
	}
	return a
}

// tabulate returns n rows of k cells, each given by its row and column.
func tabulate(n, k int, cell func(r, c int) uint16) array {
	a := newArray(n, k)
	for r, row := range a {
		for c := range row {
			row[c] = cell(r, c)
		}
	}
	return a
}

// constantRows returns a row of 0s, a row of 1s and so on up to v-1.
func constantRows(v, k int) array {
	return tabulate(v, k, func(r, _ int) uint16 { return uint16(r) })
}

// spread returns an array of k columns whose column c is column source(c) of a.
func spread(a array, k int, source func(c int) int) array {
	from := make([]int, k)
	for c := range from {
		from[c] = source(c)
	}
	return tabulate(len(a), k, func(r, c int) uint16 { return a[r][from[c]] })
}

// rename returns the first k columns of a with each symbol x in column c
// replaced by to(c, x). Free cells stay free.
func rename(a array, k int, to func(c int, x uint16) uint16) array {
	return tabulate(len(a), k, func(r, c int) uint16 {
		if a[r][c] == free {
			return free
		}
		return to(c, a[r][c])
	})
}

// fit frees the cells that lie outside their column's size, and drops the rows
// that then hold no t-tuple.
func fit(a array, sizes []int, t int) array {
	a = rename(a, len(sizes), func(c int, x uint16) uint16 {
		if int(x) >= sizes[c] {
			return free
		}
		return x
	})
	return slices.DeleteFunc(a, func(row []uint16) bool {
		set := 0
		for _, x := range row {
			if x != free {
				if set++; set == t {
					return false
				}
			}
		}
		return true
	})
}

// withConstants renames each column's symbols so that as many rows as it can
// find become constant, moves them to the front, and returns their number.
func withConstants(a array, v int) (array, int) {
	const rowVisits = 1 << 14
	var best []int
	for first := 0; first < len(a) && first*len(a) < rowVisits && len(best) < v; first++ {
		if rows := disjointRows(a, first); len(rows) > len(best) {
			best = rows
		}
	}
	k := len(a[0])
	names := newArray(k, v)
	for c, name := range names {
		var order []uint16
		for _, r := range best {
			order = append(order, a[r][c])
		}
		for x := range uint16(v) {
			if !slices.Contains(order[:len(best)], x) {
				order = append(order, x)
			}
		}
		for i, x := range order {
			name[x] = uint16(i)
		}
	}
	sorted := make(array, 0, len(a))
	for _, r := range best {
		sorted = append(sorted, a[r])
	}
	for r, row := range a {
		if !slices.Contains(best, r) {
			sorted = append(sorted, row)
		}
	}
	return rename(sorted, k, func(c int, x uint16) uint16 { return names[c][x] }), len(best)
}

// disjointRows greedily gathers full rows that agree nowhere, starting at first.
func disjointRows(a array, first int) []int {
	var rows []int
	for i := range a {
		r := (first + i) % len(a)
		meets := func(other int) bool {
			for c, x := range a[r] {
				if x == a[other][c] {
					return true
				}
			}
			return false
		}
		if !slices.ContainsFunc(rows, meets) && !slices.Contains(a[r], free) {
			rows = append(rows, r)
		}
	}
	return rows
}
