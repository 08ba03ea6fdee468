package expr

import (
	"fmt"
	"slices"
	"strings"

	"github.com/covary/covary/internal/text"
	"github.com/covary/covary/model"
)

// Rules says how a format matches names and values. The zero value is ACTS's way.
type Rules struct {
	IgnoreNameCase bool
	ExactValues    bool // letter case counts in values
	// BareValues prefers a value to a parameter of the same name, in a format whose values have no quotes.
	BareValues bool
	// Loose is PICT's way: a value that matches nothing is only a warning, and
	// parameters whose values are all numbers compare as numbers.
	Loose bool
}

// Scope looks up the parameters and values of a model. It adds warnings to that model.
type Scope struct {
	Rules
	Model  *model.Model
	Source *text.Source
	// Extension, if set, is asked first about each name and call. It returns
	// nil for one that it leaves to the Scope.
	Extension func(*Node) (*model.Expr, error)

	params   map[string]int
	long     map[string][]int         // the lengths of names that are more than a word, by their first word
	values   map[int]map[string][]int // of large parameters, by lower-case text
	settings [][]*model.Expr          // shared leaves: for each value, OpIs and its negation
	declared int                      // values of all parameters
	expanded int                      // terms that the source does not spell out
	found    []int
}

// NewScope returns a scope that holds the parameters that m has so far.
func NewScope(src *text.Source, m *model.Model, rules Rules) *Scope {
	s := &Scope{Rules: rules, Model: m, Source: src, params: make(map[string]int, cap(m.Params)), long: map[string][]int{}}
	for p := range m.Params {
		s.index(p)
	}
	return s
}

func (s *Scope) key(name string) string {
	if s.IgnoreNameCase {
		return strings.ToLower(name)
	}
	return name
}

func (s *Scope) index(p int) {
	name := s.Model.Params[p].Name
	s.params[s.key(name)] = p
	if n := new(Dialect).word(name); 0 < n && n < len(name) && !slices.Contains(s.long[name[:n]], len(name)) {
		s.long[name[:n]] = append(s.long[name[:n]], len(name))
	}
}

// longName returns the length of the longest name that rest starts with and
// that goes on past its first word, of n bytes; or zero.
func (s *Scope) longName(rest string, n int) (length int) {
	if s == nil {
		return 0
	}
	for _, size := range s.long[rest[:n]] {
		if length < size && size <= len(rest) && s.Find(rest[:size]) >= 0 && new(Dialect).word(rest[size:]) == 0 {
			length = size
		}
	}
	return length
}

// Declare adds a parameter to the model.
func (s *Scope) Declare(p model.Param) error {
	if earlier := s.Find(p.Name); earlier >= 0 {
		return model.Errorf(p.Pos, "%q is already declared on line %d", p.Name, s.Model.Params[earlier].Pos.Line)
	}
	s.declared += len(p.Values)
	switch {
	case p.Name == "":
		return model.Errorf(p.Pos, "this parameter has no name")
	case !slices.ContainsFunc(p.Values, func(v model.Value) bool { return v.Role == model.Valid }):
		return model.Errorf(p.Pos, "%q needs at least one valid value", p.Name)
	case len(s.Model.Params) == model.MaxParams:
		return model.Limitf(p.Pos, "the model has more than %d parameters; split it", model.MaxParams)
	case s.declared > model.MaxAllValues:
		return model.Limitf(p.Pos, "the parameters have more than %d values in all; list those that matter", model.MaxAllValues)
	}
	s.Model.Params = append(s.Model.Params, p)
	s.index(len(s.Model.Params) - 1)
	return nil
}

// Find returns the position of a parameter, or -1.
func (s *Scope) Find(name string) int {
	if p, ok := s.params[s.key(name)]; ok {
		return p
	}
	return -1
}

// Param returns the position of a parameter, or an error that suggests the likely name.
func (s *Scope) Param(name text.Span) (int, error) {
	if p := s.Find(name.Text); p >= 0 {
		return p, nil
	}
	return -1, s.fault(name.Offset, s.DidYouMean(name.Text), "unknown parameter %q", name.Text)
}

// DidYouMean returns a hint at the parameter that a name is a misspelling of, or "".
func (s *Scope) DidYouMean(name string) string {
	names := make([]string, len(s.Model.Params))
	for p := range names {
		names[p] = s.Model.Params[p].Name
	}
	return text.DidYouMean(name, names)
}

// Params looks up a list of different parameters.
func (s *Scope) Params(names []text.Span) ([]int, error) {
	params, seen := make([]int, len(names)), map[int]bool{}
	for i, name := range names {
		p, err := s.Param(name)
		if err != nil {
			return nil, err
		}
		if seen[p] {
			return nil, s.Source.Errorf(name.Offset, "%q is listed twice", name.Text)
		}
		params[i], seen[p] = p, true
	}
	return params, nil
}

// matches returns the values with this text. The result is good until the next call.
func (s *Scope) matches(p int, value string) []int {
	const few = 32 // values that are quicker to scan than to index
	values := s.Model.Params[p].Values
	anyCase := !s.ExactValues || s.Model.Params[p].Kind == model.Bool
	s.found = s.found[:0]
	try := func(v int) {
		if t := values[v].Text; t == value || anyCase && strings.EqualFold(t, value) {
			s.found = append(s.found, v)
		}
	}
	if len(values) <= few {
		for v := range values {
			try(v)
		}
		return s.found
	}
	if s.values == nil {
		s.values = map[int]map[string][]int{}
	}
	if s.values[p] == nil {
		s.values[p] = make(map[string][]int, len(values))
		for v := range values {
			key := strings.ToLower(values[v].Text)
			s.values[p][key] = append(s.values[p][key], v)
		}
	}
	for _, v := range s.values[p][strings.ToLower(value)] {
		try(v)
	}
	return s.found
}

// closest narrows found to the value with exactly this text, if it holds one.
func (s *Scope) closest(p int, found []int, value string) []int {
	for i, v := range found {
		if s.Model.Params[p].Values[v].Text == value {
			return found[i : i+1]
		}
	}
	return found
}

func (s *Scope) noValue(p int, value text.Span) *model.Diagnostic {
	const shown = 12
	param := &s.Model.Params[p]
	texts := make([]string, len(param.Values))
	for v := range texts {
		texts[v] = param.Values[v].Text
	}
	hint := text.DidYouMean(value.Text, texts)
	if hint == "" && len(texts) <= shown {
		hint = "its values are " + strings.Join(texts, ", ")
	}
	return s.fault(value.Offset, hint, "%q is not a value of %q", value.Text, param.Name)
}

func (s *Scope) fault(offset int, hint, format string, args ...any) *model.Diagnostic {
	return &model.Diagnostic{Pos: s.Source.Pos(offset), Message: fmt.Sprintf(format, args...), Hint: hint}
}

// Warnf adds a warning to the model.
func (s *Scope) Warnf(offset int, format string, args ...any) {
	s.Model.Warnings = append(s.Model.Warnings, *s.Source.Errorf(offset, format, args...))
}
