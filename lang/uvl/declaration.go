package uvl

import (
	"slices"
	"strings"

	"github.com/covary/covary/internal/text"
	"github.com/covary/covary/lang/expr"
	"github.com/covary/covary/model"
)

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
		for _, c := range a.Constraints {
			written := text.Span{Text: p.src.Text}.Slice(c.Pos.Offset, c.EndPos.Offset)
			p.constraints = append(p.constraints, &constraint{written, c.Formula})
		}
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
