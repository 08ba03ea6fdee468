package pict

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/covary/covary/internal/text"
	"github.com/covary/covary/lang/export"
	"github.com/covary/covary/lang/expr"
	"github.com/covary/covary/model"
)

type writer struct {
	export.Target
	strings.Builder
	numeric map[*model.Param]bool // PICT takes all its values for numbers
}

// Write returns m as a model that PICT reads with its default switches.
func Write(m *model.Model) (string, []model.Diagnostic, error) {
	w := &writer{numeric: map[*model.Param]bool{}}
	w.Target = export.Target{
		Name:  "PICT",
		Holds: export.InvalidValues | export.SubModels | export.Outputs | export.Weights | export.Aliases,
		Signs: [model.OpMod + 1]string{
			model.OpNot: "NOT ", model.OpAnd: "AND", model.OpOr: "OR",
			model.OpEq: "=", model.OpNe: "<>", model.OpLt: "<", model.OpLe: "<=", model.OpGt: ">", model.OpGe: ">=",
		},
		Computes: func(_ *model.Model, term *model.Expr) bool {
			return !term.IsComparison() || term.Args[0].Op == model.OpParam
		},
		Param:   func(p *model.Param) string { return export.Quote(p.Name, "[", "]") },
		Setting: w.setting,
	}
	warnings, err := w.Check(m)
	if err != nil {
		return "", nil, err
	}
	constraints, err := w.Lower(m, m.Constraints)
	if err != nil {
		return "", nil, err
	}
	if err := w.declarations(m, constraints); err != nil {
		return "", nil, err
	}
	for i, c := range constraints {
		if i == 0 {
			w.WriteByte('\n')
		}
		if e := c.Expr; e.Op == model.OpImplies {
			fmt.Fprintf(w, "IF %s THEN %s;\n", w.Print(m, e.Args[0]), w.Print(m, e.Args[1]))
		} else if body := w.Print(m, e); strings.HasPrefix(body, "NOT") {
			w.WriteString("(" + body + ");\n") // PICT would take a first line like this for a parameter
		} else {
			w.WriteString(body + ";\n")
		}
	}
	return w.String(), warnings, nil
}

func (w *writer) declarations(m *model.Model, constraints []model.Constraint) error {
	if name := export.OneLine(m.Name); name != "" {
		w.WriteString("# " + name + "\n\n")
	}
	constrained := make([]bool, len(m.Params))
	for _, c := range constraints {
		c.Expr.Walk(func(e *model.Expr) {
			constrained[e.Param] = constrained[e.Param] || e.Op == model.OpIs || e.Op == model.OpParam
		})
	}
	names := map[string]bool{}
	for i := range m.Params {
		p, key := &m.Params[i], strings.ToLower(m.Params[i].Name)
		if !isName(p) || names[key] {
			return w.Refusef(p.Pos, "the name %q", p.Name)
		}
		if err := w.parameter(p, names, constrained[i]); err != nil {
			return err
		}
		names[key] = true
	}
	for _, s := range m.SubModels {
		list := export.Names(m, s.Params, export.BareName)
		if strings.ContainsAny(strings.Join(list, ""), ",}") {
			return w.Refusef(s.Pos, "a sub-model with these names")
		}
		w.WriteString("\n{ " + strings.Join(list, ", ") + " }")
		if s.Strength > 0 {
			fmt.Fprintf(w, " @ %d", s.Strength)
		}
		w.WriteByte('\n')
	}
	return nil
}

// isName reports whether a line that starts with p's name declares p. On the first line, a byte-order mark would be dropped.
func isName(p *model.Param) bool {
	_, order := cutOrder(text.Span{Text: p.Name})
	return export.IsTrimmedLine(p.Name) && order == 0 && !strings.ContainsAny(p.Name, ":\t") && !strings.ContainsAny(p.Name[:1], "#{<") &&
		!strings.HasPrefix(p.Name, "\ufeff") && p.Output == (p.Name[0] == '$') && !new(reader).startsConstraint(p.Name+":")
}

func (w *writer) parameter(p *model.Param, earlier map[string]bool, constrained bool) error {
	var list []string
	numbers := map[float64]bool{}
	w.numeric[p] = true
	for _, v := range export.Order(p) {
		value := &p.Values[v]
		names := slices.Concat([]string{value.Text}, value.Aliases)
		written := strings.Join(names, " | ")
		_, weight := cutWeight(written)
		reused := strings.HasPrefix(written, "<") && earlier[strings.ToLower(strings.TrimSuffix(written[1:], ">"))]
		odd := func(s string) bool { return !export.IsTrimmedLine(s) || strings.ContainsAny(s, ",|\t") || s[0] == '~' }
		if weight != 0 || reused || slices.ContainsFunc(names, odd) {
			return w.Refusef(p.Pos, "the value %q of %q", value.Text, p.Name)
		}
		if value.Weight != math.Trunc(value.Weight) {
			return w.Refusef(p.Pos, "the weight %g, which is not a whole number", value.Weight)
		}
		if value.Role == model.Invalid {
			written = "~" + written
		}
		if value.Weight != 0 {
			written += fmt.Sprintf(" (%.0f)", value.Weight)
		}
		list = append(list, written)
		f, ok := expr.Float(value.Text)
		numbers[f], w.numeric[p] = true, w.numeric[p] && ok
	}
	if constrained && (w.numeric[p] && len(numbers) < len(p.Values) || expr.Repeated(p, expr.Rules{}) >= 0) {
		return w.Refusef(p.Pos, "constraints on %q, for it cannot tell all of its values apart", p.Name)
	}
	w.WriteString(p.Name + ": " + strings.Join(list, ", ") + "\n")
	return nil
}

func (w *writer) setting(p *model.Param, value int, holds bool) string {
	if w.numeric[p] {
		return w.Equality(p, strings.TrimSuffix(p.Values[value].Text, "."), holds) // "1." is no number in a constraint
	}
	return w.Equality(p, export.Quote(p.Values[value].Text, `"`, `"`), holds)
}
