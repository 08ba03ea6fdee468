package table

import (
	"slices"
	"strconv"
	"strings"

	"github.com/covary/covary/internal/text"
	"github.com/covary/covary/model"
)

// Matcher finds a model's parameters and values by the text that people write
// for them. The exact text wins; otherwise blanks around it and letter case
// count for nothing, unless that leaves a choice. It is not safe for concurrent use.
type Matcher struct {
	model  *model.Model
	params spellings
	values []spellings // made when first needed
}

// NewMatcher returns a Matcher for m.
func NewMatcher(m *model.Model) *Matcher {
	matcher := &Matcher{model: m, params: newSpellings(len(m.Params)), values: make([]spellings, len(m.Params))}
	for p := range m.Params {
		matcher.params.add(m.Params[p].Name, p)
	}
	return matcher
}

// Param returns the position of the parameter with this name.
func (m *Matcher) Param(name string) (int, bool) { return m.params.find(name) }

// Value returns the position of a value of parameter p. It also takes an alias,
// PICT's ~ before an invalid value, 7.0 or 007 for 7, and 1, yes, y, on and +
// for true, with their opposites.
func (m *Matcher) Value(p int, cell string) (int, bool) {
	param := &m.model.Params[p]
	if param.Kind == model.Bool {
		return boolean(cell)
	}
	if m.values[p].exact == nil {
		m.values[p] = newSpellings(len(param.Values))
		for v, value := range param.Values {
			m.values[p].add(value.Text, v)
		}
		for v, class := range param.Classes {
			for _, member := range class.Members {
				m.values[p].add(member, v)
			}
		}
		for v, value := range param.Values {
			for _, alias := range value.Aliases {
				m.values[p].add(alias, v)
			}
			if bare := strings.Trim(value.Text, `"`); !IsFree(bare) { // PICT writes a value's own quotes unescaped
				m.values[p].add(bare, v)
			}
		}
	}
	if v, ok := m.values[p].find(cell); ok {
		// A free cell stands only for a value that is exactly its text, not for " * " or " ".
		return v, !IsFree(cell) || hasValue(param, cell) || hasValue(param, strings.TrimSpace(cell))
	}
	cell = strings.TrimSpace(cell)
	if param.Classes != nil {
		return m.class(p, cell)
	}
	if v, ok := boolean(cell); ok && param.IsTruth(v) {
		return v, true
	}
	if rest, marked := strings.CutPrefix(cell, "~"); marked {
		v, ok := m.values[p].find(rest)
		return v, ok && param.Values[v].Role == model.Invalid
	}
	if v, ok := m.values[p].exact[respelt(cell)]; ok {
		return v, true
	}
	if n, ok := integer(cell); ok && param.Kind == model.Int {
		v := slices.IndexFunc(param.Values, func(v model.Value) bool { return v.Number() == n })
		return v, v >= 0
	}
	return 0, false
}

// Setting reads "name=value". A boolean's name alone means true.
func (m *Matcher) Setting(written string) (model.Setting, error) {
	if p, ok := m.Param(written); ok {
		if m.model.Params[p].Kind != model.Bool {
			return model.Setting{}, model.Errorf(model.Pos{}, "%q needs a value, as in %s=%s", written, written, m.model.Params[p].Values[0].Text)
		}
		return model.Setting{Param: p, Value: model.True}, nil
	}
	// Names and values may hold "=" themselves, so try each.
	var fault *model.Diagnostic
	for i := range len(written) {
		if written[i] != '=' {
			continue
		}
		if p, ok := m.Param(written[:i]); ok {
			if v, ok := m.Value(p, written[i+1:]); ok {
				return model.Setting{Param: p, Value: v}, nil
			}
			fault = m.UnknownValue(model.Pos{}, p, written[i+1:])
		}
	}
	if name, _, _ := strings.Cut(written, "="); fault == nil {
		fault = m.UnknownParam(model.Pos{}, name)
	}
	return model.Setting{}, fault
}

// UnknownParam words the fault of a name that Param did not find.
func (m *Matcher) UnknownParam(pos model.Pos, name string) *model.Diagnostic {
	d := model.Errorf(pos, "the model has no parameter %q", name)
	d.Hint = text.DidYouMean(strings.TrimSpace(name), Suite{Model: m.model}.names())
	return d
}

// UnknownValue words the fault of a cell that Value did not find.
func (m *Matcher) UnknownValue(pos model.Pos, p int, cell string) *model.Diagnostic {
	const listed = 12
	param := &m.model.Params[p]
	values := make([]string, len(param.Values))
	for v := range values {
		values[v] = param.Values[v].Text
	}
	d := model.Errorf(pos, "%q is not a value of %s", cell, param.Name)
	if d.Hint = text.DidYouMean(strings.TrimSpace(cell), values); d.Hint == "" && len(values) <= listed {
		d.Hint = "its values are " + strings.Join(values, ", ")
	}
	return d
}

func boolean(cell string) (int, bool) {
	switch text.Fold(cell) {
	case "true", "1", "yes", "y", "on", "+":
		return model.True, true
	case "false", "0", "no", "n", "off", "-":
		return model.False, true
	}
	return 0, false
}

// respelt undoes a spreadsheet's exponent or decimal comma. It leaves zeros alone,
// because versions 3.1 and 3.10 are different values.
func respelt(cell string) string {
	if whole, fraction, ok := strings.Cut(cell, ","); ok && len(fraction) != 3 {
		if _, err := strconv.ParseFloat(whole+"."+fraction, 64); err == nil {
			cell = whole + "." + fraction
		}
	}
	if x, err := strconv.ParseFloat(cell, 64); err == nil && strings.ContainsAny(cell, "eE") {
		return strconv.FormatFloat(x, 'f', -1, 64)
	}
	return cell
}

// integer reads a whole number as spreadsheets show it. It refuses 1.000 and
// 1,000, which are one in some countries and a thousand in others.
func integer(cell string) (int64, bool) {
	if i := strings.IndexAny(cell, ".,"); i >= 0 {
		if fraction := cell[i+1:]; len(fraction) == 3 || strings.Trim(fraction, "0") != "" {
			return 0, false
		}
		cell = cell[:i]
	}
	n, err := strconv.ParseInt(strings.Replace(cell, "\u2212", "-", 1), 10, 64)
	return n, err == nil && n != model.NaN
}

// spellings maps texts to positions.
type spellings struct {
	exact  map[string]int
	folded map[string]int // -1 where several positions fold alike
}

func newSpellings(n int) spellings {
	return spellings{make(map[string]int, n), make(map[string]int, n)}
}

func (s spellings) add(name string, position int) {
	if _, taken := s.exact[name]; taken {
		return
	}
	s.exact[name] = position
	key := text.Fold(name)
	if other, taken := s.folded[key]; taken && other != position {
		position = -1
	}
	s.folded[key] = position
}

func (s spellings) find(name string) (int, bool) {
	position, ok := s.exact[name]
	if !ok {
		position, ok = s.exact[strings.TrimSpace(name)]
	}
	if !ok {
		position, ok = s.folded[text.Fold(name)]
	}
	return max(position, 0), ok && position >= 0
}
