package acts

import (
	"slices"
	"strconv"
	"strings"

	"github.com/covary/covary/internal/text"
	"github.com/covary/covary/lang/expr"
	"github.com/covary/covary/model"
)

const parameterForm = "a parameter is written as: name (enum) : a, b, c"

var (
	typeNames = []string{"int", "enum", "boolean", "bool", "integer", "range"}
	typeKinds = []model.Kind{model.Int, model.Enum, model.Bool, model.Bool, model.Int, model.Int}
)

func (r *reader) parameters(lines []text.Span) error { return r.declareLines(lines, false) }
func (r *reader) outputs(lines []text.Span) error    { return r.declareLines(lines, true) }

func (r *reader) declareLines(lines []text.Span, output bool) error {
	var items []item
	for _, line := range lines {
		name, kind, list, typed := cutType(line)
		if !typed {
			var err error
			if name, list, err = r.cutUntyped(line); err != nil {
				return err
			}
		}
		unquoted := item{Span: name}
		unquoted.strip('`', '`')
		p := model.Param{Name: unquoted.Text, Kind: kind, Output: output, Pos: r.Source.Pos(line.Offset)}
		if isClassList(list.Text) {
			if err := r.declareClasses(p, splitClasses(list)); err != nil {
				return err
			}
			continue
		}
		var err error
		if items, err = r.items(items[:0], list); err != nil {
			return err
		}
		if !typed {
			p.Kind = infer(items)
		}
		if slices.ContainsFunc(items, r.isCall) {
			err = r.declareComputed(p, typed, items)
		} else {
			err = r.declare(p, items)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// cutType splits "name (type) : values". A boolean may leave out the colon and values.
func cutType(line text.Span) (name text.Span, kind model.Kind, list text.Span, ok bool) {
	open := -1
	for i := range len(line.Text) {
		if line.Text[i] == '(' {
			open = i
		} else if line.Text[i] == ')' && open >= 0 {
			word, after := line.Slice(open+1, i).Text, line.From(i+1)
			t := slices.IndexFunc(typeNames, func(t string) bool { return strings.EqualFold(t, word) })
			name = line.Slice(0, open)
			if t >= 0 && (strings.HasPrefix(after.Text, ":") || after.Text == "" && !strings.Contains(name.Text, ":")) {
				return name, typeKinds[t], after.From(min(1, len(after.Text))), true
			}
			open = -1
		}
	}
	return name, kind, list, false
}

func (r *reader) cutUntyped(line text.Span) (name, list text.Span, err error) {
	name, list, found := line.Cut(":")
	if end := strings.IndexByte(line.Text[1:], '`') + 2; line.Text[0] == '`' && end > len(name.Text) {
		_, list, found = line.From(end).Cut(":") // the first colon is part of the name
		name = line.Slice(0, end)
	}
	if !found {
		return name, list, r.hinted(line.Offset, parameterForm, "expected a parameter, but this line has no colon")
	}
	if open := strings.LastIndexByte(name.Text, '('); open >= 0 && strings.HasSuffix(name.Text, ")") {
		word := name.Slice(open+1, len(name.Text)-1)
		hint := text.DidYouMean(word.Text, typeNames)
		if hint == "" {
			hint = "the types are enum, int and boolean; if this is part of the name, put the type after it"
		}
		return name, list, r.hinted(word.Offset, hint, "unknown type %q", word.Text)
	}
	return name, list, nil
}

// isClassList recognises CCM's groups, {a, b}, {c}, and intervals, (*,0], [1,20].
func isClassList(list string) bool {
	if strings.HasPrefix(list, "{") && strings.HasSuffix(list, "}") {
		first, _, _ := strings.Cut(list, "}")
		return strings.Contains(first, ",") || strings.Count(list, "{") > 1
	}
	end := strings.IndexAny(list, ")]")
	if end < 0 || list[0] != '(' && list[0] != '[' {
		return false
	}
	isBound := func(s string) bool {
		_, ok := expr.Float(strings.TrimSpace(s))
		return ok || strings.TrimSpace(s) == "*"
	}
	low, high, _ := strings.Cut(list[1:end], ",")
	return isBound(low) && isBound(high)
}

// infer gives the type of a parameter that names none. A number with a leading
// zero or a plus sign is taken for a code.
func infer(items []item) model.Kind {
	integers, truths := true, len(items) == 2
	for _, it := range items {
		n, _, isInteger := it.bounds()
		_, isTruth := expr.Truth(it.Text)
		integers = integers && isInteger && !it.quoted && strings.HasPrefix(it.Text, strconv.FormatInt(n, 10))
		truths = truths && isTruth && !it.quoted && !it.invalid
	}
	switch {
	case integers:
		return model.Int
	case truths:
		return model.Bool
	}
	return model.Enum
}

// declare gives p its values and adds it to the model.
func (r *reader) declare(p model.Param, items []item) error {
	fill := r.fillValues
	if p.Kind == model.Bool {
		fill = r.fillTruths
	}
	if err := fill(&p, items); err != nil {
		return err
	}
	return r.Declare(p)
}

func (r *reader) fillValues(p *model.Param, items []item) error {
	p.Values = make([]model.Value, 0, len(items))
	for _, it := range items {
		if it.base && it.invalid {
			return r.Source.Errorf(it.Offset, "an invalid value cannot be a base choice")
		}
		from, value := len(p.Values), model.Value{Text: it.Text, Base: it.base}
		if p.Kind == model.Enum {
			p.Values = append(p.Values, value)
		} else if first, last, ok := it.bounds(); !ok {
			return r.hinted(it.Offset, "for other values, use the type enum", "%q is not a whole number that fits in 64 bits", it.Text)
		} else if !strings.Contains(it.Text, "..") {
			value.Int = first
			p.Values = append(p.Values, value)
		} else if err := expr.Range(p, first, last, 1); err != nil {
			return err
		}
		for v := from; it.invalid && v < len(p.Values); v++ {
			p.Values[v].Role = model.Invalid
		}
	}
	if v := expr.Repeated(p, expr.Rules{}); v >= 0 {
		return model.Errorf(p.Pos, "%q lists the value %q twice (letter case does not count)", p.Name, p.Values[v].Text)
	}
	return nil
}

func (r *reader) fillTruths(p *model.Param, items []item) error {
	p.Values = model.BoolValues()
	var listed [2]int
	for _, it := range items {
		truth, ok := expr.Truth(it.Text)
		if !ok || it.invalid {
			return r.hinted(it.Offset, "for other values, or invalid ones, use the type enum", "a boolean has the values true and false, both valid")
		}
		v := model.False
		if truth {
			v = model.True
		}
		listed[v]++
		p.Values[v].Base = it.base
		p.Written = append(p.Written, it.Text)
	}
	if len(items) > 0 && listed != [2]int{1, 1} {
		d := model.Errorf(p.Pos, "the boolean %q must list true and false, once each", p.Name)
		d.Hint = "to fix its value, add a constraint"
		return d
	}
	return nil
}

// group reads pairs of lines that each stand for several parameters alike.
func (r *reader) group(lines []text.Span) error {
	const form = `[Group] holds pairs of lines: "Num of Params: 3", then "Domain Size: 2"`
	keys := [2]string{"Num of Params", "Domain Size"}
	for pair := range slices.Chunk(lines, 2) {
		var counts [2]int64
		for _, line := range pair {
			key, value, _ := line.Cut(":")
			k := slices.IndexFunc(keys[:], func(k string) bool { return strings.EqualFold(k, key.Text) })
			n, ok := expr.Integer(value.Text)
			if k < 0 || !ok || n < 1 || counts[k] > 0 || len(pair) < 2 {
				return r.hinted(line.Offset, form, "cannot read this line of a group")
			}
			counts[k] = n
		}
		like := model.Param{Name: "P" + strconv.Itoa(len(r.Model.Params)), Pos: r.Source.Pos(pair[0].Offset)}
		if err := expr.Range(&like, 0, counts[1]-1, 1); err != nil {
			return err
		}
		items := make([]item, len(like.Values))
		for v := range items {
			items[v].Text = "v" + like.Values[v].Text
		}
		for range counts[0] {
			if err := r.declare(model.Param{Name: "P" + strconv.Itoa(len(r.Model.Params)), Pos: like.Pos}, items); err != nil {
				return err
			}
		}
	}
	return nil
}
