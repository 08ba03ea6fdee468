// Package function runs the Starlark functions of a model. A combination function
// is called for each combination of its arguments, and its table becomes a
// constraint; a substitution function is called for each finished row.
package function

import (
	"errors"
	"fmt"
	"strings"

	"go.starlark.net/lib/math"
	"go.starlark.net/resolve"
	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"github.com/covary/covary/internal/text"
	"github.com/covary/covary/model"
)

// Program is the functions of one file.
type Program struct {
	source  *text.Source
	globals starlark.StringDict // frozen, so calls cannot affect each other
	// thread and calls count what reading the model has spent.
	thread *starlark.Thread
	calls  int
}

// Compile runs the parts of a file that are Starlark. Each is a run of whole lines, and they are in order.
func Compile(src *text.Source, parts []text.Span) (*Program, error) {
	// Blank lines stand in for the rest of the file, so that Starlark's places are the file's.
	var code strings.Builder
	end, size := 0, 0
	for _, part := range parts {
		if size += len(part.Text); size > model.MaxCodeBytes {
			return nil, model.Limitf(src.Pos(part.Offset), "the functions are longer than %d KiB", model.MaxCodeBytes>>10)
		}
		code.WriteString(strings.Repeat("\n", strings.Count(src.Text[end:part.Offset], "\n")))
		code.WriteString(strings.NewReplacer("\n--", "\n#-", "\n//", "\n#/").Replace(part.Text))
		end = part.End()
	}
	p := &Program{source: src, thread: newThread()}
	p.thread.SetMaxExecutionSteps(model.MaxCallSteps)
	options := &syntax.FileOptions{Set: true, While: true, TopLevelControl: true}
	var err error
	p.globals, err = starlark.ExecFileOptions(options, p.thread, src.Name, code.String()+"\n", starlark.StringDict{"math": math.Module})
	if err != nil {
		return nil, p.explain(err, p.thread.Steps >= model.MaxCallSteps, model.Pos{File: src.Name}, "")
	}
	return p, nil
}

func newThread() *starlark.Thread {
	return &starlark.Thread{Print: func(*starlark.Thread, string) {}}
}

// lookUp finds a function of the program, or else one of Starlark's own.
func (p *Program) lookUp(name text.Span) (starlark.Callable, error) {
	for _, names := range []starlark.StringDict{p.globals, starlark.Universe} {
		if f, ok := names[name.Text].(starlark.Callable); ok {
			return f, nil
		}
	}
	d := p.source.Errorf(name.Offset, "unknown function %q", name.Text)
	if d.Hint = text.DidYouMean(name.Text, p.globals.Keys()); d.Hint == "" {
		d.Hint = "define it under [Function]; a value that only looks like a call needs double quotes"
	}
	return nil, d
}

// run makes one call within the step limit.
func (p *Program) run(thread *starlark.Thread, c *Call, args starlark.Tuple) (starlark.Value, error) {
	limit := thread.Steps + model.MaxCallSteps
	thread.SetMaxExecutionSteps(limit)
	result, err := starlark.Call(thread, c.function, args, nil)
	if err != nil {
		return nil, p.explain(err, thread.Steps >= limit, c.Pos, ", in "+c.with(args))
	}
	return result, nil
}

// explain places one of Starlark's errors at the innermost line of the file that it names, or else at pos.
func (p *Program) explain(err error, exhausted bool, pos model.Pos, context string) error {
	message := err.Error()
	place := func(at syntax.Position) {
		if at.Line > 0 {
			pos.Line, pos.Col = at.Line, at.Col
		}
	}
	if e, ok := errors.AsType[*starlark.EvalError](err); ok {
		for _, frame := range e.CallStack {
			place(frame.Pos)
		}
	} else if e, ok := errors.AsType[syntax.Error](err); ok {
		place(e.Pos)
		message = e.Msg
	} else if e, ok := errors.AsType[resolve.ErrorList](err); ok {
		place(e[0].Pos)
		message = e[0].Msg
	}
	if exhausted {
		return model.Limitf(pos, "stopped after %d steps%s; look for a loop that does not end", model.MaxCallSteps, context)
	}
	return model.Errorf(pos, "%s%s", message, context)
}

// spell returns a function's result as the text of a cell.
func spell(result starlark.Value) (string, error) {
	switch v := result.(type) {
	case starlark.String:
		if strings.ToValidUTF8(string(v), "") != string(v) {
			return "", fmt.Errorf("text that is not UTF-8, %s", v)
		}
		return string(v), nil
	case starlark.Bool:
		return strings.ToLower(v.String()), nil
	case starlark.Int, starlark.Float:
		return v.String(), nil
	}
	return "", fmt.Errorf("a %s, where a number, a string or a boolean is needed", result.Type())
}
