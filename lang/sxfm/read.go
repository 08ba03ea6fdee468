// Package sxfm reads SPLOT's Simple XML Feature Model format: an XML shell
// around an indented tree and a list of clauses.
package sxfm

import (
	"maps"
	"slices"
	"strings"

	"github.com/covary/covary/internal/text"
	"github.com/covary/covary/internal/xmltree"
	"github.com/covary/covary/lang/featuretree"
	"github.com/covary/covary/model"
)

const rootElement = "feature_model"

// Detect reports whether content is XML with SXFM's root element.
func Detect(content string) bool { return xmltree.RootName(content) == rootElement }

type line struct {
	text string
	pos  model.Pos
}

type reader struct {
	*featuretree.Builder
	byID, byName map[string][]int
}

// Read reads a model.
func Read(src *text.Source) (*model.Model, error) {
	xml := xmltree.NewDecoder(src)
	root, _ := xml.Child()
	if root.Name != rootElement {
		xml.Failf(root.Offset, "expected <%s>", rootElement)
	}
	name, _ := xml.Attr("name")
	var tree, clauses []line
	for section, ok := xml.Child(); ok; section, ok = xml.Child() {
		switch section.Name {
		case "feature_tree":
			tree = append(tree, lines(src, xml.Pieces(nil))...)
		case "constraints":
			clauses = append(clauses, lines(src, xml.Pieces(nil))...)
		case "meta":
			xml.Skip()
		default:
			xml.Failf(section.Offset, "expected <feature_tree> or <constraints>, found <%s>", section.Name)
		}
	}
	if len(tree) == 0 {
		xml.Failf(root.Offset, "the model has no features")
	}
	if err := xml.Close(); err != nil {
		return nil, err
	}
	r := reader{featuretree.New(len(tree), 2*len(tree)+len(clauses)), map[string][]int{}, map[string][]int{}}
	if err := r.tree(tree); err != nil {
		return nil, err
	}
	for _, l := range clauses {
		if err := r.clause(l); err != nil {
			return nil, err
		}
	}
	if name.Value != "" {
		r.Model.Name = name.Value
	}
	return r.Finish(), nil
}

// lines returns the lines that are not blank. A comment may cut one into pieces.
func lines(src *text.Source, pieces []text.Span) []line {
	var all []line
	var current strings.Builder
	var pos model.Pos
	flush := func() {
		if strings.TrimSpace(current.String()) != "" {
			all = append(all, line{current.String(), pos})
		}
		current.Reset()
	}
	for _, piece := range pieces {
		pos = model.Pos{File: src.Name, Line: src.Pos(piece.Offset).Line}
		for part := range strings.Lines(piece.Text) {
			current.WriteString(part)
			if strings.HasSuffix(part, "\n") {
				flush()
				pos.Line++
			}
		}
	}
	flush()
	return all
}

// clause reads "label: ~a or b".
func (r *reader) clause(l line) error {
	label, body, labelled := strings.Cut(l.text, ":")
	if !labelled {
		label, body = "", label
	}
	var literals []*model.Expr
	var words []string
	for _, word := range append(strings.Fields(body), "or") {
		if !strings.EqualFold(word, "or") {
			words = append(words, word)
			continue
		}
		literal, err := r.literal(strings.Join(words, " "), l.pos)
		if err != nil {
			return err
		}
		literals, words = append(literals, literal), words[:0]
	}
	r.Model.Constraints = append(r.Model.Constraints, model.Constraint{
		Expr: r.Call(model.OpOr, literals...), Text: strings.TrimSpace(body), Label: strings.TrimSpace(label), Pos: l.pos,
	})
	return nil
}

func (r *reader) literal(written string, pos model.Pos) (*model.Expr, error) {
	id, negated := strings.CutPrefix(written, "~")
	if id = strings.TrimSpace(id); id == "" {
		return nil, model.Errorf(pos, `expected a clause such as "c1: ~a or b"`)
	}
	found := r.byID[id]
	if found == nil {
		found = r.byName[id]
	}
	switch {
	case found == nil:
		return nil, r.unknown(id, pos)
	case len(found) > 1:
		d := model.Errorf(pos, "%q may mean the feature on line %d or the one on line %d",
			id, r.Model.Params[found[0]].Pos.Line, r.Model.Params[found[1]].Pos.Line)
		d.Hint = "give each its own id, in parentheses after its name"
		return nil, d
	case negated:
		return r.Deselected(found[0]), nil
	}
	return r.Selected(found[0]), nil
}

func (r *reader) unknown(id string, pos model.Pos) error {
	known := slices.Concat(slices.Sorted(maps.Keys(r.byID)), slices.Sorted(maps.Keys(r.byName)))
	d := model.Errorf(pos, "no feature has the id or name %q", id)
	d.Hint = text.DidYouMean(id, known)
	return d
}
