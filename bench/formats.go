package main

import (
	"fmt"
	"os"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/covary/covary/table"
)

func init() { register(formatsBenchmark) }

func formatsBenchmark(h *harness) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "formats MODEL",
		Short: "Time writing a suite in each format, and reading it back",
		Long: "Time generate --effort fast into each format, and verify -t 1 from it. The work besides\n" +
			"writing and reading is the same on every line, so the differences are the formats' own.",
		Args: cobra.ExactArgs(1),
	}
	strength := cmd.Flags().IntP("strength", "t", 2, "the strength of the suite")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ctx, w, suite := cmd.Context(), cmd.OutOrStdout(), h.path("suite")
		fmt.Fprintf(w, "%-18s %9s %9s %6s %9s %9s %6s\n", "format", "write s", "cpu", "MB", "read s", "cpu", "MB")
		for _, format := range table.Formats() {
			if err := os.RemoveAll(suite); err != nil {
				return err
			}
			write, err := h.best(ctx, "", h.covary, "generate", args[0], "-t", strconv.Itoa(*strength), "--effort", "fast", "--quiet", "--format", format, "-o", suite)
			if err != nil { // not every format holds every suite
				fmt.Fprintf(w, "%-18s %v\n", format, err)
				continue
			}
			read, err := h.best(ctx, "", h.covary, "verify", args[0], suite, "-t", "1")
			if err != nil {
				return fmt.Errorf("reading %s back: %w", format, err)
			}
			fmt.Fprintf(w, "%-18s %9.3f %9.3f %6.0f %9.3f %9.3f %6.0f\n", format,
				write.seconds, write.cpuSeconds, write.megabytes, read.seconds, read.cpuSeconds, read.megabytes)
		}
		return ctx.Err()
	}
	return cmd
}
