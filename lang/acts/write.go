package acts

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/covary/covary/internal/text"
	"github.com/covary/covary/lang/export"
	"github.com/covary/covary/model"
	"github.com/covary/covary/table"
)

// Write returns m as a text model that ACTS itself reads.
func Write(m *model.Model) (string, []model.Diagnostic, error) {
	return writeText(newWriter(m, "ACTS", export.Labels, false))
}

// WriteExtended returns m as a text model that uses Covary's additions where it needs them.
func WriteExtended(m *model.Model) (string, []model.Diagnostic, error) {
	return writeText(newWriter(m, "extended ACTS", export.Labels|export.Outputs|export.Weights|export.Environment, true))
}

// textWriter opens a section when it gets the first line for it.
type textWriter struct {
	*writer
	section string
}

func (w *textWriter) line(section, format string, args ...any) {
	if section != w.section {
		w.WriteString("\n[" + section + "]\n")
		w.section = section
	}
	fmt.Fprintf(w, format+"\n", args...)
}

func writeText(shared *writer, err error) (string, []model.Diagnostic, error) {
	if err != nil {
		return "", nil, err
	}
	w, m := textWriter{writer: shared}, shared.model
	w.WriteString("[System]\nName: " + cmp.Or(export.OneLine(m.Name), "model") + "\n")
	for p := range m.Params {
		if err := w.parameter(&m.Params[p]); err != nil {
			return "", nil, err
		}
	}
	for i, r := range m.Relations {
		names := strings.Join(export.Names(m, r.Params, w.spellName), ", ")
		w.line("Relation", "%s : (%s, %d)", cmp.Or(safeLabel(r.Name), "R"+strconv.Itoa(i+1)), names, r.Strength)
	}
	for i, c := range w.constraints {
		w.constraint(c, i+1)
	}
	if err := w.weights(); err != nil {
		return "", nil, err
	}
	w.tests()
	return w.String(), w.warnings, nil
}

func (w *textWriter) parameter(p *model.Param) error {
	var lists [2][]string // valid, then invalid
	for _, v := range export.Order(p) {
		written := spellValue(p, v)
		if !isPlain(written) {
			written = `"` + written + `"`
		}
		if p.Values[v].Base {
			written = "[" + written + "]"
		}
		lists[p.Values[v].Role] = append(lists[p.Values[v].Role], written)
	}
	list := strings.Join(lists[model.Valid], ", ")
	if invalid := lists[model.Invalid]; invalid != nil {
		list += " ; " + strings.Join(invalid, ", ")
	}
	name, section := p.Name, "Parameter"
	if isComment(name) || name[0] == '[' {
		name = "`" + name + "`"
	}
	if p.Output {
		section = "Output"
	}
	if _, _, _, typed := cutType(text.Span{Text: name + " ."}); typed || isClassList(list) {
		return w.Refusef(p.Pos, "the parameter %q, whose line would read as something else", p.Name)
	}
	w.line(section, "%s (%s) : %s", name, [...]string{model.Enum: "enum", model.Bool: "boolean", model.Int: "int"}[p.Kind], list)
	return nil
}

// safeLabel returns a label less the characters that would end or hide it.
func safeLabel(label string) string {
	return strings.TrimLeft(export.OneLine(strings.Map(func(c rune) rune {
		if strings.ContainsRune(":\"'`", c) {
			return ' '
		}
		return c
	}, label)), "-#/[ ")
}

func (w *textWriter) constraint(c model.Constraint, number int) {
	section, label, body := "Constraint", safeLabel(c.Label), w.Print(w.model, c.Expr)
	if c.Environment && w.extended {
		section = "Environment"
	}
	if label == "" && strings.Contains(body, ":") {
		label = "C" + strconv.Itoa(number) // or ACTS would take all before that colon for one
	}
	if label != "" {
		label += ": "
	}
	w.line(section, "%s%s", label, body)
}

func (w *textWriter) weights() error {
	matcher := table.NewMatcher(w.model)
	for i, p := range w.model.Params {
		for j, v := range p.Values {
			if v.Weight == 0 || !w.extended {
				continue
			}
			// Nothing is quoted here, so an equals sign in a name or a value can make it another setting.
			setting := p.Name + " = " + v.Text
			read, err := matcher.Setting(strings.TrimSpace(setting))
			if err != nil || read != (model.Setting{Param: i, Value: j}) || isComment(p.Name) || p.Name[0] == '[' {
				return w.Refusef(p.Pos, "a weight for the value %q of %q", v.Text, p.Name)
			}
			w.line("Weight", "%s : %g", setting, v.Weight)
		}
	}
	return nil
}

func (w *textWriter) tests() {
	m := w.model
	if len(m.Tests) == 0 {
		return
	}
	cells := make([]string, len(m.Params))
	flush := func() {
		for p, cell := range cells {
			if cell != "*" && (!isPlain(cell) || p == 0 && isComment(cell)) {
				cells[p] = `"` + cell + `"`
			}
		}
		w.line("Test Set", "%s", strings.Join(cells, ","))
	}
	for p := range cells {
		cells[p] = m.Params[p].Name
	}
	flush()
	for _, row := range m.Tests {
		for p := range cells {
			cells[p] = spellCell(&m.Params[p], row[p])
		}
		flush()
	}
}

func spellCell(p *model.Param, v uint16) string {
	if v == model.Free {
		return "*"
	}
	return spellValue(p, int(v))
}
