package export

import (
	"strconv"
	"strings"

	"github.com/covary/covary/model"
)

// CSigns are the operators that ACTS and CTWedge spell alike.
var CSigns = [model.OpMod + 1]string{
	model.OpNot: "!", model.OpAnd: "&&", model.OpOr: "||", model.OpImplies: "=>",
	model.OpEq: "=", model.OpNe: "!=", model.OpLt: "<", model.OpLe: "<=", model.OpGt: ">", model.OpGe: ">=",
	model.OpAdd: "+", model.OpSub: "-", model.OpMul: "*", model.OpDiv: "/", model.OpMod: "%",
}

// Print spells a condition that Lower returned. It relies on only the precedence
// that all formats share: arithmetic binds more tightly than comparison, and that than logic.
func (t *Target) Print(m *model.Model, e *model.Expr) string {
	p := printer{Target: t, model: m}
	p.print(e)
	return p.String()
}

type printer struct {
	*Target
	strings.Builder
	model *model.Model
}

func isSetting(e *model.Expr) bool {
	return e.Op == model.OpIs || e.Op == model.OpNot && e.Args[0].Op == model.OpIs
}

func (p *printer) print(e *model.Expr) {
	switch {
	case e.Op == model.OpIs:
		p.WriteString(p.Setting(&p.model.Params[e.Param], int(e.Int), true))
	case isSetting(e):
		p.WriteString(p.Setting(&p.model.Params[e.Args[0].Param], int(e.Args[0].Int), false))
	case e.Op == model.OpInt:
		p.WriteString(strconv.FormatInt(e.Int, 10))
	case e.Op == model.OpParam:
		p.WriteString(p.Param(&p.model.Params[e.Param]))
	case e.Op == model.OpCount:
		p.WriteString(p.Signs[e.Op] + "(")
		p.list(e, ", ")
		p.WriteByte(')')
	case len(e.Args) == 0:
		// A constant within a count. The words true and false might name parameters.
		if p.model.Holds(e, nil) {
			p.WriteString("1 = 1")
		} else {
			p.WriteString("1 = 0")
		}
	case e.Op == model.OpNot || e.Op == model.OpNeg:
		p.WriteString(p.Signs[e.Op])
		p.enclosed(e.Args[0])
	case e.Op == model.OpImplies && p.Signs[e.Op] == "":
		p.print(model.Call(model.OpOr, not(e.Args[0]), e.Args[1]))
	default:
		p.list(e, " "+p.Signs[e.Op]+" ")
	}
}

func (p *printer) list(e *model.Expr, separator string) {
	for i, a := range e.Args {
		if i > 0 {
			p.WriteString(separator)
		}
		bare := e.Op == model.OpCount || e.IsComparison() || a.IsComparison() || len(a.Args) == 0 ||
			a.Op == model.OpNot || a.Op == model.OpCount || a.Op == e.Op && i == 0 && e.Op != model.OpImplies && e.Op != model.OpIff
		if bare {
			p.print(a)
		} else {
			p.enclosed(a)
		}
	}
}

func (p *printer) enclosed(e *model.Expr) {
	p.WriteByte('(')
	p.print(e)
	p.WriteByte(')')
}

// Quote puts s between two quotes, with a backslash before any backslash or closing quote in it.
func Quote(s, opener, closer string) string {
	return opener + strings.ReplaceAll(strings.ReplaceAll(s, `\`, `\\`), closer, `\`+closer) + closer
}

// OneLine returns s with each run of blanks and line breaks made one space.
func OneLine(s string) string { return strings.Join(strings.Fields(s), " ") }

// IsTrimmedLine reports whether s is not empty and survives a reader that cuts lines and trims them.
func IsTrimmedLine(s string) bool {
	return s != "" && s == strings.TrimSpace(s) && !strings.ContainsFunc(s, func(c rune) bool { return c < ' ' && c != '\t' })
}

// Equality is a Setting's usual form: the name, a sign and the value.
func (t *Target) Equality(p *model.Param, value string, holds bool) string {
	op := model.OpEq
	if !holds {
		op = model.OpNe
	}
	return t.Param(p) + " " + t.Signs[op] + " " + value
}

// Literal is a boolean's Setting as its name, negated if need be.
func (t *Target) Literal(p *model.Param, value int, holds bool) string {
	if holds == (value == model.True) {
		return t.Param(p)
	}
	return t.Signs[model.OpNot] + t.Param(p)
}
