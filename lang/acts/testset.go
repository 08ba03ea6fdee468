package acts

import (
	"strings"

	"github.com/covary/covary/internal/memory"
	"github.com/covary/covary/internal/text"
	"github.com/covary/covary/model"
	"github.com/covary/covary/table"
)

// tests reads the rows that a model lists. Cells match as they do in a suite.
type tests struct {
	*reader
	matcher *table.Matcher
	columns []int // the parameter of each, or gone
}

const gone = -1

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
	t, first, start := r.newTests(), cells(lines[0]), lines[0].Offset
	if t.isHeader(first) {
		if err := t.name(first); err != nil {
			return err
		}
		lines = lines[1:]
	}
	if err := t.checkSize(start, len(lines)); err != nil {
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

// isHeader reports whether the cells are all names, or more of them are names than values.
func (t *tests) isHeader(cells []text.Span) bool {
	cells = trimCells(cells, 1)
	names, values := 0, 0
	for i, cell := range cells {
		if _, ok := t.matcher.Param(cell.Text); ok {
			names++
		}
		if len(cells) == len(t.columns) {
			if _, ok := t.matcher.Value(i, cell.Text); ok {
				values++
			}
		}
	}
	return names == len(cells) || names > values
}

// name looks up the names over the columns.
func (t *tests) name(names []text.Span) error {
	m, seen := t.Model, map[int]bool{}
	t.columns = nil
	for _, name := range trimCells(names, 1) {
		p, ok := t.matcher.Param(name.Text)
		if !ok {
			p, m.Listing.Gone = gone, append(m.Listing.Gone, name.Text)
			t.warnStale(t.matcher.UnknownParam(t.Source.Pos(name.Offset), name.Text), "so the test set is read without this column")
		} else if seen[p] {
			return t.Source.Errorf(name.Offset, "%q is listed twice", name.Text)
		}
		t.columns, seen[p] = append(t.columns, p), true
	}
	return nil
}

// checkSize refuses more rows than there is room for, before any is read.
func (t *tests) checkSize(offset, rows int) error {
	const advice = "move the test set to a file of its own"
	cells := float64(len(t.Model.Tests)+rows) * float64(len(t.Model.Params))
	if cells > model.MaxListedCells {
		return model.Limitf(t.Source.Pos(offset), "the test set has more than %d cells; %s", model.MaxListedCells, advice)
	}
	return memory.Check(2*cells, advice)
}

func (t *tests) add(offset int, cells []text.Span) error {
	m, place := t.Model, t.Source.Pos(offset)
	if cells = trimCells(cells, len(t.columns)); len(cells) != len(t.columns) {
		return t.hinted(offset, "write * for a free cell", "this test has %d values for %d columns", len(cells), len(t.columns))
	}
	row := model.FreeRow(len(m.Params))
	for i, cell := range cells {
		p := t.columns[i]
		if p == gone {
			continue
		}
		if v, ok := t.matcher.Value(p, cell.Text); ok {
			row[p] = uint16(v)
		} else if !table.IsFree(cell.Text) {
			if m.Listing.Unknown == nil {
				t.warnStale(t.matcher.UnknownValue(t.Source.Pos(cell.Offset), p, cell.Text), "so the test set has * here and in any cell like it")
			}
			m.Listing.Unknown = append(m.Listing.Unknown, model.UnknownCell{Row: len(m.Tests), Param: p, Text: cell.Text})
		}
	}
	place.Col = 0
	m.Tests, m.Listing.Places = append(m.Tests, row), append(m.Listing.Places, place)
	return nil
}

// warnStale leaves the refusal to a job that uses the tests, which may repair them instead.
func (t *tests) warnStale(d *model.Diagnostic, effect string) {
	d.Message += ", " + effect
	t.Model.Warnings = append(t.Model.Warnings, *d)
}
