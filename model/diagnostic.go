package model

import (
	"fmt"
	"strings"
)

// Pos is a place in a source file. Line and Col count from 1, Col in characters;
// zero means unknown.
type Pos struct {
	File      string
	Line, Col int32
}

func (p Pos) String() string {
	switch {
	case p.Line == 0:
		return p.File
	case p.Col == 0:
		return fmt.Sprintf("%s:%d", p.File, p.Line)
	}
	return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Col)
}

// Diagnostic is a fault in the user's input, or a warning about it.
type Diagnostic struct {
	Pos     Pos
	Message string
	Source  string // the line at Pos, if known
	Hint    string // the likely fix
}

// Errorf returns a Diagnostic without source line or hint.
func Errorf(pos Pos, format string, args ...any) *Diagnostic {
	return &Diagnostic{Pos: pos, Message: fmt.Sprintf(format, args...)}
}

// Error gives the place and message, then the line with a mark under the column, then the hint.
func (d *Diagnostic) Error() string {
	var b strings.Builder
	if place := d.Pos.String(); place != "" {
		b.WriteString(place + ": ")
	}
	b.WriteString(d.Message)
	if d.Source != "" {
		const reach = 80 // characters shown on each side of the column
		line := []rune(strings.ReplaceAll(d.Source, "\t", " "))
		at := min(max(int(d.Pos.Col)-1, 0), len(line))
		from := max(at-reach, 0)
		b.WriteString("\n    " + string(line[from:min(at+reach, len(line))]))
		if d.Pos.Col > 0 {
			b.WriteString("\n    " + strings.Repeat(" ", at-from) + "^")
		}
	}
	if d.Hint != "" {
		b.WriteString("\n  " + d.Hint)
	}
	return b.String()
}

// VoidError says that no row meets the constraints.
type VoidError struct {
	Model    *Model
	Conflict []int // positions of constraints that cannot all hold; none can be left out
}

func (e *VoidError) Error() string {
	var b strings.Builder
	b.WriteString("no row can satisfy the model; these constraints conflict:")
	for _, i := range e.Conflict {
		c := e.Model.Constraints[i]
		b.WriteString("\n  " + (&Diagnostic{Pos: c.Pos, Message: e.Model.Quote(c)}).Error())
	}
	return b.String()
}
