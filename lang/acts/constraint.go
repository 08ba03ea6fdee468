package acts

import (
	"errors"
	"slices"
	"strings"

	"github.com/covary/covary/internal/text"
	"github.com/covary/covary/lang/expr"
	"github.com/covary/covary/model"
)

// dialect has ACTS's operators and levels, and the other spellings that people try.
var dialect = expr.Dialect{
	Operators: []expr.Operator{
		{Text: "=>", Op: model.OpImplies, Level: 1},
		{Text: "<=>", Op: model.OpIff, Level: 1},
		{Text: "||", Op: model.OpOr, Level: 2},
		{Text: "|", Op: model.OpOr, Level: 2},
		{Text: "or", Op: model.OpOr, Level: 2},
		{Text: "&&", Op: model.OpAnd, Level: 3},
		{Text: "&", Op: model.OpAnd, Level: 3},
		{Text: "and", Op: model.OpAnd, Level: 3},
		{Text: "not", Op: model.OpNot, Level: 3},
		{Text: "=", Op: model.OpEq, Level: 4},
		{Text: "==", Op: model.OpEq, Level: 4},
		{Text: "!=", Op: model.OpNe, Level: 4},
		{Text: "<>", Op: model.OpNe, Level: 4},
		{Text: "<", Op: model.OpLt, Level: 4},
		{Text: "<=", Op: model.OpLe, Level: 4},
		{Text: ">", Op: model.OpGt, Level: 4},
		{Text: ">=", Op: model.OpGe, Level: 4},
		{Text: "in", Op: expr.In, Level: 4},
		{Text: "+", Op: model.OpAdd, Level: 5},
		{Text: "-", Op: model.OpSub, Level: 5},
		{Text: "*", Op: model.OpMul, Level: 6},
		{Text: "/", Op: model.OpDiv, Level: 6},
		{Text: "%", Op: model.OpMod, Level: 6},
		{Text: "!", Op: model.OpNot, Level: expr.Tightest},
	},
	StringQuotes: `"'`,
	NameQuotes:   "``",
	Escapes:      true,
}

var constraintGrammar = expr.Grammar[expr.Node]{
	Form: `a constraint is one condition on one line, such as: os = "mac" && ram > 4 => !legacy`,
}

func (r *reader) constraints(lines []text.Span) error {
	r.Model.Constraints = slices.Grow(r.Model.Constraints, len(lines))
	for _, line := range lines {
		if err := r.constraint(line); err != nil {
			return err
		}
	}
	return nil
}

func (r *reader) environment(lines []text.Span) error {
	first := len(r.Model.Constraints)
	err := r.constraints(lines)
	for i := first; i < len(r.Model.Constraints); i++ {
		r.Model.Constraints[i].Environment = true
	}
	return err
}

func (r *reader) constraint(line text.Span) error {
	label, body := cutLabel(line)
	body = body.Slice(0, len(strings.TrimSuffix(body.Text, ";")))
	pos := r.Source.Pos(body.Offset)
	e, err := r.condition(body)
	if err != nil {
		if d, ok := errors.AsType[*model.Diagnostic](err); ok && strings.Contains(body.Text, " -- ") {
			d.Hint = "a comment needs a line of its own"
		}
		return err
	}
	r.Model.Constraints = append(r.Model.Constraints, model.Constraint{Expr: e, Text: body.Text, Label: label, Pos: pos})
	return nil
}

// condition parses and binds a part of the source.
func (r *reader) condition(part text.Span) (*model.Expr, error) {
	r.scanner.Reset(part)
	parsed, err := constraintGrammar.Parse(&r.scanner)
	if err != nil {
		return nil, err
	}
	return r.Condition(parsed)
}

// cutLabel takes off all up to the first colon, unless that stands in quotes.
// An apostrophe opens a string only after a comparison.
func cutLabel(line text.Span) (label string, body text.Span) {
	before, after, found := line.Cut(":")
	if !found || strings.ContainsAny(before.Text, "\"`") || strings.Contains(before.Text, "'") && strings.ContainsAny(before.Text, "=<>{") {
		return "", line
	}
	return before.Text, after
}

// ReadConstraints returns m with the constraints of a file that holds nothing
// else. The header [Constraint] is optional there.
func ReadConstraints(src *text.Source, m *model.Model) (*model.Model, error) {
	blocks, err := split(src, findSection("Constraint"))
	if err != nil {
		return nil, err
	}
	narrowed := *m
	narrowed.Constraints, narrowed.Warnings = slices.Clip(m.Constraints), slices.Clip(m.Warnings)
	r := newReader(src, &narrowed)
	for _, b := range blocks {
		if len(b.lines) == 0 {
			continue
		}
		if b.word != "Constraint" && b.word != "Environment" {
			return nil, src.Errorf(b.lines[0].Offset, "a file of constraints cannot have a [%s] section", b.word)
		}
		if err := b.read(r, b.lines); err != nil {
			return nil, err
		}
	}
	return r.Model, nil
}
