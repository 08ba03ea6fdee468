package uvl

import (
	"strings"

	"github.com/covary/covary/internal/text"
	"github.com/covary/covary/lang/expr"
	"github.com/covary/covary/model"
)

// statement is a line, with those that follow while a bracket is open.
type statement struct {
	text.Span
	indent string
}

// nextStatement returns the first statement from an offset on; at the end of the file its text is empty.
func nextStatement(s *expr.Scanner, from int) (statement, error) {
	src := s.Source
	s.Reset(text.Span{Text: src.Text[from:], Offset: from})
	if !s.More() {
		return statement{}, nil
	}
	rest := s.Rest()
	indent := indentation(src.Text[from:rest.Offset])
	line, _, _ := strings.Cut(rest.Text, "\n")
	if !strings.ContainsAny(line, "([{*") {
		return statement{text.Span{Text: line, Offset: rest.Offset}, indent}, nil
	}
	end, err := statementEnd(s)
	return statement{text.Span{Text: src.Text[rest.Offset:max(end, rest.Offset)], Offset: rest.Offset}, indent}, err
}

// indentation finds the blanks that start the last line of the gap before a
// statement. A block comment counts as part of the line where it opens.
func indentation(gap string) string {
	start := 0
	for at := 0; at < len(gap); at++ {
		switch rest := gap[at:]; {
		case rest[0] == '\n':
			start = at + 1
		case strings.HasPrefix(rest, "//"):
			at += strings.IndexByte(rest, '\n') - 1
		case strings.HasPrefix(rest, "/*"):
			at += len("/*") + strings.Index(rest[2:], "*/") + 1
		}
	}
	indent, _, _ := strings.Cut(gap[start:], "/")
	return indent
}

// statementEnd reads tokens up to a line break outside brackets.
func statementEnd(s *expr.Scanner) (int, error) {
	src := s.Source
	var open []int // offsets of brackets
	for {
		token, err := s.Next()
		if err != nil {
			return 0, err
		}
		at, end := token.Pos.Offset, s.Rest().Offset
		switch token.Value {
		case "[", "{":
			if len(open) >= model.MaxAttributeDepth {
				return 0, model.Limitf(src.Pos(at), "attributes nest more than %d deep; flatten them", model.MaxAttributeDepth)
			}
			fallthrough
		case "(":
			open = append(open, at)
		case ")", "]", "}":
			open = open[:max(len(open)-1, 0)]
		case "/":
			if strings.HasPrefix(src.Text[at:], "/*") {
				return 0, src.Errorf(at, "this comment is never closed")
			}
		}
		more := s.More()
		if len(open) > 0 && !more {
			return 0, src.Errorf(open[0], "this %c is never closed", src.Text[open[0]])
		}
		if len(open) == 0 && (!more || strings.Contains(src.Text[end:s.Rest().Offset], "\n")) {
			return end, nil
		}
	}
}
