// Package table reads and writes test suites: CSV, TSV, JSON, workbooks and the
// layouts of other tools.
package table

import (
	"context"
	"io"

	"github.com/covary/covary/internal/outfile"
	"github.com/covary/covary/model"
)

// Suite is a model's rows, with whatever else a file says about them.
type Suite struct {
	Model *model.Model
	Rows  []model.Row
	Extra []Column // after the parameters' columns

	Strength       int    // for the heading of ACTS's layouts
	NegativePrefix string // marks an invalid value in PICT's layout; empty means "~"
}

// Column is a column of text that is no parameter, such as a test's result.
type Column struct {
	Name  string
	Cells []string // one for each row
}

// Write writes the suite in a format that is a single file.
func Write(w io.Writer, format Format, s Suite) error {
	return delimited(s, ',').write(w, s)
}

// Save writes the suite to a path, whole or not at all. An empty format is the
// one that the path's extension names.
func Save(ctx context.Context, path string, format Format, s Suite) error {
	return outfile.Write(ctx, path, func(w io.Writer) error { return Write(w, format, s) })
}
