package report

import (
	"encoding/json"
	"encoding/xml"
	"fmt"
	"strings"
	"text/template"

	"github.com/covary/covary/compose"
	"github.com/covary/covary/model"
	"github.com/covary/covary/table"
)

// Record is a test as a template sees it. By name it has strings, integers and
// booleans, and a []Record for each child.
type Record map[string]any

// Records is a suite as a template sees it.
type Records struct {
	Len int
	At  func(i int) Record
}

// inapplicable prints as N/A, and being empty is false in an if.
type inapplicable string

func (inapplicable) String() string               { return model.NotApplicableText }
func (inapplicable) MarshalText() ([]byte, error) { return []byte(model.NotApplicableText), nil }

// FlatRecords presents the rows of a suite.
func FlatRecords(s table.Suite) Records {
	return Records{len(s.Rows), func(i int) Record {
		r := attributes(s.Model, s.Rows[i])
		for _, column := range s.Extra {
			r[column.Name] = computed(column.Cells[i])
		}
		return r
	}}
}

// NestedRecords presents the tests of a structured suite.
func NestedRecords(s *compose.Suite) Records {
	var record func(e *compose.Element) Record
	record = func(e *compose.Element) Record {
		c := &s.Model.Components[e.Component]
		r := attributes(c.Model, e.Row)
		for i, name := range c.Model.Substitutions.Columns() {
			r[name] = computed(e.Cells[i])
		}
		for i, child := range c.Children {
			inner := make([]Record, len(e.Children[i]))
			for j := range inner {
				inner[j] = record(e.Children[i][j])
			}
			r[c.Model.Params[child.Count].Name] = inner
		}
		return r
	}
	return Records{len(s.Tests), func(i int) Record { return record(s.Tests[i]) }}
}

func attributes(m *model.Model, row model.Row) Record {
	r := make(Record, len(row))
	for p, v := range row {
		param := &m.Params[p]
		switch cell, bare := table.Cell(m, p, v); {
		case int(v) == param.Inapplicable():
			r[param.Name] = inapplicable("")
		case !bare:
			r[param.Name] = cell
		case param.Kind == model.Int:
			r[param.Name] = param.Values[v].Int
		default:
			r[param.Name] = v == model.True
		}
	}
	return r
}

// computed types the cell of a substitution, so that "false" does not pass an if.
func computed(cell string) any {
	switch n, err := json.Number(cell).Int64(); {
	case cell == model.NotApplicableText:
		return inapplicable("")
	case cell == "true" || cell == "false":
		return cell == "true"
	case err == nil && fmt.Sprint(n) == cell:
		return n
	}
	return cell
}

func templateFuncs() template.FuncMap {
	return template.FuncMap{
		"xml":   escapeXML,
		"json":  encodeJSON,
		"shell": func(v any) string { return "'" + strings.ReplaceAll(fmt.Sprint(v), "'", `'\''`) + "'" },
		"applies": func(v any) bool {
			_, absent := v.(inapplicable)
			return !absent
		},
		"get": func(r Record, name string) (any, error) {
			if v, ok := r[name]; ok {
				return v, nil
			}
			return nil, fmt.Errorf("there is no column %q", name)
		},
	}
}

// escapeXML refuses what xml.EscapeText would replace without a word.
func escapeXML(v any) (string, error) {
	var b strings.Builder
	plain := fmt.Sprint(v)
	err := xml.EscapeText(&b, []byte(plain))
	if strings.Count(b.String(), "\uFFFD") > strings.Count(plain, "\uFFFD") {
		err = fmt.Errorf("XML has no way to write %q", plain)
	}
	return b.String(), err
}

func encodeJSON(v any) (string, error) {
	var b strings.Builder
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(v)
	return strings.TrimSuffix(b.String(), "\n"), err
}
