package covary

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/covary/covary/gen/blank"
	"github.com/covary/covary/gen/violate"
	"github.com/covary/covary/model"
	"github.com/covary/covary/table"
)

// ViolatesColumn names the column that says which constraint a row breaks.
const ViolatesColumn = "violates"

// Violations is a suite in which each row breaks exactly one constraint.
type Violations struct {
	violate.Result
	Model       *Model
	Substituted []table.Column // what the model's substitution functions give the rows
	Warnings    []Diagnostic   // on the constraints that no row breaks alone, and on functions that failed
}

// Violate makes tests that the system should reject. For each constraint they break it
// and no other, with every value of its parameters that can take part. Constraints of
// the environment, assumptions and rules for output parameters are never broken.
// Under MaxRows, every constraint gets a first row before any gets a second. The
// options that shape a covering suite have no effect.
func Violate(ctx context.Context, m *Model, opt Options) (*Violations, error) {
	engine := opt.engine()
	result, err := violate.Generate(ctx, m, engine)
	if err != nil {
		return nil, err
	}
	if len(result.Rows)+len(result.Unbreakable) == 0 {
		return nil, model.Errorf(model.Pos{}, "the model has no constraint that a test may break")
	}
	v := &Violations{Result: result, Model: m}
	for _, i := range result.Unbreakable {
		c := m.Constraints[i]
		v.Warnings = append(v.Warnings, *model.Errorf(c.Pos, "no row breaks only %s", m.Quote(c)))
	}
	v.Warnings = abridged(v.Warnings, "constraints")
	if err := blank.Outputs(ctx, violate.Unbroken(m), v.Rows, nil, engine.Solver); err != nil {
		return nil, err
	}
	if err := v.substitute(ctx); err != nil {
		return nil, err
	}
	return v, nil
}

// substitute only warns of a function that fails, since the broken constraint may be what guards it.
func (v *Violations) substitute(ctx context.Context) (err error) {
	var failures []Diagnostic
	v.Substituted, err = substitute(ctx, v.Model, v.Rows, func(row int, fault error) error {
		cause, _, _ := strings.Cut(fault.Error(), "\n")
		failures = append(failures, Diagnostic{Message: fmt.Sprintf("row %d has * for its substitutions: %s", row+1, cause)})
		return nil
	})
	v.Warnings = append(v.Warnings, abridged(failures, "rows")...)
	return err
}

// Suite returns the rows with their substitutions and ViolatesColumn, which holds the constraint's label, or else its text.
func (v *Violations) Suite() table.Suite {
	cells := make([]string, len(v.Rows))
	for r, i := range v.Breaks {
		if cells[r] = v.Model.Constraints[i].Label; cells[r] == "" {
			cells[r] = v.Model.Quote(v.Model.Constraints[i])
		}
	}
	return table.Suite{Model: v.Model, Rows: v.Rows, Extra: append(slices.Clip(v.Substituted), table.Column{Name: ViolatesColumn, Cells: cells})}
}
