package ctwedge

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/covary/covary/lang/export"
	"github.com/covary/covary/model"
)

var keywords = []string{"model", "parameters", "constraints", "boolean", "step", "true", "false", "and", "or", "not"}

func isWord(s string) bool {
	return export.IsIdentifier(s) && !slices.ContainsFunc(keywords, func(k string) bool { return strings.EqualFold(k, s) })
}

type writer struct {
	export.Target
	strings.Builder
	names  map[string]bool
	ranges []bool // which parameters are written as one
}

// Write returns m as a CTWedge model.
func Write(m *model.Model) (string, []model.Diagnostic, error) {
	w := &writer{names: map[string]bool{}, ranges: make([]bool, len(m.Params))}
	w.Target = export.Target{Name: "CTWedge", Signs: export.CSigns, Computes: w.computes, Param: export.BareName, Setting: w.setting}
	w.Signs[model.OpIff] = "<=>"
	warnings, err := w.Check(m)
	if err != nil {
		return "", nil, err
	}
	for _, p := range m.Params {
		if w.names[p.Name] = true; !isWord(p.Name) {
			return "", nil, w.Refusef(p.Pos, "the name %q", p.Name)
		}
	}
	name := m.Name
	if !isWord(name) {
		name = "Converted"
	}
	w.WriteString("Model " + name + "\n\nParameters:\n")
	for i := range m.Params {
		if err := w.parameter(&m.Params[i], &w.ranges[i]); err != nil {
			return "", nil, err
		}
	}
	constraints, err := w.Lower(m, m.Constraints)
	if err != nil {
		return "", nil, err
	}
	for i, c := range constraints {
		if i == 0 {
			w.WriteString("\nConstraints:\n")
		}
		w.WriteString("  # " + w.Print(m, c.Expr) + " #\n")
	}
	return w.String(), warnings, nil
}

func (w *writer) parameter(p *model.Param, isRange *bool) error {
	domain, step := "Boolean", rangeStep(p)
	if *isRange = step > 0; *isRange {
		domain = fmt.Sprintf("[%d .. %d]", p.Values[0].Int, p.Values[len(p.Values)-1].Int)
		if step > 1 {
			domain += fmt.Sprint(" step ", step)
		}
	} else if p.Kind != model.Bool {
		list := make([]string, len(p.Values))
		for v := range list {
			if list[v] = w.value(p, v); !export.IsTrimmedLine(list[v]) {
				return w.Refusef(p.Pos, "the value %q of %q", p.Values[v].Text, p.Name)
			}
		}
		domain = "{" + strings.Join(list, ", ") + "}"
	}
	w.WriteString("  " + p.Name + " : " + domain + "\n")
	return nil
}

// rangeStep returns the step by which p's values ascend, or zero if they are no range.
func rangeStep(p *model.Param) int64 {
	if p.Kind != model.Int || len(p.Values) < 2 {
		return 0
	}
	step := p.Values[1].Int - p.Values[0].Int
	for v, value := range p.Values {
		if value.Text != strconv.FormatInt(value.Int, 10) || v > 0 && (value.Int < p.Values[v-1].Int || value.Int-p.Values[v-1].Int != step) {
			return 0
		}
	}
	return max(step, 0)
}

// computes keeps arithmetic to what CTWedge is known to mean by it: a list of
// numbers is an enumeration there, and its grammar leaves rounding open.
func (w *writer) computes(m *model.Model, term *model.Expr) bool {
	switch term.Op {
	case model.OpParam:
		return w.ranges[term.Param]
	case model.OpDiv, model.OpMod:
		dividend, _, _ := m.Range(term.Args[0])
		divisor, _, _ := m.Range(term.Args[1])
		return dividend >= 0 && divisor > 0
	}
	return true
}

func (w *writer) value(p *model.Param, v int) string {
	if s := p.Values[v].Text; p.Kind == model.Enum && (!isWord(s) || w.names[s]) {
		return export.Quote(s, `"`, `"`)
	}
	return p.Values[v].Text
}

func (w *writer) setting(p *model.Param, value int, holds bool) string {
	return w.Equality(p, w.value(p, value), holds)
}
