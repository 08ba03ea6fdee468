// Package faults compares the methods of fault localization. It plants causes
// of failure in models, and counts the extra tests that each method needs and
// how often it is right.
package faults

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/covary/covary/internal/rng"
	"github.com/covary/covary/locate"
)

// MaLT's targets for a lone cause of up to t values.
const (
	leastFirst = 0.95 // share of trials in which the cause ranks first
	mostTests  = 10.0 // extra tests on average
	mostOfAIFL = 0.5  // of the tests that one factor at a time needs
)

// Options says how much to measure.
type Options struct {
	Strength int // of the first suite
	Trials   int // for each model and kind of fault
	Budget   int // the most extra tests in a trial
	Seed     uint64
	Methods  []locate.Method
}

// kind is a number of causes, and the range of their sizes.
type kind struct {
	name                      string
	causes, smallest, largest int
}

type cell struct {
	kind   kind
	method locate.Method
}

type benchmark struct {
	Options
	kinds  []kind
	mu     sync.Mutex
	scores map[cell]*score
}

// Compare writes a table over all the models. It is an error if an extra test
// is invalid, or if MaLT misses its targets.
func Compare(ctx context.Context, w io.Writer, paths []string, o Options) error {
	t := o.Strength
	b := &benchmark{Options: o, scores: map[cell]*score{}, kinds: []kind{
		{"one, of up to t values", 1, 1, t},
		{"one, of t+1 values", 1, t + 1, t + 1},
		{"two, of up to t+1 values", 2, 1, t + 1},
		{"three, of up to t+1 values", 3, 1, t + 1},
	}}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, path := range paths {
		group.Go(func() error {
			if err := b.measure(ctx, path, rng.Rand(rng.Mix(o.Seed)+uint64(i))); err != nil {
				return fmt.Errorf("%s: %w", path, err)
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	b.print(w)
	return b.check()
}

func (b *benchmark) record(at cell, s score) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if sum := b.scores[at]; sum != nil {
		s = score{s.trials + sum.trials, s.tests + sum.tests, s.first + sum.first, s.planted + sum.planted, s.found + sum.found, s.claimed + sum.claimed, s.wrong + sum.wrong}
	}
	b.scores[at] = &s
}

func (b *benchmark) print(w io.Writer) {
	fmt.Fprintln(w, "| Causes planted | Method | Extra tests | A cause ranks first | Causes found | Findings that are false |")
	fmt.Fprintln(w, "| --- | --- | ---: | ---: | ---: | ---: |")
	for _, k := range b.kinds {
		label := k.name
		for _, method := range b.Methods {
			if s := b.scores[cell{k, method}]; s != nil {
				fmt.Fprintf(w, "| %s | %s | %.1f | %.0f%% | %.0f%% | %.0f%% |\n", label, method, s.tests/s.trials,
					100*s.first/s.trials, 100*s.found/s.planted, 100*s.wrong/max(s.claimed, 1))
				label = ""
			}
		}
	}
}

func (b *benchmark) check() error {
	malt, aifl := b.scores[cell{b.kinds[0], locate.MaLT}], b.scores[cell{b.kinds[0], locate.AIFL}]
	switch {
	case malt == nil:
	case malt.first < leastFirst*malt.trials:
		return fmt.Errorf("a lone cause ranks first in less than %g%% of trials", 100*leastFirst)
	case malt.tests > mostTests*malt.trials:
		return fmt.Errorf("a lone cause takes more than %g extra tests", mostTests)
	case aifl != nil && malt.tests > mostOfAIFL*aifl.tests:
		return errors.New("a lone cause takes more than half the tests of one factor at a time")
	}
	return nil
}
