package table

import (
	"slices"
	"strconv"
	"strings"

	"github.com/covary/covary/model"
)

const sampleNumberColumn = "Configuration"

// sample is FeatureIDE's CSV: rows numbered from 0, and +, - or 0 for on, off or undecided.
func sample(s Suite) layout {
	l := plain(s, func(b []byte, _ int, text string) []byte { return appendField(append(b, ';'), text, false) })
	l.head = sampleNumberColumn + l.header(s)
	l.begin = func(b []byte, row int) []byte { return strconv.AppendInt(b, int64(row), 10) }
	l.value = func(b []byte, at model.Setting, _ string) []byte { return append(b, ';', "-+"[at.Value]) }
	l.free = func(b []byte, _ int) ([]byte, error) { return append(b, ";0"...), nil }
	return l
}

// sampleColumn returns the column that numbers the rows of FeatureIDE's CSV, or -1 for
// any other table, even one that has the same name.
func (r *Reader) sampleColumn(rows []record) int {
	column := slices.IndexFunc(r.Header, func(name string) bool { return strings.EqualFold(strings.TrimSpace(name), sampleNumberColumn) })
	if len(r.Header) < 2 || column < 0 {
		return -1
	}
	if m := r.opts.Model; m != nil && slices.ContainsFunc(m.Params, func(p model.Param) bool { return p.Kind != model.Bool }) {
		return -1
	}
	for _, row := range rows {
		if column >= len(row.cells) || !slices.ContainsFunc(row.cells, func(cell string) bool { return sign(cell) == "true" || sign(cell) == "false" }) {
			continue
		}
		// Elsewhere than first, 0 may be what a feature of that name holds.
		if n, err := strconv.ParseFloat(strings.TrimSpace(row.cells[column]), 64); err == nil && (column == 0 || n != 0 || !r.knows(sampleNumberColumn)) {
			return column
		}
	}
	return -1
}

// sign returns what a cell of a sample stands for, or "".
func sign(cell string) string {
	if len(cell) > 1 {
		cell = strings.TrimSpace(cell)
	}
	switch cell {
	case "+":
		return "true"
	case "-":
		return "false"
	case "0":
		return "*"
	}
	return ""
}

func (r *Reader) readSample(numbers int) {
	r.dropColumn(numbers)
	feature := make([]bool, len(r.Header))
	for i, name := range r.Header {
		if feature[i] = true; r.matcher != nil {
			_, feature[i] = r.matcher.Param(name)
		}
	}
	next := r.source
	r.source = func() (record, error) {
		row, err := next()
		for i, cell := range row.cells[:min(len(row.cells), len(feature))] {
			if meaning := sign(cell); meaning != "" && feature[i] {
				row.cells[i] = meaning
			}
		}
		return row, err
	}
}
