package featuretree

import (
	"slices"
	"strings"

	"github.com/covary/covary/model"
)

// Outline turns the indentation of successive lines into depths. It compares
// the blanks themselves, so it never has to guess the width of a tab.
type Outline struct {
	indents []string // of the open lines, outermost first
}

// Depth returns the depth of the next line: 0 for the first line, and at most
// one more than that of the line before.
func (o *Outline) Depth(indent string, pos model.Pos) (int, error) {
	last := len(o.indents) - 1
	if last < 0 || len(indent) > len(o.indents[last]) && strings.HasPrefix(indent, o.indents[last]) {
		if last+1 == model.MaxDepth {
			return 0, model.Limitf(pos, "the tree is more than %d levels deep; flatten it", model.MaxDepth)
		}
		o.indents = append(o.indents, indent)
		return last + 1, nil
	}
	depth := slices.Index(o.indents, indent)
	if depth < 0 {
		d := model.Errorf(pos, "this line's indentation matches none of the lines that enclose it")
		if all := indent + o.indents[last]; strings.Contains(all, " ") && strings.Contains(all, "\t") {
			d.Hint = "indent with tabs or with spaces, not both"
		}
		return 0, d
	}
	o.indents = o.indents[:depth+1]
	return depth, nil
}
