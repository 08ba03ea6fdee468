package table

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"io/fs"
	"strings"

	"github.com/klauspost/compress/gzip"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/covary/covary/model"
)

const byteOrderMark = '\ufeff'

func startsWith(b *bufio.Reader, magic string) bool {
	head, _ := b.Peek(len(magic))
	return string(head) == magic
}

// detect unpacks and decodes the stream, and starts the reader of its format.
func (r *Reader) detect(stream io.Reader) error {
	b := bufio.NewReader(stream)
	if startsWith(b, "\x1f\x8b") {
		z, err := gzip.NewReader(b)
		if err != nil {
			return unreadable(r.Name, err)
		}
		b = bufio.NewReader(z)
	}
	switch {
	case startsWith(b, "PK\x03\x04"):
		return r.readWorkbook(b)
	case startsWith(b, "\xd0\xcf\x11\xe0"):
		return &model.Diagnostic{Pos: r.HeaderPos, Message: "this is an old or encrypted workbook", Hint: "save it as xlsx or CSV"}
	case startsWith(b, "\xef\xbb\xbf"), startsWith(b, "\xff\xfe"), startsWith(b, "\xfe\xff"):
		b = bufio.NewReader(transform.NewReader(b, unicode.BOMOverride(transform.Nop)))
	}
	head, err := b.Peek(b.Size())
	if err != nil && err != io.EOF {
		return unreadable(r.Name, err)
	}
	switch head = bytes.TrimSpace(head); {
	case len(head) == 0 && err == io.EOF:
		return model.Errorf(r.HeaderPos, "the file is empty")
	case r.opts.Format == PICT:
	case isJSON(head):
		return r.readJSON(b)
	case isConfiguration(head):
		return r.readConfiguration(b)
	}
	l := newLines(r.Name, b)
	if err := l.lookAhead(); err != nil {
		return err
	}
	switch {
	case r.opts.Format == PICT:
	case isRemark(l.ahead[0]) && isJSON([]byte(strings.Join(l.ahead[1:min(4, len(l.ahead))], ""))):
		return &model.Diagnostic{Pos: model.Pos{File: r.Name, Line: 1}, Source: l.ahead[0], Message: "JSON cannot have comments or fences; remove them"}
	case isAccessLog(l.ahead):
		return r.readAccessLog(l)
	case isNist(l.ahead):
		return r.readNist(l)
	case isNumeric(l.ahead):
		return r.readNumeric(l)
	case isMarkdown(l.ahead):
		return r.readMarkdown(l)
	}
	return r.readDelimited(l)
}

func isRemark(line string) bool {
	return strings.HasPrefix(line, "//") || strings.HasPrefix(line, "```")
}

// unreadable words a fault below the level of text, such as a damaged archive.
func unreadable(name string, err error) error {
	_, system := errors.AsType[*fs.PathError](err)
	if _, limit := errors.AsType[*model.LimitError](err); system || limit {
		return err
	}
	return model.Errorf(model.Pos{File: name}, "the file is damaged or cut short: %v", err)
}
