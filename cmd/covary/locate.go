package main

import (
	"context"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/covary/covary"
	"github.com/covary/covary/locate"
	"github.com/covary/covary/table"
)

func init() { register(locateCommand) }

func locateCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "locate MODEL RESULTS",
		Short: "Rank the combinations that may cause the failures, and propose tests",
		Long: "RESULTS is a suite with a result column of pass or fail. With --next or --neighbours\n" +
			"the output is a suite of tests to run, and the ranking goes to standard error.",
		Example: "  covary locate model.txt results.csv\n  covary locate model.txt results.csv --next 4 -o next.csv",
		Args:    operands(2, 2),
	}
	in, search := modelFlags(cmd), searchFlags(cmd)
	var out suiteOutput
	var next int
	outputFlag(cmd, &out.path)
	seedFlag(cmd, &search.Seed)
	flags := cmd.Flags()
	flags.VarP((*positive)(&search.Strength), "strength", "t", "the suite's strength `N`; suspects have up to N+1 values (default 2)")
	flags.StringVar(&out.format, "format", "", "text or json, or a suite `format` for tests (default: by the extension)")
	flags.Var((*positive)(&next), "next", "write up to `N` tests to run next")
	neighbours := flags.Bool("neighbours", false, "write the first suspect's core failing test, then its neighbours")
	profiles := flags.StringSlice("profiles", nil, "rank source lines by these coverage `FILES`: the core test's, then its passing neighbours'")
	cmd.MarkFlagsMutuallyExclusive("next", "neighbours")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ctx := cmd.Context()
		m, err := a.loadModel(ctx, in, args[0])
		if err != nil {
			return err
		}
		report, err := a.locate(ctx, m, args[1], search, *profiles)
		if err != nil {
			return err
		}
		var rows []covary.Row
		switch {
		case next > 0:
			rows, err = report.Next(ctx, next)
		case !*neighbours:
			return a.writeFindings(ctx, out, report)
		case len(report.Suspects) > 0:
			rows, err = report.Neighbours(ctx, report.Suspects[0])
		}
		if err != nil {
			return err
		}
		return a.propose(ctx, &out, m, rows, report)
	}
	return cmd
}

// propose writes tests to run, and the ranking behind them to standard error.
func (a *app) propose(ctx context.Context, out *suiteOutput, m *covary.Model, rows []covary.Row, report locate.Report) error {
	substituted, err := covary.Substitute(ctx, m, rows)
	if err != nil {
		return err
	}
	if err := a.writeSuite(ctx, out, table.Suite{Model: m, Rows: rows, Extra: substituted}); err != nil || a.quiet {
		return err
	}
	if err = report.WriteText(a.stderr); len(rows) == 0 {
		a.notef("\nNo further test would tell more.")
	}
	return err
}

// search is the flags that locate and run share.
type search struct {
	covary.LocateOptions
	priors []string
}

func searchFlags(cmd *cobra.Command) *search {
	var s search
	flags := cmd.Flags()
	flags.StringVar((*string)(&s.Method), "method", string(locate.MaLT), "`how` to search: malt, ben, fic, aifl or tree")
	flags.StringArrayVar(&s.priors, "prior", nil, "the chance that a value is a cause: `NAME=VALUE=P`, NAME=P or P; may be repeated")
	flags.Float64VarP(&s.Weight, "weight", "W", locate.DefaultWeight, "missing a cause is `W` times as bad as a false alarm")
	flags.Float64Var(&s.Confidence, "confidence", locate.DefaultConfidence, "take a cause as found at probability `P`")
	flags.Var((*positive)(&s.Top), "top", "list up to `N` suspects (default 20)")
	return &s
}

func (s *search) options(m *covary.Model) (covary.LocateOptions, error) {
	opts := s.LocateOptions
	if opts.Weight == 0 || opts.Confidence == 0 { // which the library would take for the default
		return opts, usagef("--weight and --confidence cannot be 0")
	}
	for _, written := range s.priors {
		prior, err := locate.ParsePrior(m, written)
		if err != nil {
			return opts, err
		}
		opts.Priors = append(opts.Priors, prior)
	}
	return opts, nil
}

func (a *app) locate(ctx context.Context, m *covary.Model, path string, s *search, profiles []string) (report locate.Report, err error) {
	opts, err := s.options(m)
	if err != nil {
		return report, err
	}
	if len(profiles) == 1 {
		return report, usagef("--profiles needs the failing test's file, then at least one passing test's")
	} else if len(profiles) > 1 {
		a.inputs = append(a.inputs, profiles...)
		if report.Lines, err = covary.RankLines(profiles[0], profiles[1:]...); err != nil {
			return report, err
		}
	}
	suite, err := a.readSuite(ctx, m, path, table.BindOptions{})
	if err != nil {
		return report, err
	}
	tests, warnings, err := locate.Results(suite)
	if err != nil {
		return report, err
	}
	a.warn(warnings)
	report.Analysis, err = covary.Locate(ctx, m, tests, opts)
	return report, err
}

func (a *app) writeFindings(ctx context.Context, out suiteOutput, report locate.Report) error {
	write, err := findingsWriter(out)
	if err != nil {
		return err
	}
	return a.write(ctx, out.path, func(w io.Writer) error { return write(report, w) })
}

func findingsWriter(out suiteOutput) (func(locate.Report, io.Writer) error, error) {
	switch format := strings.ToLower(out.format); {
	case format == "json", format == "" && strings.EqualFold(filepath.Ext(out.path), ".json"):
		return locate.Report.WriteJSON, nil
	case format == "text", format == "":
		return locate.Report.WriteText, nil
	}
	return nil, usagef("the ranking's format is text or json, not %q", out.format)
}
