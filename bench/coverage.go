package main

import (
	"bufio"
	"cmp"
	"fmt"
	"os"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/covary/covary/internal/rng"
)

func init() { register(coverageBenchmark) }

// drawnSuite is a suite of random rows.
type drawnSuite struct {
	name  string
	rows  int
	sizes []int
	// skewed gives each column a usual value, which it leaves in one row of 2, 4, ... or 1024.
	// Suites that people write are like that, and lack far more than even ones.
	skewed bool
}

func coverageBenchmark(h *harness) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "coverage [MODEL...]",
		Short: "Time covary measure and covary prioritize",
		Long:  "Time both commands on random suites, even and skewed, and on a pairwise suite of each MODEL.",
	}
	cmd.RunE = func(cmd *cobra.Command, models []string) error {
		ctx, w, suite := cmd.Context(), cmd.OutOrStdout(), h.path("suite.csv")
		fmt.Fprintf(w, "%-44s %-22s %9s %9s %6s\n", "suite", "command", "seconds", "cpu", "MB")
		time := func(name, command, strengths string, operands ...string) error {
			c, err := h.best(ctx, "", slices.Concat([]string{h.covary, command, "--quiet", "-t", strengths}, operands)...)
			if err == nil {
				fmt.Fprintf(w, "%-44s %-22s %9.3f %9.3f %6.0f\n", name, command+" -t "+strengths, c.seconds, c.cpuSeconds, c.megabytes)
			}
			return err
		}
		alike := func(n, size int) []int { return slices.Repeat([]int{size}, n) }
		spacecraft := slices.Concat(alike(3, 1), alike(75, 2), alike(2, 4), alike(2, 6))
		for _, job := range []struct {
			drawnSuite
			command, strengths string
		}{
			{drawnSuite{"7,489 rows of 1^3 2^75 4^2 6^2", 7489, spacecraft, false}, "measure", "2,3,4,5"},
			{drawnSuite{"7,489 rows of 1^3 2^75 4^2 6^2, skewed", 7489, spacecraft, true}, "measure", "2,3,4,5"},
			{drawnSuite{"1,000,000 rows of 5^30", 1e6, alike(30, 5), false}, "measure", "3"},
			{drawnSuite{"1,000,000 rows of 5^30, skewed", 1e6, alike(30, 5), true}, "measure", "3"},
			{drawnSuite{"10,000 rows of 4^100", 1e4, alike(100, 4), false}, "prioritize", "2"},
			{drawnSuite{"10,000 rows of 20^100", 1e4, alike(100, 20), false}, "prioritize", "2"},
			{drawnSuite{"10,000 rows of 10^100, skewed", 1e4, alike(100, 10), true}, "prioritize", "2"},
		} {
			if err := job.save(suite); err != nil {
				return err
			}
			if err := time(job.name, job.command, job.strengths, suite); err != nil {
				return err
			}
		}
		for _, path := range models {
			if _, err := h.once(ctx, suite, h.covary, "generate", path, "--effort", "fast", "--quiet"); err != nil {
				return err
			}
			if err := cmp.Or(time(path, "measure", "2", path, suite), time(path, "prioritize", "2", path, suite)); err != nil {
				return err
			}
		}
		return nil
	}
	return cmd
}

func (s drawnSuite) save(path string) error {
	f, err := os.Create(path)
	if err != nil {
		return err
	}
	w, r := bufio.NewWriter(f), new(rng.Rand)
	for row := range 1 + s.rows {
		for p, size := range s.sizes {
			if p > 0 {
				w.WriteByte(',')
			}
			switch {
			case row == 0:
				w.WriteString("p" + strconv.Itoa(p))
			case !s.skewed || size == 1:
				w.WriteString(strconv.Itoa(r.Intn(size)))
			case r.Intn(2<<(p%10)) == 0:
				w.WriteString(strconv.Itoa(1 + r.Intn(size-1)))
			default:
				w.WriteByte('0')
			}
		}
		w.WriteByte('\n')
	}
	return cmp.Or(w.Flush(), f.Close())
}
