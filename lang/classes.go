package lang

import (
	"github.com/covary/covary/internal/text"
	"github.com/covary/covary/lang/acts"
	"github.com/covary/covary/model"
)

func checkClasses(m *model.Model, allowed bool) error {
	if p := m.FirstWithClasses(); p != nil && !allowed {
		return &model.Diagnostic{
			Pos: p.Pos, Message: "these are CCM's classes of values (intervals or groups), which serve only to measure a suite",
			Hint: "to generate tests, list single values",
		}
	}
	return m.CheckClasses()
}

// ReadClasses reads a parameter written NAME=CLASSES: intervals, groups, or the
// boundaries between intervals. The name appears in messages.
func ReadClasses(name, written string) (model.Param, error) {
	src := &text.Source{Name: name, Text: written}
	p, err := acts.ReadClasses(src)
	return p, src.Annotate(err)
}
