package table

import (
	"bytes"
	"encoding/json/jsontext"
	"errors"
	"io"
	"strconv"

	"github.com/covary/covary/internal/memory"
	"github.com/covary/covary/model"
)

// literal returns a value as a bare number or boolean, if that keeps its text
// and a program that has only 64-bit floats reads it exactly.
func literal(m *model.Model, s model.Setting, name string) (string, bool) {
	const digits = 15
	p := &m.Params[s.Param]
	return name, p.IsTruth(s.Value) || p.Kind == model.Int && len(name) <= digits && name == strconv.FormatInt(p.Values[s.Value].Int, 10)
}

func appendJSON(b []byte, text string) []byte {
	b, _ = jsontext.AppendQuote(b, text) // its only error is for text that is not UTF-8, which it mends
	return b
}

// listed makes a layout's rows the elements of an array, each starting with open.
func listed(l layout, head, open, tail string) layout {
	l.head, l.tail = head, tail
	l.begin = func(b []byte, row int) []byte {
		if row > 0 {
			b = append(b, ',')
		}
		return append(b, open...)
	}
	return l
}

// objects writes an object for each row.
func objects(s Suite, format Format) layout {
	names := s.names()
	key := func(b []byte, column int) []byte {
		opening := byte(',')
		if column == 0 {
			opening = '{'
		}
		return append(appendJSON(append(b, opening), names[column]), ':')
	}
	l := plain(s, func(b []byte, column int, text string) []byte { return appendJSON(key(b, column), text) })
	l.value = func(b []byte, at model.Setting, name string) []byte {
		if bare, ok := literal(s.Model, at, name); ok {
			return append(key(b, at.Param), bare...)
		}
		return l.extra(b, at.Param, name)
	}
	switch l.end = "}"; format {
	case JSON:
		return listed(l, "[", "\n  ", "\n]\n")
	case GitHub: // on one line, as $GITHUB_OUTPUT wants it
		return listed(l, `{"include":[`, "", "]}\n")
	}
	l.end = "}\n"
	return l
}

// isJSON tells JSON from a header that starts with a bracket.
func isJSON(head []byte) bool {
	if head = bytes.TrimSpace(head); len(head) < 2 {
		return false
	}
	second := bytes.TrimSpace(head[1:])[0]
	return head[0] == '[' && (second == '{' || second == '[' || second == ']') || head[0] == '{' && (second == '"' || second == '}')
}

// jsonRows reads rows that are objects, or PICT's lists of keys and values. They
// may stand one after another, in an array, or in an array under an object's first key.
type jsonRows struct {
	*Reader
	decoder *jsontext.Decoder
	input   *lineCounter
	row     record
}

func (r *Reader) readJSON(stream io.Reader) error {
	j := &jsonRows{Reader: r, input: &lineCounter{r: stream, line: 1}}
	j.decoder = jsontext.NewDecoder(j.input, jsontext.AllowDuplicateNames(true)) // set finds them
	return r.startNamed(func() (record, error) {
		err := j.next()
		if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
			err = model.Errorf(j.pos(syntax.ByteOffset), "this is not valid JSON: %v", syntax.Err)
		} else if cause := j.input.err; cause != nil && err != nil {
			err = unreadable(r.Name, cause)
		}
		return j.row, err
	})
}

func (j *jsonRows) pos(offset int64) model.Pos {
	return model.Pos{File: j.Name, Line: j.input.lineAt(offset)}
}

func (j *jsonRows) fault(message string) error {
	return model.Errorf(j.pos(j.decoder.InputOffset()), "%s", message)
}

func (j *jsonRows) next() error {
	for {
		depth := j.decoder.StackDepth()
		token, err := j.decoder.ReadToken()
		if err != nil {
			return err
		}
		j.row = record{cells: j.row.cells[:0], pos: j.pos(j.decoder.InputOffset())}
		switch kind := token.Kind(); {
		case kind == '{':
			if isRow, err := j.object(depth == 0); isRow || err != nil {
				return err
			}
		case kind == '[' && depth > 0:
			return j.pairs()
		case kind != '[' && kind != ']' && kind != '}':
			return j.fault("expected a row: an object with a value for each name")
		}
	}
}

// members calls visit with the names and values of an object that has been opened.
// If wrapper is set, it stops inside an array that is the first value, and reports false.
func (j *jsonRows) members(wrapper bool, visit func(name, value string) error) (bool, error) {
	for ; ; wrapper = false {
		token, err := j.decoder.ReadToken()
		if err != nil || token.Kind() == '}' {
			return true, err
		}
		name := token.String()
		if token, err = j.decoder.ReadToken(); err != nil {
			return true, err
		}
		switch kind := token.Kind(); {
		case kind == '[' && wrapper:
			return false, nil
		case kind == '[' || kind == '{':
			return true, j.fault("the value of " + strconv.Quote(name) + " must be text, a number, true, false or null")
		case kind == 'n':
			err = visit(name, "")
		default:
			err = visit(name, token.String())
		}
		if err != nil {
			return true, err
		}
	}
}

func (j *jsonRows) object(outermost bool) (isRow bool, err error) {
	return j.members(outermost, func(name, value string) error { return j.set(&j.row, name, value) })
}

func (j *jsonRows) pairs() error {
	const shape = `expected an object with a "key" and a "value"`
	for {
		token, err := j.decoder.ReadToken()
		if err != nil || token.Kind() == ']' {
			return err
		}
		if token.Kind() != '{' {
			return j.fault(shape)
		}
		pair := map[string]string{}
		if _, err := j.members(false, func(name, value string) error { pair[name] = value; return nil }); err != nil {
			return err
		}
		if _, ok := pair["value"]; !ok || pair["key"] == "" || len(pair) != 2 {
			return j.fault(shape)
		}
		if err := j.set(&j.row, pair["key"], pair["value"]); err != nil {
			return err
		}
	}
}

// lineCounter turns ascending offsets in a stream into line numbers.
type lineCounter struct {
	r       io.Reader
	err     error
	unseen  []byte // read, but past the last offset asked for
	counted int64
	line    int32
}

func (c *lineCounter) Read(p []byte) (int, error) {
	const advice = "leave out the columns that are no parameter"
	const copies = 8 // here and in the decoder, as both grow
	if len(c.unseen) > model.MaxFileBytes {
		c.err = model.Limitf(model.Pos{}, "a row of JSON is larger than %d MiB; %s", model.MaxFileBytes>>20, advice)
	} else if c.err == nil {
		c.err = memory.Check(copies*float64(len(c.unseen)), advice)
	}
	if c.err != nil {
		return 0, c.err
	}
	n, err := c.r.Read(p[:min(len(p), 1<<23)])
	if c.unseen = append(c.unseen, p[:n]...); err != io.EOF {
		c.err = err
	}
	return n, err
}

func (c *lineCounter) lineAt(offset int64) int32 {
	n := min(max(offset-c.counted, 0), int64(len(c.unseen)))
	c.line += int32(bytes.Count(c.unseen[:n], []byte("\n")))
	c.unseen, c.counted = c.unseen[n:], c.counted+n
	return c.line
}
