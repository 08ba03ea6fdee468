// Package dpb reads direct product block notation: a title, the names of the
// factors, and then partitions, each a union of blocks in which all combinations
// of the listed values are allowed.
package dpb

import (
	"strings"
	"unicode"

	"github.com/covary/covary/internal/text"
	"github.com/covary/covary/lang/function"
	"github.com/covary/covary/model"
)

const form = "the first line is a title, then each factor's name has a line, and each block has a line of values for each factor"

// block is one direct product.
type block struct {
	mark  text.Span // the line that starts it: # for a new partition, + otherwise
	lines []text.Span
}

// outline is a file cut into its parts.
type outline struct {
	head   []text.Span // the title, then the factors
	blocks []block
	code   []text.Span // the functions
}

// Detect reports whether content looks like direct product blocks.
func Detect(content string) bool {
	head := 0
	for line := range (&text.Source{Text: content}).Lines() {
		switch {
		case line.Text[0] == '#':
			return head >= 2
		case line.Text[0] == '[', strings.HasPrefix(line.Text, "--"), strings.HasPrefix(line.Text, "//"):
			return false
		case head > 0 && (strings.ContainsAny(line.Text, ":,") || strings.Contains(strings.ToLower(line.Text), "(bool")):
			return false // a parameter of PICT or ACTS
		}
		head++
	}
	return false
}

// Read parses a file of direct product blocks.
func Read(src *text.Source) (*model.Model, error) {
	o := cut(src)
	if len(o.head) < 2 || len(o.blocks) == 0 {
		return nil, &model.Diagnostic{Pos: model.Pos{File: src.Name}, Message: "expected a title, factors, and a line that starts with #", Hint: form}
	}
	factors := o.head[1:]
	for _, b := range o.blocks {
		if len(b.lines) != len(factors) {
			d := src.Errorf(b.mark.Offset, "this block has %s of values for %s", text.Counted(len(b.lines), "line"), text.Counted(len(factors), "factor"))
			d.Hint = form
			return nil, d
		}
	}
	program, err := function.Compile(src, o.code)
	if err != nil {
		return nil, err
	}
	return lower(src, o, program)
}

func cut(src *text.Source) (o outline) {
	for line := range src.Lines() {
		switch {
		case strings.EqualFold(line.Text, "[Function]") || strings.EqualFold(line.Text, "[Functions]"):
			o.code = []text.Span{{Text: src.Text[line.End():], Offset: line.End()}}
			return o
		case line.Text[0] == '#' && o.head != nil, o.blocks != nil && startsBlock(line.Text):
			o.blocks = append(o.blocks, block{mark: line})
		case o.blocks == nil:
			o.head = append(o.head, line)
		default:
			last := &o.blocks[len(o.blocks)-1]
			last.lines = append(last.lines, line)
		}
	}
	return o
}

// startsBlock tells "+ comment" from values such as "+1 -1".
func startsBlock(line string) bool {
	return line[0] == '+' && (len(line) == 1 || line[1] < '0' || line[1] > '9')
}

// words splits a line at the blanks that stand outside calls and double quotes.
func words(src *text.Source, line text.Span) ([]text.Span, error) {
	var all []text.Span
	for line.Text != "" {
		whole := function.CallLength(line.Text)
		if line.Text[0] == '"' {
			if whole = strings.IndexByte(line.Text[1:], '"') + 2; whole == 1 {
				return nil, src.Errorf(line.Offset, `this " is never closed`)
			}
		}
		end := len(line.Text)
		if i := strings.IndexFunc(line.Text[whole:], unicode.IsSpace); i >= 0 {
			end = whole + i
		}
		all, line = append(all, line.Slice(0, end)), line.From(end)
	}
	return all, nil
}

// isSubstitution reports whether a line is a call that fills its column afterwards: =f($x).
func isSubstitution(line text.Span) bool {
	return line.Text[0] == '=' && function.CallLength(line.Text[1:]) > 0
}

// partitions groups the blocks.
func (o *outline) partitions() (groups [][]int) {
	for i, b := range o.blocks {
		if b.mark.Text[0] == '#' {
			groups = append(groups, nil)
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], i)
	}
	return groups
}
