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

// isSample tells FeatureIDE's CSV from a table that happens to start with the same name.
func (r *Reader) isSample(rows []record) bool {
	if len(r.Header) < 2 || !strings.EqualFold(strings.TrimSpace(r.Header[0]), sampleNumberColumn) {
		return false
	}
	if m := r.opts.Model; m != nil && slices.ContainsFunc(m.Params, func(p model.Param) bool { return p.Kind != model.Bool }) {
		return false
	}
	return slices.ContainsFunc(rows, func(row record) bool {
		_, err := strconv.ParseFloat(strings.TrimSpace(row.cells[0]), 64)
		return err == nil && slices.ContainsFunc(row.cells, func(cell string) bool { return sign(cell) == "true" || sign(cell) == "false" })
	})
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

func (r *Reader) readSample() {
	r.dropFirstColumn()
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
