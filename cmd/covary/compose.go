package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/covary/covary"
	"github.com/covary/covary/compose"
	"github.com/covary/covary/internal/text"
	"github.com/covary/covary/model"
	"github.com/covary/covary/report"
	"github.com/covary/covary/table"
)

// composeFlags adds the flags of generate for a model with components.
func composeFlags(cmd *cobra.Command, in *modelInput) *covary.ComposeOptions {
	var opt covary.ComposeOptions
	loopsFlag(cmd, in, &opt.Loops)
	cmd.Flags().StringVar(&opt.Unit, "unit", "", "cover only the component `NAME`, within whole inputs that have defaults elsewhere")
	cmd.Flags().Func("integrate", "cover a child's suite in its parent `one-way` (the default) or t-way", func(name string) error {
		if opt.Integration = covary.Integration(1 + slices.Index(model.Integrations[:], name)); opt.Integration == 0 {
			return errors.New("use one-way or t-way")
		}
		return nil
	})
	cmd.MarkFlagsMutuallyExclusive("unit", "integrate")
	cmd.MarkFlagsMutuallyExclusive("unit", "loops")
	return &opt
}

// loopsFlag adds --loops to a command that takes a structure as a whole.
func loopsFlag(cmd *cobra.Command, in *modelInput, loops *covary.Loops) {
	in.structured = true
	cmd.Flags().Var(loops, "loops", "unfold loops of components for round-trip, edge-pair or prime-path coverage")
}

// checkStructureFlags refuses the flags that mean nothing for this kind of model.
func checkStructureFlags(cmd *cobra.Command, m *covary.Model) error {
	names, reason := []string{"unit", "integrate", "loops"}, "is for a model with components, taken as a whole"
	if m.Components != nil {
		names = []string{"violate", "extend", "test-set", "repair", "mark-new", "dont-care", "max-rows", "shard"}
		reason = "is for flat suites; choose one component with --component"
	}
	if i := slices.IndexFunc(names, cmd.Flags().Changed); i >= 0 {
		return usagef("--%s %s", names[i], reason)
	}
	return nil
}

// compose is generate for a model with components.
func (a *app) compose(ctx context.Context, m *covary.Model, g generation) error {
	opt, out := *g.nested, g.out
	opt.Options = *g.opt
	if err := cmp.Or(a.checkNestedOutput(out), a.checkPath(g.statsPath), a.countFromStart(&opt.Time)); err != nil {
		return err
	}
	c, err := covary.Compose(ctx, m, opt)
	if err != nil {
		return err
	}
	if a.warn(c.Warnings); out.template != nil {
		err = a.render(ctx, out, report.NestedRecords(c.NestedSuite))
	} else {
		err = a.write(ctx, out.path, c.Write)
	}
	if err != nil {
		return err
	}
	a.notef("%s, covering %s", text.Counted(len(c.Tests), "test"), cmp.Or(opt.Unit, text.Counted(len(m.Components), "component")))
	return a.writeStats(ctx, g.statsPath, stats{Rows: len(c.Tests), LowerBound: c.LowerBound, SolverCalls: c.SolverCalls})
}

// checkNestedOutput is checkOutput for nested tests, which are JSON also on standard output.
func (a *app) checkNestedOutput(o *suiteOutput) error {
	if o.template == nil && (o.format != "" || !isStdout(o.path)) {
		if format, err := table.Choose(o.format, o.path); err != nil || format != table.JSON {
			return usagef("a model with components gives nested JSON: write a .json file, use --template, or choose a --component")
		}
	}
	return a.checkOutput(o)
}

// readComponentSuite reads a component's rows from a flat suite, or from all its elements in a nested one.
func (a *app) readComponentSuite(ctx context.Context, m *covary.Model, path string, opts table.BindOptions) (*table.Bound, error) {
	name, data, err := a.readFile(ctx, path)
	if err != nil {
		return nil, err
	}
	return covary.ReadComponentSuite(ctx, a.structure, m, name, data, opts)
}

// verifyNested is verify for a model with components.
func (a *app) verifyNested(ctx context.Context, m *covary.Model, path string, loops covary.Loops, opts covary.VerifyOptions) error {
	name, data, err := a.readFile(ctx, path)
	if err != nil {
		return err
	}
	suite, err := compose.Read(name, data, m)
	if err != nil {
		return err
	}
	v, err := covary.VerifyNested(ctx, suite, loops, opts)
	if err != nil || v.OK() && a.quiet {
		return err
	}
	var b strings.Builder
	for _, c := range v.Components {
		for line := range strings.Lines(verdictText(c, opts.MaxMissing)) {
			b.WriteString(c.Suite.Model.Name + ": " + line)
		}
	}
	for _, path := range v.MissingPaths[:min(len(v.MissingPaths), opts.MaxMissing)] {
		fmt.Fprintf(&b, "missing: %s\n", path)
	}
	fmt.Fprintf(&b, "%s: %d of %s covered\n", loops, v.Paths-len(v.MissingPaths), text.Counted(v.Paths, "path"))
	if _, err := io.WriteString(a.stdout, b.String()); err != nil || v.OK() {
		return err
	}
	return errNo
}
