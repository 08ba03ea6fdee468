//go:build !amd64 || purego

package vector

var instructions = portable

func (b *Blocks) visit(table []uint64, clearLane int, counts *[Width]uint64) {
	b.visitPortable(table, clearLane, counts)
}

func scarce(matrix []uint64, set []Word, n int, out []int32) int {
	return scarcePortable(matrix, set, n, out)
}
