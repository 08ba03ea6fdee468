package table

import (
	"errors"
	"io"
	"os"
	"strings"
	"unicode/utf8"

	"github.com/covary/covary/internal/memory"
	"github.com/covary/covary/model"
)

// ReadOptions says how to read a suite. The format is told from the content.
type ReadOptions struct {
	// Model, if there is one, helps to find the header, and explains the formats
	// that leave names out. Bind needs it.
	Model *model.Model
	// Format matters only when it is PICT, whose quotation marks are plain text.
	Format Format
	// NoHeader says that the rows of a table start at once. Columns are then named
	// after the model's parameters, in order, or else P1, P2 and so on.
	NoHeader bool
}

// Reader streams the rows of a suite as text. It skips empty rows and comments.
// A free cell is "*" or empty, and every format's booleans are "true" and "false"
// unless the file has a spelling of its own.
type Reader struct {
	Name string
	// Header names the columns. In JSON and in folders, later rows may add to it.
	Header    []string
	HeaderPos model.Pos
	Preamble  []Line             // above the header, comments included
	Notes     []model.Diagnostic // on what was passed over

	opts    ReadOptions
	matcher *Matcher // nil without a model
	source  source
	current record
	rows    int
	held    memory.Gauge // of the rows so far
	log     bool         // the rows are the requests of an access log
	ragged  bool         // a row may leave out its last cells
	blanks  bool         // a row of empty cells is a test
	columns map[string]int
	closers []func() error
}

// Line is a line of a file.
type Line struct {
	Pos  model.Pos
	Text string
}

// record is a row, a header or any other line of a table.
type record struct {
	cells  []string
	pos    model.Pos
	line   string // as written, where there is such a thing
	sliced bool   // line is the cells with one character between each two
}

// source returns records, then io.EOF. It may reuse the slice of cells.
type source func() (record, error)

// Open starts reading a file, or a folder with a file for each row.
func Open(path string, opts ReadOptions) (*Reader, error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		r := newReader(path, opts)
		return r, r.readFolder()
	}
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	r, err := NewReader(path, f, opts)
	if err != nil {
		f.Close()
		return nil, err
	}
	r.closers = append(r.closers, f.Close)
	return r, nil
}

// NewReader starts reading a stream, which may be compressed. The name appears in messages.
func NewReader(name string, stream io.Reader, opts ReadOptions) (*Reader, error) {
	r := newReader(name, opts)
	if err := r.detect(stream); err != nil {
		r.Close()
		return nil, err
	}
	return r, nil
}

func newReader(name string, opts ReadOptions) *Reader {
	r := &Reader{Name: name, HeaderPos: model.Pos{File: name}, opts: opts, columns: map[string]int{}}
	if opts.Model != nil {
		r.matcher, r.blanks = NewMatcher(opts.Model), true
		for p := 0; p < len(opts.Model.Params) && r.blanks; p++ {
			_, r.blanks = r.matcher.Value(p, "")
		}
	}
	return r
}

// Close releases what the reader holds. It does not close a stream given to NewReader.
func (r *Reader) Close() (err error) {
	for _, release := range r.closers {
		err = errors.Join(err, release())
	}
	r.closers = nil
	return err
}

// Next returns the next row, with a cell for each column of Header, or io.EOF.
// The slice is valid until the next call.
func (r *Reader) Next() ([]string, error) {
	for {
		var err error
		if r.current, err = r.source(); err != nil {
			return nil, err
		}
		if r.skips(r.current) {
			continue
		}
		if r.rows++; r.rows > model.MaxRows {
			return nil, model.Limitf(r.current.pos, "the suite has more than %d rows; split it", model.MaxRows)
		}
		if int64(r.rows)*int64(r.width()) > model.MaxCells {
			return nil, model.Limitf(r.current.pos, "the suite has more than %d cells; split it", int64(model.MaxCells))
		}
		const perRow = 250                                     // bytes: a row's slice and place, and the copies that growing lists leave to the collector
		if err := r.hold(perRow + r.width()*5/2); err != nil { // two bytes a cell, and room to work
			return nil, err
		}
		return r.fit(r.current.cells)
	}
}

