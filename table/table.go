// Package table reads and writes test suites: CSV, TSV, JSON, workbooks and the
// layouts of other tools.
//
// Reading has two layers. A Reader gives the names and cells of any format as
// text, and Reader.Bind turns those into rows of a model.
package table

import (
	"context"
	"io"
	"iter"
	"slices"
	"strings"
	"time"

	"github.com/covary/covary/internal/outfile"
	"github.com/covary/covary/model"
)

// Suite is a model's rows, with whatever else a file says about them.
type Suite struct {
	Model *model.Model
	Rows  []model.Row
	Extra []Column // after the parameters' columns

	Strength       int       // for the heading of ACTS's layouts
	Date           time.Time // likewise; the zero time is left out
	NegativePrefix string    // marks an invalid value in PICT's layout; empty means "~"
}

// Column is a column of text that is no parameter, such as a test's result.
type Column struct {
	Name  string
	Cells []string // one for each row
}

// Write writes the suite in a format that is a single file.
func Write(w io.Writer, format Format, s Suite) error {
	if err := s.Check(format); err != nil {
		return err
	}
	var l layout
	switch format {
	case CSV, "":
		l = delimited(s, ',')
	case TSV:
		l = delimited(s, '\t')
	case JSON, JSONLines, GitHub:
		l = objects(s, format)
	case Markdown:
		l = markdown(s)
	case XLSX, ACTSExcel:
		return writeWorkbook(w, s, format == ACTSExcel)
	case ACTSNist:
		l = actsNist(s)
	case ACTSCSV:
		l = actsCSV(s)
	case ACTSNumeric:
		l = actsNumeric(s)
	case PICT:
		l = pictText(s)
	case PICTJSON:
		l = pictJSON(s)
	case FeatureIDE:
		l = sample(s)
	default:
		return model.Errorf(model.Pos{}, "the format %s is a folder with a file for each row; name the folder with -o", format)
	}
	return l.write(w, s)
}

// Save writes the suite to a path, whole or not at all. An empty format is the
// one that the path's extension names. A name that ends in .gz is compressed.
func Save(ctx context.Context, path string, format Format, s Suite) error {
	format, err := Choose(string(format), path)
	switch {
	case err != nil:
		return err
	case format.IsFolder():
		return saveFolder(ctx, path, format, s)
	}
	return outfile.Write(ctx, path, func(w io.Writer) error { return Write(w, format, s) })
}

// Check returns an error if the format cannot hold the suite. With no rows yet,
// it finds before a long job what is wrong with the columns.
func (s Suite) Check(format Format) error {
	if _, err := Choose(string(format), ""); err != nil {
		return err
	}
	for _, column := range s.Extra {
		if s.Model.Find(column.Name) >= 0 {
			return model.Errorf(model.Pos{}, "cannot add the column %q, because the model has a parameter of that name", column.Name)
		}
		if format == ACTSNumeric || format.IsFolder() {
			return model.Errorf(model.Pos{}, "the format %s has no place for the column %q", format, column.Name)
		}
	}
	switch format {
	case GitHub:
		if len(s.Rows) > model.MaxGitHubJobs {
			return model.Limitf(model.Pos{}, "a GitHub Actions matrix has at most %d jobs, and the suite has %d rows; use --shard or --max-rows", model.MaxGitHubJobs, len(s.Rows))
		}
	case XLSX, ACTSExcel:
		rows, columns := 1+len(s.Rows), len(s.Model.Params)+len(s.Extra)
		if format == ACTSExcel {
			rows, columns = rows+actsHeadingLines, columns+1
		}
		if rows > model.MaxSheetRows || columns > model.MaxSheetColumns {
			return model.Limitf(model.Pos{}, "a workbook has at most %d rows and %d columns; write CSV instead", model.MaxSheetRows, model.MaxSheetColumns)
		}
	case FeatureIDE, FeatureIDEXML, FeatureIDEConfig:
		if p := slices.IndexFunc(s.Model.Params, func(p model.Param) bool { return p.Kind != model.Bool }); p >= 0 {
			return model.Errorf(s.Model.Params[p].Pos, "the format %s holds only features that are on or off, and %s is not one", format, s.Model.Params[p].Name)
		}
	}
	return s.checkCharacters(format)
}

// checkCharacters looks for those that the format has no way to quote.
func (s Suite) checkCharacters(format Format) error {
	var reserved func(c rune) bool
	switch format {
	case PICT, ACTSNist, FeatureIDEConfig, Kconfig:
		reserved = func(c rune) bool { return c == '\r' || c == '\n' || c == byteOrderMark || c == '\t' && format == PICT }
	case FeatureIDEXML:
		reserved = func(c rune) bool { return c < ' ' && c != '\r' && c != '\n' && c != '\t' }
	default:
		return nil
	}
	for text := range s.texts() {
		if strings.ContainsFunc(text, reserved) {
			return model.Errorf(model.Pos{}, "the format %s has no way to write %q", format, text)
		}
	}
	return nil
}

// texts yields the names of the columns, all names of all values, and the extra cells.
func (s Suite) texts() iter.Seq[string] {
	return func(yield func(string) bool) {
		all := func(texts []string) bool {
			return !slices.ContainsFunc(texts, func(text string) bool { return !yield(text) })
		}
		if !all(s.names()) {
			return
		}
		for p := range s.Model.Params {
			for _, v := range s.Model.Params[p].Values {
				if !yield(v.Text) || !all(v.Aliases) {
					return
				}
			}
		}
		for _, column := range s.Extra {
			if !all(column.Cells) {
				return
			}
		}
	}
}
