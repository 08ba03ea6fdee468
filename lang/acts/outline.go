package acts

import (
	"slices"
	"strings"

	"github.com/covary/covary/internal/text"
	"github.com/covary/covary/model"
)

// Line is a line of a text model, cut into the fields that a form shows.
type Line struct {
	Number  int    `json:"number"`  // from 1
	Section string `json:"section"` // such as "Parameter"; empty under an unknown header
	Role    string `json:"role"`    // "header", "comment" or "statement"
	Text    string `json:"text"`

	Name     string `json:"name"`     // of a parameter or relation
	Type     string `json:"type"`     // "enum", "int", "boolean", or empty if it is inferred
	Values   string `json:"values"`   // as written; for a relation, its parameters
	Invalid  string `json:"invalid"`  // as written
	Strength string `json:"strength"` // of a relation
}

// Outline returns the lines that are not blank. It never fails, so that a
// model can be edited line by line while it has errors.
func Outline(content string) []Line {
	src := &text.Source{Text: content}
	r, section, lines := newReader(src, &model.Model{}), "Parameter", []Line{}
	for span := range src.Lines() {
		line := Line{Number: int(src.Pos(span.Offset).Line), Role: "statement", Text: span.Text}
		switch title, isHeader := header(span.Text); {
		case isComment(span.Text):
			line.Role = "comment"
		case isHeader && (section != "Function" || content[span.Offset-1] == '\n'): // an indented one is a list
			line.Role, section = "header", ""
			if known := findSection(title); known != nil {
				section = known.word
			}
		case section == "Parameter", section == "Output":
			r.outlineParameter(&line, span)
		case section == "Relation":
			outlineRelation(&line, span)
		}
		line.Section = section
		lines = append(lines, line)
	}
	return lines
}

func (r *reader) outlineParameter(line *Line, span text.Span) {
	name, kind, list, typed := cutType(span)
	if typed {
		line.Type = typeNames[slices.Index(typeKinds, kind)]
	} else {
		name, list, _ = span.Cut(":")
	}
	unquoted := item{Span: name}
	unquoted.strip('`', '`')
	line.Name, line.Values = unquoted.Text, strings.TrimSuffix(list.Text, ";")
	items, _ := r.items(nil, list) // a list with an error stays in one piece
	if first := slices.IndexFunc(items, func(it item) bool { return it.invalid }); first >= 0 {
		semicolon := strings.LastIndexByte(list.Text[:items[first].Offset-list.Offset], ';')
		line.Values, line.Invalid = list.Slice(0, semicolon).Text, list.From(semicolon+1).Text
	}
}

func outlineRelation(line *Line, span text.Span) {
	label, body := cutLabel(span)
	list := item{Span: body}
	list.strip('(', ')')
	line.Name, line.Values = label, list.Text
	if comma := strings.LastIndexByte(list.Text, ','); comma >= 0 {
		line.Values, line.Strength = list.Slice(0, comma).Text, list.From(comma+1).Text
	}
}
