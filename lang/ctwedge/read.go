// Package ctwedge reads and writes CTWedge models.
package ctwedge

import (
	"strings"
	"unicode"

	"github.com/covary/covary/internal/text"
	"github.com/covary/covary/lang/expr"
	"github.com/covary/covary/model"
)

var dialect = expr.Dialect{
	Operators: []expr.Operator{
		{Text: "=>", Op: model.OpImplies, Level: 1},
		{Text: "->", Op: model.OpImplies, Level: 1},
		{Text: "<=>", Op: model.OpIff, Level: 1},
		{Text: "<->", Op: model.OpIff, Level: 1},
		{Text: "||", Op: model.OpOr, Level: 2},
		{Text: "|", Op: model.OpOr, Level: 2},
		{Text: "or", Op: model.OpOr, Level: 2},
		{Text: "&&", Op: model.OpAnd, Level: 3},
		{Text: "&", Op: model.OpAnd, Level: 3},
		{Text: "and", Op: model.OpAnd, Level: 3},
		{Text: "=", Op: model.OpEq, Level: 4},
		{Text: "==", Op: model.OpEq, Level: 4},
		{Text: "!=", Op: model.OpNe, Level: 4},
		{Text: "<", Op: model.OpLt, Level: 5},
		{Text: "<=", Op: model.OpLe, Level: 5},
		{Text: ">", Op: model.OpGt, Level: 5},
		{Text: ">=", Op: model.OpGe, Level: 5},
		{Text: "+", Op: model.OpAdd, Level: 6},
		{Text: "-", Op: model.OpSub, Level: 6},
		{Text: "*", Op: model.OpMul, Level: 7},
		{Text: "/", Op: model.OpDiv, Level: 7},
		{Text: "%", Op: model.OpMod, Level: 7},
		{Text: "!", Op: model.OpNot, Level: expr.Tightest},
		{Text: "not", Op: model.OpNot, Level: expr.Tightest},
	},
	StringQuotes: `"'`,
	Escapes:      true,
	CComments:    true,
}

// declarations is all that comes before the first constraint.
type declarations struct {
	Name       expr.Atom   `parser:"'Model' @@ 'Parameters' ':'"`
	Parameters []parameter `parser:"((?! 'Constraints' ':' EOF) @@)* ('Constraints' ':')?"`
}

type parameter struct {
	Name    expr.Atom   `parser:"@@ ':'"`
	Boolean bool        `parser:"( @'Boolean'"`
	Values  []expr.Atom `parser:"| '{' (@@ ','?)* '}'"`
	Range   []expr.Atom `parser:"| '[' @@ '..' @@ ']' ('step' (?! ':') @@)? ) ';'?"`
}

var (
	declarationGrammar = expr.Grammar[declarations]{
		Form: `after "Model name Parameters:", parameters are written as: lit : Boolean; size : {S, M}; slots : [0 .. 10] step 5`,
	}
	constraintGrammar = expr.Grammar[expr.Node]{Form: "a constraint stands between two #: # size = S => not lit #"}
)

// Detect reports whether content starts with "Model", a name and "Parameters".
func Detect(content string) bool {
	scanner := expr.Scanner{Dialect: &dialect, Source: &text.Source{Text: content}}
	rest := text.Span{Text: content}
	for _, want := range [...]string{"Model", "", "Parameters"} {
		scanner.Reset(rest)
		scanner.More()
		rest = scanner.Rest()
		end := strings.IndexFunc(rest.Text, func(c rune) bool { return unicode.IsSpace(c) || c == ':' || c == '/' })
		if end <= 0 || want != "" && !strings.EqualFold(rest.Text[:end], want) {
			return false
		}
		rest = rest.From(end)
	}
	return true
}

// Read parses a CTWedge model.
func Read(src *text.Source) (*model.Model, error) {
	scanner := expr.Scanner{Dialect: &dialect, Source: src, Terminator: '#'}
	scanner.Reset(text.Span{Text: src.Text})
	head, err := declarationGrammar.Parse(&scanner)
	if err != nil {
		return nil, err
	}
	m := &model.Model{Name: head.Name.Text}
	scope := expr.NewScope(src, m, expr.Rules{ExactValues: true, BareValues: true})
	for i := range head.Parameters {
		if err := declare(scope, &head.Parameters[i]); err != nil {
			return nil, err
		}
	}
	for _, opened := scanner.Statement(); opened; {
		parsed, err := constraintGrammar.Parse(&scanner)
		if err != nil {
			return nil, err
		}
		written, closed := scanner.Statement()
		c := model.Constraint{Text: expr.OneLine(written), Pos: src.Pos(written.Offset)}
		if c.Expr, err = scope.Condition(parsed); err != nil {
			return nil, err
		}
		m.Constraints = append(m.Constraints, c)
		if !closed {
			return nil, src.Errorf(written.End(), "expected # to close the constraint")
		}
		if opened = scanner.More(); opened {
			rest := scanner.Rest()
			if rest.Text[0] != '#' {
				return nil, src.Errorf(rest.Offset, "expected # to open a constraint")
			}
			scanner.Reset(text.Span{Text: rest.Text[1:], Offset: rest.Offset + 1})
		}
	}
	return m, nil
}

func declare(scope *expr.Scope, d *parameter) error {
	p := model.Param{Name: d.Name.Text, Pos: scope.Source.Pos(d.Name.Offset)}
	switch {
	case d.Boolean:
		p.Kind, p.Values = model.Bool, model.BoolValues()
	case d.Range != nil:
		numbers := [...]int64{2: 1} // first, last, step
		for i, atom := range d.Range {
			var ok bool
			if numbers[i], ok = expr.Integer(atom.Text); !ok {
				return scope.Source.Errorf(atom.Offset, "%q is not a whole number that fits in 64 bits", atom.Text)
			}
		}
		p.Kind = model.Int
		if err := expr.Range(&p, numbers[0], numbers[1], numbers[2]); err != nil {
			return err
		}
	default:
		if err := enumerate(&p, d.Values); err != nil {
			return err
		}
	}
	return scope.Declare(p)
}

// enumerate gives p the listed values, and the type that they have in common.
func enumerate(p *model.Param, atoms []expr.Atom) error {
	integers, truths := true, 0
	for _, atom := range atoms {
		_, whole := expr.Integer(atom.Text)
		integers = integers && whole && atom.Op == expr.Number
		if truth, ok := expr.Truth(atom.Text); ok && atom.Op == expr.Name && truth {
			truths |= 1 << model.True
		} else if ok && atom.Op == expr.Name {
			truths |= 1 << model.False
		}
	}
	if len(atoms) == 2 && truths == 1<<model.True|1<<model.False {
		p.Kind, p.Values, p.Written = model.Bool, model.BoolValues(), []string{atoms[0].Text, atoms[1].Text}
		return nil
	}
	p.Values = make([]model.Value, len(atoms))
	for v, atom := range atoms {
		if p.Values[v].Text = atom.Text; integers {
			p.Kind = model.Int
			p.Values[v].Int, _ = expr.Integer(atom.Text)
		}
	}
	if v := expr.Repeated(p, expr.Rules{ExactValues: true}); v >= 0 {
		return model.Errorf(p.Pos, "%q lists the value %q twice", p.Name, p.Values[v].Text)
	}
	return nil
}
