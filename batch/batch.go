// Package batch generates suites for many models at once. One failure does not stop
// the rest, and a second run skips what is unchanged and finished.
package batch

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/covary/covary"
	"github.com/covary/covary/internal/parallel"
	"github.com/covary/covary/table"
)

// Options configures Run.
type Options struct {
	Folder    string // for the suites; it is made if it is missing
	Strengths []int  // none means the default strength
	// Generate applies to every suite; its Strength, Extend, Jobs and Progress are not used.
	Generate covary.Options
	From     string        // the models' format; empty means told from the content
	Format   table.Format  // of the suites; empty means CSV. A model with components gives nested JSON.
	Timeout  time.Duration // for each suite; zero means none
	Jobs     int           // suites made at once; zero means one for each core
	Force    bool          // make even the suites that are up to date
	Version  string        // of the caller; another version makes every suite again
	// Progress is called after each suite, on one goroutine at a time.
	Progress func(done, total int)
}

// Status says how one suite fared.
type Status string

const (
	Made      Status = "ok"
	Unchanged Status = "unchanged" // an earlier run made it
	CutShort  Status = "cut short" // complete, but the time limit ended its shrinking
	TimedOut  Status = "timeout"
	Void      Status = "void" // no row meets the constraints
	Failed    Status = "failed"
)

// OK reports whether there is a suite.
func (s Status) OK() bool { return s == Made || s == Unchanged || s == CutShort }

// Outcome is the result for one model at one strength.
type Outcome struct {
	Model      string   `json:"model"`
	Strength   int      `json:"strength"`
	Status     Status   `json:"status"`
	Rows       int      `json:"rows"`
	LowerBound int      `json:"lower_bound"`
	Seconds    float64  `json:"seconds"`
	Suite      string   `json:"suite,omitempty"` // the path of the file
	Error      string   `json:"error,omitempty"`
	Warnings   []string `json:"warnings,omitempty"`
	Inputs     []string `json:"-"` // the paths of the model and of the files that it imports
}

// Run makes a suite for each strength and each model that the patterns name. A
// pattern is a file, a folder or a glob. The outcomes are in that order.
func Run(ctx context.Context, patterns []string, opt Options) ([]Outcome, error) {
	format, err := table.Choose(string(opt.Format), "")
	if opt.Format = format; err != nil {
		return nil, err
	}
	if err := os.MkdirAll(filepath.Join(opt.Folder, stampFolder), 0o777); err != nil {
		return nil, err
	}
	strengths := slices.Compact(slices.Sorted(slices.Values(opt.Strengths)))
	if len(strengths) == 0 {
		strengths = []int{0}
	}
	paths := expand(patterns, opt.Folder)
	names, models := stems(paths), statAll(paths)
	outcomes := make([]Outcome, len(paths)*len(strengths))
	opt.Generate.Extend, opt.Generate.Progress = nil, nil
	opt.Generate.Jobs = max(parallel.Workers(opt.Jobs)/max(len(outcomes), 1), 1)
	var mu sync.Mutex
	done := 0
	err = parallel.For(ctx, opt.Jobs, len(outcomes), func(_, i int) error {
		t := task{Options: opt, path: paths[i/len(strengths)], models: models}
		t.Generate.Strength = strengths[i%len(strengths)]
		t.stem = fmt.Sprintf("%s.t%d", names[i/len(strengths)], t.strength())
		outcomes[i] = t.run(ctx)
		mu.Lock()
		defer mu.Unlock()
		if done++; opt.Progress != nil {
			opt.Progress(done, len(outcomes))
		}
		return nil
	})
	if err := cmp.Or(err, ctx.Err()); err != nil {
		return nil, err
	}
	return outcomes, nil
}
