package model

import "slices"

// Table restates the constraint that a function stands for in a form that can be
// looked up. In a row that meets the constraints before it, Expr holds exactly when
// Rest does and the table allows the row.
type Table struct {
	Expr, Rest *Expr

	Args   []int
	Result int
	Cells  []int32    // a position in Sets for each combination of the arguments' values, the last changing fastest
	Sets   [][]uint16 // values of the result, ascending
}

// Tabulated returns the constraint's table, or nil if it has none or its condition has been rewritten since.
func (c *Constraint) Tabulated() *Table {
	if c.Table == nil || c.Table.Expr != c.Expr {
		return nil
	}
	return c.Table
}

// Allows reports whether the row's result is one of those for its arguments.
func (t *Table) Allows(m *Model, row Row) bool {
	cell := 0
	for _, a := range t.Args {
		cell = cell*len(m.Params[a].Values) + int(row[a])
	}
	_, found := slices.BinarySearch(t.Sets[t.Cells[cell]], row[t.Result])
	return found
}
