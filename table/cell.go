package table

import (
	"math"
	"strconv"
	"strings"

	"github.com/covary/covary/model"
)

// Cell returns the text of a parameter's cell, and whether JSON has it as a bare number or boolean.
func Cell(m *model.Model, param int, value uint16) (text string, bare bool) {
	if value == model.Free {
		mark, _ := freeMark(&m.Params[param]) // at worst it is empty
		return mark, false
	}
	return literal(m, model.Setting{Param: param, Value: int(value)}, m.Params[param].Values[value].Text)
}

// SameCell reports whether two cells mean the same, though a spreadsheet has respelt one.
func SameCell(a, b string) bool {
	x, errX := strconv.ParseFloat(a, 64)
	y, errY := strconv.ParseFloat(b, 64)
	const exact = 1 << 53 // beyond it, different integers are the same float
	return strings.EqualFold(strings.TrimSpace(a), strings.TrimSpace(b)) || errX == nil && errY == nil && x == y && math.Abs(x) < exact
}
