package table

import (
	"io"
	"slices"

	"github.com/covary/covary/model"
)

// layout describes a text format. Columns count the parameters, then the extra ones.
type layout struct {
	head, tail string
	begin      func(b []byte, row int) []byte // may be nil
	end        string

	// value and free render a parameter's cell, and extra another column's, separator included.
	value func(b []byte, s model.Setting, name string) []byte
	free  func(b []byte, param int) ([]byte, error)
	extra func(b []byte, column int, text string) []byte
}

const (
	flushAt = 1 << 18 // small enough to stay in the cache until the kernel copies it
	stride  = 16      // a cell this short is copied by one vector move
)

func (l layout) write(w io.Writer, s Suite) error {
	cells := render(l, s.Model)
	b := []byte(l.head)
	for r, row := range s.Rows {
		if l.begin != nil {
			b = l.begin(b, r)
		}
		var err error
		if b, err = cells.appendRow(b, row); err != nil {
			return err
		}
		for i, column := range s.Extra {
			b = l.extra(b, len(row)+i, column.Cells[r])
		}
		b = append(b, l.end...)
		if len(b) >= flushAt {
			if _, err := w.Write(b); err != nil {
				return err
			}
			b = b[:0]
		}
	}
	_, err := w.Write(append(b, l.tail...))
	return err
}

// rendered holds each cell as it will be written, so that a row is only copied.
type rendered struct {
	layout layout
	model  *model.Model
	text   []byte
	spans  []span
	first  []int32 // of each parameter in spans: its free cell, then its values
	widest int     // no row of rendered cells is longer
	turns  map[model.Setting]int
}

// span is a cell's place in text. A negative size marks one that cannot be rendered ahead.
type span struct{ at, size int32 }

func render(l layout, m *model.Model) *rendered {
	c := &rendered{layout: l, model: m, first: make([]int32, len(m.Params)), turns: map[model.Setting]int{}}
	for p := range m.Params {
		c.first[p] = int32(len(c.spans))
		text, err := l.free(c.text, p)
		widest := c.add(text, err == nil)
		for v, value := range m.Params[p].Values {
			text := l.value(c.text, model.Setting{Param: p, Value: v}, value.Text)
			widest = max(widest, c.add(text, len(value.Aliases) == 0))
		}
		c.widest += widest
	}
	c.text = append(c.text, make([]byte, stride)...)
	return c
}

// add takes text, which is c.text with one more cell, and returns that cell's size.
func (c *rendered) add(text []byte, constant bool) int {
	if !constant {
		c.spans = append(c.spans, span{size: -1})
		return 0
	}
	size := len(text) - len(c.text)
	c.spans = append(c.spans, span{int32(len(c.text)), int32(size)})
	c.text = text
	return size
}

func (c *rendered) appendRow(b []byte, row model.Row) ([]byte, error) {
	for p := 0; p < len(row); p++ {
		var done int
		b, done = c.appendConstants(slices.Grow(b, c.widest+stride), row[p:], c.first[p:])
		if p += done; p == len(row) {
			break
		}
		if row[p] == model.Free {
			return c.layout.free(b, p)
		}
		s := model.Setting{Param: p, Value: int(row[p])}
		b = c.layout.value(b, s, nextName(c.model, s, c.turns))
	}
	return b, nil
}

// appendConstants copies cells up to the first that was not rendered, and counts them.
func (c *rendered) appendConstants(b []byte, row model.Row, first []int32) ([]byte, int) {
	n, text, spans := len(b), c.text, c.spans
	b, first = b[:cap(b)], first[:len(row)]
	for p, v := range row {
		cell := spans[int(first[p])+int(v+1)] // Free wraps to 0
		at, size := int(cell.at), int(cell.size)
		switch {
		case uint(size) <= stride:
			piece := [stride]byte(text[at : at+stride])
			*(*[stride]byte)(b[n : n+stride]) = piece
		case size > 0:
			copy(b[n:], text[at:at+size])
		default:
			return b[:n], p
		}
		n += size
	}
	return b[:n], len(row)
}

// nextName gives a value's names in turn.
func nextName(m *model.Model, s model.Setting, turns map[model.Setting]int) string {
	value := &m.Params[s.Param].Values[s.Value]
	if len(value.Aliases) == 0 {
		return value.Text
	}
	turn := turns[s] % (1 + len(value.Aliases))
	turns[s]++
	if turn == 0 {
		return value.Text
	}
	return value.Aliases[turn-1]
}

// names returns the names of all columns.
func (s Suite) names() []string {
	names := make([]string, 0, len(s.Model.Params)+len(s.Extra))
	for p := range s.Model.Params {
		names = append(names, s.Model.Params[p].Name)
	}
	for _, column := range s.Extra {
		names = append(names, column.Name)
	}
	return names
}

// freeMark returns the text of a free cell: a star, or nothing where a star is a value.
func freeMark(p *model.Param) (string, error) {
	for _, mark := range []string{"*", ""} {
		if !hasValue(p, mark) {
			return mark, nil
		}
	}
	return "", model.Errorf(p.Pos, "a free cell of %s cannot be written, because both * and the empty text are among its values", p.Name)
}

func hasValue(p *model.Param, text string) bool {
	return slices.ContainsFunc(p.Values, func(v model.Value) bool { return v.Text == text || slices.Contains(v.Aliases, text) })
}

// plain is the layout of a format that renders every kind of cell alike.
func plain(s Suite, cell func(b []byte, column int, text string) []byte) layout {
	return layout{
		end:   "\n",
		value: func(b []byte, s model.Setting, name string) []byte { return cell(b, s.Param, name) },
		free: func(b []byte, p int) ([]byte, error) {
			mark, err := freeMark(&s.Model.Params[p])
			return cell(b, p, mark), err
		},
		extra: cell,
	}
}

// header renders the names as a row of a plain layout.
func (l layout) header(s Suite) string {
	var b []byte
	for i, name := range s.names() {
		b = l.extra(b, i, name)
	}
	return string(b) + l.end
}
