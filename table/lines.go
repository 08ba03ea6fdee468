package table

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/covary/covary/model"
)

// lines reads text a line at a time, and can look ahead.
type lines struct {
	name    string
	scanner *bufio.Scanner // nil in a preview
	ahead   []string
	number  int32 // of the last line returned
}

func newLines(name string, r io.Reader) *lines {
	scanner := bufio.NewScanner(r)
	scanner.Buffer(make([]byte, 1<<16), model.MaxLineBytes)
	searched := 0 // or a long line that comes in small pieces would take quadratic time
	scanner.Split(func(data []byte, atEOF bool) (advance int, line []byte, err error) {
		if searched == 0 || atEOF || bytes.ContainsAny(data[searched-1:], "\r\n") {
			advance, line, err = scanLine(data, atEOF)
		}
		if searched = 0; advance == 0 {
			searched = len(data)
		}
		return advance, line, err
	})
	return &lines{name: name, scanner: scanner}
}

// scanLine is bufio.ScanLines, for which a lone carriage return ends a line too.
func scanLine(data []byte, atEOF bool) (advance int, line []byte, err error) {
	advance, line, err = bufio.ScanLines(data, atEOF)
	searched := line
	if advance == 0 {
		searched = bytes.TrimSuffix(data, []byte("\r"))
	}
	if i := bytes.IndexByte(searched, '\r'); i >= 0 {
		return i + 1, data[:i], nil
	}
	return advance, line, err
}

func (l *lines) pos() model.Pos { return model.Pos{File: l.name, Line: l.number} }

func (l *lines) next() (line string, err error) {
	if len(l.ahead) > 0 {
		line, l.ahead = l.ahead[0], l.ahead[1:]
	} else {
		line, err = l.scan()
	}
	if err == nil {
		l.number++
	}
	return line, err
}

func (l *lines) scan() (string, error) {
	if l.scanner == nil {
		return "", io.EOF
	}
	pos := model.Pos{File: l.name, Line: l.number + int32(len(l.ahead)) + 1}
	more := l.scanner.Scan()
	switch err := l.scanner.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return "", model.Limitf(pos, "this line is longer than %d MiB; a suite has a line for each row", model.MaxLineBytes>>20)
	case err != nil:
		return "", unreadable(l.name, err)
	case !more:
		return "", io.EOF
	}
	line := l.scanner.Text()
	if !utf8.ValidString(line) || strings.IndexByte(line, 0) >= 0 {
		return "", &model.Diagnostic{Pos: pos, Message: "this line is not UTF-8 text", Hint: "save the file as UTF-8"}
	}
	return line, nil
}

// The header is looked for this far into a file.
const (
	previewLines = 200
	previewBytes = 1 << 18
)

// lookAhead reads the first lines without using them up.
func (l *lines) lookAhead() error {
	for size := 0; len(l.ahead) < previewLines && (size < previewBytes || len(l.ahead) < 12); {
		line, err := l.scan()
		if err == io.EOF {
			break
		} else if err != nil {
			return err
		}
		l.ahead, size = append(l.ahead, line), size+len(line)
	}
	return nil
}

// preview returns a reader of just the lines looked at.
func (l *lines) preview() *lines { return &lines{name: l.name, ahead: l.ahead, number: l.number} }
