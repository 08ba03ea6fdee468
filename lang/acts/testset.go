package acts

import (
	"slices"
	"strings"

	"github.com/covary/covary/internal/text"
	"github.com/covary/covary/model"
	"github.com/covary/covary/table"
)

// tests reads the rows that a model lists. Cells match as they do in a suite.
type tests struct {
	*reader
	matcher *table.Matcher
	columns []int // the parameter of each
}

// newTests starts with a column for every parameter, in declared order.
func (r *reader) newTests() *tests {
	t := &tests{reader: r, matcher: table.NewMatcher(r.Model)}
	for p := range r.Model.Params {
		t.columns = append(t.columns, p)
	}
	return t
}

// testSet reads rows under a line of names. CCM's files have no such line.
func (r *reader) testSet(lines []text.Span) error {
	if len(lines) == 0 {
		return nil
	}
	t, first := r.newTests(), cells(lines[0])
	if columns, err := t.named(first); err == nil {
		t.columns, lines = columns, lines[1:]
	} else if _, notRow := t.row(lines[0].Offset, first); notRow != nil {
		return err
	}
	for _, line := range lines {
		if err := t.add(line.Offset, cells(line)); err != nil {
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

// named looks up the names over the columns.
func (t *tests) named(names []text.Span) ([]int, error) {
	names = slices.Clone(trimCells(names, 1))
	for i := range names {
		if p, ok := t.matcher.Param(names[i].Text); ok {
			names[i].Text = t.Model.Params[p].Name
		}
	}
	return t.Params(names)
}

func (t *tests) add(offset int, cells []text.Span) error {
	m := t.Model
	if (len(m.Tests)+1)*len(m.Params) > model.MaxFileBytes {
		return model.Limitf(t.Source.Pos(offset), "the test set has more than %d cells", model.MaxFileBytes)
	}
	row, err := t.row(offset, cells)
	m.Tests = append(m.Tests, row)
	return err
}

func (t *tests) row(offset int, cells []text.Span) (model.Row, error) {
	if cells = trimCells(cells, len(t.columns)); len(cells) != len(t.columns) {
		return nil, t.hinted(offset, "write * for a free cell", "this test has %d values for %d columns", len(cells), len(t.columns))
	}
	row := model.FreeRow(len(t.Model.Params))
	for i, cell := range cells {
		p := t.columns[i]
		if v, ok := t.matcher.Value(p, cell.Text); ok {
			row[p] = uint16(v)
		} else if cell.Text != "*" && cell.Text != "" {
			return nil, t.matcher.UnknownValue(t.Source.Pos(cell.Offset), p, cell.Text)
		}
	}
	return row, nil
}
