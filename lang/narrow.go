package lang

import (
	"github.com/covary/covary/internal/text"
	"github.com/covary/covary/lang/acts"
	"github.com/covary/covary/model"
)

// Narrow returns a copy of m, which may be of any format, with the constraints
// of a file in ACTS notation.
func Narrow(m *model.Model, name string, constraints []byte) (*model.Model, error) {
	src, err := text.NewSource(name, constraints)
	if err != nil {
		return nil, err
	}
	if m, err = acts.ReadConstraints(src, m); err == nil {
		err = m.CheckOverflow()
	}
	if err != nil {
		return nil, src.Annotate(err)
	}
	return m, nil
}
