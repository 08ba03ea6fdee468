package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
)

func init() { register(algorithmsBenchmark) }

func algorithmsBenchmark(h *harness) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "algorithms MODEL|FOLDER|PATTERN...",
		Short:   "Compare the rows and CPU time of the algorithms, and check each suite",
		Example: "  go run ./bench algorithms examples/checkout.txt -t 2,3",
		Args:    cobra.MinimumNArgs(1),
	}
	strengths := cmd.Flags().IntSliceP("strength", "t", []int{2}, "the strengths to run")
	effort := cmd.Flags().String("effort", "fast", "the `LEVEL` of effort; fast shows the builders without the shrinker")
	algorithms := cmd.Flags().StringSlice("algorithm", []string{"auto", "ipog", "ipog-f", "ipog-f2", "ipog-d", "paintball", "random"}, "the `NAMES` to compare")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		trials, err := findTrials(args, *strengths)
		if err != nil {
			return err
		}
		g, w := generation{harness: h, check: "covary"}, cmd.OutOrStdout()
		fmt.Fprintf(w, "| Model | t | %s |\n|%s\n", strings.Join(*algorithms, " | "), strings.Repeat(" --- |", 2+len(*algorithms)))
		for _, t := range trials {
			fmt.Fprintf(w, "| %s | %d |", t.name, t.strength)
			for _, name := range *algorithms {
				r := g.generate(cmd.Context(), t, []string{"--algorithm", name, "--effort", *effort})
				switch {
				case cmd.Context().Err() != nil:
					return cmd.Context().Err()
				case r.failure != "":
					fmt.Fprint(w, " failed |")
					err = errors.Join(err, fmt.Errorf("%s with %s: %s", t.name, name, r.failure))
				default:
					fmt.Fprintf(w, " %d in %.3f s |", r.rows, r.cpuSeconds)
				}
			}
			fmt.Fprintln(w)
		}
		return err
	}
	return cmd
}
