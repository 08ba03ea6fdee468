// Bench times the covary program as a whole process, checks what it writes, and
// sets the figures beside those of other tools. Run it from the checkout:
//
//	go run ./bench examples -t 2,3 -- --effort fast
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"time"

	"github.com/spf13/cobra"
)

// benchmarks holds a constructor for each further benchmark.
var benchmarks []func(*harness) *cobra.Command

// register adds a benchmark as a subcommand. Its file calls this from init.
func register(benchmark func(*harness) *cobra.Command) { benchmarks = append(benchmarks, benchmark) }

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run() error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	h := &harness{}
	defer h.close()
	root := generateBenchmark(h)
	root.SilenceErrors, root.SilenceUsage, root.CompletionOptions.DisableDefaultCmd = true, true, true
	root.PersistentFlags().StringVar(&h.covary, "covary", "", "the `PROGRAM` to time (default: built from this checkout)")
	root.PersistentFlags().IntVar(&h.runs, "runs", 1, "take the quickest of `N` runs")
	root.PersistentFlags().DurationVar(&h.timeout, "timeout", 10*time.Minute, "end a run after this `DURATION`")
	root.PersistentPreRunE = func(*cobra.Command, []string) error { return h.open(ctx) }
	for _, benchmark := range benchmarks {
		root.AddCommand(benchmark(h))
	}
	return root.ExecuteContext(ctx)
}
