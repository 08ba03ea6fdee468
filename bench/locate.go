package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/covary/covary/bench/faults"
	"github.com/covary/covary/internal/rng"
	"github.com/covary/covary/locate"
)

func init() {
	register(faultsBenchmark)
	register(locateBenchmark)
}

func faultsBenchmark(*harness) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "faults FOLDER|MODEL...",
		Short: "Compare the methods of fault localization on planted faults",
		Args:  cobra.MinimumNArgs(1),
		// It calls the library, so there is no program to build.
		PersistentPreRun: func(*cobra.Command, []string) {},
	}
	var o faults.Options
	cmd.Flags().IntVarP(&o.Strength, "strength", "t", 2, "the strength of the first suite")
	cmd.Flags().IntVar(&o.Trials, "trials", 3, "trials for each model and kind of fault")
	cmd.Flags().IntVar(&o.Budget, "budget", 1000, "the most extra tests in a trial")
	cmd.Flags().Uint64Var(&o.Seed, "seed", 0, "chooses the faults")
	methods := cmd.Flags().StringSlice("methods", []string{"malt", "ben", "fic", "aifl", "tree"}, "the methods to compare")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		for _, name := range *methods {
			o.Methods = append(o.Methods, locate.Method(name))
		}
		models, err := findTrials(args, []int{o.Strength})
		if err != nil {
			return err
		}
		var paths []string
		for _, m := range models {
			paths = append(paths, m.path)
		}
		return faults.Compare(cmd.Context(), cmd.OutOrStdout(), paths, o)
	}
	return cmd
}

func locateBenchmark(h *harness) *cobra.Command {
	return &cobra.Command{
		Use:   "locate",
		Short: "Time locate and run on 200 parameters and 200 tests, of which 10 fail",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return timeLocate(cmd.Context(), h, cmd.OutOrStdout())
		},
	}
}

func timeLocate(ctx context.Context, h *harness, w io.Writer) error {
	const params, tests = 200, 200
	const mostSeconds, mostMegabytes, mostMilliseconds = 2, 500, 5
	modelPath, results := h.path("wide.txt"), h.path("wide.csv")
	var missed []error
	for _, values := range []int{2, 4, 10, 50} {
		if err := writeRandomResults(modelPath, results, params, values, tests); err != nil {
			return err
		}
		c, err := h.best(ctx, "", h.covary, "locate", modelPath, results)
		if err != nil {
			return err
		}
		fmt.Fprintf(w, "locate, %2d values: %.2f s (CPU %.2f s), %.0f MB\n", values, c.seconds, c.cpuSeconds, c.megabytes)
		if c.seconds > mostSeconds || c.megabytes > mostMegabytes {
			missed = append(missed, fmt.Errorf("locate with %d values is over %d s or %d MB", values, mostSeconds, mostMegabytes))
		}
	}
	// The program itself is a command that every system has.
	var bare cost
	for range tests {
		c, err := h.once(ctx, "", h.covary, "--version")
		if err != nil {
			return err
		}
		bare.seconds += c.seconds
		bare.cpuSeconds += c.cpuSeconds
	}
	c, err := h.once(ctx, "", h.covary, "run", modelPath, "--suite", results, "-o", h.path("run.csv"), "--", h.covary, "--version")
	if err != nil {
		return err
	}
	added, cpu := 1000*(c.seconds-bare.seconds)/tests, 1000*(c.cpuSeconds-bare.cpuSeconds)/tests
	if fmt.Fprintf(w, "run adds %.2f ms to a test (CPU %.2f ms)\n", added, cpu); added > mostMilliseconds {
		missed = append(missed, fmt.Errorf("run adds over %d ms to a test", mostMilliseconds))
	}
	return errors.Join(missed...)
}

// writeRandomResults fails every twentieth of some random tests: with no cause in common, they leave the most suspects.
func writeRandomResults(modelPath, resultsPath string, params, values, tests int) error {
	var random rng.Rand
	var m, results strings.Builder
	domain := make([]string, values)
	for v := range domain {
		domain[v] = strconv.Itoa(v)
	}
	m.WriteString("[Parameter]\n")
	for p := range params {
		fmt.Fprintf(&m, "p%d (int): %s\n", p, strings.Join(domain, ", "))
		fmt.Fprintf(&results, "p%d,", p)
	}
	results.WriteString("result\n")
	for i := range tests {
		for range params {
			results.WriteString(domain[random.Intn(values)] + ",")
		}
		if i%20 == 0 {
			results.WriteString("fail\n")
		} else {
			results.WriteString("pass\n")
		}
	}
	return cmp.Or(os.WriteFile(modelPath, []byte(m.String()), 0o666), os.WriteFile(resultsPath, []byte(results.String()), 0o666))
}
