package acts

import (
	"errors"
	"slices"
	"strings"

	"github.com/covary/covary/internal/text"
	"github.com/covary/covary/internal/xmltree"
	"github.com/covary/covary/model"
)

// xmlKinds lists the kinds by their code in XML.
var xmlKinds = []model.Kind{model.Int, model.Enum, model.Bool}

// xmlChildren says what the elements that give a model its meaning may hold.
var xmlChildren = []struct {
	parent   string
	children []string
}{
	{"System", []string{"Parameters", "OutputParameters", "Relations", "Constraints", "Testset", "Header", "Stat-Data", "Graph-Data"}},
	{"Parameters", []string{"Parameter"}},
	{"OutputParameters", []string{"Parameter"}},
	{"Parameter", []string{"values", "basechoices", "invalidValues", "value"}},
	{"values", []string{"value"}},
	{"basechoices", []string{"basechoice"}},
	{"invalidValues", []string{"invalidValue"}},
	{"Relations", []string{"Relation"}},
	{"Relation", []string{"Parameter"}},
	{"Constraints", []string{"Constraint"}},
	{"Testset", []string{"Testcase"}},
}

// DetectXML reports whether content is an ACTS model in XML.
func DetectXML(content string) bool { return xmltree.RootName(content) == "System" }

// ReadXML parses a model as ACTS's graphical interface saves it.
func ReadXML(src *text.Source) (*model.Model, error) {
	root, err := xmltree.Parse(src)
	if err != nil {
		return nil, err
	}
	if root.Name != "System" {
		return nil, src.Errorf(root.Offset, "expected <System>, found <%s>", root.Name)
	}
	r := newReader(src, &model.Model{Name: attribute(root, "name").Text})
	if err := r.checkElements(root); err != nil {
		return nil, err
	}
	for _, part := range []struct {
		path []string
		read func(*xmltree.Element) error
	}{
		{[]string{"Parameters", "Parameter"}, func(e *xmltree.Element) error { return r.xmlParameter(e, false) }},
		{[]string{"OutputParameters", "Parameter"}, func(e *xmltree.Element) error { return r.xmlParameter(e, true) }},
		{[]string{"Relations"}, r.xmlRelations},
		{[]string{"Constraints", "Constraint"}, r.xmlConstraint},
		{nil, r.xmlTests},
	} {
		for _, e := range root.Find(part.path...) {
			if err := part.read(e); err != nil {
				return nil, err
			}
		}
	}
	return r.Model, nil
}

// checkElements refuses an element that would otherwise be passed over.
func (r *reader) checkElements(e *xmltree.Element) error {
	for _, rule := range xmlChildren {
		if rule.parent != e.Name {
			continue
		}
		for _, child := range e.Children {
			if !slices.Contains(rule.children, child.Name) {
				return r.hinted(child.Offset, text.DidYouMean(child.Name, rule.children), "<%s> does not belong in <%s>", child.Name, e.Name)
			}
			if err := r.checkElements(child); err != nil {
				return err
			}
		}
	}
	return nil
}

// attribute returns an attribute's value, or an empty span at the element.
func attribute(e *xmltree.Element, name string) text.Span {
	if a, ok := e.Attr(name); ok {
		return text.Span{Text: strings.TrimSpace(a.Value), Offset: a.Offset}
	}
	return text.Span{Offset: e.Offset}
}

func contents(elements []*xmltree.Element) []text.Span {
	spans := make([]text.Span, len(elements))
	for i, e := range elements {
		spans[i] = text.Span{Text: strings.TrimSpace(e.Text), Offset: e.Offset}
	}
	return spans
}

