package acts

import (
	"cmp"
	"fmt"
	"html"
	"slices"
	"strings"

	"github.com/covary/covary/lang/export"
	"github.com/covary/covary/model"
)

// WriteXML returns m as ACTS's graphical interface saves a model.
func WriteXML(m *model.Model) (string, []model.Diagnostic, error) {
	w, err := newWriter(m, "ACTS XML", 0, false)
	if err != nil {
		return "", nil, err
	}
	// Parameters' names are identifiers, and need no escapes.
	w.WriteString(`<?xml version="1.0" encoding="UTF-8"?>` + "\n")
	fmt.Fprintf(w, "<System name=\"%s\">\n  <Parameters>\n", html.EscapeString(cmp.Or(export.OneLine(m.Name), "model")))
	for i := range m.Params {
		p := &m.Params[i]
		fmt.Fprintf(w, "    <Parameter id=\"%d\" name=\"%s\" type=\"%d\">\n", i, p.Name, slices.Index(xmlKinds, p.Kind))
		fmt.Fprintf(w, "      <values>%s</values>\n", valueElements(p, "value", isValid))
		fmt.Fprintf(w, "      <basechoices>%s</basechoices>\n", valueElements(p, "basechoice", func(v *model.Value) bool { return v.Base }))
		fmt.Fprintf(w, "      <invalidValues>%s</invalidValues>\n", valueElements(p, "invalidValue", func(v *model.Value) bool { return !isValid(v) }))
		w.WriteString("    </Parameter>\n")
	}
	w.WriteString("  </Parameters>\n  <OutputParameters/>\n  <Relations>\n")
	for _, r := range m.Relations {
		fmt.Fprintf(w, "    <Relation Strength=\"%d\" Default=\"false\">\n", r.Strength)
		for _, p := range r.Params {
			fmt.Fprintf(w, "      <Parameter name=\"%s\">%s</Parameter>\n", m.Params[p].Name, valueElements(&m.Params[p], "value", isValid))
		}
		w.WriteString("    </Relation>\n")
	}
	w.WriteString("  </Relations>\n  <Constraints>\n")
	for _, c := range w.constraints {
		fmt.Fprintf(w, "    <Constraint text=\"%s\">\n      <Parameters>", attributeText(w.Print(m, c.Expr)))
		for _, p := range c.Expr.Params() {
			w.WriteString(`<Parameter name="` + m.Params[p].Name + `"/>`)
		}
		w.WriteString("</Parameters>\n    </Constraint>\n")
	}
	w.WriteString("  </Constraints>\n")
	if len(m.Tests) > 0 {
		w.testElements()
	}
	w.WriteString("</System>\n")
	return w.String(), w.warnings, nil
}

// attributeText also escapes a tab, which a reader of XML would make a space.
func attributeText(s string) string { return strings.ReplaceAll(html.EscapeString(s), "\t", "&#9;") }

func isValid(v *model.Value) bool { return v.Role == model.Valid }

func valueElements(p *model.Param, tag string, wanted func(*model.Value) bool) (elements []byte) {
	for _, v := range export.Order(p) {
		if wanted(&p.Values[v]) {
			elements = fmt.Appendf(elements, "<%s>%s</%[1]s>", tag, html.EscapeString(spellValue(p, v)))
		}
	}
	return elements
}

func (w *writer) testElements() {
	m := w.model
	w.WriteString("  <Testset doi=\"2\">\n")
	for i, row := range m.Tests {
		fmt.Fprintf(w, "    <Testcase TCNo=\"%d\"><Value>%d</Value>", i, i+1)
		for p, v := range row {
			w.WriteString("<Value>" + html.EscapeString(spellCell(&m.Params[p], v)) + "</Value>")
		}
		w.WriteString("</Testcase>\n")
	}
	w.WriteString("  </Testset>\n  <Header><Value/>")
	for p := range m.Params {
		w.WriteString("<Value>" + m.Params[p].Name + "</Value>")
	}
	w.WriteString("</Header>\n")
}
