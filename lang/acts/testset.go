package acts

import (
	"slices"
	"strings"

	"github.com/covary/covary/internal/text"
	"github.com/covary/covary/model"
)

// testSet reads rows under a line of names. CCM's files have no such line, and
// give every parameter in declared order.
func (r *reader) testSet(lines []text.Span) error {
	if len(lines) == 0 {
		return nil
	}
	columns, err := r.columns(cells(lines[0]))
	if err == nil {
		lines = lines[1:]
	} else {
		columns = r.allColumns()
		if _, notRow := r.row(lines[0].Offset, columns, cells(lines[0])); notRow != nil {
			return err
		}
	}
	for _, line := range lines {
		if err := r.addTest(line.Offset, columns, cells(line)); err != nil {
			return err
		}
	}
	return nil
}

// cells splits a line at the commas that are not in quotes.
func cells(line text.Span) (row []text.Span) {
	for {
		from := 0
		if strings.HasPrefix(line.Text, `"`) {
			from = strings.IndexByte(line.Text[1:], '"') + 1
		}
		comma := strings.IndexByte(line.Text[from:], ',')
		cell := item{Span: line}
		if comma >= 0 {
			cell.Span = line.Slice(0, from+comma)
		}
		cell.strip('"', '"')
		if row = append(row, cell.Span); comma < 0 {
			return row
		}
		line = line.From(from + comma + 1)
	}
}

// trimCells drops the empty cells past the first n, which a trailing comma leaves.
func trimCells(row []text.Span, n int) []text.Span {
	for len(row) > n && row[len(row)-1].Text == "" {
		row = row[:len(row)-1]
	}
	return row
}

// columns looks up the names over a test set, in any letter case.
func (r *reader) columns(names []text.Span) ([]int, error) {
	names = slices.Clone(trimCells(names, 1))
	for i := range names {
		if p, ok := r.folded[strings.ToLower(names[i].Text)]; ok {
			names[i].Text = r.Model.Params[p].Name
		}
	}
	return r.Params(names)
}

func (r *reader) allColumns() []int {
	columns := make([]int, len(r.Model.Params))
	for p := range columns {
		columns[p] = p
	}
	return columns
}

func (r *reader) addTest(offset int, columns []int, cells []text.Span) error {
	if (len(r.Model.Tests)+1)*len(r.Model.Params) > model.MaxFileBytes {
		return model.Limitf(r.Source.Pos(offset), "the test set has more than %d cells", model.MaxFileBytes)
	}
	row, err := r.row(offset, columns, cells)
	r.Model.Tests = append(r.Model.Tests, row)
	return err
}

func (r *reader) row(offset int, columns []int, cells []text.Span) (model.Row, error) {
	if cells = trimCells(cells, len(columns)); len(cells) != len(columns) {
		return nil, r.hinted(offset, "write * for a free cell", "this test has %d values for %d columns", len(cells), len(columns))
	}
	row := model.FreeRow(len(r.Model.Params))
	for i, cell := range cells {
		if cell.Text == "*" || cell.Text == "" {
			continue
		}
		v, err := r.Value(columns[i], cell)
		if err != nil {
			return nil, err
		}
		row[columns[i]] = uint16(v)
	}
	return row, nil
}
