package expr

import (
	"cmp"
	"strings"

	"github.com/covary/covary/internal/text"
	"github.com/covary/covary/model"
)

// mirrored gives the comparison that holds when the sides change places.
var mirrored = [...]model.Op{
	model.OpEq: model.OpEq, model.OpNe: model.OpNe,
	model.OpLt: model.OpGt, model.OpLe: model.OpGe, model.OpGt: model.OpLt, model.OpGe: model.OpLe,
}

func isEquality(op model.Op) bool { return op == model.OpEq || op == model.OpNe }

// isLiteral reports whether n can only be a value.
func (s *Scope) isLiteral(n *Node) bool {
	return n.Op == Number || n.Op == String || n.Op == Name && s.Find(n.Text) < 0
}

// compare binds a comparison. One of text becomes a choice among values.
func (s *Scope) compare(op model.Op, left, right *Node) (*model.Expr, error) {
	p, q := s.param(left), s.param(right)
	switch {
	case p >= 0 && q >= 0:
		switch {
		case s.meansValue(p, q, right):
			return s.withValue(op, p, right)
		case s.meansValue(q, p, left):
			return s.withValue(mirrored[op], q, left)
		case s.Model.Params[p].Kind == model.Enum || s.Model.Params[q].Kind == model.Enum:
			return s.withParam(op, p, q, left)
		}
	case p >= 0 && s.takes(op, p, right):
		return s.withValue(op, p, right)
	case q >= 0 && s.takes(op, q, left):
		return s.withValue(mirrored[op], q, left)
	case p >= 0 && right.Op == Quoted && s.Model.Params[p].Kind == model.Enum:
		return s.name(right) // which is unknown
	}
	a, err := s.Bind(left)
	if err != nil {
		return nil, err
	}
	if !a.IsNumber() && isEquality(op) {
		b, err := s.Condition(right)
		if err != nil {
			return nil, err
		}
		return s.negateIf(op == model.OpNe, model.Call(model.OpIff, a, b)), nil
	}
	if !a.IsNumber() {
		return s.Number(left) // for its message
	}
	b, err := s.Number(right)
	return model.Call(op, a, b), err
}

func (s *Scope) negateIf(negate bool, e *model.Expr) *model.Expr {
	if negate {
		return s.not(e)
	}
	return e
}

// meansValue settles a bare word that names both parameter q and a value of p.
// Where either reading makes sense, the format decides, and a warning says how.
func (s *Scope) meansValue(p, q int, word *Node) bool {
	params := s.Model.Params
	if word.Op != Name || params[p].Kind != model.Enum || len(s.matches(p, word.Text)) == 0 {
		return false
	}
	switch {
	case p == q || params[q].Kind != model.Enum:
		return true
	case s.BareValues:
		s.Warnf(word.Offset, "%q is taken as the value of %q, not as the parameter of that name", word.Text, params[p].Name)
	default:
		s.Warnf(word.Offset, "%q is taken as the parameter; for the value of %q, put it in double quotes", word.Text, params[p].Name)
	}
	return s.BareValues
}

// takes reports whether n is to be sought among p's values, rather than computed with.
func (s *Scope) takes(op model.Op, p int, n *Node) bool {
	kind := s.Model.Params[p].Kind
	switch n.Op {
	case String:
		return true
	case Name:
		return kind == model.Enum || isEquality(op) && len(s.matches(p, n.Text)) > 0
	case Number:
		if kind != model.Int || isEquality(op) && (s.Loose || len(s.matches(p, n.Text)) > 0) {
			return true
		}
		_, whole := Integer(n.Text)
		return !whole && strings.Trim(n.Text, "+-0123456789") != ""
	}
	return false
}

// withValue compares a parameter with a literal.
func (s *Scope) withValue(op model.Op, p int, literal *Node) (*model.Expr, error) {
	if isEquality(op) {
		e, err := s.equals(p, literal)
		if err != nil {
			return nil, err
		}
		return s.negateIf(op == model.OpNe, e), nil
	}
	param := &s.Model.Params[p]
	if literal.Op == Name && len(s.matches(p, literal.Text)) == 0 {
		return nil, s.noValue(p, literal.Span())
	}
	_, isNumber := Float(literal.Text)
	numeric := literal.Op == Number || param.Kind == model.Int || s.Loose && isNumber && allNumbers(param)
	if numeric && !(isNumber && allNumbers(param)) {
		return nil, s.Source.Errorf(literal.Offset, "cannot order the values of %q against %s: numbers and text do not mix", param.Name, s.written(literal))
	}
	if !numeric && !s.Loose && len(s.matches(p, literal.Text)) == 0 {
		return nil, s.noValue(p, literal.Span())
	}
	return s.where(p, literal, func(value string) bool { return s.orders(op, value, literal.Text, numeric) })
}

