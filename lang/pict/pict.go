// Package pict reads and writes the models of Microsoft's PICT.
package pict

import (
	"cmp"
	"slices"
	"strings"

	"github.com/covary/covary/internal/text"
	"github.com/covary/covary/lang/expr"
	"github.com/covary/covary/model"
)

// Options are the switches of PICT that change how a model is read.
type Options struct {
	ValueSeparator rune // /d; a comma when zero
	AliasSeparator rune // /a; '|' when zero
	NegativePrefix rune // /n; '~' when zero
	CaseSensitive  bool // /c
}

type reader struct {
	*expr.Scope
	separator, alias, negative string
	orders                     []model.Relation // of single parameters, still without their Params
}

// Detect reports whether content starts with a line that could be a parameter.
// Many files do, so other formats should be tried first.
func Detect(content string) bool {
	for line := range (&text.Source{Text: content}).Lines() {
		if !isComment(line) {
			return strings.ContainsAny(line.Text, ":,") && !strings.ContainsAny(line.Text[:1], "<{[")
		}
	}
	return false
}

func isComment(line text.Span) bool { return line.Text[0] == '#' }

// Read parses a PICT model.
func Read(src *text.Source, opts Options) (*model.Model, error) {
	rules := expr.Rules{IgnoreNameCase: !opts.CaseSensitive, ExactValues: opts.CaseSensitive, Loose: true}
	r := &reader{
		Scope:     expr.NewScope(src, &model.Model{}, rules),
		separator: string(cmp.Or(opts.ValueSeparator, ',')),
		alias:     string(cmp.Or(opts.AliasSeparator, '|')),
		negative:  string(cmp.Or(opts.NegativePrefix, '~')),
	}
	var subModels []text.Span
	var constraints text.Span
	for line := range src.Lines() {
		if isComment(line) {
			continue
		}
		if r.startsConstraint(line.Text) {
			constraints = text.Span{Text: src.Text[line.Offset:], Offset: line.Offset}
			break
		}
		if line.Text[0] == '{' {
			subModels = append(subModels, line)
		} else if err := r.parameter(line); err != nil {
			return nil, err
		}
	}
	for _, line := range subModels {
		if err := r.subModel(line); err != nil {
			return nil, err
		}
	}
	r.addOrders()
	return r.Model, r.constraints(constraints)
}

// startsConstraint tells the first constraint from a parameter with a name such as "If set".
func (r *reader) startsConstraint(line string) bool {
	line = strings.ToUpper(line)
	if !strings.Contains(line, ":") && (strings.Contains(line, " THEN ") || strings.HasSuffix(line, ";") && r.separator != ";") {
		return true
	}
	for rest := ""; rest != line; {
		rest, line = line, strings.TrimLeft(strings.TrimPrefix(strings.TrimPrefix(line, "IF"), "NOT"), "( \t")
	}
	return line == "" || line[0] == '[' || strings.HasPrefix(line, "ISNEGATIVE(") || strings.HasPrefix(line, "ISPOSITIVE(")
}

func (r *reader) subModel(line text.Span) error {
	list, after, closed := line.From(1).Cut("}")
	order, ok := expr.Integer(strings.TrimSpace(strings.TrimPrefix(after.Text, "@")))
	if !closed || after.Text != "" && (!ok || after.Text[0] != '@') {
		d := r.Source.Errorf(after.Offset, "cannot read this sub-model")
		d.Hint = "a sub-model is written as: { A, B, C } @ 2"
		return d
	}
	// PICT takes commas here whatever the value separator is, and that separator too.
	separator := ","
	if strings.Contains(list.Text, r.separator) {
		separator = r.separator
	}
	var params []int
	listed := map[int]bool{}
	for name := range list.Split(separator) {
		p, err := r.Param(name)
		if err != nil {
			return err
		}
		if listed[p] {
			r.Warnf(name.Offset, "%q is listed twice, and counts once", name.Text)
		} else {
			listed[p], params = true, append(params, p)
		}
	}
	if ok && (order < 1 || order > int64(len(params))) {
		return r.Source.Errorf(after.Offset, "the order must be from 1 to the number of parameters listed, %d", len(params))
	}
	r.Model.SubModels = append(r.Model.SubModels, model.Relation{Params: params, Strength: int(order), Pos: r.Source.Pos(line.Offset)})
	return nil
}

// addOrders makes the highest order that a single parameter asks for a relation
// of all parameters. That covers all that PICT would, and perhaps more.
func (r *reader) addOrders() {
	if len(r.orders) == 0 {
		return
	}
	all := slices.MaxFunc(r.orders, func(a, b model.Relation) int { return a.Strength - b.Strength })
	for p := range r.Model.Params {
		if !r.Model.Params[p].Output {
			all.Params = append(all.Params, p)
		}
	}
	if all.Strength = min(all.Strength, len(all.Params)); all.Strength > 1 {
		r.Model.Relations = append(r.Model.Relations, all)
	}
	r.Model.Warnings = append(r.Model.Warnings, *model.Errorf(all.Pos, "a parameter has no order of its own here: all are covered at order %d, or at the suite's if that is higher", all.Strength))
}
