package expr

import (
	"fmt"
	"strings"

	"github.com/covary/covary/internal/text"
	"github.com/covary/covary/model"
)

// Condition checks that n is a condition and returns it with its names resolved.
func (s *Scope) Condition(n *Node) (*model.Expr, error) {
	if p := s.param(n); p >= 0 && s.Model.Params[p].Kind != model.Bool {
		return nil, s.fault(n.Offset, "compare it with a value", "%q is not a boolean, so it is not a condition by itself", n.Text)
	}
	e, err := s.Bind(n)
	if err == nil && e.IsNumber() {
		return nil, s.Source.Errorf(n.Offset, "expected a condition, found a number")
	}
	return e, err
}

// Number checks that n is a number and returns it with its names resolved.
func (s *Scope) Number(n *Node) (*model.Expr, error) {
	e, err := s.Bind(n)
	if err == nil && !e.IsNumber() {
		hint := "count(...) gives the number of conditions that hold"
		if model.OpLt <= n.Op && n.Op <= model.OpGe {
			hint = "comparisons do not chain: write each one out"
		}
		return nil, s.fault(n.Offset, hint, "expected a number, found a condition")
	}
	return e, err
}

// Bind returns n, a condition or a number, with its names resolved.
func (s *Scope) Bind(n *Node) (*model.Expr, error) {
	if s.Extension != nil && (n.Op == Name || n.Op == Quoted || n.Op == Call) {
		if e, err := s.Extension(n); e != nil || err != nil {
			return e, err
		}
	}
	switch n.Op {
	case Name, Quoted:
		return s.name(n)
	case Number:
		if value, ok := Integer(n.Text); ok {
			return model.Number(value), nil
		}
		return nil, s.Source.Errorf(n.Offset, "%s is not a whole number that fits in 64 bits", n.Text)
	case String:
		return nil, s.Source.Errorf(n.Offset, "the text %q can only be compared with a parameter that has such values", n.Text)
	case Call:
		if strings.EqualFold(n.Text, "count") {
			return s.apply(model.OpCount, n, s.Condition)
		}
		return nil, s.fault(n.Offset, text.DidYouMean(n.Text, []string{"count"}), "unknown function %q", n.Text)
	case In:
		return s.in(n)
	case Like:
		return s.like(n)
	case model.OpNot:
		return s.negation(n)
	case model.OpAnd, model.OpOr:
		e := &model.Expr{Op: n.Op, Args: make([]*model.Expr, 0, len(n.Args))}
		return e, s.join(e, n)
	case model.OpImplies, model.OpIff:
		return s.apply(n.Op, n, s.Condition)
	case model.OpEq, model.OpNe, model.OpLt, model.OpLe, model.OpGt, model.OpGe:
		return s.compare(n.Op, &n.Args[0], &n.Args[1])
	}
	return s.apply(n.Op, n, s.Number)
}

func (s *Scope) apply(op model.Op, n *Node, bind func(*Node) (*model.Expr, error)) (e *model.Expr, err error) {
	e = &model.Expr{Op: op, Args: make([]*model.Expr, len(n.Args))}
	for i := range n.Args {
		if e.Args[i], err = bind(&n.Args[i]); err != nil {
			return nil, err
		}
	}
	return e, nil
}

// param returns the parameter that n names, or -1.
func (s *Scope) param(n *Node) int {
	if n.Op != Name && n.Op != Quoted {
		return -1
	}
	return s.Find(n.Text)
}

func (s *Scope) name(n *Node) (*model.Expr, error) {
	if truth, ok := Truth(n.Text); ok && n.Op == Name && s.Find(n.Text) < 0 {
		return Constant(truth), nil
	}
	p, err := s.Param(n.Span())
	switch {
	case err != nil:
		return nil, err
	case s.Model.Params[p].Kind == model.Bool:
		return s.is(p, model.True, true), nil
	case s.Model.Params[p].Kind == model.Int:
		return model.ValueOf(p), nil
	}
	return nil, s.Source.Errorf(n.Offset, "%q holds text, so it can only be compared with a value or a parameter like it", n.Text)
}

// Constant is the condition that always or never holds.
func Constant(truth bool) *model.Expr {
	if truth {
		return model.Call(model.OpTrue)
	}
	return model.Call(model.OpFalse)
}

