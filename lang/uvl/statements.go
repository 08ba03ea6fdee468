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

func scanner(src *text.Source, part text.Span) *expr.Scanner {
	s := &expr.Scanner{Dialect: &dialect, Source: src}
	s.Reset(part)
	return s
}

// nextStatement returns the first statement from an offset on; at the end of the file its text is empty.
func nextStatement(src *text.Source, from int) (statement, error) {
	s := scanner(src, text.Span{Text: src.Text[from:], Offset: from})
	if !s.More() {
		return statement{}, nil
	}
	rest := s.Rest()
	before := src.Text[strings.LastIndexByte(src.Text[:rest.Offset], '\n')+1 : rest.Offset]
	indent := before[:len(before)-len(strings.TrimLeft(before, " \t\u00a0"))]
	line, _, _ := strings.Cut(rest.Text, "\n")
	if !strings.ContainsAny(line, "([{*") {
		return statement{text.Span{Text: line, Offset: rest.Offset}, indent}, nil
	}
	end, err := statementEnd(s)
	return statement{text.Span{Text: src.Text[rest.Offset:max(end, rest.Offset)], Offset: rest.Offset}, indent}, err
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
				return 0, model.Limitf(src.Pos(at), "attributes nest more than %d deep", model.MaxAttributeDepth)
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
