package compose

import (
	"bufio"
	"encoding/json/jsontext"
	"io"
	"slices"

	"github.com/covary/covary/model"
	"github.com/covary/covary/table"
)

// childrenAt returns, for each parameter of each component, which child it counts, or -1.
func childrenAt(components []model.Component) [][]int {
	at := make([][]int, len(components))
	for i, c := range components {
		at[i] = slices.Repeat([]int{-1}, len(c.Model.Params))
		for child := range c.Children {
			at[i][c.Children[child].Count] = child
		}
	}
	return at
}

type writer struct {
	*bufio.Writer
	components []model.Component
	childAt    [][]int
}

// Write writes the suite as a JSON array with a test on each line. An element is
// an object with its attributes, and an array for each child.
func (s *Suite) Write(w io.Writer) error {
	out := writer{bufio.NewWriterSize(w, 1<<16), s.Model.Components, childrenAt(s.Model.Components)}
	out.WriteByte('[')
	for i, test := range s.Tests {
		if i > 0 {
			out.WriteByte(',')
		}
		if _, err := out.WriteString("\n  "); err != nil {
			return err
		}
		out.element(test)
	}
	out.WriteString("\n]\n")
	return out.Flush()
}

func (out *writer) element(e *Element) {
	c := &out.components[e.Component]
	quote := func(text string) {
		b, _ := jsontext.AppendQuote(out.AvailableBuffer(), text) // a model's text is UTF-8
		out.Write(b)
	}
	key := func(column int, name string) {
		if column > 0 {
			out.WriteByte(',')
		}
		quote(name)
		out.WriteByte(':')
	}
	out.WriteByte('{')
	for p, v := range e.Row {
		key(p, c.Model.Params[p].Name)
		if child := out.childAt[e.Component][p]; child >= 0 {
			out.WriteByte('[')
			for i, inner := range e.Children[child] {
				if i > 0 {
					out.WriteByte(',')
				}
				out.element(inner)
			}
			out.WriteByte(']')
		} else if cell, bare := table.Cell(c.Model, p, v); bare {
			out.WriteString(cell)
		} else {
			quote(cell)
		}
	}
	for i, name := range c.Model.Substitutions.Columns() {
		key(len(e.Row)+i, name)
		quote(e.Cells[i])
	}
	out.WriteByte('}')
}
