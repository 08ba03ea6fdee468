package web

import (
	"bytes"
	"context"
	"encoding/json"
	"io"

	"github.com/covary/covary"
	"github.com/covary/covary/model"
	"github.com/covary/covary/report"
)

type lintRequest struct {
	document
	Thorough bool // take the normal budgets, since a quick check was not enough
}

type lintAnswer struct {
	Report     json.RawMessage `json:"report"`     // as "covary lint --format json" writes it
	Unfinished bool            `json:"unfinished"` // a thorough check may find more
	Components []string        `json:"components"`
}

// lint answers with the first findings of each kind. It runs while the user
// types, so it leaves the slow count of configurations to the report.
func (s *Server) lint(ctx context.Context, in lintRequest) (*lintAnswer, error) {
	const listed = 25
	m, err := s.parse(in.document)
	if err != nil {
		return nil, err
	}
	r, err := covary.Lint(ctx, m, covary.LintOptions{MaxImplied: listed, NoCount: true, Quick: !in.Thorough})
	if err != nil {
		return nil, err
	}
	a := &lintAnswer{Unfinished: r.OverBudget && !in.Thorough, Components: []string{}}
	for _, c := range m.Components {
		a.Components = append(a.Components, c.Model.Name)
	}
	var written bytes.Buffer
	err = report.Lint(&written, r, report.LintOptions{Format: "json", List: listed})
	a.Report = written.Bytes()
	return a, err
}

// report answers with the HTML of the whole constraint report.
func (s *Server) report(ctx context.Context, d document, w io.Writer) error {
	m, err := s.parse(d)
	if err != nil {
		return err
	}
	r, err := covary.Lint(ctx, m, covary.LintOptions{})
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
