package web

import (
	"bytes"
	"context"
	"io"

	"github.com/covary/covary"
	"github.com/covary/covary/report"
)

type coverageRequest struct {
	Model     document
	Suite     string
	Strengths []int
}

// coverage answers with the HTML of the coverage report.
func (s *Server) coverage(ctx context.Context, in coverageRequest, w io.Writer) error {
	held, err := s.suites.get(in.Suite)
	if err != nil {
		return err
	}
	file, m, err := s.reread(held, in.Model)
	if err != nil {
		return err
	}
	page, opts := report.NewFragment(w), covary.MeasureOptions{Strengths: in.Strengths, List: 200, HeatMap: true}
	if held.nested {
		if err := nestedCoverage(ctx, m, file, opts, page); err != nil {
			return err
		}
		return page.Close()
	}
	tests, err := covary.ReadTests(ctx, m, file.Name, bytes.NewReader(file.Data), covary.TestsOptions{})
	if err != nil {
		return err
	}
	measured, err := covary.Measure(ctx, tests, opts)
	if err != nil {
		return err
	}
	page.Measurement(measured)
	return page.Close()
}
