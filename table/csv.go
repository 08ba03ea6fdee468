package table

import (
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/covary/covary/model"
)

// delimited is CSV with any separator.
func delimited(s Suite, separator byte) layout {
	l := plain(s, func(b []byte, column int, text string) []byte {
		if column > 0 {
			b = append(b, separator)
		}
		return appendField(b, text, column == 0)
	})
	l.head = l.header(s)
	if name := s.names()[0]; l.head[0] != '"' && (isJSON([]byte(l.head)) || isConfiguration([]byte(name)) || strings.HasPrefix(name, "sep=")) {
		l.head = `"` + name + `"` + l.head[len(name):] // or the file would pass for another format
	}
	return l
}

// appendField quotes whatever a reader might take for a separator, padding, a
// comment or an empty line.
func appendField(b []byte, text string, first bool) []byte {
	if !strings.ContainsAny(text, ",;\t\"\r\n") && text == strings.TrimSpace(text) && !(first && isUnsafeStart(text)) {
		return append(b, text...)
	}
	return append(b, `"`+strings.ReplaceAll(text, `"`, `""`)+`"`...)
}

// isUnsafeStart reports whether a line that starts so could pass for something other than a row.
func isUnsafeStart(text string) bool {
	return text == "" || text[0] == '#' || isRule(text) || strings.HasPrefix(text, string(byteOrderMark))
}

// splitter cuts lines into cells. Most lines have no quoted cell, and are only sliced.
type splitter struct {
	lines     *lines
	separator byte
	quoting   bool
	verbatim  map[string]bool // the model's texts that start with a quote, which PICT writes between tabs as they are
	cells     []string
	quoted    *csv.Reader
	pending   string // of the line that quoted is reading
	oneLine   bool   // it may be a comment, whose open quote must not take in the rows below
}

func (s *splitter) next() (record, error) {
	line, err := s.lines.next()
	if err != nil {
		return record{}, err
	}
	pos := s.lines.pos()
	s.slice(line)
	if !s.quoting || strings.IndexByte(line, '"') < 0 || !slices.ContainsFunc(s.cells, s.opensQuote) {
		return record{cells: s.cells, pos: pos, line: line, sliced: true}, nil
	}
	if s.quoted == nil {
		s.quoted = csv.NewReader(s)
		s.quoted.Comma, s.quoted.FieldsPerRecord, s.quoted.ReuseRecord = rune(s.separator), -1, true
		s.quoted.TrimLeadingSpace = s.separator != '\t'
	}
	s.pending = strings.TrimRight(line, " ") + "\n"
	s.oneLine = strings.HasPrefix(line, "# ")
	cells, err := s.quoted.Read()
	if _, ok := errors.AsType[*csv.ParseError](err); ok {
		if line[0] == '#' && s.lines.pos() == pos { // a comment need not be CSV
			return record{cells: []string{line}, pos: pos, line: line}, nil
		}
		err = &model.Diagnostic{
			Pos: pos, Source: line, Message: "the quotation marks in this row do not enclose whole cells",
			Hint: `a mark inside a quoted cell is written twice, as in "5"" disk"`,
		}
	}
	return record{cells: cells, pos: pos, line: line}, err
}

// slice finds the separators first, in a loop with no branch to mispredict at each cell.
func (s *splitter) slice(line string) {
	s.cells = s.cells[:0]
	start, separator := 0, s.separator
	for from := 0; from < len(line); from += 255 {
		var ends [256]uint8
		n, piece := uint8(0), line[from:min(from+255, len(line))]
		for i := range len(piece) {
			ends[n] = uint8(i)
			n += uint8((uint32(piece[i]^separator) - 1) >> 31)
		}
		for _, end := range ends[:n] {
			s.cells, start = append(s.cells, line[start:from+int(end)]), from+int(end)+1
		}
	}
	s.cells = append(s.cells, line[start:])
}

func (s *splitter) opensQuote(cell string) bool {
	return strings.HasPrefix(strings.TrimLeft(cell, " "), `"`) && !(s.separator == '\t' && s.verbatim[cell])
}

// Read feeds encoding/csv no more than a line, so that it never reads past its record.
func (s *splitter) Read(p []byte) (int, error) {
	if s.pending == "" && s.oneLine {
		return 0, io.EOF
	} else if s.pending == "" {
		line, err := s.lines.next()
		if err != nil {
			return 0, err
		}
		s.pending = line + "\n"
	}
	n := copy(p, s.pending)
	s.pending = s.pending[n:]
	return n, nil
}

// readDelimited takes the separator that gives the best header, unless the first line names one.
func (r *Reader) readDelimited(l *lines) error {
	separators := []byte{',', '\t', ';'}
	if r.opts.Format == PICT {
		separators = []byte{'\t'}
	} else if named, ok := strings.CutPrefix(l.ahead[0], "sep="); ok && len(named) == 1 && named != `"` {
		separators, l.ahead[0] = []byte(named), ""
	}
	verbatim := map[string]bool{}
	if r.opts.Model != nil {
		for text := range (Suite{Model: r.opts.Model}).texts() {
			if strings.HasPrefix(text, `"`) {
				verbatim[text] = true
			}
		}
	}
	split := func(l *lines, separator byte) source {
		return (&splitter{lines: l, separator: separator, quoting: r.opts.Format != PICT, verbatim: verbatim}).next
	}
	best, bestScore := separators[0], -1
	for _, separator := range separators {
		records, _ := peek(split(l.preview(), separator)) // a fault is reported when the row is read
		if _, score := r.findHeader(records); score > bestScore {
			best, bestScore = separator, score
		}
	}
	r.ragged = best == '\t' // editors strip tabs from the ends of lines
	return r.start(split(l, best))
}
