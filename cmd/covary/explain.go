package main

import (
	"io"
	"math"

	"github.com/spf13/cobra"

	"github.com/covary/covary"
	"github.com/covary/covary/report"
)

func init() { register(explainCommand) }

func explainCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "explain MODEL NAME=VALUE...",
		Short: "Say whether a partial test is possible, and if not, why",
		Long: "Print a valid row that has these values. If there is none, print the values that conflict and\n" +
			"the constraints that forbid them, and exit with status 1. A boolean's name alone means true.",
		Example: "  covary explain model.txt os=mac browser=edge\n  covary explain camera.uvl Battery PoE",
		Args:    operands(1, math.MaxInt),
	}
	in := modelFlags(cmd)
	format := cmd.Flags().String("format", "text", "output `format`: text or json")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ctx := cmd.Context()
		m, err := a.loadModel(ctx, in, args[0])
		if err != nil {
			return err
		}
		partial, err := covary.ParseTuple(m, args[1:]...)
		if err != nil {
			return err
		}
		e, err := covary.Explain(ctx, m, partial)
		if err != nil {
			return err
		}
		if err := a.write(ctx, "-", func(w io.Writer) error { return report.Explanation(w, e, *format) }); err != nil || e.Row != nil {
			return err
		}
		return errNo
	}
	return cmd
}
