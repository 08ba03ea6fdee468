package pict

import (
	"strings"

	"github.com/covary/covary/internal/text"
	"github.com/covary/covary/lang/expr"
	"github.com/covary/covary/model"
)

var dialect = expr.Dialect{
	Operators: []expr.Operator{
		{Text: "OR", Op: model.OpOr, Level: 1},
		{Text: "AND", Op: model.OpAnd, Level: 2},
		{Text: "NOT", Op: model.OpNot, Level: 2},
		{Text: "=", Op: model.OpEq, Level: 3},
		{Text: "==", Op: model.OpEq, Level: 3},
		{Text: "<>", Op: model.OpNe, Level: 3},
		{Text: "!=", Op: model.OpNe, Level: 3},
		{Text: "<", Op: model.OpLt, Level: 3},
		{Text: "<=", Op: model.OpLe, Level: 3},
		{Text: ">", Op: model.OpGt, Level: 3},
		{Text: ">=", Op: model.OpGe, Level: 3},
		{Text: "IN", Op: expr.In, Level: 3},
		{Text: "LIKE", Op: expr.Like, Level: 3},
	},
	StringQuotes: `"`,
	NameQuotes:   "[]",
	Escapes:      true,
	HashComments: true,
}

type statement struct {
	If    *expr.Node `parser:"( 'IF' @@"`
	Then  *expr.Node `parser:"  'THEN' @@"`
	Else  *expr.Node `parser:"  ('ELSE' @@)?"`
	Plain *expr.Node `parser:"| @@ )?"`
}

var grammar = expr.Grammar[statement]{
	Form: `constraints come last, and each ends with a semicolon: IF [os] = "mac" THEN [ram] IN {8, 16};`,
}

func (r *reader) constraints(part text.Span) error {
	r.Extension = r.function
	scanner := expr.Scanner{Dialect: &dialect, Source: r.Source, Scope: r.Scope, Terminator: ';'}
	for scanner.Reset(part); scanner.More(); {
		parsed, err := grammar.Parse(&scanner)
		if err != nil {
			return err
		}
		written, _ := scanner.Statement()
		if written.Text == "" {
			continue
		}
		c := model.Constraint{Text: expr.OneLine(written), Pos: r.Source.Pos(written.Offset)}
		if c.Expr, err = r.bind(parsed); err != nil {
			return err
		}
		r.Model.Constraints = append(r.Model.Constraints, c)
	}
	return nil
}

func (r *reader) bind(s *statement) (_ *model.Expr, err error) {
	if s.Plain != nil {
		return r.Condition(s.Plain)
	}
	var parts [3]*model.Expr
	for i, n := range [...]*expr.Node{s.If, s.Then, s.Else} {
		if n == nil {
			return model.Call(model.OpImplies, parts[0], parts[1]), nil
		}
		if parts[i], err = r.Condition(n); err != nil {
			return nil, err
		}
	}
	return model.Call(model.OpAnd, model.Call(model.OpImplies, parts[0], parts[1]), model.Call(model.OpOr, parts[0], parts[2])), nil
}

// function binds IsNegative and IsPositive. Without an argument they speak of the whole row.
func (r *reader) function(n *expr.Node) (*model.Expr, error) {
	if n.Op != expr.Call {
		return nil, nil
	}
	positive := strings.EqualFold(n.Text, "IsPositive")
	if !positive && !strings.EqualFold(n.Text, "IsNegative") || len(n.Args) > 1 {
		return nil, r.Source.Errorf(n.Offset, "the functions are IsNegative and IsPositive, of one parameter or of none")
	}
	first, end := 0, len(r.Model.Params)
	if len(n.Args) == 1 {
		p, err := r.Param(n.Args[0].Span())
		if err != nil {
			return nil, err
		}
		first, end = p, p+1
	}
	var negatives []*model.Expr
	for p := first; p < end; p++ {
		param := &r.Model.Params[p]
		if err := r.Expand(n, len(param.Values)); err != nil {
			return nil, err
		}
		for v := range param.Values {
			if param.Values[v].Role == model.Invalid && (len(n.Args) == 1 || !param.Output) {
				negatives = append(negatives, model.Is(p, v))
			}
		}
	}
	if positive {
		return model.Not(expr.AnyOf(negatives)), nil
	}
	return expr.AnyOf(negatives), nil
}
