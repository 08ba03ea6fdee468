package main

import (
	"context"
	"io"

	"github.com/spf13/cobra"

	"github.com/covary/covary/report"
)

// templateFlag adds --template, which takes the place of a suite format.
func templateFlag(cmd *cobra.Command, o *suiteOutput) {
	cmd.Flags().StringVar(&o.templatePath, "template", "", "write each test through the Go template in `FILE`; with -o out/test-"+report.NumberMark+".xml, to a file of its own")
	cmd.MarkFlagsMutuallyExclusive("template", "format")
}

// loadTemplate reads the template, if one is given, so that its faults show before a long job.
func (a *app) loadTemplate(ctx context.Context, o *suiteOutput) error {
	if o.templatePath == "" {
		return nil
	}
	name, data, err := a.readFile(ctx, o.templatePath)
	if err == nil {
		o.template, err = report.ParseTemplate(name, data)
	}
	return err
}

func (a *app) render(ctx context.Context, o *suiteOutput, tests report.Records) error {
	if isStdout(o.path) {
		return a.write(ctx, o.path, func(w io.Writer) error { return o.template.Write(w, tests) })
	}
	if err := a.spareInputs(o.path); err != nil {
		return err
	}
	return o.template.Save(ctx, o.path, tests)
}
