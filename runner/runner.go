// Package runner runs a command for each row of a suite, keeps the results on
// disk, and then runs extra tests until the causes of the failures are clear.
package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/covary/covary"
	"github.com/covary/covary/internal/text"
	"github.com/covary/covary/locate"
	"github.com/covary/covary/model"
)

// DefaultBudget is the number of extra tests that the command line allows unless told otherwise.
const DefaultBudget = 50

// Options says what to run and how.
type Options struct {
	// Command is the program and its arguments, in which {name} stands for a
	// parameter's value. No shell reads it. Exit status 0 is a pass.
	Command []string
	// Results is the CSV file that gets each result at once, and from which a
	// later run resumes. The logs go in a folder beside it. Without it they go
	// in a temporary folder, which stays only if some test does not pass.
	Results  string
	Jobs     int           // tests of the suite that run at once; zero means one
	Timeout  time.Duration // for one attempt; zero means none
	Retries  int           // further attempts at a test that fails
	Budget   int           // the most extra tests, those of earlier runs included
	Locate   locate.Options
	Progress func(Progress)         // called after each test, by one goroutine at a time; may be nil
	Warn     func(model.Diagnostic) // may be nil
}

// Progress counts the tests that have results.
type Progress struct{ Done, Total, Failed, Extra int }

// Record is a test that has been run.
type Record struct {
	locate.Test
	Detail   string        // how it failed
	Log      string        // the file with its output
	Duration time.Duration // zero when Resumed
	Resumed  bool          // an earlier run recorded it
	Extra    bool          // it is not in the suite
}

// Outcome is all that a run found.
type Outcome struct {
	locate.Report
	Records []Record // the suite's tests in order, then the extra ones
	Logs    string   // the folder of logs; empty if they were not kept
	Spent   bool     // the budget ran out before the causes were clear

	model *model.Model
}

// Summary says in a line what was run.
func (o *Outcome) Summary() string {
	extra, resumed := 0, 0
	for _, r := range o.Records {
		if r.Extra {
			extra++
		}
		if r.Resumed {
			resumed++
		}
	}
	summary := fmt.Sprintf("%s and %d extra", text.Counted(len(o.Records)-extra, "test"), extra)
	if resumed > 0 {
		summary += fmt.Sprintf(", of which %d had run before", resumed)
	}
	if o.Spent {
		summary += "; the budget of extra tests is spent"
	}
	if o.Logs != "" {
		summary += "; logs are in " + o.Logs
	}
	return summary
}

type run struct {
	Options
	command     *command
	environment []string
	logs        string // the journal forgets its own when it removes them

	mu       sync.Mutex // guards what follows while the suite runs
	journal  *journal
	progress Progress
}

// Run tests each distinct row, which must be complete and valid, then narrows
// down the failures. Failing tests are no error: see Outcome.Status.
func Run(ctx context.Context, m *model.Model, rows []model.Row, o Options) (outcome *Outcome, err error) {
	if o.Jobs < 0 || o.Timeout < 0 || o.Retries < 0 || o.Budget < 0 {
		return nil, model.Errorf(model.Pos{}, "jobs, timeout, retries and budget cannot be negative")
	}
	r := &run{Options: o, environment: os.Environ()}
	if r.command, err = newCommand(m, o.Command); err != nil {
		return nil, err
	}
	for _, w := range r.command.warnings {
		r.warn(w)
	}
	locator, err := locate.New(ctx, m, o.Locate)
	if err != nil {
		return nil, err
	}
	if rows, err = locator.Runnable(rows); err != nil {
		return nil, err
	}
	if r.journal, err = openJournal(ctx, m, rows, o); err != nil {
		return nil, err
	}
	r.logs, outcome = r.journal.logs, &Outcome{model: m}
	if err = r.runSuite(ctx, rows); err == nil {
		err = r.narrow(ctx, locator, outcome)
	}
	if err = cmp.Or(err, r.journal.close(context.WithoutCancel(ctx))); err != nil {
		return nil, err
	}
	outcome.Records, outcome.Logs = r.journal.ordered(), r.journal.logs
	return outcome, nil
}

