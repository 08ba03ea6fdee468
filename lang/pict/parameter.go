package pict

import (
	"cmp"
	"slices"
	"strings"

	"github.com/covary/covary/internal/text"
	"github.com/covary/covary/lang/expr"
	"github.com/covary/covary/model"
)

// entry is a value, and how it was written.
type entry struct {
	model.Value
	offset int
	suffix string // the weight in parentheses, with the blanks before it
}

func (r *reader) parameter(line text.Span) error {
	name, list, found := line.Cut(":")
	if !found {
		name, list, found = line.Cut(r.separator)
	}
	if !found || list.Text == "" {
		d := r.Source.Errorf(line.Offset, "expected a parameter and its values")
		d.Hint = "a parameter is written on one line as: name: a" + r.separator + " b"
		return d
	}
	p := model.Param{Name: name.Text, Output: strings.HasPrefix(name.Text, "$"), Pos: r.Source.Pos(line.Offset)}
	if bare, order := cutOrder(name); order > 0 {
		p.Name = bare.Text
		r.orders = append(r.orders, model.Relation{Name: p.Name, Strength: order, Pos: p.Pos})
	}
	var entries []entry
	for written := range list.Split(r.separator) {
		if entries = r.appendEntries(entries, written); len(entries) > model.MaxValues {
			return model.Limitf(p.Pos, "%q has more than %d values; list those that matter", p.Name, model.MaxValues)
		}
	}
	var err error
	if p.Values, err = r.distinct(entries); err != nil {
		return err
	}
	r.dropTakenAliases(&p)
	r.setKind(&p)
	return r.Declare(p)
}

// cutOrder splits "name @ 3"; the order is zero if there is none.
func cutOrder(name text.Span) (bare text.Span, order int) {
	bare, digits, _ := name.Cut("@")
	if n, ok := expr.Integer(digits.Text); ok && n > 0 {
		return bare, int(min(n, model.MaxParams))
	}
	return name, 0
}

// appendEntries adds one value, or all those of the parameter that <Name> refers to.
func (r *reader) appendEntries(entries []entry, written text.Span) []entry {
	s := written.Text
	if strings.HasPrefix(s, "<") && strings.HasSuffix(s, ">") {
		if p := r.Find(s[1 : len(s)-1]); p >= 0 {
			for _, value := range r.Model.Params[p].Values {
				entries = append(entries, entry{Value: value, offset: written.Offset})
			}
			return entries
		}
		const searched = 1000 // parameters; <none> is a common value, and must stay cheap
		if len(r.Model.Params) <= searched {
			if hint := r.DidYouMean(s[1 : len(s)-1]); hint != "" {
				r.Warnf(written.Offset, "%s names no earlier parameter, so it is a value itself; %s", s, hint)
			}
		}
	}
	e := entry{offset: written.Offset}
	names, weight := cutWeight(s)
	e.Weight, e.suffix = weight, s[len(names):]
	first, aliases, found := strings.Cut(names, r.alias)
	if found {
		for alias := range strings.SplitSeq(aliases, r.alias) {
			e.Aliases = append(e.Aliases, strings.TrimSpace(alias))
		}
	}
	if rest, negative := strings.CutPrefix(first, r.negative); negative {
		first, e.Role = rest, model.Invalid
	}
	if e.Text = strings.TrimSpace(first); s == "" {
		r.Warnf(written.Offset, "an empty value stands here, and counts as it does in PICT")
	}
	if strings.Contains(s, " #") {
		r.Warnf(written.Offset, "%q is all one value: a comment needs a line of its own", s)
	}
	return append(entries, e)
}

// cutWeight splits "name (3)"; the weight is zero if there is none.
func cutWeight(value string) (names string, weight float64) {
	if open := strings.LastIndexByte(value, '('); open >= 0 && strings.HasSuffix(value, ")") {
		if w, ok := expr.Float(strings.TrimSpace(value[open+1 : len(value)-1])); ok && w >= 1 {
			return strings.TrimSpace(value[:open]), w
		}
	}
	return value, 0
}

