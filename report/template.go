package report

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"text/template"

	"github.com/covary/covary/internal/outfile"
	"github.com/covary/covary/internal/text"
	"github.com/covary/covary/model"
)

// NumberMark stands for a test's number in the name of its file.
const NumberMark = "{n}"

// Template is a user's text/template that turns one test into text. The
// templates "header" and "footer", if it defines them, open and close each file.
type Template struct {
	source *text.Source
	parsed *template.Template
}

// ParseTemplate reads a template. The name appears in messages.
func ParseTemplate(name string, data []byte) (*Template, error) {
	src, err := text.NewSource(name, data)
	if err != nil {
		return nil, err
	}
	if strings.TrimSpace(src.Text) == "" {
		return nil, model.Errorf(model.Pos{File: name}, "the template is empty, so it would write no test")
	}
	t := &Template{source: src}
	t.parsed, err = template.New("test").Option("missingkey=error").Funcs(templateFuncs()).Funcs(new(cursor).funcs()).Parse(src.Text)
	return t, t.explain(err, "")
}

// cursor tells a template which test it is writing.
type cursor struct{ number, total int }

func (c *cursor) funcs() template.FuncMap {
	return template.FuncMap{"number": func() int { return c.number }, "total": func() int { return c.total }}
}

// rendering is one use of a template.
type rendering struct {
	*Template
	cursor
	bound *template.Template
	tests Records
}

func (t *Template) start(tests Records) *rendering {
	r := &rendering{Template: t, total: tests.Len, tests: tests}
	r.bound = template.Must(t.parsed.Clone()).Funcs(r.funcs()) // text/template's Clone never fails
	return r
}

// Write writes all tests as one text.
func (t *Template) Write(w io.Writer, tests Records) error {
	return t.start(tests).write(w, 0, tests.Len)
}

func (r *rendering) write(w io.Writer, from, to int) error {
	out := bufio.NewWriter(w)
	execute := func(name string, data Record) error {
		if r.bound.Lookup(name) == nil {
			return nil
		}
		return r.explain(r.bound.ExecuteTemplate(out, name, data), ", for test "+strconv.Itoa(r.number))
	}
	r.number = from + 1
	err := execute("header", Record{})
	for i := from; i < to && err == nil; i++ {
		r.number = i + 1
		err = execute("test", r.tests.At(i))
	}
	if err == nil {
		err = execute("footer", Record{})
	}
	if err != nil {
		return err
	}
	return out.Flush()
}

// Save writes to a path, whole or not at all. If its last part holds NumberMark, each test
// gets a file, and their folder is replaced; it may hold only files of an earlier run.
func (t *Template) Save(ctx context.Context, path string, tests Records) error {
	if strings.Contains(filepath.Dir(path), NumberMark) {
		return model.Errorf(model.Pos{File: path}, "%s can stand only in the name of a file, not of a folder", NumberMark)
	}
	before, after, each := strings.Cut(filepath.Base(path), NumberMark)
	if !each {
		return outfile.Write(ctx, path, func(w io.Writer) error { return t.Write(w, tests) })
	}
	const leastDigits = 5
	stale := func(name string) bool {
		rest, begins := strings.CutPrefix(name, before)
		number, ends := strings.CutSuffix(rest, after)
		return begins && ends && len(number) >= leastDigits && strings.Trim(number, "0123456789") == ""
	}
	r, digits := t.start(tests), max(leastDigits, len(strconv.Itoa(tests.Len)))
	return outfile.Folder(filepath.Dir(path), stale, func(folder string) error {
		for i := range tests.Len {
			var b strings.Builder
			if err := r.write(outfile.Interruptible(ctx, &b), i, i+1); err != nil {
				return err
			}
			if err := os.WriteFile(filepath.Join(folder, fmt.Sprintf("%s%0*d%s", before, digits, i+1, after)), []byte(b.String()), 0o666); err != nil {
				return err
			}
		}
		return nil
	})
}

// explain gives an error of text/template its place. That package has it only in the
// message, which starts "template: test:LINE:" and, on execution, has a byte column next.
func (t *Template) explain(err error, context string) error {
	if err == nil {
		return nil
	}
	message, ours := strings.CutPrefix(err.Error(), "template: test:")
	if !ours {
		return err
	}
	number, message, _ := strings.Cut(message, ":")
	line, _ := strconv.Atoi(number)
	if _, detail, executing := strings.Cut(message, " at <"); executing {
		message = "in <" + detail
	}
	message = strings.Replace(strings.TrimSpace(message), "map has no entry for key", "there is no column", 1)
	return t.source.Annotate(model.Errorf(model.Pos{File: t.source.Name, Line: int32(line)}, "%s%s", message, context))
}
