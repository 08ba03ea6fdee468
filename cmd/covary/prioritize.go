package main

import (
	"github.com/spf13/cobra"

	"github.com/covary/covary"
	"github.com/covary/covary/model"
	"github.com/covary/covary/table"
)

func init() { register(prioritizeCommand) }

func prioritizeCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "prioritize [MODEL] TESTS",
		Short: "Write the same rows, best first",
		Long: "Order a suite so that each row adds as many new combinations as any that is left, or as much\n" +
			"weight if the model gives weights. TESTS may be a web server's access log: its sessions are ordered.",
		Example: "  covary prioritize model.txt tests.csv --minimize -o best.csv\n  covary prioritize access.log --across --gains",
		Args:    operands(1, 2),
	}
	var opts covary.PrioritizeOptions
	in, out := testsFlags(cmd), suiteFlags(cmd)
	in.Verbatim = true
	strengthFlag(cmd, &opts.Strength)
	coverFlag(cmd, &opts.Cover)
	jobsFlag(cmd, &opts.Jobs)
	cmd.Flags().BoolVar(&opts.Minimize, "minimize", false, "drop the rows that add nothing")
	cmd.Flags().StringArrayVar(&opts.Groups, "group", nil, "do not count combinations within this group of `NAMES`, such as a,b or 'login_*'; may be repeated")
	cmd.Flags().BoolVar(&opts.Across, "across", false, "count only combinations across pages: those of an access log, or of names like page.field")
	cmd.Flags().DurationVar(&in.SessionGap, "session-gap", table.DefaultSessionGap, "in an access log, a pause longer than `DURATION` ends a session")
	gains := cmd.Flags().Bool("gains", false, "add columns with each row's old number and what it adds")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ctx := cmd.Context()
		if in.SessionGap <= 0 {
			return usagef("--session-gap must be above zero")
		}
		format, err := table.Choose(out.format, out.path)
		if err != nil {
			return err
		}
		tests, err := a.loadTests(ctx, in, args)
		if err == nil {
			err = a.checkOutput(out)
		}
		if err != nil {
			return err
		}
		ranking, err := covary.Prioritize(ctx, tests, opts)
		if err != nil {
			return err
		}
		if faults := ranking.Faults; len(faults) > 0 {
			first := faults[0]
			a.warn([]covary.Diagnostic{*model.Errorf(tests.Places[first.Row], "row %d %s; invalid rows earn nothing, and there are %d", first.Row+1, first.Explain(tests.Model), len(faults))})
		}
		suite, err := ranking.Suite(format, *gains)
		if err == nil {
			err = a.writeSuite(ctx, out, suite)
		}
		if err != nil {
			return err
		}
		a.notef("%s", ranking.Summary())
		return nil
	}
	return cmd
}
