// Faults compares the methods of fault localization. It plants causes of
// failure in each model of a folder, and counts the extra tests that each
// method needs and how often it is right.
//
//	go run ./bench/faults [-t 2] [-trials 10] [-methods malt,fic] FOLDER|MODEL...
//
// It exits with status 1 if an extra test is invalid, or MaLT misses its targets.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/covary/covary/internal/rng"
	"github.com/covary/covary/locate"
)

// MaLT's targets for a lone cause of up to t values.
const (
	leastFirst = 0.95 // share of trials in which the cause ranks first
	mostTests  = 10.0 // extra tests on average
	mostOfAIFL = 0.5  // of the tests that one factor at a time needs
)

func main() {
	strength := flag.Int("t", 2, "the strength of the first suite")
	trials := flag.Int("trials", 10, "trials for each model and kind of fault")
	budget := flag.Int("budget", 1000, "the most extra tests in a trial")
	seed := flag.Uint64("seed", 0, "chooses the faults")
	methods := flag.String("methods", "malt,ben,fic,aifl,tree", "the methods to compare")
	flag.Parse()
	b := &benchmark{strength: *strength, trials: *trials, budget: *budget, seed: rng.Rand(*seed), scores: map[cell]*score{}}
	for name := range strings.SplitSeq(*methods, ",") {
		b.methods = append(b.methods, locate.Method(name))
	}
	b.kinds = []kind{
		{"one, of up to t values", 1, 1, *strength},
		{"one, of t+1 values", 1, *strength + 1, *strength + 1},
		{"two, of up to t+1 values", 2, 1, *strength + 1},
		{"three, of up to t+1 values", 3, 1, *strength + 1},
	}
	if err := b.run(context.Background(), flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "faults:", err)
		os.Exit(1)
	}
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
	strength, trials, budget int
	seed                     rng.Rand
	methods                  []locate.Method
	kinds                    []kind
	scores                   map[cell]*score
}

func (b *benchmark) run(ctx context.Context, args []string) error {
	if len(args) == 0 || b.trials < 1 {
		return errors.New("give a folder of models, and at least one trial")
	}
	for _, arg := range args {
		paths := []string{arg}
		if entries, err := os.ReadDir(arg); err == nil {
			paths = nil
			for _, entry := range entries {
				paths = append(paths, filepath.Join(arg, entry.Name()))
			}
		}
		for _, path := range paths {
			if err := b.measure(ctx, path); err != nil {
				return fmt.Errorf("%s: %w", path, err)
			}
		}
	}
	b.print()
	return b.check()
}

func (b *benchmark) print() {
	fmt.Println("| Causes planted | Method | Extra tests | A cause ranks first | Causes found | Findings that are false |")
	fmt.Println("| --- | --- | ---: | ---: | ---: | ---: |")
	for _, k := range b.kinds {
		label := k.name
		for _, method := range b.methods {
			if s := b.scores[cell{k, method}]; s != nil {
				fmt.Printf("| %s | %s | %.1f | %.0f%% | %.0f%% | %.0f%% |\n", label, method, s.tests/s.trials,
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
