package main

import (
	"context"
	"fmt"
	"io"
	"math"
	"os"
	"strings"

	"github.com/spf13/cobra"
)

func init() { register(enginesBenchmark) }

var engines = []string{"auto", "sat", "mft", "z3"}

func enginesBenchmark(h *harness) *cobra.Command {
	g := &generation{harness: h, check: "covary"}
	cmd := &cobra.Command{
		Use:   "engines [KIND=PATTERN...] [-- FLAG...]",
		Short: "Compare the validity engines by kind of model, as a Markdown table",
		Long: "Compare the validity engines on kinds of models: those that the patterns name, then built-in ones with arithmetic.\n" +
			"A cell holds the CPU time, z3's included, and the solver calls, both summed over the kind's models.",
	}
	strength := cmd.Flags().IntP("strength", "t", 2, "the strength")
	builtIn := cmd.Flags().Bool("built-in", true, "include the built-in kinds")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		var flags []string
		if dash := cmd.ArgsLenAtDash(); dash >= 0 {
			args, flags = args[:dash:dash], args[dash:]
		}
		for i, kind := range arithmeticKinds() {
			path := h.path(fmt.Sprintf("kind%d.txt", i))
			if err := os.WriteFile(path, []byte(kind.model), 0o600); err != nil {
				return err
			} else if *builtIn {
				args = append(args, kind.name+"="+path)
			}
		}
		fmt.Fprintf(cmd.OutOrStdout(), "| Kind | Models | %s | auto / best |\n|%s\n", strings.Join(engines, " | "), strings.Repeat(" --- |", len(engines)+3))
		for _, arg := range args {
			kind, patterns, named := strings.Cut(arg, "=")
			if !named {
				patterns = kind
			}
			trials, err := findTrials(strings.Split(patterns, ","), []int{*strength})
			if err != nil {
				return err
			}
			g.compareEngines(cmd.Context(), cmd.OutOrStdout(), kind, trials, flags)
		}
		return cmd.Context().Err()
	}
	return cmd
}

// compareEngines prints one line. An engine that fails on a model is out of the running for its kind.
func (g *generation) compareEngines(ctx context.Context, w io.Writer, kind string, trials []*trial, flags []string) {
	fmt.Fprintf(w, "| %s | %d |", kind, len(trials))
	auto, best := math.Inf(1), math.Inf(1)
	for _, engine := range engines {
		seconds, calls, failure := 0.0, 0, ""
		for i := 0; i < len(trials) && failure == ""; i++ {
			r := g.generate(ctx, trials[i], append([]string{"--validity", engine}, flags...))
			seconds, calls, failure = seconds+r.cpuSeconds, calls+r.solverCalls, r.failure
		}
		if strings.Contains(failure, "too many minimum forbidden tuples") {
			failure = "over budget"
		} else if strings.Contains(failure, "clauses") {
			failure = "too many clauses"
		}
		if failure != "" {
			fmt.Fprintf(w, " %s |", failure)
			continue
		}
		if fmt.Fprintf(w, " %.0f ms, %d |", 1000*seconds, calls); engine == "auto" {
			auto = seconds
		} else {
			best = min(best, seconds)
		}
	}
	fmt.Fprintf(w, " %.2f |\n", auto/best)
}

type modelKind struct{ name, model string }

// arithmeticKinds returns models of sorts that public collections lack.
func arithmeticKinds() []modelKind {
	var chain []string
	for i := 0; i < 16; i += 2 {
		chain = append(chain, fmt.Sprintf("p%d + p%d = p%d + p%d", i, i+1, i+2, i+3))
	}
	return []modelKind{
		{"Sum of twelve", numbersModel(12, 10, "p0 + p1 + p2 + p3 + p4 + p5 + p6 + p7 + p8 + p9 + p10 + p11 <= 40")},
		{"Chain of equations", numbersModel(18, 8, chain...)},
		{"Product of six", numbersModel(6, 20, "p0 * p1 * p2 * p3 * p4 * p5 <= 300000")},
		// Squares leave 0, 1 or 4, which rules out many pairs in a way that no interval shows.
		{"Wide remainder", numbersModel(7, 16, "(p0*p0 + p1*p1 + 8*p2*p3*p4*p5 + 800*p6*p5*p4) % 8 != 5")},
	}
}

// numbersModel has parameters p0, p1... whose values run from 1.
func numbersModel(params, values int, constraints ...string) string {
	var b strings.Builder
	b.WriteString("[System]\nName: numbers\n[Parameter]\n")
	for p := range params {
		fmt.Fprintf(&b, "p%d (int): 1..%d\n", p, values)
	}
	return b.String() + "[Constraint]\n" + strings.Join(constraints, "\n") + "\n"
}
