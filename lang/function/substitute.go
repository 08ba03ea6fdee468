package function

import (
	"slices"

	"go.starlark.net/starlark"

	"github.com/covary/covary/model"
)

// Substitutions returns the columns that some calls fill. Their arguments
// number the parameters, and then those columns themselves.
func (e *Evaluator) Substitutions(names []string, calls []*Call) (*model.Substitutions, error) {
	first := len(e.model.Params)
	byColumn := make([][]*Call, first, first+len(calls))
	for _, c := range calls {
		byColumn = append(byColumn, []*Call{c})
	}
	order, err := inOrder(byColumn, func(column int) string { return names[column-first] })
	if err != nil {
		return nil, err
	}
	params := slices.DeleteFunc(columns(calls...), func(column int) bool { return column >= first })
	values := make([][]starlark.Value, len(params))
	for i, p := range params {
		values[i] = e.domain(p).values
	}
	program := e.program
	eval := func(row model.Row) ([]string, error) {
		known := make([]starlark.Value, len(byColumn))
		for i, p := range params {
			if row[p] != model.Free {
				known[p] = values[i][row[p]]
			}
		}
		cells, thread := make([]string, len(calls)), newThread()
		for _, column := range order {
			var err error
			if known[column], cells[column-first], err = program.substitute(thread, calls[column-first], known); err != nil {
				return nil, program.source.Annotate(err)
			}
		}
		return cells, nil
	}
	return &model.Substitutions{Names: names, Params: params, Pos: calls[0].Pos, Eval: eval}, nil
}

// substitute makes one call. A free argument, which is nil, leaves the result free.
func (p *Program) substitute(thread *starlark.Thread, c *Call, known []starlark.Value) (result starlark.Value, cell string, err error) {
	args := c.bind(nil, known)
	if slices.ContainsFunc(args, func(a starlark.Value) bool { return a == nil }) {
		return nil, "*", nil
	}
	if result, err = p.run(thread, c, args); err != nil || result == starlark.None {
		return result, model.NotApplicableText, err
	}
	if cell, err = spell(result); err != nil {
		err = model.Errorf(c.Pos, "%s returns %v", c.with(args), err)
	}
	return result, cell, err
}
