// Package xmltree reads XML with the place of everything in it, either element
// by element or as a tree. It adds to the lexer what a lexer leaves out: tags
// must nest and close, and entities are decoded.
package xmltree

import (
	stdxml "encoding/xml"
	"strings"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/xml"

	"github.com/covary/covary/internal/text"
	"github.com/covary/covary/model"
)

// Tag is the start of an element.
type Tag struct {
	Name   string
	Offset int // of its "<"
}

// Attr is an attribute. Offset is that of its value as written.
type Attr struct {
	Name, Value string
	Offset      int
}

// Decoder walks a document without keeping it. Child enters an element; Text,
// Skip, or a Child that reports false leaves it. After the first fault every
// call finds nothing, so callers need check only Close.
type Decoder struct {
	src   *text.Source
	input *parse.Input
	lexer *xml.Lexer
	open  []Tag
	attrs []Attr
	empty bool // the innermost element was written <so/>
	err   error
}

// NewDecoder starts before the root element.
func NewDecoder(src *text.Source) *Decoder {
	// The lexer writes to its input, and wants room for a final NUL.
	input := parse.NewInputBytes(append(make([]byte, 0, len(src.Text)+1), src.Text...))
	return &Decoder{src: src, input: input, lexer: xml.NewLexer(input)}
}

// RootName returns the name of the root element, or "" if content is not XML.
func RootName(content string) string {
	const reach = 1 << 16 // room for a licence in a comment
	content = strings.TrimSpace(content)
	if !strings.HasPrefix(content, "<") {
		return ""
	}
	d := NewDecoder(&text.Source{Text: content[:min(len(content), reach)]})
	if d.Child(); len(d.open) == 0 {
		return ""
	}
	return d.open[0].Name // even if the rest of its tag has a fault, which the reader will word
}

// Fail records a fault, unless there is one already.
func (d *Decoder) Fail(err error) {
	if d.err == nil {
		d.err = err
	}
}

// Failf records a fault at a byte offset.
func (d *Decoder) Failf(offset int, format string, args ...any) {
	if d.err == nil {
		d.err = d.src.Errorf(offset, format, args...)
	}
}

// Close, called after leaving the root, checks that nothing follows and returns the first fault.
func (d *Decoder) Close() error {
	if extra, ok := d.Child(); ok {
		d.Failf(extra.Offset, "<%s> comes after the end of the document", extra.Name)
	}
	return d.err
}

// Child enters the next element inside the current one. Text is a fault here.
func (d *Decoder) Child() (Tag, bool) {
	for {
		switch kind, raw := d.next(); kind {
		case xml.StartTagToken:
			return d.open[len(d.open)-1], true
		case xml.EndTagToken:
			return Tag{}, false
		default:
			if !blank(raw.Text) {
				d.Failf(raw.From(0).Offset, "expected an XML element, found text")
			}
		}
	}
}

// Attr returns an attribute of the element just entered.
func (d *Decoder) Attr(name string) (Attr, bool) { return find(d.attrs, name) }

// Pieces returns the runs of text in the current element, between its comments,
// and leaves it. An element is a fault here.
func (d *Decoder) Pieces(pieces []text.Span) []text.Span {
	for {
		switch kind, raw := d.next(); kind {
		case xml.StartTagToken:
			inner := d.open[len(d.open)-1]
			d.Failf(inner.Offset, "expected text, found <%s>", inner.Name)
		case xml.EndTagToken:
			return pieces
		default:
			pieces = append(pieces, decoded(kind, raw))
		}
	}
}

// Text returns the text of the current element, untrimmed, and leaves it.
func (d *Decoder) Text() string {
	var one [1]text.Span
	return join(d.Pieces(one[:0]))
}

// Skip leaves the current element, whatever it holds.
func (d *Decoder) Skip() {
	for depth := len(d.open); d.err == nil && depth > 0 && len(d.open) >= depth; {
		d.next()
	}
}

