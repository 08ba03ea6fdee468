package covary

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/covary/covary/model"
	"github.com/covary/covary/table"
)

// Substitute returns the columns that the model's substitution functions give some rows.
func Substitute(ctx context.Context, m *Model, rows []Row) ([]table.Column, error) {
	return substitute(ctx, m, rows, func(_ int, fault error) error { return fault })
}

// substitute passes each failed call to excuse. If that returns nil, the row's cells are left free.
func substitute(ctx context.Context, m *Model, rows []Row, excuse func(row int, fault error) error) ([]table.Column, error) {
	var columns []table.Column
	for _, name := range m.Substitutions.Columns() {
		columns = append(columns, table.Column{Name: name, Cells: slices.Repeat([]string{"*"}, len(rows))})
	}
	for r := 0; r < len(rows) && columns != nil; r++ {
		cells, err := m.Substitutions.Eval(rows[r])
		if err != nil {
			err = excuse(r, err)
		}
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		for i, cell := range cells {
			columns[i].Cells[r] = cell
		}
	}
	return columns, nil
}

// SuiteVerdict is what VerifySuite found.
type SuiteVerdict struct {
	*Verdict
	Suite *table.Bound
	Wrong []Diagnostic // cells that differ from what the model's substitution functions give
}

// OK reports whether the suite is valid and complete, and its computed cells are right.
func (v SuiteVerdict) OK() bool { return v.Verdict.OK() && v.Wrong == nil }

// VerifySuite is Verify for a suite as it was read, so it also checks the columns
// of substitution functions. Such a column may be missing, and a cell of it free.
func VerifySuite(ctx context.Context, suite *table.Bound, opts VerifyOptions) (v SuiteVerdict, err error) {
	v.Suite = suite
	if v.Verdict, err = Verify(ctx, suite.Model, suite.Rows, opts); err == nil {
		v.Wrong, err = wrongSubstitutions(ctx, suite, v.Faults)
	}
	return v, err
}

// wrongSubstitutions passes over the invalid rows, for which a function need not work.
func wrongSubstitutions(ctx context.Context, suite *table.Bound, faults []Fault) (wrong []Diagnostic, err error) {
	if suite.Model.Substitutions == nil || suite.Extra == nil {
		return nil, nil
	}
	rows := slices.Clone(suite.Rows)
	for _, f := range faults {
		rows[f.Row] = model.FreeRow(len(suite.Model.Params))
	}
	columns, err := Substitute(ctx, suite.Model, rows)
	for _, right := range columns {
		at := slices.IndexFunc(suite.Extra, func(c table.Column) bool { return strings.EqualFold(c.Name, right.Name) })
		for r := 0; at >= 0 && r < len(rows); r++ {
			if cell, want := suite.Extra[at].Cells[r], right.Cells[r]; !table.IsFree(cell) && want != "*" && !table.SameCell(cell, want) {
				wrong = append(wrong, *model.Errorf(suite.Places[r], "row %d has %s=%s, and its function gives %s", r+1, right.Name, cell, want))
			}
		}
	}
	return wrong, err
}
