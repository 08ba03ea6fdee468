package compose

import (
	"encoding/json/jsontext"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/covary/covary/internal/memory"
	"github.com/covary/covary/internal/text"
	"github.com/covary/covary/model"
	"github.com/covary/covary/table"
)

// IsNested reports whether data starts like a suite that Write wrote: its first object holds an array.
func IsNested(data []byte) bool {
	content, err := text.Decode("", data)
	d := jsontext.NewDecoder(strings.NewReader(content))
	for opening := "[{"; err == nil; {
		var token jsontext.Token
		token, err = d.ReadToken()
		switch kind := byte(token.Kind()); {
		case opening == "":
			if kind == '[' || kind == '}' {
				return kind == '['
			}
		case kind != opening[0]:
			return false
		default:
			opening = opening[1:]
		}
	}
	return false
}

type reader struct {
	*jsontext.Decoder
	source     *text.Source
	components []model.Component
	childAt    [][]int
	matchers   []*table.Matcher
	count      int // of the elements so far
	room       memory.Gauge
}

// Read reads what Write writes, for a structured model. The name appears in messages.
// A child that is left out has no elements, and an attribute that is left out is free.
func Read(name string, data []byte, m *model.Model) (*Suite, error) {
	src, err := text.NewSource(name, data)
	if err != nil {
		return nil, err
	}
	if len(m.Components) == 0 {
		return nil, model.Errorf(model.Pos{}, "the model has no components")
	}
	r := reader{Decoder: jsontext.NewDecoder(strings.NewReader(src.Text)), source: src, components: m.Components, childAt: childrenAt(m.Components)}
	for _, c := range m.Components {
		r.matchers = append(r.matchers, table.NewMatcher(c.Model))
	}
	tests, err := r.elements(0)
	if err == nil && strings.TrimSpace(src.Text[r.InputOffset():]) != "" {
		err = model.Errorf(r.pos(), "there is more after the array of tests")
	}
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		err = src.Errorf(int(syntax.ByteOffset), "a structured suite is nested JSON, and this is not valid JSON: %v", syntax.Err)
	} else if err == io.EOF {
		err = model.Errorf(model.Pos{File: name}, "the file is empty")
	}
	if err != nil {
		return nil, src.Annotate(err)
	}
	return &Suite{Model: m, Tests: tests}, nil
}

// pos returns the place of the end of the last token.
func (r *reader) pos() model.Pos { return r.source.Pos(int(r.InputOffset()) - 1) }

func (r *reader) elements(component int) (all []*Element, err error) {
	for want := jsontext.Kind('['); ; want = '{' {
		token, err := r.ReadToken()
		switch {
		case err != nil || token.Kind() == ']':
			return all, err
		case token.Kind() != want:
			return nil, model.Errorf(r.pos(), "expected an array of objects, one for each %s", r.components[component].Model.Name)
		case want == '{':
			e, err := r.element(component)
			if all = append(all, e); err != nil {
				return nil, err
			}
		}
	}
}

// element reads an object from after its opening brace.
func (r *reader) element(component int) (*Element, error) {
	c := &r.components[component]
	if r.count++; r.count > model.MaxElements {
		return nil, model.Limitf(r.pos(), "the tests hold more than %d elements; split the suite", model.MaxElements)
	}
	if err := r.room.Add(footprint(c), "split the suite"); err != nil {
		return nil, err
	}
	e := &Element{Component: component, Row: model.FreeRow(len(c.Model.Params)), Children: make([][]*Element, len(c.Children)), Pos: r.pos()}
	e.Cells = make([]string, len(c.Model.Substitutions.Columns()))
	for {
		token, err := r.ReadToken()
		if err == nil && token.Kind() == '}' {
			break
		} else if err == nil {
			err = r.member(e, token.String())
		}
		if err != nil {
			return nil, err
		}
	}
	for i, child := range c.Children {
		count := &c.Model.Params[child.Count]
		v := valueFor(count, int64(len(e.Children[i])))
		if e.Row[child.Count] = uint16(v); v < 0 {
			return nil, model.Errorf(e.Pos, "this %s has %d of %q, a number that line %d of the model does not list", c.Model.Name, len(e.Children[i]), count.Name, count.Pos.Line)
		}
	}
	return e, nil
}

func (r *reader) member(e *Element, name string) (err error) {
	c, matcher := &r.components[e.Component], r.matchers[e.Component]
	column := slices.Index(c.Model.Substitutions.Columns(), name)
	p, known := matcher.Param(name)
	if column < 0 {
		if !known {
			return matcher.UnknownParam(r.pos(), name)
		}
		if child := r.childAt[e.Component][p]; child >= 0 {
			e.Children[child], err = r.elements(c.Children[child].Component)
			return err
		}
	}
	token, err := r.ReadToken()
	switch {
	case err != nil || token.Kind() == 'n':
		return err
	case token.Kind() == '[' || token.Kind() == '{':
		return model.Errorf(r.pos(), "%q is an attribute of %s, so it has a single value", name, c.Model.Name)
	case column >= 0:
		e.Cells[column] = token.String()
	default:
		if v, ok := matcher.Value(p, token.String()); ok {
			e.Row[p] = uint16(v)
		} else if !table.IsFree(token.String()) {
			return matcher.UnknownValue(r.pos(), p, token.String())
		}
	}
	return nil
}

// Flatten returns for each component its elements, wherever they occur, as a flat suite of its own model.
func (s *Suite) Flatten() []*table.Bound {
	flat := make([]*table.Bound, len(s.Model.Components))
	for i, elements := range newCensus(len(flat), s.Tests).elements {
		b := &table.Bound{Model: s.Model.Components[i].Model}
		for _, name := range b.Model.Substitutions.Columns() {
			b.Extra = append(b.Extra, table.Column{Name: name})
		}
		for _, e := range elements {
			b.Rows, b.Places = append(b.Rows, e.Row), append(b.Places, e.Pos)
			for column, cell := range e.Cells {
				b.Extra[column].Cells = append(b.Extra[column].Cells, cell)
			}
		}
		flat[i] = b
	}
	return flat
}
