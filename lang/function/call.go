package function

import (
	"slices"
	"strconv"
	"strings"

	"go.starlark.net/starlark"

	"github.com/covary/covary/internal/text"
	"github.com/covary/covary/lang/expr"
	"github.com/covary/covary/model"
)

// Call is a function applied to columns and constants, as in last_day(month, 2016).
type Call struct {
	Text string
	Pos  model.Pos

	function starlark.Callable
	args     []argument
}

type argument struct {
	column   int
	constant starlark.Value // nil for a column
}

// CallLength returns the length of the call that s starts with, blanks before it included, or 0.
func CallLength(s string) int {
	name := strings.TrimLeft(s, " \t")
	rest := strings.TrimLeftFunc(name, func(c rune) bool { return c == '_' || 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= '9' })
	if len(rest) == len(name) || name[0] <= '9' || !strings.HasPrefix(rest, "(") {
		return 0
	}
	if end := indexOutsideQuotes(rest, ')'); end >= 0 {
		return len(s) - len(rest) + end + 1
	}
	return 0
}

func indexOutsideQuotes(s string, wanted byte) int {
	var quote byte
	for i := range len(s) {
		switch c := s[i]; {
		case c == quote:
			quote = 0
		case quote != 0:
		case c == wanted:
			return i
		case c == '"' || c == '\'' || c == '`':
			quote = c
		}
	}
	return -1
}

// Parse reads a call. The function column gives the position of a column by its name.
func (p *Program) Parse(written text.Span, column func(name text.Span) (int, error)) (*Call, error) {
	if written.Text == "" || CallLength(written.Text) != len(written.Text) {
		d := p.source.Errorf(written.Offset, "expected one call of a function, found %q", written.Text)
		d.Hint = "its arguments are parameters, numbers, or text in quotes; all other work belongs in the function"
		return nil, d
	}
	name, list, _ := written.Slice(0, len(written.Text)-1).Cut("(")
	function, err := p.lookUp(name)
	if err != nil {
		return nil, err
	}
	c := &Call{Text: written.Text, Pos: p.source.Pos(written.Offset), function: function}
	for list.Text != "" {
		end := indexOutsideQuotes(list.Text, ',')
		if end < 0 {
			end = len(list.Text)
		}
		word := list.Slice(0, end)
		list = list.From(min(end+1, len(list.Text)))
		arg := argument{constant: constant(word.Text)}
		if arg.constant == nil {
			word.Text = strings.Trim(word.Text, "`")
			if arg.column, err = column(word); err != nil {
				return nil, err
			}
		}
		c.args = append(c.args, arg)
	}
	return c, nil
}

// constant returns a number or a text in quotes, and nil for anything else.
func constant(word string) starlark.Value {
	if n := len(word); n >= 2 && word[0] == word[n-1] && (word[0] == '"' || word[0] == '\'') {
		return starlark.String(word[1 : n-1])
	}
	return number(word)
}

// number returns nil for a word that is no number, or is a code such as 007.
func number(word string) starlark.Value {
	if n, ok := expr.Integer(word); ok && strconv.FormatInt(n, 10) == word {
		return starlark.MakeInt64(n)
	}
	if f, ok := expr.Float(word); ok && strings.Contains(word, ".") {
		return starlark.Float(f)
	}
	return nil
}

// columns returns the columns that some calls read, ascending.
func columns(calls ...*Call) []int {
	var all []int
	for _, c := range calls {
		for _, a := range c.args {
			if a.constant == nil {
				all = append(all, a.column)
			}
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// bind appends the arguments for a row of values.
func (c *Call) bind(args starlark.Tuple, row []starlark.Value) starlark.Tuple {
	for _, a := range c.args {
		if a.constant != nil {
			args = append(args, a.constant)
		} else {
			args = append(args, row[a.column])
		}
	}
	return args
}

// with writes the call with the values of its arguments.
func (c *Call) with(args starlark.Tuple) string {
	texts := make([]string, len(args))
	for i, a := range args {
		texts[i] = a.String()
	}
	return c.function.Name() + "(" + strings.Join(texts, ", ") + ")"
}

// inOrder sorts the columns that have calls so that each comes after those that it reads.
func inOrder(calls [][]*Call, name func(column int) string) ([]int, error) {
	var order, path []int
	done, open := make([]bool, len(calls)), make([]bool, len(calls))
	var visit func(column int) error
	visit = func(column int) error {
		if done[column] || len(calls[column]) == 0 {
			return nil
		}
		if path = append(path, column); open[column] {
			var names []string
			for _, c := range path[slices.Index(path, column):] {
				names = append(names, name(c))
			}
			return model.Errorf(calls[column][0].Pos, "these values depend on each other in a cycle: %s", strings.Join(names, " needs "))
		}
		open[column] = true
		for _, needed := range columns(calls[column]...) {
			if err := visit(needed); err != nil {
				return err
			}
		}
		done[column], path, order = true, path[:len(path)-1], append(order, column)
		return nil
	}
	for column := range calls {
		if err := visit(column); err != nil {
			return nil, err
		}
	}
	return order, nil
}
