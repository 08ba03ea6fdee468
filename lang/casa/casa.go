// Package casa reads the models of CASA: a file of domain sizes, and beside it a file of clauses.
package casa

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/covary/covary/internal/text"
	"github.com/covary/covary/lang/expr"
	"github.com/covary/covary/model"
)

// Detect reports whether content is nothing but whole numbers.
func Detect(content string) bool {
	content = strings.TrimSpace(content)
	return content != "" && strings.TrimFunc(content, func(c rune) bool { return '0' <= c && c <= '9' || unicode.IsSpace(c) }) == ""
}

// Read parses NAME.model and the NAME.constraints beside it. Parameters are
// named p0, p1 and so on, and each one's values count from 0.
func Read(src *text.Source) (*model.Model, error) {
	base := filepath.Base(src.Name)
	m := &model.Model{Name: strings.TrimSuffix(base, filepath.Ext(base))}
	scope := expr.NewScope(src, m, expr.Rules{})
	if err := parameters(scope); err != nil {
		return nil, err
	}
	name := m.Name + ".constraints"
	data, err := []byte(nil), fs.ErrNotExist
	if src.Open != nil {
		data, err = src.Open(name)
	}
	if errors.Is(err, fs.ErrNotExist) {
		m.Warnings = append(m.Warnings, *model.Errorf(model.Pos{File: src.Name}, "there is no %s beside this model, so it has no constraints", name))
		return m, nil
	} else if err != nil {
		return nil, err
	}
	if src, err = text.NewSource(filepath.Join(filepath.Dir(src.Name), name), data); err != nil {
		return nil, err
	}
	return m, src.Annotate(clauses(src, m))
}

func parameters(scope *expr.Scope) error {
	in := newNumbers(scope.Source)
	if t := in.next("the strength"); in.err == nil && t != 2 {
		scope.Warnf(in.offset, "the strength %d in this file has no effect; ask for it with -t %d", t, t)
	}
	for p := range in.next("the number of parameters") {
		size := in.next("the number of values of p" + strconv.FormatInt(p, 10))
		if in.err != nil {
			break
		}
		param := model.Param{Name: "p" + strconv.FormatInt(p, 10), Kind: model.Int, Pos: scope.Source.Pos(in.offset)}
		if size > 0 {
			in.err = expr.Range(&param, 0, size-1, 1)
		}
		if in.err == nil {
			in.err = scope.Declare(param)
		}
	}
	return in.close("parameters")
}

func clauses(src *text.Source, m *model.Model) error {
	firsts := make([]int64, len(m.Params)+1) // values are numbered across all parameters
	for p := range m.Params {
		firsts[p+1] = firsts[p] + int64(len(m.Params[p].Values))
	}
	const swell = 20
	in := newNumbers(src)
	if err := src.CheckRoom(swell); err != nil || in.rest.Text == "" {
		return err
	}
	for left := in.next("the number of clauses"); left > 0 && in.err == nil; left-- {
		length := in.next("the length of a clause")
		c := model.Constraint{Expr: model.Call(model.OpOr), Pos: src.Pos(in.offset)}
		for ; length > 0 && in.err == nil; length-- {
			negative, n := in.sign(), in.next("the number of a value")
			if in.err == nil && n >= firsts[len(m.Params)] {
				return src.Errorf(in.offset, "there is no value %d: the model's are 0 to %d", n, firsts[len(m.Params)]-1)
			}
			p, _ := slices.BinarySearch(firsts, n+1)
			literal := model.Is(p-1, int(n-firsts[p-1]))
			if negative {
				literal = model.Not(literal)
			}
			c.Expr.Args = append(c.Expr.Args, literal)
		}
		m.Constraints = append(m.Constraints, c)
	}
	return in.close("clauses")
}

// numbers reads counts between blanks. After the first fault it gives zeros.
type numbers struct {
	src    *text.Source
	rest   text.Span
	offset int // of the last one read
	err    error
}

func newNumbers(src *text.Source) *numbers {
	return &numbers{src: src, rest: text.Span{Text: src.Text}.From(0)}
}

func (in *numbers) next(what string) int64 {
	end := strings.IndexFunc(in.rest.Text, unicode.IsSpace)
	if end < 0 {
		end = len(in.rest.Text)
	}
	n, ok := expr.Integer(in.rest.Text[:end])
	if !ok || n < 0 {
		in.fail(what)
	}
	if in.err != nil {
		return 0
	}
	in.offset, in.rest = in.rest.Offset, in.rest.From(end)
	return n
}

func (in *numbers) sign() (negative bool) {
	negative = strings.HasPrefix(in.rest.Text, "-")
	if negative || strings.HasPrefix(in.rest.Text, "+") {
		in.rest = in.rest.From(1)
	} else {
		in.fail("+ or -")
	}
	return negative
}

func (in *numbers) fail(expected string) {
	if in.err == nil && in.rest.Text == "" {
		in.err = in.src.Errorf(in.rest.Offset, "expected %s, but the file ends", expected)
	} else if in.err == nil {
		in.err = in.src.Errorf(in.rest.Offset, "expected %s", expected)
	}
}

func (in *numbers) close(counted string) error {
	if in.err == nil && in.rest.Text != "" {
		return in.src.Errorf(in.rest.Offset, "the file goes on past the number of %s that it gives", counted)
	}
	return in.err
}