// next returns a start tag, text or CDATA. An end tag also stands for the end of the file and for a fault.
func (d *Decoder) next() (xml.TokenType, text.Span) {
	if d.empty {
		d.empty, d.open = false, d.open[:len(d.open)-1]
		return xml.EndTagToken, text.Span{}
	}
	for d.err == nil {
		offset := d.input.Offset()
		switch kind, _ := d.lexer.Next(); kind {
		case xml.TextToken:
			return kind, d.lexed(offset)
		case xml.CDATAToken:
			return kind, d.lexed(offset + len("<![CDATA["))
		case xml.StartTagToken:
			if d.enter(Tag{d.lexed(offset + len("<")).Text, offset}); d.err == nil {
				return kind, text.Span{}
			}
		case xml.EndTagToken:
			d.leave(Tag{d.lexed(offset + len("</")).Text, offset})
			return kind, text.Span{}
		case xml.ErrorToken:
			if len(d.open) > 0 {
				last := d.open[len(d.open)-1]
				d.Failf(last.Offset, "the file ends before this <%s> is closed", last.Name)
			}
			return xml.EndTagToken, text.Span{}
		}
	}
	return xml.EndTagToken, text.Span{}
}

// lexed returns the lexer's current text, which starts at offset, without copying it.
func (d *Decoder) lexed(offset int) text.Span {
	return text.Span{Text: d.src.Text[offset : offset+len(d.lexer.Text())], Offset: offset}
}

func (d *Decoder) enter(tag Tag) {
	if len(d.open) == model.MaxDepth {
		d.Fail(model.Limitf(d.src.Pos(tag.Offset), "elements nest more than %d deep; flatten them", model.MaxDepth))
		return
	}
	d.open, d.attrs = append(d.open, tag), d.attrs[:0]
	for d.err == nil {
		offset := d.input.Offset()
		switch kind, _ := d.lexer.Next(); kind {
		case xml.AttributeToken:
			d.attribute(offset)
		case xml.StartTagCloseToken, xml.StartTagCloseVoidToken:
			d.empty = kind == xml.StartTagCloseVoidToken
			return
		default:
			d.Failf(tag.Offset, "the tag <%s has no closing \">\"", tag.Name)
		}
	}
}

func (d *Decoder) attribute(offset int) {
	end := d.input.Offset()
	name := d.lexed(end - len(strings.TrimLeft(d.src.Text[offset:end], " \t\r\n")))
	value := d.lexer.AttrVal()
	last := len(value) - 1
	if last < 1 || value[0] != value[last] || value[0] != '"' && value[0] != '\'' {
		d.Failf(name.Offset, "expected an attribute such as name=\"value\", found %q", name.Text)
		return
	}
	if len(d.attrs) == model.MaxAttributes {
		d.Fail(model.Limitf(d.src.Pos(name.Offset), "an element has more than %d attributes; leave some out", model.MaxAttributes))
	} else if _, repeated := d.Attr(name.Text); repeated {
		d.Failf(name.Offset, "the attribute %q is given twice", name.Text)
	}
	d.attrs = append(d.attrs, Attr{name.Text, unescape(string(value[1:last])), end - last})
}

func (d *Decoder) leave(tag Tag) {
	if d.src.Text[d.input.Offset()-1] != '>' {
		d.Failf(tag.Offset, "the tag </%.40s has no closing \">\"", tag.Name)
	}
	if len(d.open) == 0 {
		d.Failf(tag.Offset, "</%.40s> closes nothing", tag.Name)
		return
	}
	last := d.open[len(d.open)-1]
	d.open = d.open[:len(d.open)-1]
	if tag.Name != last.Name {
		d.Failf(tag.Offset, "expected </%s> to close line %d, found </%.40s>", last.Name, d.src.Pos(last.Offset).Line, tag.Name)
	}
}

func blank(s string) bool {
	for i := range len(s) {
		if s[i] > ' ' {
			return false
		}
	}
	return true
}

func decoded(kind xml.TokenType, raw text.Span) text.Span {
	if kind == xml.TextToken {
		raw.Text = unescape(raw.Text)
	}
	return raw
}

// unescape decodes entities. An ampersand that starts none stands for itself.
func unescape(s string) string {
	if strings.IndexByte(s, '&') < 0 {
		return s
	}
	escaped := strings.ReplaceAll(strings.ReplaceAll(s, "<", "&lt;"), ">", "&gt;")
	lenient := stdxml.NewDecoder(strings.NewReader(escaped + "<end/>"))
	lenient.Strict = false
	token, _ := lenient.RawToken()
	if chars, ok := token.(stdxml.CharData); ok {
		return string(chars)
	}
	return s
}

func join(pieces []text.Span) string {
	if len(pieces) == 1 {
		return pieces[0].Text
	}
	var b strings.Builder
	for _, p := range pieces {
		b.WriteString(p.Text)
	}
	return b.String()
}

func find(attrs []Attr, name string) (Attr, bool) {
	for _, a := range attrs {
		if a.Name == name {
			return a, true
		}
	}
	return Attr{}, false
}
