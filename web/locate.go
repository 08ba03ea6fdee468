package web

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/covary/covary"
	"github.com/covary/covary/internal/text"
	"github.com/covary/covary/locate"
	"github.com/covary/covary/report"
	"github.com/covary/covary/table"
)

const nextTests = 4 // proposed at a time

type locateRequest struct {
	markedSuite
	Append bool // add the next tests to the suite
}

type locateAnswer struct {
	Verdict  string     `json:"verdict"`
	Suspects []suspect  `json:"suspects"`
	Next     []nextTest `json:"next"`
	Details  string     `json:"details"` // as covary locate prints them
	Suite    *suiteInfo `json:"suite,omitempty"`
}

type suspect struct {
	Combination string `json:"combination"`
	Probability string `json:"probability"`
	Cause       bool   `json:"cause"`
	Failed      int    `json:"failed"`
	Same        int    `json:"same"` // other combinations that no test can tell from it
}

type nextTest struct {
	Values string `json:"values"`
	Row    int    `json:"row"` // its position in the suite, or -1
}

func (s *Server) locate(ctx context.Context, in locateRequest) (*locateAnswer, error) {
	held, err := s.suites.get(in.Suite)
	if err != nil {
		return nil, err
	}
	if held.nested {
		return nil, errNested
	}
	if d := unknownCell(held.Bound); d != nil {
		return nil, d
	}
	marked := *held.Bound
	marked.Extra = []table.Column{in.Results.column(held.Suite)}
	tests, _, err := locate.Results(&marked)
	if err != nil {
		return nil, err
	}
	m := held.Model
	analysis, err := covary.Locate(ctx, m, tests, covary.LocateOptions{Strength: max(held.Strength, 0), Top: 5})
	if err != nil {
		return nil, err
	}
	var details strings.Builder
	if err := (locate.Report{Analysis: analysis}).WriteText(&details); err != nil {
		return nil, err
	}
	a := &locateAnswer{Verdict: analysis.Verdict(), Suspects: []suspect{}, Next: []nextTest{}, Details: details.String()}
	for rank, c := range analysis.Suspects {
		if c.Cause || c.Probability >= 0.01 || rank == 0 {
			a.Suspects = append(a.Suspects, suspect{m.Describe(c.Combination), report.Percent(c.Probability), c.Cause, c.Failed, len(c.Same)})
		}
	}
	if analysis.Status == locate.Clear {
		return a, nil
	}
	next, err := analysis.Next(ctx, nextTests)
	if err != nil {
		return nil, err
	}
	var fresh []covary.Row
	for _, row := range next {
		at := slices.IndexFunc(held.Rows, func(r covary.Row) bool { return slices.Equal(r, row) })
		if a.Next = append(a.Next, nextTest{m.Describe(row.Settings()), at}); at < 0 {
			fresh = append(fresh, row)
		}
	}
	if in.Append {
		longer, err := held.with(ctx, fresh)
		if err != nil {
			return nil, err
		}
		a.Suite = s.shelve(longer, in.Results)
	}
	return a, nil
}

// with returns a suite that has more rows. Of their other columns, only those of substitutions are filled.
func (s *suite) with(ctx context.Context, more []covary.Row) (*suite, error) {
	computed, err := covary.Substitute(ctx, s.Model, more)
	if err != nil {
		return nil, err
	}
	rows := s.Suite
	rows.Rows, rows.Extra = slices.Concat(s.Rows, more), slices.Clone(s.Extra)
	for i, column := range rows.Extra {
		cells := make([]string, len(more))
		if at := slices.IndexFunc(computed, func(c table.Column) bool { return strings.EqualFold(c.Name, column.Name) }); at >= 0 {
			cells = computed[at].Cells
		}
		rows.Extra[i].Cells = slices.Concat(column.Cells, cells)
	}
	longer := newSuite(rows, s.modelBytes)
	longer.old, longer.component = len(s.Rows), s.component
	longer.summary = fmt.Sprintf("%s, the last %d to locate a failure", text.Counted(len(rows.Rows), "row"), len(more))
	return longer, nil
}
