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
	constraints []*constraint // those inside attributes too
}

type constraint struct {
	text.Span
	formula expr.Node
}

type parser struct {
	*file
	scanner  *expr.Scanner
	section  string
	outline  featuretree.Outline
	features []*declaration // that enclose the current line
}

func parse(src *text.Source) (*file, error) {
	p := parser{file: &file{src: src}, scanner: &expr.Scanner{Dialect: &dialect, Source: src}}
	var margin string // the indentation of headings: none, unless the whole text was pasted indented
	for at := 0; ; {
		line, err := nextStatement(p.scanner, at)
		if err != nil {
			return nil, err
		}
		if line.Text == "" {
			break
		}
		p.scanner.Reset(line.Span)
		if at == 0 {
			margin = line.indent
		}
		if at = line.End(); line.indent == margin || line.indent == "" {
			err = p.heading()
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

func (p *parser) heading() error {
	h, err := headingGrammar.Parse(p.scanner)
	if err != nil {
		return err
	}
	if p.section = strings.ToLower(h.Section); h.Namespace != nil {
		p.namespace = h.Namespace.Text
	}
	return nil
}

func (p *parser) entry(line statement) error {
	s := p.scanner
	switch p.section {
	case "include":
		return p.level(line)
	case "imports":
		imported, err := importGrammar.Parse(s)
		p.imports = append(p.imports, imported)
		return err
	case "constraints":
		c := new(constraint)
		if !s.Whole(&c.formula) {
			_, err := constraintGrammar.Parse(s) // for its message
			return err
		}
		c.Span, _ = s.Statement()
		p.constraints = append(p.constraints, c)
		return nil
	case "features":
		pos := p.src.Pos(line.Offset)
		depth, err := p.outline.Depth(line.indent, pos)
		if err != nil {
			return err
		}
		if depth%2 == 1 {
			return p.group(depth/2, pos)
		}
		return p.feature(depth/2, pos)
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

func (p *parser) group(level int, pos model.Pos) error {
	line, err := groupGrammar.Parse(p.scanner)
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

func (p *parser) feature(level int, pos model.Pos) error {
	line, err := new(featureLine), error(nil)
	if !p.scanner.Whole(&line.First) {
		if line, err = featureGrammar.Parse(p.scanner); err != nil {
			return err
		}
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
