package web

import (
	"context"
	"io"

	"github.com/covary/covary"
	"github.com/covary/covary/model"
	"github.com/covary/covary/report"
)

func (s *Server) runLint(ctx context.Context, d document, opts covary.LintOptions) (*covary.LintReport, error) {
	m, err := s.parse(d)
	if err != nil {
		return nil, err
	}
	return covary.Lint(ctx, m, opts)
}

// lint answers as "covary lint --format json" does, with the first findings of each kind.
// It runs while the user types, so it leaves the slow count of configurations to the report.
func (s *Server) lint(ctx context.Context, d document, w io.Writer) error {
	const listed = 25
	r, err := s.runLint(ctx, d, covary.LintOptions{MaxImplied: listed, NoCount: true})
	if err != nil {
		return err
	}
	return report.Lint(w, r, report.LintOptions{Format: "json", List: listed})
}

// report answers with the HTML of the whole constraint report.
func (s *Server) report(ctx context.Context, d document, w io.Writer) error {
	r, err := s.runLint(ctx, d, covary.LintOptions{})
	if err != nil {
		return err
	}
	page := report.NewFragment(w)
	page.Lint(r, 0)
	return page.Close()
}

type param struct {
	Name    string   `json:"name"`
	Text    bool     `json:"text"` // its values need quotes in a constraint
	Values  []string `json:"values"`
	Invalid []int    `json:"invalid,omitempty"`
}

func (s *Server) params(_ context.Context, d document) ([]param, error) {
	m, err := s.parse(d)
	if err != nil {
		return nil, err
	}
	params := make([]param, len(m.Params))
	for i, p := range m.Params {
		params[i] = param{Name: p.Name, Text: p.Kind == model.Enum}
		for v, value := range p.Values {
			if params[i].Values = append(params[i].Values, value.Text); value.Role == model.Invalid {
				params[i].Invalid = append(params[i].Invalid, v)
			}
		}
	}
	return params, nil
}

// partialTest is the values that the user has picked.
type partialTest struct {
	Model  document
	Picked covary.Tuple
}

// try answers with the positions of the values that are ruled out, by parameter.
func (s *Server) try(ctx context.Context, in partialTest) (map[int][]int, error) {
	m, err := s.parse(in.Model)
	if err != nil {
		return nil, err
	}
	ruledOut, err := covary.RuledOut(ctx, m, in.Picked)
	byParam := map[int][]int{}
	for _, setting := range ruledOut {
		byParam[setting.Param] = append(byParam[setting.Param], setting.Value)
	}
	return byParam, err
}

// explain answers as "covary explain --format json" does.
func (s *Server) explain(ctx context.Context, in partialTest, w io.Writer) error {
	m, err := s.parse(in.Model)
	if err != nil {
		return err
	}
	e, err := covary.Explain(ctx, m, in.Picked)
	if err != nil {
		return err
	}
	return report.Explanation(w, e, "json")
}