// distinct returns values that a suite can tell apart. PICT would print both
// f(1) and f(2) as f, and counts a repeated value twice.
func (r *reader) distinct(entries []entry) ([]model.Value, error) {
	suffixes, clashes := map[string]string{}, map[string]bool{}
	for _, e := range entries {
		if suffix, seen := suffixes[e.Text]; seen && suffix != e.suffix {
			_, isNumber := expr.Float(e.Text)
			clashes[e.Text] = !isNumber
		}
		suffixes[e.Text] = e.suffix
	}
	values, positions := make([]model.Value, 0, len(entries)), map[string]int{}
	for _, e := range entries {
		if e.suffix != "" && (clashes[e.Text] || e.Text == "") {
			e.Text, e.Weight = e.Text+e.suffix, 0
			r.Warnf(e.offset, "%q is kept whole; PICT would take its number for a weight", e.Text)
		} else if strings.HasPrefix(e.suffix, "(") {
			r.Warnf(e.offset, "%s%s is the value %q with a weight, as in PICT; a blank before the weight says that you mean it", e.Text, e.suffix, e.Text)
		}
		v, seen := positions[e.Text]
		if seen && values[v].Role != e.Role {
			return nil, r.Source.Errorf(e.offset, "%q is listed as both valid and negative", e.Text)
		}
		if seen {
			values[v].Weight = cmp.Or(values[v].Weight, 1) + cmp.Or(e.Weight, 1)
			values[v].Aliases = slices.Concat(values[v].Aliases, e.Aliases)
			r.Warnf(e.offset, "%q is listed again, which only adds to its weight", e.Text)
			continue
		}
		positions[e.Text] = len(values)
		values = append(values, e.Value)
	}
	return values, nil
}

// dropTakenAliases leaves out an alias that a suite would show as another value.
func (r *reader) dropTakenAliases(p *model.Param) {
	if !slices.ContainsFunc(p.Values, func(v model.Value) bool { return v.Aliases != nil }) {
		return
	}
	owner := map[string]int{}
	for v := range p.Values {
		owner[p.Values[v].Text] = v
	}
	for v := range p.Values {
		var kept []string
		for _, alias := range p.Values[v].Aliases {
			if other, taken := owner[alias]; taken && other != v {
				r.Model.Warnings = append(r.Model.Warnings, *model.Errorf(p.Pos, "%q already stands for %q, so it is no alias of %q", alias, p.Values[other].Text, p.Values[v].Text))
				continue
			}
			owner[alias], kept = v, append(kept, alias)
		}
		p.Values[v].Aliases = kept
	}
}

// setKind makes a parameter of different whole numbers an Int, and one of
// plain true and false a Bool.
func (r *reader) setKind(p *model.Param) {
	integers, truths := true, len(p.Values) == 2
	numbers := map[float64]string{}
	for v := range p.Values {
		value := &p.Values[v]
		var whole bool
		value.Int, whole = expr.Integer(value.Text)
		integers = integers && whole
		truths = truths && (value.Text == "true" || value.Text == "false") && value.Role == model.Valid && value.Weight == 0 && value.Aliases == nil
		if f, ok := expr.Float(value.Text); ok {
			if other, seen := numbers[f]; seen {
				r.Model.Warnings = append(r.Model.Warnings, *model.Errorf(p.Pos, "%s and %s stay different values of %q; PICT's constraints would take them for one number", other, value.Text, p.Name))
				integers = false
			}
			numbers[f] = value.Text
		}
	}
	switch {
	case integers:
		p.Kind = model.Int
	case truths:
		p.Kind, p.Written, p.Values = model.Bool, []string{p.Values[0].Text, p.Values[1].Text}, model.BoolValues()
	default:
		for v := range p.Values {
			p.Values[v].Int = 0
		}
	}
}
