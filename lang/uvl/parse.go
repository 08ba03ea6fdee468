package uvl

import (
	"slices"
	"strings"

	"github.com/covary/covary/internal/text"
	"github.com/covary/covary/lang/expr"
	"github.com/covary/covary/lang/featuretree"
	"github.com/covary/covary/model"
)

// file is one UVL file as written.
type file struct {
	src         *text.Source
	namespace   string
	imports     []*importLine
	root        *declaration
	constraints []constraintLine // those inside attributes too
}

// declaration is a feature's line, and the lines under it.
type declaration struct {
	name        string
	kind        kind
	least, most int // instances, when it is selected
	attributes  map[string]*value
	groups      []*group
	pos         model.Pos
}

// group lacks its Parent and Children, which differ between instances.
type group struct {
	model.Group
	members []*declaration
}

// kind is the type of a feature.
type kind uint8

const (
	boolean kind = iota
	integer
	decimal
	textual
)

var (
	kindNames  = []string{boolean: "boolean", integer: "integer", decimal: "real", textual: "string"}
	groupNames = []string{model.OptionalGroup: "optional", model.MandatoryGroup: "mandatory", model.OrGroup: "or", model.AlternativeGroup: "alternative"}
)

type parser struct {
	*file
	section  string
	outline  featuretree.Outline
	features []*declaration // that enclose the current line
}

func parse(src *text.Source) (*file, error) {
	p := parser{file: &file{src: src}}
	var margin string // the indentation of headings: none, unless the whole text was pasted indented
	for at := 0; ; {
		line, err := nextStatement(src, at)
		if err != nil {
			return nil, err
		}
		if line.Text == "" {
			break
		}
		if at == 0 {
			margin = line.indent
		}
		if at = line.End(); line.indent == margin || line.indent == "" {
			err = p.heading(line)
		} else {
			err = p.entry(line)
		}
		if err != nil {
			return nil, err
		}
	}
	if p.root == nil {
		return nil, src.Errorf(0, `the model has no features: expected a line "features" with the root indented under it`)
	}
	return p.file, p.checkGroups(0)
}

func (p *parser) heading(line statement) error {
	h, err := headingGrammar.Parse(scanner(p.src, line.Span))
	if err != nil {
		return err
	}
	if p.section = strings.ToLower(h.Section); h.Namespace != nil {
		p.namespace = h.Namespace.Text
	}
	return nil
}

func (p *parser) entry(line statement) error {
	s := scanner(p.src, line.Span)
	switch p.section {
	case "include":
		return p.level(line)
	case "imports":
		imported, err := importGrammar.Parse(s)
		p.imports = append(p.imports, imported)
		return err
	case "constraints":
		c, err := constraintGrammar.Parse(s)
		if err == nil {
			p.constraints = append(p.constraints, *c)
		}
		return err
	case "features":
		pos := p.src.Pos(line.Offset)
		depth, err := p.outline.Depth(line.indent, pos)
		if err != nil {
			return err
		}
		if depth%2 == 1 {
			return p.group(s, depth/2, pos)
		}
		return p.feature(s, depth/2, pos)
	}
	return p.src.Errorf(line.Offset, `expected a heading such as "features" before this indented line`)
}

// level checks the name of a language level. All levels are always on.
func (p *parser) level(line statement) error {
	levels := []string{
		"Boolean", "Boolean.*", "Boolean.group-cardinality",
		"Arithmetic", "Arithmetic.*", "Arithmetic.feature-cardinality", "Arithmetic.aggregate-function",
		"Type", "Type.*", "Type.string-constraints",
	}
	name, _, _ := line.Cut("//")
	if slices.ContainsFunc(levels, func(l string) bool { return strings.EqualFold(l, name.Text) }) {
		return nil
	}
	d := p.src.Errorf(line.Offset, "unknown language level %q", name.Text)
	d.Hint = text.DidYouMean(name.Text, levels)
	return d
}

