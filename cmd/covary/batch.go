package main

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/covary/covary/batch"
)

func init() { register(batchCommand) }

func batchCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "batch MODEL... --out DIR",
		Short: "Generate suites for many models, and summarise them",
		Long: "A MODEL may also be a folder or a glob. One failure does not stop the rest, but makes the\n" +
			"exit status 1. A second run skips the suites whose model and flags are unchanged.",
		Example: "  covary batch 'models/*.txt' -t 2,3 --timeout 1m --out suites",
		Args:    operands(1, math.MaxInt),
	}
	opt := batch.Options{Version: versionText()}
	var summary suiteOutput
	flags := cmd.Flags()
	builderFlags(cmd, &opt.Generate)
	jobsFlag(cmd, &opt.Jobs)
	flags.Lookup("time").Usage = "shrink each suite until `DURATION` after its start, in place of an effort"
	flags.StringVar(&opt.Folder, "out", "", "write the suites into `DIR`")
	flags.IntSliceVarP(&opt.Strengths, "strength", "t", nil, "make a suite for each strength in `LIST`, such as 2,3 (default 2)")
	flags.DurationVar(&opt.Timeout, "timeout", 0, "give up on a suite that is not complete after `DURATION`")
	flags.BoolVar(&opt.Force, "force", false, "make even the suites that are up to date")
	flags.StringVar(&opt.From, "from", "", "the models' `format` (default: told from their content)")
	flags.StringVar((*string)(&opt.Format), "suite-format", "csv", "the suites' `format`, as for generate")
	flags.StringVar(&summary.format, "format", "", "the summary's `format`: table, csv or json (default: by the extension, else table)")
	flags.StringVarP(&summary.path, "output", "o", "", "write the summary to `FILE`, not to standard output")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		byExtension := map[string]string{".csv": "csv", ".json": "json"}[filepath.Ext(strings.TrimSuffix(strings.ToLower(summary.path), ".gz"))]
		write, err := batch.ChooseSummary(cmp.Or(summary.format, byExtension, "table"))
		switch {
		case err != nil:
			return err
		case opt.Folder == "":
			return usagef("name the folder for the suites with --out")
		case slices.ContainsFunc(opt.Strengths, func(t int) bool { return t < 1 }):
			return usagef("each strength must be at least 1")
		case opt.Timeout < 0 || opt.Generate.Time < 0:
			return usagef("--time and --timeout cannot be negative")
		}
		line := a.progress()
		opt.Progress = func(done, total int) { line.showf("%d of %d suites", done, total) }
		outcomes, err := batch.Run(cmd.Context(), args, opt)
		if line.clear(); err != nil {
			return err
		}
		failed := a.reportBatch(outcomes)
		if err := a.write(cmd.Context(), summary.path, func(w io.Writer) error { return write(w, outcomes) }); err != nil || failed == 0 {
			return err
		}
		return errNo
	}
	return cmd
}

// reportBatch prints each warning and error once, then the totals, and returns the number of failures.
func (a *app) reportBatch(outcomes []batch.Outcome) (failed int) {
	said, unchanged := map[string]bool{"": true}, 0
	for _, o := range outcomes {
		a.inputs = append(append(a.inputs, o.Suite), o.Inputs...)
		for _, warning := range o.Warnings {
			if !said[warning] {
				a.notef("%s", warning)
			}
			said[warning] = true
		}
		if o.Status == batch.Unchanged {
			unchanged++
		} else if !o.Status.OK() {
			failed++
			message := o.Error
			if !strings.HasPrefix(message, o.Model) {
				message = fmt.Sprintf("%s, t=%d: %s", o.Model, o.Strength, message)
			}
			if !said[message] {
				fmt.Fprintln(a.stderr, "covary:", message)
			}
			said[message] = true
		}
	}
	a.notef("%d made, %d unchanged, %d failed", len(outcomes)-unchanged-failed, unchanged, failed)
	return failed
}
