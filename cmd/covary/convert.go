package main

import (
	"context"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/covary/covary"
)

func init() { register(convertCommand) }

func convertCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "convert MODEL",
		Short:   "Write a model in another format, exactly or not at all",
		Example: "  covary convert model.pict -o model.txt\n  covary convert model.xml --format uvl",
		Args:    operands(1, 1),
	}
	in := modelFlags(cmd)
	var path, format string
	outputFlag(cmd, &path)
	cmd.Flags().StringVar(&format, "format", "", "the `format` to write (default: by the extension): "+strings.Join(covary.ConvertFormats(), ", "))
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if format == "" && isStdout(path) {
			return usagef("name a file with -o, or a format with --format")
		} else if format == "" {
			if format, err = covary.ConvertFormatFor(path); err != nil {
				return err
			}
		}
		m, err := a.loadModel(cmd.Context(), in, args[0])
		if err != nil {
			return err
		}
		return a.writeModel(cmd.Context(), path, m, format)
	}
	return cmd
}

func (a *app) writeModel(ctx context.Context, path string, m *covary.Model, format string) error {
	text, warnings, err := covary.Convert(m, format)
	if err != nil {
		return err
	}
	a.warn(warnings)
	return a.write(ctx, path, func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return err
	})
}
