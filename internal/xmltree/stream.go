package xmltree

import (
	"bufio"
	"bytes"
	"errors"
	"io"

	"github.com/covary/covary/internal/text"
	"github.com/covary/covary/model"
)

// NewStream is NewDecoder for a document that is too large to hold. It lexes a piece
// at a time, so offsets and the places of faults count from the start of a piece.
func NewStream(r io.Reader) *Decoder {
	d := NewDecoder(&text.Source{})
	d.pieces = bufio.NewScanner(r)
	d.pieces.Buffer(make([]byte, 1<<15), model.MaxLineBytes)
	searched := 0 // without finding a cut; waiting for as much again keeps a long text linear
	d.pieces.Split(func(data []byte, atEOF bool) (advance int, piece []byte, err error) {
		if atEOF {
			piece = data
		} else if len(data) >= 2*searched {
			if piece, searched = beforeLastTag(data), 0; len(piece) == 0 {
				searched = len(data)
			}
		}
		if len(piece) == 0 {
			return 0, nil, nil
		}
		return len(piece), piece, nil
	})
	return d
}

// beforeLastTag returns data up to its last "<", or nothing if that may lie in a comment or CDATA.
func beforeLastTag(data []byte) []byte {
	data = data[:max(bytes.LastIndexByte(data, '<'), 0)]
	isOpen := func(opener, closer string) bool {
		return bytes.LastIndex(data, []byte(opener)) > bytes.LastIndex(data, []byte(closer))
	}
	if bytes.IndexByte(data, '!') >= 0 && (isOpen("<!--", "-->") || isOpen("<![CDATA[", "]]>")) {
		return nil
	}
	return data
}

// refill starts on a stream's next piece, and reports whether there is one.
func (d *Decoder) refill() bool {
	if d.pieces == nil {
		return false
	}
	more := d.pieces.Scan()
	if err := d.pieces.Err(); errors.Is(err, bufio.ErrTooLong) {
		d.Fail(errors.New("an element's text never ends"))
	} else if err != nil {
		d.Fail(err)
	} else if more {
		content, err := text.Decode("", d.pieces.Bytes())
		d.start(&text.Source{Text: content})
		d.Fail(err)
	}
	return more
}
