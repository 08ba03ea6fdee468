package main

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/covary/covary"
	"github.com/covary/covary/lint"
	"github.com/covary/covary/report"
)

func init() { register(lintCommand) }

func lintCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "lint MODEL",
		Short: "Report what the constraints really mean",
		Long: "Find dead values, redundant constraints, combinations that only several constraints together\n" +
			"forbid, and more, each with the lines that cause it. Count the valid configurations.",
		Example: "  covary lint model.txt --fail-on warning\n  covary lint model.uvl -o report.html\n  covary lint new.txt --against old.txt",
		Args:    operands(1, 1),
	}
	var path, against string
	opts, style := covary.LintOptions{MaxImplied: lint.DefaultMaxImplied, Budget: 1}, report.LintOptions{}
	failOn, in := lint.Error, modelFlags(cmd)
	in.ownWarnings, in.structured = true, true
	outputFlag(cmd, &path)
	cmd.Flags().StringVar(&style.Format, "format", "", "report `format` (default: by the extension, else text): text, json, sarif, html")
	cmd.Flags().Var(&failOn, "fail-on", "exit with status 1 on a finding of this severity or worse: error, warning, info or never")
	cmd.Flags().StringVar(&against, "against", "", "also say what is now allowed and now forbidden, compared with the model in `OLD`")
	cmd.Flags().Var((*positive)(&style.List), "list", "show up to `N` findings of each kind (default: 20 in text, 500 in HTML, 1000 in SARIF, all in JSON)")
	cmd.Flags().Var((*positive)(&opts.MaxImplied), "max-implied", "stop looking for implied forbidden tuples after `N`")
	cmd.Flags().Var((*positive)(&opts.Budget), "budget", "allow `N` times the normal work for counting and for each check")
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		ctx := cmd.Context()
		if style.Format, err = report.LintFormat(style.Format, path); err != nil {
			return err
		}
		m, err := a.loadModel(ctx, in, args[0])
		if err == nil && against != "" {
			opts.Against, err = a.loadModel(ctx, in, against)
		}
		if err == nil {
			err = a.spareInputs(path)
		}
		if err != nil {
			return err
		}
		found, err := covary.Lint(ctx, m, opts)
		if err != nil {
			return err
		}
		style.Version = versionText()
		if err := a.write(ctx, path, func(w io.Writer) error { return report.Lint(w, found, style) }); err != nil || !found.Reaches(failOn) {
			return err
		}
		if !isStdout(path) {
			a.notef("%s has findings of severity %s or worse; see %s", args[0], failOn, path)
		}
		return errNo
	}
	return cmd
}
