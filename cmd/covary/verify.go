package main

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/covary/covary"
	"github.com/covary/covary/internal/text"
	"github.com/covary/covary/table"
)

func init() { register(verifyCommand) }

func verifyCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "verify MODEL TESTS",
		Short: "Check that a suite is valid and complete",
		Long: "Check that every row meets the constraints, and that the rows hold every combination\n" +
			"that a valid row can. If not, say what is wrong and exit with status 1.",
		Example: "  covary verify model.txt tests.csv -t 3\n  pict model.pict | covary verify model.pict -",
		Args:    operands(2, 2),
	}
	opts := covary.VerifyOptions{MaxMissing: covary.DefaultMaxMissing}
	in := modelFlags(cmd)
	var loops covary.Loops
	loopsFlag(cmd, in, &loops)
	strengthFlag(cmd, &opts.Strength)
	coverFlag(cmd, &opts.Cover)
	jobsFlag(cmd, &opts.Jobs)
	cmd.Flags().Var((*positive)(&opts.MaxMissing), "list", "list up to `N` invalid rows and N missing combinations")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ctx := cmd.Context()
		m, err := a.loadModel(ctx, in, args[0])
		if err == nil {
			err = checkStructureFlags(cmd, m)
		}
		if err != nil {
			return err
		}
		if m.Components != nil {
			return a.verifyNested(ctx, m, args[1], loops, opts)
		}
		suite, err := a.readSuite(ctx, m, args[1], table.BindOptions{})
		if err != nil {
			return err
		}
		a.warn(suite.Warnings())
		verdict, err := covary.VerifySuite(ctx, suite, opts)
		if err != nil || verdict.OK() && a.quiet {
			return err
		}
		if _, err := io.WriteString(a.stdout, verdictText(verdict, opts.MaxMissing)); err != nil || verdict.OK() {
			return err
		}
		return errNo
	}
	return cmd
}

func verdictText(v covary.SuiteVerdict, listed int) string {
	suite := v.Suite
	if v.OK() {
		return fmt.Sprintf("ok: %s, all valid, covering all %s\n", text.Counted(len(suite.Rows), "row"), text.Counted(v.Covered, "possible combination"))
	}
	var b strings.Builder
	for _, f := range v.Faults[:min(len(v.Faults), listed)] {
		fmt.Fprintf(&b, "%s: row %d %s\n", suite.Places[f.Row], f.Row+1, f.Explain(suite.Model))
	}
	for _, wrong := range v.Wrong[:min(len(v.Wrong), listed)] {
		fmt.Fprintln(&b, wrong.Error())
	}
	for _, tuple := range v.Missing {
		fmt.Fprintf(&b, "missing: %s\n", suite.Model.Describe(tuple))
	}
	missing := text.Counted(len(v.Missing), "combination")
	if v.More {
		missing = "more than " + missing
	}
	fmt.Fprintf(&b, "failed: %d of %s invalid, %s missing", len(v.Faults), text.Counted(len(suite.Rows), "row"), missing)
	if v.Wrong != nil {
		b.WriteString(", " + text.Counted(len(v.Wrong), "computed cell") + " wrong")
	}
	return b.String() + "\n"
}
