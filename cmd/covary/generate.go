package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

	"github.com/covary/covary"
	"github.com/covary/covary/model"
	"github.com/covary/covary/table"
)

func init() { register(generateCommand) }

func generateCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "generate MODEL",
		Short:   "Write a small suite that covers every possible combination of t values",
		Example: "  covary generate model.txt\n  covary generate product-line.uvl -t 3 --time 30s -o tests.csv",
		Args:    operands(1, 1),
	}
	in, out, opt := modelFlags(cmd), suiteFlags(cmd), generateFlags(cmd)
	shardFlag(cmd, out)
	stats := cmd.Flags().String("stats", "", "write rows, lower bound, solver calls and seconds to `FILE`, as JSON")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ctx := cmd.Context()
		m, err := a.loadModel(ctx, in, args[0])
		if err != nil {
			return err
		}
		if err := a.checkOutput(out); err != nil {
			return err
		}
		if err := a.spareInputs(*stats); err != nil {
			return err
		}
		result, err := a.generate(ctx, m, *opt)
		if err != nil {
			return err
		}
		if result.Interrupted {
			ctx = context.WithoutCancel(ctx)
		}
		if err := a.writeSuite(ctx, out, table.Suite{Model: m, Rows: result.Rows, Strength: result.Strength}); err != nil {
			return err
		}
		a.notef("%s", summary(result))
		return a.writeStats(ctx, *stats, result)
	}
	return cmd
}

// generateFlags adds the flags that shape a generated suite.
func generateFlags(cmd *cobra.Command) *covary.Options {
	var opt covary.Options
	strengthFlag(cmd, &opt.Strength)
	coverFlag(cmd, &opt.Cover)
	seedFlag(cmd, &opt.Seed)
	jobsFlag(cmd, &opt.Jobs)
	cmd.Flags().Var(&opt.Effort, "effort", "fast builds and stops; normal also shrinks briefly; high, thirty times as long")
	cmd.Flags().DurationVar(&opt.Time, "time", 0, "shrink until `DURATION` after the start, such as 30s, in place of an effort")
	return &opt
}

// generate runs the generator with a progress line, and warns of impossible values.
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
		a.warnImpossible(m, result.Impossible)
	}
	return result, err
}

func (a *app) warnImpossible(m *covary.Model, impossible covary.Tuple) {
	const mostShown = 20
	var warnings []covary.Diagnostic
	for _, s := range impossible {
		// In a feature tree it is no surprise that some features are always selected.
		if p := &m.Params[s.Param]; len(m.Groups) == 0 || p.Kind != model.Bool || s.Value == model.True {
			warnings = append(warnings, covary.Diagnostic{Pos: p.Pos, Message: "no valid row can hold " + m.Describe(covary.Tuple{s})})
		}
	}
	a.warn(warnings[:min(len(warnings), mostShown)])
	if len(warnings) > mostShown {
		a.notef("warning: and %d more such values; covary lint lists them all, with their causes", len(warnings)-mostShown)
	}
}

func summary(r *covary.Result) string {
	rows := fmt.Sprintf("%d rows", len(r.Rows))
	if len(r.Rows) == 1 {
		rows = "1 row"
	}
	if r.Optimal() {
		return rows + " (optimal)"
	}
	return fmt.Sprintf("%s (at least %d needed)", rows, r.LowerBound)
}

func (a *app) writeStats(ctx context.Context, path string, r *covary.Result) error {
	if path == "" {
		return nil
	}
	return a.write(ctx, path, func(w io.Writer) error {
		return json.NewEncoder(w).Encode(struct {
			Rows        int     `json:"rows"`
			LowerBound  int     `json:"lower_bound"`
			SolverCalls int     `json:"solver_calls"`
			Seconds     float64 `json:"seconds"`
		}{len(r.Rows), r.LowerBound, r.SolverCalls, time.Since(a.started).Seconds()})
	})
}