// width is the number of cells that a row is kept with.
func (r *Reader) width() int {
	if r.opts.Model != nil {
		return max(len(r.Header), len(r.opts.Model.Params))
	}
	return len(r.Header)
}

// hold counts bytes that are kept for the rows.
func (r *Reader) hold(bytes int) error { return r.held.Add(float64(bytes), "split the suite") }

func (r *Reader) skips(row record) bool {
	switch {
	case isBlank(row.cells):
		return !r.blanks || row.sliced && row.line == ""
	case !strings.HasPrefix(row.line, "#"):
		return false
	case len(row.cells) != len(r.Header):
		return true
	}
	// A comment may happen to have a row's width, or be padded to it by a spreadsheet.
	if r.matcher == nil || !strings.HasPrefix(row.line, "# ") {
		return false
	}
	p, isParam := r.matcher.Param(r.Header[0])
	if isParam {
		_, isValue := r.matcher.Value(p, row.cells[0])
		return !isValue
	}
	return isBlank(row.cells[1:])
}

func isBlank(cells []string) bool {
	for _, cell := range cells {
		if strings.TrimSpace(cell) != "" {
			return false
		}
	}
	return true
}

// fit gives a row the header's width, unless that loses or invents something.
func (r *Reader) fit(cells []string) ([]string, error) {
	width := len(r.Header)
	switch {
	case len(cells) >= width && isBlank(cells[width:]):
		return cells[:width], nil
	case len(cells) < width && (r.ragged || isBlank(r.Header[len(cells):])):
		return append(cells, make([]string, width-len(cells))...), nil
	}
	d := model.Errorf(r.Pos(), "the header has %d columns, and this row has %d", width, len(cells))
	d.Source = r.current.line
	return nil, d
}

// Pos returns the place of the row that Next returned last.
func (r *Reader) Pos() model.Pos { return r.current.pos }

// Place points a diagnostic at a cell of the row that Next returned last, and returns it.
func (r *Reader) Place(d *model.Diagnostic, column int) *model.Diagnostic {
	d.Pos, d.Source = r.current.pos, r.current.line
	if r.current.sliced && column < len(r.current.cells) {
		d.Pos.Col = 1
		for _, cell := range r.current.cells[:column] {
			d.Pos.Col += 1 + int32(utf8.RuneCountInString(cell))
		}
	}
	return d
}

// set fills the named cell of a row in a format whose rows name their own cells.
func (r *Reader) set(row *record, name, cell string) error {
	column, known := r.columns[name]
	if !known {
		if column = len(r.Header); column >= model.MaxParams {
			return tooWide(row.pos)
		}
		r.columns[name], r.Header = column, append(r.Header, name)
	}
	for len(row.cells) <= column {
		row.cells = append(row.cells, "")
	}
	if old := row.cells[column]; old != "" && old != cell {
		return model.Errorf(row.pos, "this row gives %q two values, %q and %q", name, old, cell)
	}
	row.cells[column] = cell
	return nil
}

func tooWide(pos model.Pos) error {
	return model.Limitf(pos, "the suite has more than %d columns; leave some out", model.MaxParams)
}

// startNamed reads the first row of a format that uses set, so that there is a header.
func (r *Reader) startNamed(next source) error {
	first, err := next()
	if err != nil && err != io.EOF {
		return err
	}
	if r.ragged, r.source = true, replay(nil, io.EOF, nil); err == nil {
		r.source = replay([]record{first}, nil, next)
	}
	return nil
}

// replay returns the records, then err if there is one, and then what next returns.
func replay(records []record, err error, next source) source {
	return func() (record, error) {
		switch {
		case len(records) > 0:
			first := records[0]
			records = records[1:]
			return first, nil
		case err != nil:
			return record{}, err
		}
		return next()
	}
}
