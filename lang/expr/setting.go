package expr

import (
	"slices"
	"strings"

	"github.com/covary/covary/internal/text"
	"github.com/covary/covary/model"
)

// Setting resolves "name=value". Either side may hold blanks and '=', and the
// value may be an alias. A boolean's bare name means true, and "!name" false.
func (s *Scope) Setting(written text.Span) (model.Setting, error) {
	name, value, found := written.Cut("=")
	for at := len(written.Text); at > 0; {
		if at = strings.LastIndexByte(written.Text[:at], '='); at > 0 && s.Find(written.Slice(0, at).Text) >= 0 {
			name, value = written.Slice(0, at), written.From(at+1)
			break
		}
	}
	if !found {
		if value.Text = "true"; s.Find(name.Text) < 0 && strings.HasPrefix(name.Text, "!") {
			name, value.Text = name.From(1), "false"
		}
	}
	p, err := s.Param(name)
	if err != nil {
		return model.Setting{}, err
	}
	param := &s.Model.Params[p]
	if !found && param.Kind != model.Bool {
		return model.Setting{}, s.fault(value.Offset, "write "+param.Name+"="+param.Values[0].Text, "%q needs a value", param.Name)
	}
	v, err := s.Value(p, value)
	if err != nil {
		bare := strings.Trim(value.Text, `"`)
		if v = slices.IndexFunc(param.Values, func(v model.Value) bool { return v.Text == bare || slices.Contains(v.Aliases, bare) }); v < 0 {
			return model.Setting{}, err
		}
	}
	return model.Setting{Param: p, Value: v}, nil
}
