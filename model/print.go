package model

import (
	"strconv"
	"strings"
)

// Quote returns a constraint in the user's words where the reader kept them,
// and in ACTS notation otherwise.
func (m *Model) Quote(c Constraint) string {
	if c.Text != "" {
		return c.Text
	}
	return m.Format(c.Expr)
}

// Format writes an expression in ACTS notation, for people to read.
func (m *Model) Format(e *Expr) string {
	var b strings.Builder
	m.format(&b, e, 0)
	return b.String()
}

// infix gives each binary operator its sign and how tightly it binds.
var infix = [...]struct {
	sign  string
	level int
}{
	OpIff: {"<=>", 1}, OpImplies: {"=>", 1}, OpOr: {"||", 2}, OpAnd: {"&&", 3},
	OpEq: {"=", 4}, OpNe: {"!=", 4}, OpLt: {"<", 4}, OpLe: {"<=", 4}, OpGt: {">", 4}, OpGe: {">=", 4},
	OpAdd: {"+", 5}, OpSub: {"-", 5}, OpMul: {"*", 6}, OpDiv: {"/", 6}, OpMod: {"%", 6},
}

const prefixLevel = 7

// format puts e in parentheses when it binds more loosely than level.
func (m *Model) format(b *strings.Builder, e *Expr, level int) {
	switch {
	case e.Op == OpTrue, e.Op == OpAnd && len(e.Args) == 0:
		b.WriteString("true")
	case e.Op == OpFalse, e.Op == OpOr && len(e.Args) == 0:
		b.WriteString("false")
	case e.Op == OpInt:
		b.WriteString(strconv.FormatInt(e.Int, 10))
	case e.Op == OpParam:
		b.WriteString(m.Params[e.Param].Name)
	case e.Op == OpIs:
		m.formatSetting(b, e, true, level)
	case e.Op == OpNot && e.Args[0].Op == OpIs:
		m.formatSetting(b, e.Args[0], false, level)
	case e.Op == OpNot:
		b.WriteByte('!')
		m.format(b, e.Args[0], prefixLevel)
	case e.Op == OpNeg:
		b.WriteByte('-')
		m.format(b, e.Args[0], prefixLevel)
	case e.Op == OpCount:
		b.WriteString("count(")
		m.formatList(b, e.Args, ", ", 0)
		b.WriteByte(')')
	case infix[e.Op].level < level:
		b.WriteByte('(')
		m.format(b, e, 0)
		b.WriteByte(')')
	default:
		m.formatList(b, e.Args, " "+infix[e.Op].sign+" ", infix[e.Op].level)
	}
}

func (m *Model) formatList(b *strings.Builder, args []*Expr, separator string, level int) {
	for i, a := range args {
		if i > 0 {
			b.WriteString(separator)
		}
		// Operators group to the left, but a bare chain of implications misleads.
		if i > 0 || level == infix[OpImplies].level {
			m.format(b, a, level+1)
		} else {
			m.format(b, a, level)
		}
	}
}

func (m *Model) formatSetting(b *strings.Builder, e *Expr, holds bool, level int) {
	p := &m.Params[e.Param]
	if p.Kind == Bool {
		if holds != (e.Int == True) {
			b.WriteByte('!')
		}
		b.WriteString(p.Name)
		return
	}
	op, value := OpEq, p.Values[e.Int].Text
	if !holds {
		op = OpNe
	}
	if p.Kind == Enum {
		value = `"` + value + `"`
	}
	text := p.Name + " " + infix[op].sign + " " + value
	if infix[op].level < level {
		text = "(" + text + ")"
	}
	b.WriteString(text)
}
