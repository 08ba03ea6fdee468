package main

import (
	"cmp"
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/covary/covary"
	"github.com/covary/covary/runner"
	"github.com/covary/covary/table"
)

func init() { register(runCommand) }

func runCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "run MODEL [flags] -- CMD [ARG...]",
		Short: "Run a command for each test, then find the combinations behind the failures",
		Long: "In the command, {name} stands for a parameter's value, which is also in the environment\n" +
			"as COVARY_NAME. No shell reads it. Exit status 0 is a pass. If {@profile} names the file\n" +
			"to which a test writes its code coverage, source lines are ranked as well.",
		Example: "  covary run model.txt -o results.csv -- ./check --os={os} --browser={browser}",
		Args: func(cmd *cobra.Command, args []string) error {
			if cmd.ArgsLenAtDash() != 1 || len(args) < 2 {
				return errors.New("give the model, then --, then the command to run")
			}
			return nil
		},
	}
	in, shape, search := modelFlags(cmd), generateFlags(cmd), searchFlags(cmd)
	var opts runner.Options
	var findings suiteOutput
	flags := cmd.Flags()
	flags.Lookup("jobs").Usage = "run `N` tests at once (default 1)"
	flags.StringVarP(&opts.Results, "output", "o", "", "add each result to the CSV file `RESULTS`, and resume from it")
	flags.DurationVar(&opts.Timeout, "timeout", 0, "fail a test, and end its processes, after `DURATION`, such as 30s")
	flags.IntVar(&opts.Retries, "retries", 0, "run a failing test up to `N` more times; if it passes, it is flaky")
	flags.IntVar(&opts.Budget, "budget", runner.DefaultBudget, "run at most `N` extra tests")
	flags.StringVar(&findings.format, "format", "text", "the ranking's `format`: text or json")
	given := flags.String("suite", "", "run the tests in `FILE`, not a generated suite")
	junit := flags.String("junit", "", "also write JUnit XML to `FILE`")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ctx := cmd.Context()
		m, err := a.loadModel(ctx, in, args[0])
		if err != nil {
			return err
		}
		search.Strength, search.Seed = shape.Strength, shape.Seed
		opts.Command, opts.Jobs = args[1:], shape.Jobs
		if opts.Locate, err = search.options(m); err != nil {
			return err
		}
		if _, err := findingsWriter(findings); err != nil {
			return err
		}
		rows, err := a.rowsToRun(ctx, m, *given, *shape)
		if err != nil {
			return err
		}
		if err := cmp.Or(checkDistinct(opts.Results, "junit", *junit), a.checkPath(opts.Results), a.checkPath(*junit)); err != nil {
			return err
		}
		outcome, err := a.runTests(ctx, m, rows, opts)
		if err != nil {
			return err
		}
		if a.inputs = append(a.inputs, opts.Results); *junit != "" { // first, since a closed pipe ends the process
			err = a.write(ctx, *junit, outcome.WriteJUnit)
		}
		err = cmp.Or(a.writeFindings(ctx, findings, outcome.Report), err)
		if err == nil && outcome.Failed > 0 {
			return errNo
		}
		return err
	}
	return cmd
}

func (a *app) rowsToRun(ctx context.Context, m *covary.Model, path string, opt covary.Options) ([]covary.Row, error) {
	if path == "" {
		result, err := a.generate(ctx, m, opt)
		if err != nil {
			return nil, err
		}
		return result.Rows, ctx.Err()
	}
	suite, err := a.readSuite(ctx, m, path, table.BindOptions{})
	if err != nil {
		return nil, err
	}
	if len(suite.Rows) == 0 {
		return nil, usagef("%s holds no tests", path)
	}
	a.warn(suite.Warnings())
	return suite.Rows, nil
}

// runTests runs with a progress line, and ends with a summary.
func (a *app) runTests(ctx context.Context, m *covary.Model, rows []covary.Row, opts runner.Options) (*runner.Outcome, error) {
	line := a.progress()
	opts.Progress = func(p runner.Progress) {
		line.showf("%d of %d tests and %d extra; %d failed", p.Done, p.Total, p.Extra, p.Failed)
	}
	opts.Warn = func(w covary.Diagnostic) {
		line.clear()
		a.warn([]covary.Diagnostic{w})
	}
	outcome, err := runner.Run(ctx, m, rows, opts)
	if line.clear(); err == nil {
		a.notef("%s", outcome.Summary())
	}
	return outcome, err
}
