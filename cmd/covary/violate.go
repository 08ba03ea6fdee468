package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/covary/covary"
	"github.com/covary/covary/internal/text"
)

func checkViolateFlags(cmd *cobra.Command) error {
	for _, name := range []string{"strength", "cover", "algorithm", "extend", "test-set", "repair", "mark-new", "dont-care"} {
		if cmd.Flags().Changed(name) {
			return usagef("--%s shapes a covering suite, and --violate writes a suite of another kind; run generate once for each", name)
		}
	}
	return nil
}

// violate is generate --violate.
func (a *app) violate(ctx context.Context, m *covary.Model, opt covary.Options, out *suiteOutput, statsPath string) error {
	v, err := covary.Violate(ctx, m, opt)
	if err != nil {
		return err
	}
	a.warn(v.Warnings)
	if err := a.writeSuite(ctx, out, v.Suite()); err != nil {
		return err
	}
	a.notef("%s, breaking %s", text.Counted(len(v.Rows), "row"), text.Counted(v.Broken, "constraint"))
	return a.writeStats(ctx, statsPath, stats{Rows: len(v.Rows), LowerBound: v.Broken, SolverCalls: v.SolverCalls})
}
