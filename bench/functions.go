package main

import (
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
)

func init() { register(functionsBenchmark) }

// functionCases each have about 100,000 combinations of arguments.
var functionCases = []struct {
	name   string
	sizes  []int
	result string
}{
	{"two classes", []int{10, 10, 10, 10, 10}, "a + b + c + d + e > 30"},
	{"remainder", []int{10, 10, 10, 10, 10}, "(a * b + c * d + e) % 7"},
	{"no pattern", []int{10, 10, 10, 10, 10}, "hash(str([a, b, c, d, e]) * 3) // 7 % 5"},
	{"three arguments", []int{47, 46, 46}, "(a * b + c) % 10"},
	{"two arguments", []int{316, 317}, "a * b % 7"},
	{"200 results", []int{10, 10, 10, 10, 10}, "a * b + c * d + e"},
	{"200, no pattern", []int{10, 10, 10, 10, 10}, "hash(str([a, b, c, d, e]) * 3) // 7 % 200"},
	{"632 results", []int{316, 317}, "a + b"},
	{"1,100 results", []int{47, 46, 46}, "a * b // 2 + c"},
}

func functionsBenchmark(h *harness) *cobra.Command {
	return &cobra.Command{
		Use:   "functions",
		Short: "Time generate with and without a combination function of 100,000 argument combinations",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			w := cmd.OutOrStdout()
			fmt.Fprintf(w, "%-16s %9s %9s %9s %9s\n", "function", "without s", "cpu", "with s", "cpu")
			for _, c := range functionCases {
				params, names := "[Parameter]\n", strings.Split("abcde"[:len(c.sizes)], "")
				for i, name := range names {
					params += fmt.Sprintf("%s (int) : 1..%d\n", name, c.sizes[i])
				}
				computed := fmt.Sprintf("r : f(%s)\n[Function]\ndef f(%[1]s): return %s\n", strings.Join(names, ", "), c.result)
				fmt.Fprintf(w, "%-16s", c.name)
				for _, source := range []string{params, params + computed} {
					if err := os.WriteFile(h.path("model.txt"), []byte(source), 0o666); err != nil {
						return err
					}
					took, err := h.best(cmd.Context(), "", h.covary, "generate", h.path("model.txt"), "--quiet")
					if err != nil {
						return err
					}
					fmt.Fprintf(w, " %9.3f %9.3f", took.seconds, took.cpuSeconds)
				}
				fmt.Fprintln(w)
			}
			return nil
		},
	}
}
