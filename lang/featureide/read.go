// Package featureide reads FeatureIDE's model.xml.
package featureide

import (
	"strconv"
	"strings"

	"github.com/covary/covary/internal/text"
	"github.com/covary/covary/internal/xmltree"
	"github.com/covary/covary/lang/featuretree"
	"github.com/covary/covary/model"
)

// Detect reports whether content is XML with FeatureIDE's root element.
func Detect(content string) bool { return isRoot(xmltree.RootName(content)) }

func isRoot(name string) bool { return name == "featureModel" || name == "extendedFeatureModel" }

type reader struct {
	*featuretree.Builder
	src      *text.Source
	xml      *xmltree.Decoder
	operands []*model.Expr // of all the operators that are open
}

// Read reads the feature tree and the rules in one pass.
func Read(src *text.Source) (*model.Model, error) {
	// Estimates, to save regrowth. A search is quickest from a rare letter, hence "ule>".
	tree, rules, _ := strings.Cut(src.Text, "</struct>")
	features := strings.Count(tree, "name=")
	r := reader{
		Builder: featuretree.New(features, 2*features+strings.Count(rules, "ule>")/2),
		src:     src,
		xml:     xmltree.NewDecoder(src),
	}
	root, _ := r.xml.Child()
	if !isRoot(root.Name) {
		r.xml.Failf(root.Offset, "expected <featureModel>")
	}
	for section, ok := r.child(); ok; section, ok = r.child() {
		switch section.Name {
		case "struct":
			r.tree()
		case "constraints":
			r.rules()
		case "properties", "calculations", "comments", "featureOrder":
			r.xml.Skip()
		default:
			r.xml.Failf(section.Offset, "expected <struct> or <constraints>, found <%s>", section.Name)
		}
	}
	if len(r.Model.Params) == 0 {
		r.xml.Failf(root.Offset, "the model has no features")
	}
	if err := r.xml.Close(); err != nil {
		return nil, err
	}
	return r.Finish(), nil
}

// child enters the next element that is more than a note on the current one.
func (r *reader) child() (xmltree.Tag, bool) {
	for {
		switch tag, ok := r.xml.Child(); tag.Name {
		case "description", "graphics", "property", "tags", "attribute":
			r.xml.Skip()
		default:
			return tag, ok
		}
	}
}

func (r *reader) tree() {
	for tag, ok := r.child(); ok; tag, ok = r.child() {
		if len(r.Model.Params) > 0 {
			r.xml.Failf(tag.Offset, "the model has a second root feature")
		} else if root, ok := r.feature(tag); ok {
			r.children(root, tag)
			r.CloseTree()
		}
	}
}

// feature declares the feature of the element just entered.
func (r *reader) feature(tag xmltree.Tag) (p int, ok bool) {
	switch tag.Name {
	case "feature", "and", "or", "alt":
	default:
		r.xml.Failf(tag.Offset, "expected <feature>, <and>, <or> or <alt>, found <%s>", tag.Name)
		return 0, false
	}
	name, _ := r.xml.Attr("name")
	p, err := r.Add(strings.TrimSpace(name.Value), r.flag("abstract"), r.src.Pos(tag.Offset))
	if err != nil {
		r.xml.Fail(err)
	}
	return p, err == nil
}

func (r *reader) flag(name string) bool {
	attr, ok := r.xml.Attr(name)
	if !ok {
		return false
	}
	set, err := strconv.ParseBool(strings.TrimSpace(attr.Value))
	if err != nil {
		r.xml.Failf(attr.Offset, "expected %s to be true or false, found %q", name, attr.Value)
	}
	return set
}

// children reads the features below parent, whose tag tells how they are chosen.
func (r *reader) children(parent int, tag xmltree.Tag) {
	solitary, group := featuretree.Solitary{Parent: parent}, -1
	switch pos := r.Model.Params[parent].Pos; tag.Name {
	case "or":
		group = r.Open(model.Group{Parent: parent, Kind: model.OrGroup, Pos: pos})
	case "alt":
		group = r.Open(model.Group{Parent: parent, Kind: model.AlternativeGroup, Pos: pos})
	}
	for inner, ok := r.child(); ok; inner, ok = r.child() {
		child, ok := r.feature(inner)
		if !ok {
			return
		}
		if group >= 0 {
			r.Adopt(group, child) // older files mark these mandatory too, to no effect
		} else {
			r.AdoptSolitary(&solitary, child, r.flag("mandatory"))
		}
		r.children(child, inner)
	}
}
