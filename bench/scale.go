package main

import (
	"context"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/covary/covary"
	"github.com/covary/covary/gen"
	"github.com/covary/covary/table"
)

func init() { register(scaleBenchmark) }

// scaleJob is one job on a model and its pairwise suite, as a command and through the Go API.
type scaleJob struct {
	command string // MODEL and SUITE stand for the paths
	call    func(ctx context.Context, m *covary.Model, suite string) error
}

// onTests makes a call of a function that takes a suite.
func onTests(do func(context.Context, *covary.Tests) error) func(context.Context, *covary.Model, string) error {
	return func(ctx context.Context, m *covary.Model, suite string) error {
		tests, err := covary.LoadTests(ctx, m, suite, covary.TestsOptions{})
		if err != nil {
			return err
		}
		return do(ctx, tests)
	}
}

var scaleJobs = []scaleJob{
	{"generate MODEL --effort fast -o SUITE", func(ctx context.Context, m *covary.Model, suite string) error {
		result, err := covary.Generate(ctx, m, covary.Options{Effort: gen.Fast})
		if err != nil {
			return err
		}
		return table.Save(ctx, suite, table.CSV, result.Suite())
	}},
	{"verify MODEL SUITE", onTests(func(ctx context.Context, tests *covary.Tests) error {
		_, err := covary.Verify(ctx, tests.Model, tests.Rows, covary.VerifyOptions{})
		return err
	})},
	{"measure MODEL SUITE", onTests(func(ctx context.Context, tests *covary.Tests) error {
		_, err := covary.Measure(ctx, tests, covary.MeasureOptions{})
		return err
	})},
	{"prioritize MODEL SUITE", onTests(func(ctx context.Context, tests *covary.Tests) error {
		_, err := covary.Prioritize(ctx, tests, covary.PrioritizeOptions{})
		return err
	})},
	{"lint MODEL", func(ctx context.Context, m *covary.Model, _ string) error {
		_, err := covary.Lint(ctx, m, covary.LintOptions{})
		return err
	}},
}

func scaleBenchmark(h *harness) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "scale",
		Short: "Time the main commands on models of several shapes, at a usual size and at ten times that, as a Markdown table",
		Args:  cobra.NoArgs,
	}
	api := cmd.Flags().Bool("api", false, "call the Go API in place of the program")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		w := cmd.OutOrStdout()
		fmt.Fprint(w, "| Shape | Rows |")
		for _, job := range scaleJobs {
			fmt.Fprintf(w, " `%s` |", strings.Fields(job.command)[0])
		}
		fmt.Fprintf(w, "\n|%s\n", strings.Repeat(" --- |", len(scaleJobs)+2))
		for _, shape := range shapes {
			cells := make([][]string, 1+len(scaleJobs))
			for _, size := range []int{shape.usual, 10 * shape.usual} {
				figures, err := h.timeJobs(cmd.Context(), shape.write(size), *api)
				if err != nil {
					return fmt.Errorf("%d %s: %w", size, shape.name, err)
				}
				for i, figure := range figures {
					cells[i] = append(cells[i], figure)
				}
			}
			fmt.Fprintf(w, "| %d %s |", shape.usual, shape.name)
			for _, cell := range cells {
				fmt.Fprintf(w, " %s |", strings.Join(cell, "; "))
			}
			fmt.Fprintln(w)
		}
		return nil
	}
	return cmd
}

// timeJobs returns the rows of the model's suite, and then the seconds of each job.
func (h *harness) timeJobs(ctx context.Context, source string, api bool) ([]string, error) {
	path, suite := h.path("model.txt"), h.path("suite.csv")
	if err := os.WriteFile(path, []byte(source), 0o666); err != nil {
		return nil, err
	}
	figures := []string{""}
	for _, job := range scaleJobs {
		start, err := time.Now(), error(nil)
		if api {
			var m *covary.Model
			if m, err = covary.Load(path, covary.LoadOptions{}); err == nil {
				err = job.call(ctx, m, suite)
			}
		} else {
			argv := append([]string{h.covary}, strings.Fields(job.command)...)
			for i := range argv[1:] {
				argv[1+i] = strings.NewReplacer("MODEL", path, "SUITE", suite).Replace(argv[1+i])
			}
			_, err = h.once(ctx, "", argv...)
		}
		if err != nil {
			return nil, err
		}
		figures = append(figures, fmt.Sprintf("%.2f", time.Since(start).Seconds()))
	}
	written, err := os.ReadFile(suite)
	figures[0] = fmt.Sprint(strings.Count(string(written), "\n") - 1)
	return figures, err
}
