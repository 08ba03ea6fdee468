package text

import (
	"iter"
	"strings"
	"unicode"
)

// Span is a piece of a Source's text that knows its byte offset.
type Span struct {
	Text   string
	Offset int
}

// End returns the offset just past the span.
func (s Span) End() int { return s.Offset + len(s.Text) }

// Slice returns the part between two byte positions of s.Text, trimmed.
func (s Span) Slice(from, to int) Span {
	rest := strings.TrimLeftFunc(s.Text[from:to], unicode.IsSpace)
	return Span{strings.TrimRightFunc(rest, unicode.IsSpace), s.Offset + to - len(rest)}
}

// From returns the part from a byte position of s.Text on, trimmed.
func (s Span) From(from int) Span { return s.Slice(from, len(s.Text)) }

// Cut is strings.Cut with both parts trimmed.
func (s Span) Cut(separator string) (before, after Span, found bool) {
	i := strings.Index(s.Text, separator)
	if i < 0 {
		return s.From(0), Span{Offset: s.End()}, false
	}
	return s.Slice(0, i), s.From(i + len(separator)), true
}

// Split yields the trimmed parts between separators, empty ones included.
func (s Span) Split(separator string) iter.Seq[Span] {
	return func(yield func(Span) bool) {
		from := 0
		for part := range strings.SplitSeq(s.Text, separator) {
			if !yield(s.Slice(from, from+len(part))) {
				return
			}
			from += len(part) + len(separator)
		}
	}
}
