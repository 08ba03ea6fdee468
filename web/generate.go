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
	Scope           scope // an extension keeps that of its suite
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
	if in.Extend != nil {
		return s.extend(ctx, opt, in, h)
	}
	m, err := s.parse(in.Model)
	if err == nil {
		m, err = narrow(m, in.Scope.Component)
	}
	if err != nil {
		return nil, err
	}
	var held *suite
	if m.Components != nil {
		held, err = composeJob(ctx, m, opt, in)
	} else {
		held, err = generateRows(ctx, m, opt, in, h)
	}
	if err != nil {
		return nil, err
	}
	held.component = in.Scope.Component
	return s.shelve(held, ""), nil
}

func generateRows(ctx context.Context, m *covary.Model, opt covary.Options, in generateRequest, h *history) (*suite, error) {
	if in.IgnoreRelations {
		m = m.With()
		m.Relations = nil
	}
	result, err := covary.Generate(ctx, m, opt)
	if err != nil {
		return nil, err
	}
	held := newSuite(result.Suite(), len(in.Model.Text))
	held.old, held.summary, held.chart, held.warnings = len(result.Rows), result.Summary(), h.finish(result), result.Warnings
	return held, nil
}

func (s *Server) extend(ctx context.Context, opt covary.Options, in generateRequest, h *history) (*suiteInfo, error) {
	before, err := s.suites.get(in.Extend.Suite)
	if err != nil {
		return nil, err
	} else if before.nested {
		return nil, errNested
	}
	file, m, err := s.reread(before, in.Model)
	if err != nil {
		return nil, err
	}
	old, err := file.bind(ctx, m)
	if err != nil {
		return nil, err
	}
	if _, err := takeResults(old); err != nil { // the page has them, and any later ones
		return nil, err
	}
	extension, err := covary.NewExtension(ctx, old, in.Repair)
	if d, ok := errors.AsType[*covary.Diagnostic](err); ok {
		d.Hint = strings.ReplaceAll(d.Hint, "--repair", "Repair")
	}
	if err != nil {
		return nil, err
	}
	opt.Extend = extension.Rows
	held, err := generateRows(ctx, m, opt, in, h)
	if err != nil {
		return nil, err
	}
	held.old, held.component = len(old.Rows), before.component
	held.warnings = slices.Concat(extension.Warnings, extension.Changes(held.Rows), held.warnings)
	return s.shelve(held, in.Extend.Results.carried(old.Rows, held.Rows)), nil
}
