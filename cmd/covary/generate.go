package main

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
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
	in := modelFlags(cmd)
	g := generation{out: suiteFlags(cmd), opt: generateFlags(cmd), old: extensionFlags(cmd), nested: composeFlags(cmd, in)}
	shardFlag(cmd, g.out)
	templateFlag(cmd, g.out)
	cmd.Flags().BoolVar(&g.opt.DontCare, "dont-care", false, "write * where any value is allowed and none is needed")
	violate := cmd.Flags().Bool("violate", false, "write instead rows that each break exactly one constraint, and say which")
	cmd.Flags().StringVar(&g.statsPath, "stats", "", "write rows, lower bound, solver calls and seconds to `FILE`, as JSON")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ctx := cmd.Context()
		m, err := a.loadModel(ctx, in, args[0])
		if err != nil {
			return err
		}
		if err := cmp.Or(checkDistinct(g.out.path, "stats", g.statsPath), checkStructureFlags(cmd, m), a.loadTemplate(ctx, g.out)); err != nil {
			return err
		}
		switch {
		case m.Components != nil:
			return a.compose(ctx, m, g)
		case !*violate:
			return a.generateFlat(ctx, m, g)
		}
		if err := cmp.Or(checkViolateFlags(cmd), a.checkOutput(g.out), a.checkPath(g.statsPath)); err != nil {
			return err
		}
		return a.violate(ctx, m, *g.opt, g.out, g.statsPath)
	}
	return cmd
}

// generation is the flags of generate.
type generation struct {
	opt       *covary.Options
	old       *extensionInput
	nested    *covary.ComposeOptions
	out       *suiteOutput
	statsPath string
}

// generateFlat is generate for a model without components.
func (a *app) generateFlat(ctx context.Context, m *covary.Model, g generation) error {
	extension, err := a.loadExtension(ctx, m, g.old)
	if err != nil {
		return err
	}
	if err := cmp.Or(a.checkOutput(g.out), g.out.checkColumns(g.old.suite(&covary.Result{Model: m})), a.checkPath(g.statsPath)); err != nil {
		return err
	}
	g.opt.Extend = extension.Rows
	result, err := a.generate(ctx, m, *g.opt)
	if err != nil {
		return err
	}
	if result.Interrupted {
		ctx = context.WithoutCancel(ctx)
	}
	if err := a.writeSuite(ctx, g.out, g.old.suite(result)); err != nil {
		return err
	}
	for _, change := range extension.Changes(result.Rows) {
		a.notef("%s", change.Error())
	}
	a.notef("%s", result.Summary())
	return a.writeStats(ctx, g.statsPath, stats{Rows: len(result.Rows), LowerBound: result.LowerBound, SolverCalls: result.SolverCalls, Share: result.Share})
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
	if err := a.countFromStart(&opt.Time); err != nil {
		return nil, err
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

// countFromStart takes what has passed, as in reading the model, off the value of --time.
func (a *app) countFromStart(limit *time.Duration) error {
	if *limit < 0 {
		return usagef("--time cannot be negative")
	} else if *limit > 0 {
		*limit = max(*limit-time.Since(a.started), 1)
	}
	return nil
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