// equals says that a parameter has the literal's value. The text as written
// comes first, which keeps 3.1 apart from 3.10.
func (s *Scope) equals(p int, literal *Node) (*model.Expr, error) {
	param := &s.Model.Params[p]
	found := s.matches(p, literal.Text)
	if !s.Loose {
		found = s.closest(p, found, literal.Text)
	}
	if len(found) == 1 {
		return s.is(p, found[0], true), nil
	}
	numeric := len(found) == 0 && literal.Op == Number && allNumbers(param)
	e, err := s.where(p, literal, func(value string) bool { return s.orders(model.OpEq, value, literal.Text, numeric) })
	if err == nil && e.Op == model.OpFalse && !numeric {
		// An editor may have put in another kind of blank, or spelt an accent apart.
		even := text.Even(literal.Text)
		e, err = s.where(p, literal, func(value string) bool { return s.orders(model.OpEq, text.Even(value), even, false) })
	}
	if err != nil || e.Op != model.OpFalse {
		return e, err
	}
	d := s.noValue(p, literal.Span())
	if literal.Op == Name && d.Hint == "" {
		d.Message = "there is no parameter of this name, and " + d.Message
	}
	if !s.Loose || literal.Op == Name {
		return nil, d
	}
	s.Model.Warnings = append(s.Model.Warnings, *d)
	return e, nil
}

// withParam compares two parameters by the text of their values.
func (s *Scope) withParam(op model.Op, p, q int, at *Node) (*model.Expr, error) {
	a, b := &s.Model.Params[p], &s.Model.Params[q]
	numeric := (s.Loose || a.Kind != b.Kind) && allNumbers(a) && allNumbers(b)
	if !numeric && a.Kind != b.Kind && !(s.Loose && isEquality(op)) {
		return nil, s.Source.Errorf(at.Offset, "cannot compare %q with %q: their values are of different types", a.Name, b.Name)
	}
	test := op
	if op == model.OpNe {
		test = model.OpEq
	}
	var choices []*model.Expr
	for v, value := range a.Values {
		partners, err := s.partners(test, value.Text, q, at, numeric)
		if err != nil {
			return nil, err
		}
		if partners.Op != model.OpFalse && value.Role != model.NotApplicable {
			choices = append(choices, model.Call(model.OpAnd, s.is(p, v, true), partners))
		}
	}
	return s.negateIf(op == model.OpNe, AnyOf(choices)), nil
}

// partners says that "value op q" holds.
func (s *Scope) partners(op model.Op, value string, q int, at *Node, numeric bool) (*model.Expr, error) {
	if op != model.OpEq || numeric {
		return s.where(q, at, func(other string) bool { return s.orders(op, value, other, numeric) })
	}
	var choices []*model.Expr
	for _, v := range s.matches(q, value) {
		choices = append(choices, s.is(q, v, true))
	}
	return AnyOf(choices), s.Expand(at, 3)
}

// orders applies a comparison to two values.
func (s *Scope) orders(op model.Op, a, b string, numeric bool) bool {
	order := strings.Compare(a, b)
	switch {
	case numeric:
		x, _ := Float(a)
		y, _ := Float(b)
		order = cmp.Compare(x, y)
	case s.ExactValues:
	case op == model.OpEq:
		return strings.EqualFold(a, b)
	case s.Loose:
		order = strings.Compare(strings.ToUpper(a), strings.ToUpper(b))
	}
	return model.Compare(op, int64(order), 0)
}

func allNumbers(p *model.Param) bool {
	for i := range p.Values {
		if _, ok := Float(p.Values[i].Text); !ok && p.Values[i].Role != model.NotApplicable {
			return false
		}
	}
	return true
}

// where says that a parameter has a value that passes the test.
func (s *Scope) where(p int, at *Node, test func(value string) bool) (*model.Expr, error) {
	values := s.Model.Params[p].Values
	if err := s.Expand(at, len(values)); err != nil {
		return nil, err
	}
	var choices []*model.Expr
	for v := range values {
		if values[v].Role != model.NotApplicable && test(values[v].Text) {
			choices = append(choices, s.is(p, v, true))
		}
	}
	return AnyOf(choices), nil
}

// like matches a parameter's values against a pattern with * and ?.
func (s *Scope) like(n *Node) (*model.Expr, error) {
	subject, pattern := &n.Args[0], &n.Args[1]
	if subject.Op != Name && subject.Op != Quoted || pattern.Op != String {
		return nil, s.Source.Errorf(n.Offset, "%s stands between a parameter and a pattern in quotes", n.Text)
	}
	p, err := s.Param(subject.Span())
	if err != nil {
		return nil, err
	}
	runes := func(t string) []rune {
		if !s.ExactValues {
			t = strings.ToUpper(t)
		}
		return []rune(t)
	}
	wanted := runes(pattern.Text)
	e, err := s.where(p, n, func(value string) bool { return fits(wanted, runes(value)) })
	if err == nil && e.Op == model.OpFalse {
		s.Warnf(pattern.Offset, "no value of %q is like %q", subject.Text, pattern.Text)
	}
	return e, err
}

// fits matches without recursion: on a mismatch only the last star takes more.
// path.Match would give '/', '[' and '\' meanings that they lack here.
func fits(pattern, value []rune) bool {
	star, resume := -1, 0
	i := 0
	for j := 0; j < len(value); {
		switch {
		case i < len(pattern) && pattern[i] == '*':
			star, resume = i, j
			i++
		case i < len(pattern) && (pattern[i] == '?' || pattern[i] == value[j]):
			i, j = i+1, j+1
		case star >= 0:
			resume++
			i, j = star+1, resume
		default:
			return false
		}
	}
	return strings.Trim(string(pattern[i:]), "*") == ""
}
