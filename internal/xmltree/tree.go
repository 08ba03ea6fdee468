package xmltree

import (
	"slices"

	"github.com/tdewolff/parse/v2/xml"

	"github.com/covary/covary/internal/text"
)

// Element is an element with all that it holds.
type Element struct {
	Tag
	Attrs    []Attr
	Text     string // directly inside it, untrimmed
	Children []*Element
}

// Parse reads a whole document and returns its root.
func Parse(src *text.Source) (*Element, error) {
	d := NewDecoder(src)
	tag, ok := d.Child()
	if !ok {
		d.Failf(0, "the file holds no XML element")
	}
	root := d.element(tag)
	return root, d.Close()
}

func (d *Decoder) element(tag Tag) *Element {
	e := &Element{Tag: tag, Attrs: slices.Clone(d.attrs)}
	var pieces []text.Span
	for {
		switch kind, raw := d.next(); kind {
		case xml.StartTagToken:
			e.Children = append(e.Children, d.element(d.open[len(d.open)-1]))
		case xml.EndTagToken:
			e.Text = join(pieces)
			return e
		default:
			pieces = append(pieces, decoded(kind, raw))
		}
	}
}

// Attr returns the attribute with this name.
func (e *Element) Attr(name string) (Attr, bool) { return find(e.Attrs, name) }

// Find returns the elements reached by a path of names, such as "values", "value".
func (e *Element) Find(path ...string) []*Element {
	if len(path) == 0 {
		return []*Element{e}
	}
	var found []*Element
	for _, child := range e.Children {
		if child.Name == path[0] {
			found = append(found, child.Find(path[1:]...)...)
		}
	}
	return found
}
