package web

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/covary/covary"
	"github.com/covary/covary/report"
	"github.com/covary/covary/table"
)

type generateRequest struct {
	Job             string // the name by which the page may stop it
	Model           document
	Strength        int
	Effort          string // a covary.Effort, or "endless"
	Seed            uint64
	IgnoreRelations bool
	Extend          *markedSuite
	Repair          bool
}

// event is one line of the answer to generate. The last has a suite or a problem.
type event struct {
	Progress *progress  `json:"progress,omitempty"`
	Suite    *suiteInfo `json:"suite,omitempty"`
	Problem  *problem   `json:"problem,omitempty"`
}

type progress struct {
	Shrinking bool    `json:"shrinking"`
	Built     float64 `json:"built"`
	Rows      int     `json:"rows"`
	Bound     int     `json:"bound"`
	Chart     string  `json:"chart"`
}

func (s *Server) generate(ctx context.Context, in generateRequest, w io.Writer) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	s.jobs.Store(in.Job, stop)
	defer s.jobs.Delete(in.Job)
	send := func(e event) {
		json.NewEncoder(w).Encode(e) // fails only if the page has gone, which ends ctx
		w.(http.Flusher).Flush()
	}
	send(event{Progress: &progress{}}) // tells the page that the job can now be stopped
	info, err := s.runJob(ctx, in, &history{start: time.Now(), send: send})
	if errors.Is(err, context.Canceled) {
		err = errors.New("stopped before there was a complete suite to keep")
	}
	if err != nil {
		send(event{Problem: new(problemOf(err))})
	} else {
		send(event{Suite: info})
	}
	return nil
}

// stop reports whether the job was still running.
func (s *Server) stop(_ context.Context, job string) (bool, error) {
	stop, running := s.jobs.Load(job)
	if running {
		stop.(context.CancelFunc)()
	}
	return running, nil
}

func (s *Server) runJob(ctx context.Context, in generateRequest, h *history) (*suiteInfo, error) {
	opt := covary.Options{Strength: in.Strength, Seed: in.Seed, Progress: h.note}
	if in.Effort == "endless" {
		opt.Time = 24 * time.Hour
	} else if err := opt.Effort.Set(in.Effort); err != nil {
		return nil, err
	}
	old, extension, err := s.startingRows(ctx, in)
	if err != nil {
		return nil, err
	}
	m := *old.Model
	if opt.Extend = extension.Rows; in.IgnoreRelations {
		m.Relations = nil
	}
	result, err := covary.Generate(ctx, &m, opt)
	if err != nil {
		return nil, err
	}
	held, marks := newSuite(result.Suite(), len(in.Model.Text)), results("")
	held.old, held.summary, held.chart = len(result.Rows), result.Summary(), h.finish(result)
	held.warnings = slices.Concat(extension.Warnings, extension.Changes(result.Rows), result.Warnings)
	if in.Extend != nil {
		held.old, marks = result.Old, in.Extend.Results.carried(old.Rows, result.Rows)
	}
	return s.shelve(held, marks), nil
}

// startingRows returns the suite to extend, which may have no rows, bound to the model.
func (s *Server) startingRows(ctx context.Context, in generateRequest) (*table.Bound, *covary.Extension, error) {
	if in.Extend == nil {
		m, err := s.parseFlat(in.Model)
		return &table.Bound{Suite: table.Suite{Model: m}}, &covary.Extension{}, err
	}
	file, m, err := s.reread(in.Extend.Suite, in.Model)
	if err != nil {
		return nil, nil, err
	}
	old, err := file.bind(ctx, m)
	if err != nil {
		return nil, nil, err
	}
	if _, err := takeResults(old); err != nil { // the page has them, and any later ones
		return nil, nil, err
	}
	extension, err := covary.NewExtension(ctx, old, in.Repair)
	if d, ok := errors.AsType[*covary.Diagnostic](err); ok {
		d.Hint = strings.ReplaceAll(d.Hint, "--repair", "Repair")
	}
	return old, extension, err
}

// history follows the size of the suite while it shrinks.
type history struct {
	start, sent time.Time
	rows, bound []report.Point
	send        func(event)
}

func (h *history) note(p covary.Progress) {
	const interval = 100 * time.Millisecond
	if p.Shrinking {
		h.record(p.Rows, p.LowerBound)
	}
	if time.Since(h.sent) >= interval {
		h.sent = time.Now()
		h.send(event{Progress: &progress{p.Shrinking, p.Built, p.Rows, p.LowerBound, h.chart()}})
	}
}

func (h *history) record(rows, bound int) {
	now := float64(time.Since(h.start).Microseconds()) / 1000
	extend := func(line []report.Point, y float64) []report.Point {
		switch n := len(line); {
		case n >= 2 && line[n-1].Y == line[n-2].Y:
			line[n-1].X = now // a level stretch needs only its ends
		case n >= 1:
			line = append(line, report.Point{X: now, Y: line[n-1].Y})
		}
		if len(line) == 0 || line[len(line)-1].Y != y {
			line = append(line, report.Point{X: now, Y: y})
		}
		return line
	}
	h.rows, h.bound = extend(h.rows, float64(rows)), extend(h.bound, float64(bound))
}

func (h *history) finish(r *covary.Result) string {
	h.record(len(r.Rows), r.LowerBound)
	return h.chart()
}

// chart returns HTML, or nothing until there is a line to draw.
func (h *history) chart() string {
	if len(h.rows) < 2 {
		return ""
	}
	unit, milliseconds := "milliseconds", 1.0
	if h.rows[len(h.rows)-1].X > 5000 {
		unit, milliseconds = "seconds", 1000
	}
	series := func(name string, line []report.Point) report.Series {
		line = slices.Clone(line)
		for i := range line {
			line[i].X /= milliseconds
		}
		return report.Series{Name: name, Points: line}
	}
	var html strings.Builder
	page := report.NewFragment(&html)
	page.LineChart(report.LineChart{
		X: report.Axis{Label: unit}, Y: report.Axis{Label: "rows"},
		Series: []report.Series{series("best suite so far", h.rows), series("lower bound", h.bound)},
	})
	page.Close()
	return html.String()
}
