package table

import (
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/covary/covary/model"
)

// peek returns the first records that are not empty lines, and the error that ended them early.
func peek(next source) (records []record, err error) {
	for cells := 0; len(records) < previewLines && (cells < previewBytes/8 || len(records) < 4); {
		row, err := next()
		if err != nil {
			return records, err
		}
		if !row.sliced || row.line != "" {
			row.cells = slices.Clone(row.cells)
			records, cells = append(records, row), cells+len(row.cells)
		}
	}
	return records, nil
}

// isComment is false for a quoted cell, and in a workbook for a cell with others beside it.
func isComment(row record) bool {
	if row.line == "" {
		return strings.HasPrefix(row.cells[0], "#") && isBlank(row.cells[1:])
	}
	return strings.HasPrefix(row.line, "# ") || row.line[0] == '#' && isBlank(row.cells[1:])
}

func filled(cells []string) (n int) {
	for _, cell := range cells {
		if strings.TrimSpace(cell) != "" {
			n++
		}
	}
	return n
}

// findHeader returns the position of the header, or -1, and a score that is
// higher for a likelier reading of the file. The header is the first record that
// names most parameters; failing that, the first that fills most of the table's width.
func (r *Reader) findHeader(records []record) (at, score int) {
	if r.matcher != nil && !r.opts.NoHeader {
		for i, row := range records {
			// Rows repeat their values, which must not pass for names.
			named := map[int]bool{}
			for _, cell := range row.cells {
				if p, ok := r.matcher.Param(cell); ok {
					named[p] = true
				}
			}
			if len(named) > score {
				at, score = i, len(named)
			}
			if len(named) > 1 && 2*len(named) > len(row.cells) {
				break
			}
		}
		if score > 0 {
			return at, model.MaxParams + score
		}
	}
	widths, usual := map[int]int{}, 0
	for _, row := range records {
		if n := len(row.cells); !isBlank(row.cells) && !isComment(row) {
			if widths[n]++; n > 1 && usual == 1 && widths[n] > 1 || widths[n] >= widths[usual] && (n > 1 || widths[usual] < 2) {
				usual = n
			}
		}
	}
	return slices.IndexFunc(records, func(row record) bool {
		n := filled(row.cells)
		return n > 0 && !isComment(row) && (2*n > usual || len(row.cells) == usual && (n > 1 || r.opts.NoHeader || row.cells[0] == ""))
	}), usual
}

// start finds the header of a table, and makes the records below it the rows.
func (r *Reader) start(next source) error {
	records, err := peek(next)
	at, _ := r.findHeader(records)
	switch {
	case at < 0 && err != nil && err != io.EOF:
		return err
	case at < 0:
		return model.Errorf(r.HeaderPos, "the file has no line of column names")
	}
	for _, row := range records[:at] {
		if isBlank(row.cells) {
			continue
		}
		if row.line == "" {
			row.line = strings.Join(row.cells, " ")
		}
		r.Preamble = append(r.Preamble, Line{row.pos, row.line})
		if !isComment(row) {
			r.Notes = append(r.Notes, *model.Errorf(row.pos, "this line is above the header, and was skipped"))
		}
	}
	r.Header, r.HeaderPos = records[at].cells, records[at].pos
	if r.opts.NoHeader {
		r.Header, r.source = r.positionalNames(len(r.Header)), replay(records[at:], err, next)
		return r.checkWidth()
	}
	r.source = replay(records[at+1:], err, next)
	if numbers := r.sampleColumn(records[at+1:]); numbers >= 0 {
		r.readSample(numbers)
	} else if len(r.Header) > 1 && r.Header[0] == actsNumberColumn && (!r.knows(actsNumberColumn) || slices.Contains(r.Header[1:], actsNumberColumn)) {
		r.dropColumn(0)
	}
	return r.checkWidth()
}

func (r *Reader) checkWidth() error {
	if len(r.Header) > model.MaxParams {
		return tooWide(r.HeaderPos)
	}
	return nil
}

func (r *Reader) positionalNames(n int) []string {
	if r.opts.Model != nil {
		return Suite{Model: r.opts.Model}.names()
	}
	names := make([]string, n)
	for i := range names {
		names[i] = "P" + strconv.Itoa(i+1)
	}
	return names
}

// dropFirstColumn passes over another tool's row numbers.
func (r *Reader) dropColumn(column int) {
	next := r.source
	r.Header = slices.Concat(r.Header[:column], r.Header[column+1:])
	r.source = func() (record, error) {
		row, err := next()
		if err == nil && len(row.cells) > max(column, 1) {
			copy(row.cells[1:], row.cells[:column])
			row.cells, row.sliced = row.cells[1:], false
		}
		return row, err
	}
}
