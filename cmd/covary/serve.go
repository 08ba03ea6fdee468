package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/covary/covary/web"
)

func init() { register(serveCommand) }

func serveCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "serve [MODEL]",
		Short: "Edit a model, generate tests and locate failures in the browser",
		Long: "Print the address of the workbench, and serve it on the loopback address until Ctrl-C.\n" +
			"The address holds a token: whoever has it can read and save MODEL.",
		Example: "  covary serve\n  covary serve model.txt --port 8080",
		Args:    operands(0, 1),
	}
	var opts web.Options
	cmd.Flags().StringVar(&opts.From, "from", "", "the model's `format` (default: told from its content)")
	cmd.Flags().IntVar(&opts.Port, "port", 0, "listen on port `N` (default: any free one)")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) > 0 {
			opts.Path = args[0]
		}
		server, err := web.Listen(opts)
		if err != nil {
			return err
		}
		a.notef("Open this address in a browser. Ctrl-C ends the workbench.")
		fmt.Fprintln(a.stdout, server.URL())
		return server.Serve(cmd.Context())
	}
	return cmd
}
