package text

import (
	"errors"
	"iter"
	"strings"
	"unicode/utf8"

	"github.com/covary/covary/model"
)

// Source is a decoded file. It remembers the last place asked for, so it is not
// safe for concurrent use.
type Source struct {
	Name string
	Text string
	// Open reads another file, by a slash-separated path relative to this
	// one's folder. It is nil when there is no such folder.
	Open func(path string) ([]byte, error)

	offset    int   // of the last call to Pos
	line, col int32 // of that offset, from zero
}

// NewSource decodes a model file, or refuses one that is past the size limit.
func NewSource(name string, data []byte) (*Source, error) {
	if len(data) > model.MaxFileBytes {
		return nil, tooLarge(name)
	}
	content, err := Decode(name, data)
	if err != nil {
		return nil, err
	}
	return &Source{Name: name, Text: content}, nil
}

// Pos returns the place of a byte offset. It counts from the previous offset,
// so asking in order costs one pass over the file, however long its lines.
func (s *Source) Pos(offset int) model.Pos {
	offset = min(max(offset, 0), len(s.Text))
	between := s.Text[min(offset, s.offset):max(offset, s.offset)]
	direction := int32(1)
	if offset < s.offset {
		direction = -1
	}
	if lines := strings.Count(between, "\n"); lines > 0 {
		s.line += direction * int32(lines)
		s.col = int32(utf8.RuneCountInString(s.Text[strings.LastIndexByte(s.Text[:offset], '\n')+1 : offset]))
	} else {
		s.col += direction * int32(utf8.RuneCountInString(between))
	}
	s.offset = offset
	return model.Pos{File: s.Name, Line: s.line + 1, Col: s.col + 1}
}

// Errorf returns a diagnostic for a byte offset.
func (s *Source) Errorf(offset int, format string, args ...any) *model.Diagnostic {
	return model.Errorf(s.Pos(offset), format, args...)
}

// Line returns the line with this number, counted from 1, or "" if there is none.
func (s *Source) Line(number int32) string {
	for line := range strings.SplitSeq(s.Text, "\n") {
		if number--; number == 0 {
			return line
		}
	}
	return ""
}

// Annotate adds the source line to err, if it is a diagnostic about this file, and returns err.
func (s *Source) Annotate(err error) error {
	if d, ok := errors.AsType[*model.Diagnostic](err); ok && d.Source == "" && d.Pos.File == s.Name {
		d.Source = s.Line(d.Pos.Line)
	}
	return err
}

// Lines yields the lines that are not blank, trimmed.
func (s *Source) Lines() iter.Seq[Span] {
	return func(yield func(Span) bool) {
		for line := range (Span{Text: s.Text}).Split("\n") {
			if line.Text != "" && !yield(line) {
				return
			}
		}
	}
}