func (r *reader) xmlParameter(e *xmltree.Element, output bool) error {
	var items []item
	for _, value := range contents(e.Find("values", "value")) {
		items = append(items, item{Span: value})
	}
	for _, base := range contents(e.Find("basechoices", "basechoice")) {
		if base.Text == "" {
			continue // older versions write an empty one
		}
		v := slices.IndexFunc(items, func(it item) bool { return strings.EqualFold(it.Text, base.Text) })
		if v < 0 {
			return r.Source.Errorf(base.Offset, "the base choice %q is not among the valid values", base.Text)
		}
		items[v].base = true
	}
	for _, value := range contents(e.Find("invalidValues", "invalidValue")) {
		if value.Text != "" {
			items = append(items, item{Span: value, invalid: true})
		}
	}
	p := model.Param{Name: attribute(e, "name").Text, Output: output, Pos: r.Source.Pos(e.Offset)}
	switch code := attribute(e, "type"); code.Text {
	case "0", "1", "2":
		p.Kind = xmlKinds[code.Text[0]-'0']
	case "3", "4":
		return r.declareClasses(p, contents(e.Find("values", "value")))
	case "":
		p.Kind = infer(items)
	default:
		return r.hinted(code.Offset, "the types are 0 (int), 1 (enum) and 2 (boolean)", "unknown type %q", code.Text)
	}
	return r.declare(p, items)
}

func (r *reader) xmlRelations(list *xmltree.Element) error {
	for _, e := range list.Children {
		strength := attribute(e, "Strength")
		// ACTS saves its default of pairs as a relation. Alone, that must not overrule the strength asked for.
		if len(list.Children) == 1 && strength.Text == "2" && strings.EqualFold(attribute(e, "Default").Text, "true") {
			break
		}
		names := make([]text.Span, len(e.Children))
		for i, param := range e.Children {
			names[i] = attribute(param, "name")
		}
		if err := r.relation("", e.Offset, names, strength); err != nil {
			return err
		}
	}
	return nil
}

// xmlConstraint reads the decoded text as a source of its own, and then moves places back to the file.
func (r *reader) xmlConstraint(e *xmltree.Element) error {
	written, ok := e.Attr("text")
	if !ok {
		return r.Source.Errorf(e.Offset, `this constraint has no attribute text="..."`)
	}
	file, warned := r.Source, len(r.Model.Warnings)
	r.Source = &text.Source{Text: strings.ReplaceAll(written.Value, "\n", " ")}
	r.scanner.Source = r.Source
	err := r.constraint(text.Span{Text: r.Source.Text}.From(0))
	r.Source, r.scanner.Source = file, file

	move := func(pos *model.Pos) {
		*pos = file.Pos(written.Offset + encodedLength(file.Text[written.Offset:], pos.Col-1))
	}
	for i := warned; i < len(r.Model.Warnings); i++ {
		move(&r.Model.Warnings[i].Pos)
	}
	if d, ok := errors.AsType[*model.Diagnostic](err); ok {
		move(&d.Pos)
	} else if limit, ok := errors.AsType[*model.LimitError](err); ok {
		move(&limit.Pos)
	} else {
		move(&r.Model.Constraints[len(r.Model.Constraints)-1].Pos)
	}
	return err
}

// encodedLength returns how many bytes of XML spell its first n characters.
func encodedLength(xml string, n int32) int {
	const longestEntity = len("&#x10FFFF;")
	entityEnd := 0
	for i, c := range xml {
		if i < entityEnd {
			continue
		}
		if n--; n < 0 {
			return i
		}
		if c == '&' {
			entityEnd = i + strings.IndexByte(xml[i:min(i+longestEntity, len(xml))], ';') + 1
		}
	}
	return len(xml)
}

// xmlTests reads the saved tests. The first cell of each, and of the header, is for a row number.
func (r *reader) xmlTests(root *xmltree.Element) error {
	tests := root.Find("Testset", "Testcase")
	if len(tests) == 0 {
		return nil
	}
	t := r.newTests()
	if err := t.checkSize(tests[0].Offset, len(tests)); err != nil {
		return err
	}
	if names := contents(root.Find("Header", "Value")); len(names) > 1 {
		if err := t.name(names[1:]); err != nil {
			return err
		}
	}
	for _, e := range tests {
		cells := contents(e.Children)
		if err := t.add(e.Offset, cells[min(1, len(cells)):]); err != nil {
			return err
		}
	}
	return nil
}