// is says that parameter p holds, or does not hold, value v. Equal leaves are
// shared: they are most of a large model.
func (s *Scope) is(p, v int, holds bool) *model.Expr {
	if p >= len(s.settings) {
		s.settings = append(s.settings, make([][]*model.Expr, len(s.Model.Params)-len(s.settings))...)
	}
	if 2*v >= len(s.settings[p]) {
		s.settings[p] = make([]*model.Expr, 2*len(s.Model.Params[p].Values))
	}
	pair := s.settings[p][2*v:]
	if pair[0] == nil {
		pair[0] = model.Is(p, v)
	}
	if holds {
		return pair[0]
	}
	if pair[1] == nil {
		pair[1] = model.Not(pair[0])
	}
	return pair[1]
}

func (s *Scope) negation(n *Node) (*model.Expr, error) {
	arg := &n.Args[0]
	if p := s.param(arg); p >= 0 && s.Model.Params[p].Kind != model.Bool {
		hint := fmt.Sprintf("to negate a comparison, put it in parentheses: %s(%s = ...)", n.Text, arg.Text)
		return nil, s.fault(n.Offset, hint, "%q applies to %q alone, which is not a boolean", n.Text, arg.Text)
	}
	e, err := s.Condition(arg)
	if err != nil {
		return nil, err
	}
	return s.not(e), nil
}

func (s *Scope) not(e *model.Expr) *model.Expr {
	if e.Op == model.OpIs {
		return s.is(int(e.Param), int(e.Int), false)
	}
	return model.Not(e)
}

// join adds the arguments of n to e, and those of inner chains of the same operator.
func (s *Scope) join(e *model.Expr, n *Node) error {
	for i := range n.Args {
		arg := &n.Args[i]
		if arg.Op == n.Op {
			if err := s.join(e, arg); err != nil {
				return err
			}
			continue
		}
		bound, err := s.Condition(arg)
		if err != nil && i > 0 {
			return s.suggestSet(err, &n.Args[i-1], arg)
		} else if err != nil {
			return err
		}
		e.Args = append(e.Args, bound)
	}
	return nil
}

// suggestSet rewords the error of a bare value after a comparison, as in "x = 90 or 180".
func (s *Scope) suggestSet(err error, before, value *Node) error {
	if before.Op != model.OpEq && before.Op != model.OpNe || !s.isLiteral(value) {
		return err
	}
	subject, first := &before.Args[0], &before.Args[1]
	p := s.param(subject)
	if p < 0 || value.Op == Name && len(s.matches(p, value.Text)) == 0 {
		return err
	}
	in := "in"
	if before.Op == model.OpNe {
		in = "not in"
	}
	hint := fmt.Sprintf("for several values, write %s %s {%s, %s}", s.written(subject), in, s.written(first), s.written(value))
	return s.fault(value.Offset, hint, "%s is a value, not a condition", s.written(value))
}

// written returns an atom with the quotes that it had.
func (s *Scope) written(n *Node) string {
	if end := n.Offset + len(n.Text) + 2; (n.Op == String || n.Op == Quoted) && end <= len(s.Source.Text) {
		return s.Source.Text[n.Offset:end]
	}
	return n.Text
}

func (s *Scope) in(n *Node) (*model.Expr, error) {
	subject, members := &n.Args[0], n.Args[1:]
	if err := s.Expand(subject, (size(subject)-1)*len(members)); err != nil {
		return nil, err
	}
	choices := make([]*model.Expr, len(members))
	for i := range members {
		var err error
		if choices[i], err = s.compare(model.OpEq, subject, &members[i]); err != nil {
			return nil, err
		}
	}
	if len(members) == 0 {
		return nil, s.Source.Errorf(n.Offset, "the set after %q is empty", n.Text)
	}
	return AnyOf(choices), nil
}

// size counts the terms of n once its sets are spelt out, up to just past the limit.
func size(n *Node) int {
	total := 1
	for i := range n.Args {
		terms := size(&n.Args[i])
		if n.Op == In && i == 0 {
			terms *= len(n.Args) - 1
		}
		total = min(total+terms, model.MaxExpansion+2)
	}
	return total
}

// AnyOf is the condition that one of the choices holds.
func AnyOf(choices []*model.Expr) *model.Expr {
	switch len(choices) {
	case 0:
		return Constant(false)
	case 1:
		return choices[0]
	}
	return model.Call(model.OpOr, choices...)
}

// Expand counts terms that a short text stands for, lest a small file fill the memory.
func (s *Scope) Expand(n *Node, terms int) error {
	if s.expanded += terms; s.expanded > model.MaxExpansion {
		return model.Limitf(s.Source.Pos(n.Offset), "sets and comparisons of text expand to more than %d terms; use fewer values, or integers", model.MaxExpansion)
	}
	return nil
}
