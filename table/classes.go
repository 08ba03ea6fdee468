package table

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/covary/covary/model"
)

// class finds the class of a cell that spells no member of a group as the model does.
func (m *Matcher) class(p int, cell string) (int, bool) {
	classes := m.model.Params[p].Classes
	cell = respelt(strings.Replace(cell, "\u2212", "-", 1))
	if classes[0].Members != nil {
		if n, ok := integer(cell); ok {
			cell = strconv.FormatInt(n, 10)
		}
		return m.values[p].find(cell)
	}
	x, err := strconv.ParseFloat(cell, 64)
	if err != nil || math.IsInf(x, 0) {
		return 0, false
	}
	v := slices.IndexFunc(classes, func(c model.Class) bool { return c.Has(x) })
	return v, v >= 0
}
