package covary

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/covary/covary/cover"
	"github.com/covary/covary/gen/repair"
	"github.com/covary/covary/model"
	"github.com/covary/covary/table"
)

// Extension is an existing suite, made ready for Options.Extend.
type Extension struct {
	Rows     []Row
	Warnings []Diagnostic

	old   *table.Bound
	gone  []string            // columns that name no parameter
	freed []table.UnknownCell // cells that a repair gave up, with their old text
}

// OwnTests returns the rows that a model file lists itself, as if read from a suite.
// Stale values and columns are listed as table.BindOptions.KeepUnknown does.
func OwnTests(m *Model) *table.Bound {
	own := &table.Bound{Model: m, Rows: m.Tests, Places: m.Listing.Places, Unknown: m.Listing.Unknown}
	if len(own.Places) != len(m.Tests) { // a program has set the rows
		own.Places, own.Unknown = slices.Repeat([]model.Pos{{File: m.Params[0].Pos.File}}, len(m.Tests)), nil
	}
	for _, name := range m.Listing.Gone {
		own.Extra = append(own.Extra, table.Column{Name: name, Cells: make([]string, len(m.Tests))})
	}
	return own
}

const resultColumn = "result"

// ForeignColumns returns the columns of a suite that only a repair leaves out: those that
// are no parameter, and that neither Generate nor a run of the tests adds.
func ForeignColumns(suite *table.Bound) (names []string) {
	added := slices.Concat(suite.Model.Substitutions.Columns(), []string{NewColumn, resultColumn})
	for _, column := range suite.Extra {
		if !slices.ContainsFunc(added, func(name string) bool { return strings.EqualFold(name, column.Name) }) {
			names = append(names, column.Name)
		}
	}
	return names
}

// NewExtension checks a suite, read with table.BindOptions.KeepUnknown, against its
// model. An invalid row, or a value or parameter that the model lacks, is an error.
// With mend set, as few cells as possible are freed instead, for Generate to fill.
func NewExtension(ctx context.Context, old *table.Bound, mend bool) (*Extension, error) {
	e := &Extension{Rows: slices.Clone(old.Rows), Warnings: slices.Clone(old.Notes), old: old, freed: slices.Clone(old.Unknown)}
	e.gone = ForeignColumns(old)
	for _, column := range old.Extra {
		if strings.EqualFold(column.Name, resultColumn) {
			e.Warnings = append(e.Warnings, *model.Errorf(e.file(), "the column %s is no parameter, and is left out", column.Name))
		}
	}
	faults, err := cover.Invalid(ctx, old.Model, old.Rows, 0)
	if err != nil {
		return nil, err
	}
	if mend {
		err = e.mend(ctx, faults)
	} else {
		err = e.refuse(faults)
	}
	if err != nil {
		return nil, err
	}
	return e, nil
}

func (e *Extension) file() (place model.Pos) {
	if len(e.old.Places) > 0 {
		place.File = e.old.Places[0].File
	}
	return place
}

func (e *Extension) refuse(faults []Fault) error {
	m, advice := e.old.Model, "--repair changes as few cells as it can, and lists them"
	var d *Diagnostic
	switch {
	case len(e.gone) > 0:
		d, advice = table.NewMatcher(m).UnknownParam(e.file(), e.gone[0]), "--repair leaves the column out"
	case len(e.freed) > 0:
		cell := e.freed[0]
		d = table.NewMatcher(m).UnknownValue(e.old.Places[cell.Row], cell.Param, cell.Text)
	case len(faults) > 0:
		d = model.Errorf(e.old.Places[faults[0].Row], "row %d %s", faults[0].Row+1, faults[0].Explain(m))
		if len(faults) > 1 {
			d.Hint = fmt.Sprintf("%d rows are invalid in all", len(faults))
		}
	default:
		return nil
	}
	if d.Hint != "" {
		d.Hint += "\n  "
	}
	d.Hint += advice
	return d
}

func (e *Extension) mend(ctx context.Context, faults []Fault) error {
	if len(faults) == 0 {
		return nil
	}
	m := e.old.Model
	mender, err := repair.New(ctx, m)
	if err != nil {
		return err
	}
	defer mender.Close()
	for _, f := range faults {
		row := slices.Clone(e.Rows[f.Row])
		params, err := mender.Free(row)
		if err != nil {
			return err
		}
		for _, p := range params {
			e.freed = append(e.freed, table.UnknownCell{Row: f.Row, Param: p, Text: m.Params[p].Values[row[p]].Text})
			row[p] = Free
		}
		e.Rows[f.Row] = row
	}
	slices.SortStableFunc(e.freed, func(a, b table.UnknownCell) int { return a.Row - b.Row })
	return nil
}

// Changes lists what the repair did, given the rows that Generate made of e.Rows.
func (e *Extension) Changes(rows []Row) (changes []Diagnostic) {
	for _, name := range e.gone {
		changes = append(changes, *model.Errorf(e.file(), "the column %s is left out: the model has no such parameter", name))
	}
	for _, cell := range e.freed {
		p, now := &e.old.Model.Params[cell.Param], "*"
		if v := rows[cell.Row][cell.Param]; v != Free {
			now = p.Values[v].Text
		}
		changes = append(changes, *model.Errorf(e.old.Places[cell.Row], "row %d: %s changed from %s to %s", cell.Row+1, p.Name, cell.Text, now))
	}
	return changes
}

// checkGiven refuses rows to extend that are not valid.
func checkGiven(ctx context.Context, m *Model, rows []Row, jobs int) error {
	if len(rows) == 0 {
		return nil
	}
	faults, err := cover.Invalid(ctx, m, rows, jobs)
	if err == nil && len(faults) > 0 {
		return model.Errorf(model.Pos{}, "row %d of those to extend %s", faults[0].Row+1, faults[0].Explain(m))
	}
	return err
}
