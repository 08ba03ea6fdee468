package main

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/covary/covary"
	"github.com/covary/covary/gen/strategy"
)

func init() { register(generateCommand) }

func generateCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "generate MODEL",
		Short: "Write a small suite that covers every possible combination of t values",
		Example: "  covary generate model.txt\n  covary generate product-line.uvl -t 3 --time 30s -o tests.csv\n" +
			"  covary generate model.txt --extend old.csv --repair --mark-new -o new.csv",
		Args: operands(1, 1),
	}
	in, out, opt, old := modelFlags(cmd), suiteFlags(cmd), generateFlags(cmd), extensionFlags(cmd)
	nested := composeFlags(cmd, in)
	shardFlag(cmd, out)
	templateFlag(cmd, out)
	cmd.Flags().BoolVar(&opt.DontCare, "dont-care", false, "write * where any value is allowed and none is needed")
	violate := cmd.Flags().Bool("violate", false, "write instead rows that each break exactly one constraint, and say which")
	statsPath := cmd.Flags().String("stats", "", "write rows, lower bound, solver calls and seconds to `FILE`, as JSON")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ctx := cmd.Context()
		m, err := a.loadModel(ctx, in, args[0])
		if err != nil {
			return err
		}
		if !isStdout(*statsPath) && filepath.Clean(*statsPath) == filepath.Clean(out.path) {
			return usagef("--stats and --output name the same file")
		}
		if err := cmp.Or(checkStructureFlags(cmd, m), a.loadTemplate(ctx, out)); err != nil {
			return err
		}
		if nested.Options = *opt; m.Components != nil {
			return a.compose(ctx, m, *nested, out, *statsPath)
		}
		if *violate {
			if err := cmp.Or(checkViolateFlags(cmd), a.checkOutput(out), a.spareInputs(*statsPath)); err != nil {
				return err
			}
			return a.violate(ctx, m, *opt, out, *statsPath)
		}
		extension, err := a.loadExtension(ctx, m, old)
		if err != nil {
			return err
		}
		if err := cmp.Or(a.checkOutput(out), out.checkColumns(old.suite(&covary.Result{Model: m})), a.spareInputs(*statsPath)); err != nil {
			return err
		}
		opt.Extend = extension.Rows
		result, err := a.generate(ctx, m, *opt)
		if err != nil {
			return err
		}
		if result.Interrupted {
			ctx = context.WithoutCancel(ctx)
		}
		if err := a.writeSuite(ctx, out, old.suite(result)); err != nil {
			return err
		}
		for _, change := range extension.Changes(result.Rows) {
			a.notef("%s", change.Error())
		}
		a.notef("%s", result.Summary())
		return a.writeStats(ctx, *statsPath, stats{Rows: len(result.Rows), LowerBound: result.LowerBound, SolverCalls: result.SolverCalls, Share: result.Share})
	}
	return cmd
}

// generateFlags adds the flags that shape a generated suite.
func generateFlags(cmd *cobra.Command) *covary.Options {
	var opt covary.Options
	strengthFlag(cmd, &opt.Strength)
	jobsFlag(cmd, &opt.Jobs)
	builderFlags(cmd, &opt)
	return &opt
}

// builderFlags adds those of generateFlags that mean the same for a batch.
func builderFlags(cmd *cobra.Command, opt *covary.Options) {
	coverFlag(cmd, &opt.Cover)
	seedFlag(cmd, &opt.Seed)
	cmd.Flags().Var(&opt.Effort, "effort", "fast builds and stops; normal also shrinks briefly; high, thirty times as long")
	cmd.Flags().DurationVar(&opt.Time, "time", 0, "shrink until `DURATION` after the start, such as 30s, in place of an effort")
	cmd.Flags().Var(&opt.Algorithm, "algorithm", "how to build: "+strings.Join(strategy.Names(), ", "))
	cmd.Flags().Var(&opt.Validity, "validity", "decide constraints by sat, mft (forbidden tuples) or z3; auto picks for each group of them")
	cmd.Flags().Var((*positive)(&opt.MaxRows), "max-rows", "cover as much as `N` rows can, old ones included")
}

// generate runs the generator with a progress line, and prints its warnings.
func (a *app) generate(ctx context.Context, m *covary.Model, opt covary.Options) (*covary.Result, error) {
	if opt.Time < 0 {
		return nil, usagef("--time cannot be negative")
	} else if opt.Time > 0 {
		opt.Time = max(opt.Time-time.Since(a.started), 1)
	}
	line := a.progress()
	if line != nil {
		opt.Progress = func(p covary.Progress) {
			if p.Shrinking {
				line.showf("shrinking: %d rows (at least %d needed); Ctrl-C keeps the best so far", p.Rows, p.LowerBound)
			} else {
				line.showf("building: %.0f%% of the parameters, %d rows (at least %d needed)", 100*p.Built, p.Rows, p.LowerBound)
			}
		}
	}
	result, err := covary.Generate(ctx, m, opt)
	line.clear()
	if err == nil {
		a.warn(result.Warnings)
	}
	return result, err
}

// stats is what --stats writes.
type stats struct {
	Rows        int     `json:"rows"`
	LowerBound  int     `json:"lower_bound"`
	SolverCalls int     `json:"solver_calls"`
	Seconds     float64 `json:"seconds"`
	*covary.Share
}

func (a *app) writeStats(ctx context.Context, path string, s stats) error {
	if path == "" {
		return nil
	}
	s.Seconds = time.Since(a.started).Seconds()
	return a.write(ctx, path, func(w io.Writer) error { return json.NewEncoder(w).Encode(s) })
}
