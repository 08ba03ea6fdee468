// Package batch generates suites for many models at once. One failure does not stop
// the rest, and a second run skips what is unchanged and finished.
package batch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/covary/covary"
	"github.com/covary/covary/internal/parallel"
	"github.com/covary/covary/model"
	"github.com/covary/covary/table"
)

// Options configures Run.
type Options struct {
	Folder    string // for the suites; it is made if it is missing
	Strengths []int  // none means the default strength
	// Generate applies to every suite; its Strength, Extend, Jobs and Progress are not used.
	Generate covary.Options
	From     string        // the models' format; empty means told from the content
	Format   table.Format  // of the suites; empty means CSV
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
	names, models := stems(paths), statAll(paths...)
	outcomes := make([]Outcome, len(paths)*len(strengths))
	opt.Generate.Extend, opt.Generate.Progress = nil, nil
	opt.Generate.Jobs = max(parallel.Workers(opt.Jobs)/max(len(outcomes), 1), 1)
	var mu sync.Mutex
	done := 0
	err = parallel.For(ctx, opt.Jobs, len(outcomes), func(_, i int) error {
		t := task{Options: opt, path: paths[i/len(strengths)], models: models}
		t.Generate.Strength = strengths[i%len(strengths)]
		t.name = fmt.Sprintf("%s.t%d%s", names[i/len(strengths)], t.strength(), extension(format))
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

// task is one suite to make.
type task struct {
	Options
	path, name string        // of the model, and of the suite within the folder
	models     []os.FileInfo // of the whole batch, which no suite may replace
}

func (t *task) strength() int { return cmp.Or(t.Generate.Strength, covary.DefaultStrength) }
func (t *task) suite() string { return filepath.Join(t.Folder, t.name) }

func (t *task) run(ctx context.Context) Outcome {
	if old, ok := t.finished(); ok && !t.Force {
		old.Status, old.Model, old.Suite = Unchanged, t.path, t.suite()
		return old
	}
	if t.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, t.Timeout)
		defer cancel()
	}
	o, start := Outcome{Model: t.path, Strength: t.strength(), Status: Made}, time.Now()
	inputs, err := t.make(ctx, &o)
	o.Seconds = time.Since(start).Round(time.Microsecond).Seconds()
	if err == nil && o.Status == Made {
		err = t.stamp(ctx, o, inputs)
	}
	if err == nil {
		return o
	}
	o.Status, o.Error = Failed, err.Error()
	if _, void := errors.AsType[*covary.VoidError](err); void {
		o.Status = Void
	} else if errors.Is(err, context.DeadlineExceeded) {
		o.Status, o.Error = TimedOut, fmt.Sprintf("no complete suite within %v", t.Timeout)
	}
	if _, err := os.Stat(t.suite()); err == nil && o.Suite == "" {
		o.Warnings = append(o.Warnings, "warning: "+t.suite()+" is left from an earlier run")
	}
	return o
}

// make writes the suite, and returns the digests of the files that it read, by their paths from the model's folder.
func (t *task) make(ctx context.Context, o *Outcome) (inputs map[string]string, err error) {
	defer func() {
		if fault := recover(); fault != nil {
			err = fmt.Errorf("internal error: %v", fault)
		}
	}()
	inputs = map[string]string{}
	read := func(name string) ([]byte, error) {
		if isAmong(t.suite(), t.models...) || isAmong(t.suite(), statAll(t.beside(name))...) {
			return nil, model.Errorf(model.Pos{}, "writing %s would overwrite an input", t.suite())
		}
		data, err := covary.ReadModelFile(t.beside(name))
		inputs[name] = digest(data, err)
		return data, err
	}
	data, err := read(filepath.Base(t.path))
	if err != nil {
		return nil, err
	}
	m, err := covary.Parse(t.path, data, covary.LoadOptions{From: t.From, Open: read})
	if err != nil {
		return nil, err
	}
	result, err := covary.Generate(ctx, m, t.Generate)
	if err != nil {
		return nil, err
	}
	for _, w := range slices.Concat(m.Warnings, result.Warnings) {
		w.Message = "warning: " + w.Message
		o.Warnings = append(o.Warnings, w.Error())
	}
	if len(m.Tests) > 0 {
		o.Warnings = append(o.Warnings, t.path+": note: the model's [Test Set] is not used")
	}
	if !result.Complete() {
		o.Warnings = append(o.Warnings, fmt.Sprintf("%s: note: at t=%d, %s", t.path, result.Strength, result.Summary()))
	}
	if result.Interrupted {
		o.Status = CutShort
	}
	if err := os.MkdirAll(filepath.Dir(t.suite()), 0o777); err != nil {
		return nil, err
	}
	if err := table.Save(context.WithoutCancel(ctx), t.suite(), t.Format, result.Suite()); err != nil {
		return nil, err
	}
	o.Strength, o.Rows, o.LowerBound, o.Suite = result.Strength, len(result.Rows), result.LowerBound, t.suite()
	return inputs, nil
}

func (t *task) beside(name string) string {
	return filepath.Join(filepath.Dir(t.path), filepath.FromSlash(name))
}
