package covary

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/covary/covary/cover"
	"github.com/covary/covary/internal/text"
	"github.com/covary/covary/model"
	"github.com/covary/covary/report"
)

type (
	// Measurement is what Measure found. Package report writes it.
	Measurement = report.Measurement
	// Coverage is a Measurement at one strength.
	Coverage = cover.Coverage
)

// MeasureOptions says what to measure. The zero value asks for all pairs.
type MeasureOptions struct {
	Strengths []int
	Cover     Cover
	List      int  // missing tuples to keep at each strength, and invalid rows to show; zero means DefaultMaxMissing
	HeatMap   bool // also count for each two parameters
	Jobs      int  // zero means every core
}

func (opts MeasureOptions) request(t *Tests) (cover.Request, error) {
	req := cover.Request{Examples: cmp.Or(opts.List, DefaultMaxMissing), Jobs: opts.Jobs}
	if t.Bound == nil {
		return req, model.Errorf(model.Pos{}, "an access log can be prioritized, but has no model to be measured against")
	}
	params, err := opts.Cover.params(t.Model)
	if err != nil {
		return req, err
	}
	if p := partitionOf(t.Model); p >= 0 {
		params = slices.DeleteFunc(params, func(other int) bool { return other == p })
		for v := range t.Model.Params[p].Values {
			req.Within = append(req.Within, Setting{Param: p, Value: v})
		}
	}
	strengths := opts.Strengths
	if len(strengths) == 0 {
		strengths = []int{0}
	}
	for _, strength := range strengths {
		goal, err := goalOf(params, strength)
		if err != nil {
			return req, err
		}
		req.Params, req.Strengths = goal.Params, append(req.Strengths, goal.Strength)
	}
	slices.Sort(req.Strengths)
	req.Strengths = slices.Compact(req.Strengths)
	return req, nil
}

// Measure counts the combinations that valid rows can hold, and those that the tests do.
func Measure(ctx context.Context, t *Tests, opts MeasureOptions) (*Measurement, error) {
	req, err := opts.request(t)
	if err != nil {
		return nil, err
	}
	found := &Measurement{Suite: t.Bound, Params: req.Params, List: req.Examples}
	if opts.HeatMap {
		names := make([]string, len(req.Params))
		for i, p := range req.Params {
			names[i] = t.Model.Params[p].Name
		}
		found.Heat = report.NewHeatMap(names)
		req.Pairs = func(first int, later []cover.Count) {
			for i, count := range later {
				found.Heat.Add(first, first+1+i, count.Missing, count.Possible)
			}
		}
	}
	if found.Measures, err = cover.Measure(ctx, t.Model, t.Rows, req); err != nil {
		return nil, err
	}
	found.Notes = t.notes(len(found.Negative))
	return found, nil
}

// notes says what a reader must know to judge the figures.
func (t *Tests) notes(negative int) (notes []string) {
	if t.Inferred {
		notes = append(notes, "There is no model, so the values are inferred from the data: one that no test holds is never missed.")
	}
	if t.Constraints > 0 {
		notes = append(notes, fmt.Sprintf("Read %s above the header.", text.Counted(t.Constraints, "constraint")))
	}
	if negative > 0 {
		notes = append(notes, fmt.Sprintf("Negative tests, which hold an invalid value, cover no combination of valid ones: %s.", text.Counted(negative, "row")))
	}
	if partitionOf(t.Model) >= 0 {
		notes = append(notes, "Each partition is counted as a suite of its own, so a row that names none earns nothing.")
	}
	if len(t.Model.Relations)+len(t.Model.SubModels) > 0 {
		notes = append(notes, "The model's relations and sub-models play no part here; covary verify checks them.")
	}
	return notes
}

// Missing calls visit with each combination that the tests lack, strength by strength
// within each partition, until it returns an error. It keeps none of them, and reuses the slice.
func Missing(ctx context.Context, t *Tests, opts MeasureOptions, visit func(Tuple) error) error {
	req, err := opts.request(t)
	if err != nil {
		return err
	}
	return cover.Missing(ctx, t.Model, t.Rows, req, visit)
}
