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
	file, m, err := s.reread(in.Suite, in.Model)
	if err != nil {
		return err
	}
	tests, err := covary.ReadTests(ctx, m, file.Name, bytes.NewReader(file.Data), covary.TestsOptions{})
	if err != nil {
		return err
	}
	measured, err := covary.Measure(ctx, tests, covary.MeasureOptions{Strengths: in.Strengths, List: 200, HeatMap: true})
	if err != nil {
		return err
	}
	page := report.NewFragment(w)
	page.Measurement(measured)
	return page.Close()
}
