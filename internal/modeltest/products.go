package modeltest

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/covary/covary/internal/text"
	"github.com/covary/covary/model"
)

// Products lists the valid rows of a product line, sorted and joined by " | ".
// A row is written as its selected features, and name=value for other parameters that apply.
func Products(m *model.Model) string {
	var products []string
	for _, row := range ValidRows(m) {
		var words []string
		for p, v := range row {
			switch param := &m.Params[p]; {
			case param.Kind == model.Bool && v == model.True:
				words = append(words, param.Name)
			case param.Kind != model.Bool && param.Values[v].Role != model.NotApplicable:
				words = append(words, param.Name+"="+param.Values[v].Text)
			}
		}
		products = append(products, strings.Join(words, " "))
	}
	slices.Sort(products)
	return strings.Join(products, " | ")
}

// Reader is the reader of one format.
type Reader func(*text.Source) (*model.Model, error)

// Must reads a model from a file named "m".
func (read Reader) Must(t *testing.T, content string) *model.Model {
	t.Helper()
	m, err := read(&text.Source{Name: "m", Text: content})
	if err != nil {
		t.Fatalf("%v\nin\n%s", err, content)
	}
	return m
}

// Refuses checks that each content gives an error that starts with its text.
func (read Reader) Refuses(t *testing.T, faults map[string]string) {
	t.Helper()
	for content, want := range faults {
		if _, err := read(&text.Source{Name: "m", Text: content}); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%.200q\n got %v\nwant %s", content, err, want)
		}
	}
}

// Fuzz checks that any input gives a model that can be evaluated and printed, or a fault with its line.
func (read Reader) Fuzz(f *testing.F, seeds ...string) {
	for _, seed := range seeds {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		src, err := text.NewSource("m", data)
		if err != nil {
			return
		}
		m, err := read(src)
		if _, limit := errors.AsType[*model.LimitError](err); limit {
			return
		}
		if err != nil {
			if d, ok := errors.AsType[*model.Diagnostic](err); !ok || d.Pos.Line == 0 {
				t.Fatalf("a fault without a line: %v", err)
			}
			return
		}
		row := make(model.Row, len(m.Params))
		for _, c := range m.Constraints {
			m.Range(c.Expr)
			m.Holds(c.Expr, row)
			m.Format(c.Expr)
		}
	})
}
