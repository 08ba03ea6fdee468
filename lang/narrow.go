package lang

import (
	"errors"
	"strings"

	"github.com/covary/covary/internal/text"
	"github.com/covary/covary/lang/acts"
	"github.com/covary/covary/lang/expr"
	"github.com/covary/covary/model"
)

// File is a named file's content.
type File struct {
	Name string
	Data []byte
}

// Narrow returns a copy of m in which the assumptions, each written
// "name=value", hold, and so do the constraints of some files in ACTS notation.
func Narrow(m *model.Model, assumptions []string, constraints ...File) (*model.Model, error) {
	for _, file := range constraints {
		src, err := text.NewSource(file.Name, file.Data)
		if err != nil {
			return nil, err
		}
		if m, err = acts.ReadConstraints(src, m); err == nil {
			err = m.CheckOverflow()
		}
		if err != nil {
			return nil, src.Annotate(err)
		}
	}
	settings, err := Settings(m, assumptions)
	if err != nil || len(settings) == 0 {
		return m, err
	}
	assumed := make([]model.Constraint, len(settings))
	for i, s := range settings {
		assumed[i] = model.Constraint{
			Expr:   model.Is(s.Param, s.Value),
			Text:   m.Describe(model.Tuple{s}),
			Pos:    model.Pos{File: "assumed"},
			Origin: model.Assumed,
		}
	}
	return m.With(assumed...), nil
}

// Settings resolves words of the form "name=value", in order. A boolean's bare
// name means true, and "!name" false. No parameter may be given two values.
func Settings(m *model.Model, words []string) (model.Tuple, error) {
	if len(words) == 0 {
		return nil, nil
	}
	scope := expr.NewScope(nil, m, expr.Rules{})
	var tuple model.Tuple
	given := map[int]model.Setting{}
	for _, word := range words {
		scope.Source = &text.Source{Text: word}
		s, err := scope.Setting(text.Span{Text: word})
		if d, ok := errors.AsType[*model.Diagnostic](err); ok {
			d.Pos = model.Pos{File: strings.TrimSpace(word)}
			return nil, d
		}
		earlier, repeated := given[s.Param]
		if repeated && earlier != s {
			return nil, model.Errorf(model.Pos{}, "%q is given two values: %s", m.Params[s.Param].Name, m.Describe(model.Tuple{earlier, s}))
		}
		if !repeated {
			given[s.Param], tuple = s, append(tuple, s)
		}
	}
	return tuple, nil
}
