package model

import (
	"math"
	"slices"
	"strings"
)

// Row holds, for each parameter in declared order, the position of its value.
type Row []uint16

// Free marks a cell that holds no value.
const Free = math.MaxUint16

// FreeRow returns a row of n free cells.
func FreeRow(n int) Row { return slices.Repeat(Row{Free}, n) }

// Setting is one value of one parameter.
type Setting struct{ Param, Value int }

// Tuple is a combination of values of different parameters.
type Tuple []Setting

// Holds reports whether the row has every value of the tuple.
func (r Row) Holds(t Tuple) bool {
	for _, s := range t {
		if int(r[s.Param]) != s.Value {
			return false
		}
	}
	return true
}

// Settings returns the cells that are not free.
func (r Row) Settings() Tuple {
	t := make(Tuple, 0, len(r))
	for p, v := range r {
		if v != Free {
			t = append(t, Setting{p, int(v)})
		}
	}
	return t
}

// Describe writes a tuple as "a=1, b=x".
func (m *Model) Describe(t Tuple) string {
	parts := make([]string, len(t))
	for i, s := range t {
		p := &m.Params[s.Param]
		parts[i] = p.Name + "=" + p.Values[s.Value].Text
	}
	return strings.Join(parts, ", ")
}

// Goal is a set of tuples to cover: every possible combination of Valid values
// of any Strength of the Params. Params ascend, and number at least Strength.
type Goal struct {
	Params   []int
	Strength int
}