func (r *run) warn(w model.Diagnostic) {
	if r.Warn != nil {
		r.Warn(w)
	}
}

func (r *run) runSuite(ctx context.Context, rows []model.Row) error {
	r.progress.Total = len(rows)
	for _, record := range r.journal.ordered() {
		r.count(record)
	}
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(max(r.Jobs, 1))
	for _, row := range rows {
		if running.Err() != nil {
			break
		}
		group.Go(func() error {
			_, err := r.test(running, row)
			return err
		})
	}
	return cmp.Or(group.Wait(), ctx.Err())
}

// test returns a row's result, from the journal or by running it.
func (r *run) test(ctx context.Context, row model.Row) (locate.Result, error) {
	r.mu.Lock()
	record, known := r.journal.records[row.Key()]
	r.mu.Unlock()
	if known {
		return record.Result, nil
	}
	record, err := r.execute(ctx, row)
	if err != nil {
		return 0, err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if err := r.journal.append(&record); err != nil {
		return 0, err
	}
	if r.count(record); r.Progress != nil {
		r.Progress(r.progress)
	}
	return record.Result, nil
}

func (r *run) count(record Record) {
	if record.Extra {
		r.progress.Extra++
	} else {
		r.progress.Done++
	}
	if record.Result == locate.Fail {
		r.progress.Failed++
	}
}

// narrow runs extra tests one at a time, so that they are the same at any number of jobs.
func (r *run) narrow(ctx context.Context, locator *locate.Locator, outcome *Outcome) (err error) {
	outcome.Reproduce = func(row model.Row) string { return r.command.line(row, r.profile(row)) }
	for {
		var tests []locate.Test
		for _, record := range r.journal.ordered() {
			tests = append(tests, record.Test)
		}
		outcome.Analysis, err = locator.Narrow(ctx, tests, r.Budget-r.progress.Extra, func(row model.Row) (locate.Result, error) {
			return r.test(ctx, row)
		})
		if err != nil {
			return err
		}
		extra := r.progress.Extra
		outcome.Spent = outcome.Status == locate.Open && extra >= r.Budget
		if !r.command.profiles || len(outcome.Suspects) == 0 {
			return nil
		}
		// The neighbours are evidence too, so the analysis is repeated until it has them all.
		outcome.Lines, err = r.rankLines(ctx, outcome.Analysis)
		if r.progress.Extra > extra && (err == nil || errors.As(err, new(*unranked))) {
			continue
		}
		if why, ok := errors.AsType[*unranked](err); ok {
			r.warn(model.Diagnostic{Message: why.Error()})
			return nil
		}
		return err
	}
}

// unranked says why source lines could not be ranked, which spoils nothing else.
type unranked struct{ why string }

func (u *unranked) Error() string { return "source lines are not ranked: " + u.why }

// rankLines runs the first suspect's core test and its neighbours, and compares their profiles.
func (r *run) rankLines(ctx context.Context, a *locate.Analysis) ([]locate.SuspectLines, error) {
	group, err := a.Neighbours(ctx, a.Suspects[0])
	if err != nil {
		return nil, err
	}
	var profiles []string
	for i, row := range group {
		if _, known := r.journal.records[row.Key()]; !known && r.progress.Extra >= r.Budget {
			return nil, &unranked{"the budget of extra tests is spent"}
		}
		result, err := r.test(ctx, row)
		if err != nil {
			return nil, err
		}
		if i == 0 || result == locate.Pass {
			profiles = append(profiles, r.profile(row))
		}
	}
	if len(profiles) < 2 {
		return nil, &unranked{"no neighbour of the failing test passes"}
	}
	lines, err := covary.RankLines(profiles[0], profiles[1:]...)
	if err != nil {
		return nil, &unranked{err.Error()}
	}
	return lines, nil
}
