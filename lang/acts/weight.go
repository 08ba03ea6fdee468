package acts

import (
	"errors"
	"strings"

	"github.com/covary/covary/internal/text"
	"github.com/covary/covary/lang/expr"
	"github.com/covary/covary/model"
	"github.com/covary/covary/table"
)

func (r *reader) weights(lines []text.Span) error {
	const form = "a weight is written as: name = value : 3"
	matcher := table.NewMatcher(r.Model)
	for _, line := range lines {
		colon := strings.LastIndexByte(line.Text, ':')
		if colon < 0 {
			return r.hinted(line.End(), form, "expected a colon and a weight")
		}
		setting, err := matcher.Setting(line.Slice(0, colon).Text)
		if d, ok := errors.AsType[*model.Diagnostic](err); ok {
			d.Pos = r.Source.Pos(line.Offset)
			return d
		}
		number := line.From(colon + 1)
		weight, ok := expr.Float(number.Text)
		if !ok || weight <= 0 {
			return r.hinted(number.Offset, form, "a weight is a number above zero, not %q", number.Text)
		}
		value := &r.Model.Params[setting.Param].Values[setting.Value]
		if value.Weight != 0 {
			return r.Source.Errorf(line.Offset, "this value already has a weight")
		}
		value.Weight = weight
	}
	return nil
}
