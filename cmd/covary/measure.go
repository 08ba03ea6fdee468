package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/covary/covary"
	"github.com/covary/covary/report"
	"github.com/covary/covary/table"
)

func init() { register(measureCommand) }

// measureOutput is where measure writes.
type measureOutput struct{ report, format, missing, pictures, model string }

func measureCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "measure [MODEL] TESTS",
		Short: "Report what a suite covers and what it lacks",
		Long: "Count the combinations that a suite holds, out of those that a valid row can. Without a model,\n" +
			"the values are those in the data. A model alone stands for the tests that it lists.",
		Example: "  covary measure model.txt tests.csv -t 2,3 --min-coverage 95%\n  covary measure tests.xlsx --ignore id,result -o report.html",
		Args:    operands(1, 2),
	}
	var (
		opts  covary.MeasureOptions
		out   measureOutput
		least threshold
	)
	in, flags := testsFlags(cmd), cmd.Flags()
	flags.IntSliceVarP(&opts.Strengths, "strength", "t", nil, "the `strengths` to measure, such as 2,3,4 (default 2)")
	coverFlag(cmd, &opts.Cover)
	jobsFlag(cmd, &opts.Jobs)
	outputFlag(cmd, &out.report)
	flags.StringVar(&out.format, "format", "", "report `format` (default: by the extension, else text): text, json, html")
	flags.Var((*positive)(&opts.List), "list", "show up to `N` invalid rows and N missing combinations (default: 20, in HTML 200)")
	flags.StringVar(&out.missing, "missing", "", "write every missing combination to `FILE`, one a line; as JSON if it ends in .jsonl")
	flags.StringVar(&out.pictures, "svg", "", "write coverage.svg, rows.svg and pairs.svg into `FOLDER`")
	flags.StringVar(&out.model, "save-model", "", "write the model that was measured against to `FILE`")
	flags.Var(&least, "min-coverage", "exit with status 1 if total coverage at some strength is below this, such as 95% or 0.95")
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		ctx := cmd.Context()
		for _, strength := range opts.Strengths {
			if strength < 1 {
				return usagef("the strength must be at least 1, not %d", strength)
			}
		}
		if out.format, err = report.MeasureFormat(out.format, out.report); err != nil {
			return err
		}
		if format, _ := table.Choose("", out.missing); format != table.CSV && format != table.JSONLines {
			return usagef("--missing writes a combination on each line; end the name in .txt or .jsonl")
		}
		if opts.HeatMap = out.format == "html" || out.pictures != ""; out.format == "html" {
			opts.List = cmp.Or(opts.List, 200)
		}
		tests, err := a.loadTests(ctx, in, args)
		if err == nil {
			err = a.spareAll(out.report, out.missing, out.model)
		}
		if err != nil {
			return err
		}
		found, err := covary.Measure(ctx, tests, opts)
		if err != nil {
			return err
		}
		advise(found, tests, in, opts.Cover, out.model)
		if err := a.writeMeasurement(ctx, out, tests, opts, found); err != nil {
			return err
		}
		for _, c := range found.Strengths {
			if c.Total() < float64(least) || least == 1 && c.Missing > 0 {
				fmt.Fprintf(a.stderr, "covary: %d-way coverage is %s, below %s\n", c.Strength, report.Percent(c.Total()), report.Percent(float64(least)))
				err = errNo
			}
		}
		return err
	}
	return cmd
}

// threshold is a flag value: a share, written as one or in percent.
type threshold float64

func (t *threshold) String() string { return strconv.FormatFloat(float64(*t), 'g', -1, 64) }
func (t *threshold) Type() string   { return "share" }

func (t *threshold) Set(text string) error {
	number, percent := strings.CutSuffix(text, "%")
	share, err := strconv.ParseFloat(number, 64)
	if percent || share > 1 {
		share, err = strconv.ParseFloat(number+"e-2", 64) // rounds once, so that 7 of 100 meets 7%
	}
	if err != nil || !(0 <= share && share <= 1) {
		return errors.New("want a share from 0 to 1, or from 0% to 100%")
	}
	*t = threshold(share)
	return nil
}

// spareAll refuses outputs that would replace an input, or each other.
func (a *app) spareAll(paths ...string) error {
	named := map[string]bool{}
	for _, path := range paths {
		if isStdout(path) {
			continue
		}
		if named[filepath.Clean(path)] {
			return usagef("two outputs are named %s", path)
		}
		named[filepath.Clean(path)] = true
		if err := a.spareInputs(path); err != nil {
			return err
		}
	}
	return nil
}

func (a *app) writeMeasurement(ctx context.Context, out measureOutput, tests *covary.Tests, opts covary.MeasureOptions, found *covary.Measurement) error {
	if out.model != "" {
		if err := a.saveModel(ctx, tests.Model, out.model); err != nil {
			return err
		}
	}
	// The missing combinations, sent to standard output, take the report's place there.
	if out.missing == "" || !isStdout(out.missing) || !isStdout(out.report) {
		if err := a.write(ctx, out.report, func(w io.Writer) error { return report.Measure(w, found, out.format) }); err != nil {
			return err
		}
	}
	if out.pictures != "" {
		if err := os.MkdirAll(out.pictures, 0o777); err != nil {
			return err
		}
		for _, picture := range found.Pictures() {
			if err := a.write(ctx, filepath.Join(out.pictures, picture.Name+".svg"), picture.WriteSVG); err != nil {
				return err
			}
		}
	}
	if out.missing == "" {
		return nil
	}
	format, _ := table.Choose("", out.missing)
	asJSON := format == table.JSONLines || isStdout(out.missing) && out.format == "json"
	return a.write(ctx, out.missing, func(w io.Writer) error {
		buffered := bufio.NewWriterSize(w, 1<<16)
		return cmp.Or(covary.Missing(ctx, tests, opts, report.TupleLines(buffered, tests.Model, asJSON)), buffered.Flush())
	})
}

func (a *app) saveModel(ctx context.Context, m *covary.Model, path string) error {
	if m.FirstWithClasses() != nil {
		return usagef("--save-model cannot write classes of values")
	}
	format, err := covary.ConvertFormatFor(path)
	if err != nil {
		return err
	}
	return a.writeModel(ctx, path, m, format)
}