// checkGroups finds a group without members among the open features from a level down.
func (p *parser) checkGroups(level int) error {
	for _, f := range p.features[level:] {
		if n := len(f.groups); n > 0 && len(f.groups[n-1].members) == 0 {
			return model.Errorf(f.groups[n-1].Pos, "this group has no features indented under it")
		}
	}
	return nil
}

func (p *parser) group(s *expr.Scanner, level int, pos model.Pos) error {
	line, err := groupGrammar.Parse(s)
	if err != nil {
		return err
	}
	if err := p.checkGroups(level); err != nil {
		return err
	}
	g := model.Group{Kind: model.GroupKind(slices.Index(groupNames, strings.ToLower(line.Keyword))), Pos: pos}
	if line.Bounds != nil {
		least, most, err := line.Bounds.parse(pos)
		if err != nil {
			return err
		}
		g = featuretree.Bounded(0, least, most, pos)
	}
	p.features = p.features[:level+1]
	p.features[level].groups = append(p.features[level].groups, &group{Group: g})
	return nil
}

func (b *bounds) parse(pos model.Pos) (least, most int, err error) {
	upper := b.Lower.Text
	if b.Open {
		upper = "*"
	} else if b.Upper != nil {
		upper = b.Upper.Text
	}
	return featuretree.ParseBounds(b.Lower.Text, upper, pos)
}

func (p *parser) feature(s *expr.Scanner, level int, pos model.Pos) error {
	line, err := featureGrammar.Parse(s)
	if err != nil {
		return err
	}
	d, err := p.declare(line, pos)
	if err != nil {
		return err
	}
	if level == 0 && p.root != nil {
		return model.Errorf(pos, "the model already has the root %q; indent this feature under one of its groups", p.root.name)
	}
	if err := p.checkGroups(level); err != nil {
		return err
	}
	if level == 0 {
		p.root = d
	} else {
		groups := p.features[level-1].groups
		last := groups[len(groups)-1]
		last.members = append(last.members, d)
	}
	p.features = append(p.features[:level], d)
	return nil
}

func (p *parser) declare(line *featureLine, pos model.Pos) (d *declaration, err error) {
	name := &line.First
	d = &declaration{least: 1, most: 1, pos: pos}
	if line.Second != nil {
		k := slices.Index(kindNames, strings.ToLower(name.Text))
		if k < 0 || name.Op != expr.Name {
			fault := model.Errorf(pos, "%q is not Boolean, Integer, Real or String", name.Text)
			fault.Hint = "put a name that holds blanks or symbols in double quotes"
			return nil, fault
		}
		d.kind, name = kind(k), line.Second
	}
	d.name = name.Text
	switch {
	case name.Op == expr.Quoted:
	case name.Op != expr.Name || '0' <= d.name[0] && d.name[0] <= '9':
		return nil, p.src.Errorf(name.Offset, `a name must start with a letter, or stand in double quotes: "%s"`, d.name)
	case slices.Contains(groupNames, d.name):
		return nil, p.src.Errorf(name.Offset, "expected a feature, found the group %q; indent a group under its feature", d.name)
	}
	if line.Cardinality != nil {
		if d.least, d.most, err = line.Cardinality.parse(pos); err != nil {
			return nil, err
		}
	}
	if line.Attributes != nil {
		d.attributes = map[string]*value{}
		err = p.collect(d, "", line.Attributes)
	}
	return d, err
}

// collect files attributes under their dotted keys, and takes out the constraints among them.
func (p *parser) collect(d *declaration, prefix string, list *attributes) error {
	for _, a := range list.List {
		p.constraints = append(p.constraints, a.Constraints...)
		if a.Key == nil {
			continue
		}
		key := prefix + a.Key.Text
		if d.attributes[key] != nil {
			return p.src.Errorf(a.Key.Offset, "the attribute %q is given twice", key)
		}
		if a.Value == nil {
			a.Value = &value{Atom: &expr.Atom{Op: expr.Name, Text: "true", Offset: a.Key.Offset}}
		}
		if d.attributes[key] = a.Value; a.Value.Nested != nil {
			if err := p.collect(d, key+".", a.Value.Nested); err != nil {
				return err
			}
		}
	}
	return nil
}
