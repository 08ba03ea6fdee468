package table

import (
	"bufio"
	"context"
	"io"
	"slices"
	"strings"

	"github.com/covary/covary/internal/text"
	"github.com/covary/covary/model"
)

// WriteOrderings writes one comma-separated test a line, with no header.
func WriteOrderings(w io.Writer, events *model.Events, tests []model.Ordering) error {
	cells := make([][]byte, len(events.Names))
	for event, name := range events.Names {
		// Any event may come first, where it must not pass for the start of another format.
		if cells[event] = appendField(nil, name, true); cells[event][0] != '"' && (strings.ContainsAny(name[:1], "[{<") || strings.HasPrefix(name, "sep=")) {
			cells[event] = []byte(`"` + name + `"`)
		}
	}
	b := bufio.NewWriter(w)
	for _, test := range tests {
		for place, event := range test {
			if place > 0 {
				b.WriteByte(',')
			}
			b.Write(cells[event])
		}
		b.WriteByte('\n')
	}
	return b.Flush()
}

// Orderings are the tests of a sequence covering array, as a file gives them.
// They may lack or repeat events.
type Orderings struct {
	Tests    []model.Ordering
	Places   []model.Pos
	Warnings []model.Diagnostic
}

// ReadOrderings reads a table without a header, in which each cell names an event.
func ReadOrderings(ctx context.Context, name string, stream io.Reader, events *model.Events) (*Orderings, error) {
	asColumns := &model.Model{}
	for _, name := range events.Names {
		asColumns.Params = append(asColumns.Params, model.Param{Name: name})
	}
	r, err := NewReader(name, stream, ReadOptions{Model: asColumns, NoHeader: true})
	if err != nil {
		return nil, err
	}
	defer r.Close()
	var o Orderings
	// A short first test looks like a title, and must not be lost as one.
	for _, line := range r.Preamble {
		if test := r.lineOfEvents(line.Text); test != nil {
			o.Tests, o.Places = append(o.Tests, test), append(o.Places, line.Pos)
		} else if slices.ContainsFunc(r.Notes, func(note model.Diagnostic) bool { return note.Pos == line.Pos }) {
			o.skip(line.Pos)
		}
	}
	for {
		if r.current, err = r.source(); err == io.EOF {
			return &o, nil
		} else if err != nil {
			return nil, err
		} else if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if r.skips(r.current) {
			continue
		}
		// A spreadsheet pads a title to the table's width.
		if cells := r.current.cells; len(o.Tests) == 0 && filled(cells) < len(events.Names) && !slices.ContainsFunc(cells, r.knows) {
			o.skip(r.Pos())
			continue
		}
		var test model.Ordering
		for column, cell := range r.current.cells {
			if event, ok := r.matcher.Param(cell); ok {
				test = append(test, event)
			} else if cell = strings.TrimSpace(cell); cell != "" {
				return nil, r.Place(UnknownEvent(events, cell), column)
			}
		}
		o.Tests, o.Places = append(o.Tests, test), append(o.Places, r.Pos())
	}
}

func (o *Orderings) skip(line model.Pos) {
	o.Warnings = append(o.Warnings, *model.Errorf(line, "this line is no test, and was skipped"))
}

// lineOfEvents returns the events that a line lists, or nil if it holds anything else.
func (r *Reader) lineOfEvents(line string) (test model.Ordering) {
	for _, separator := range []byte{',', '\t', ';'} {
		row, err := (&splitter{lines: &lines{ahead: []string{line}}, separator: separator, quoting: true}).next()
		for _, cell := range row.cells {
			if event, ok := r.matcher.Param(cell); ok {
				test = append(test, event)
			}
		}
		if err == nil && len(test) == filled(row.cells) {
			return test
		}
		test = nil
	}
	return nil
}

// UnknownEvent is the diagnostic for a name that is no event's.
func UnknownEvent(events *model.Events, name string) *model.Diagnostic {
	d := model.Errorf(model.Pos{}, "%q is not one of the events", name)
	d.Hint = text.DidYouMean(name, events.Names)
	return d
}
