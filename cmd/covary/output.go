package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/covary/covary"
	"github.com/covary/covary/internal/outfile"
	"github.com/covary/covary/report"
	"github.com/covary/covary/table"
)

// suiteOutput is where and how a command writes a suite.
type suiteOutput struct {
	path, format string
	shard        table.Shard
	templatePath string
	template     *report.Template // once loaded; it replaces the format
}

// suiteFlags adds -o and --format.
func suiteFlags(cmd *cobra.Command) *suiteOutput {
	var o suiteOutput
	outputFlag(cmd, &o.path)
	cmd.Flags().StringVar(&o.format, "format", "", "suite `format` (default: by the extension, else csv): "+strings.Join(table.Formats(), ", "))
	return &o
}

// shardFlag adds --shard, which makes writeSuite write one part.
func shardFlag(cmd *cobra.Command, o *suiteOutput) {
	cmd.Flags().Func("shard", "write only part `i/n` of the rows, as in 2/4", func(text string) (err error) {
		o.shard, err = table.ParseShard(text)
		return err
	})
}

func outputFlag(cmd *cobra.Command, path *string) {
	cmd.Flags().StringVarP(path, "output", "o", "", "write to `FILE`, not to standard output; a name in .gz is compressed")
}

// checkOutput finds before a long job what writeSuite would refuse after it.
func (a *app) checkOutput(o *suiteOutput) error {
	if o.template != nil {
		return a.spareInputs(o.path)
	}
	format, err := table.Choose(o.format, o.path)
	if err != nil {
		return err
	}
	if format.IsFolder() && isStdout(o.path) {
		return usagef("the format %s has a file for each row; name a folder with -o", format)
	}
	return a.checkPath(o.path)
}

// checkPath finds before a long job that a file could not be written, or must not be.
func (a *app) checkPath(path string) error {
	if isStdout(path) {
		return nil
	}
	return cmp.Or(a.spareInputs(path), outfile.CheckPlace(path))
}

// checkDistinct refuses one file for both -o and another flag.
func checkDistinct(output, flag, path string) error {
	first, _ := filepath.Abs(output)
	second, _ := filepath.Abs(path)
	if !isStdout(path) && first == second {
		return usagef("--%s and --output name the same file", flag)
	}
	return nil
}

func (a *app) writeSuite(ctx context.Context, o *suiteOutput, s table.Suite) error {
	if o.template != nil {
		return a.render(ctx, o, report.FlatRecords(s.Shard(o.shard)))
	}
	format, err := table.Choose(o.format, o.path)
	if err != nil {
		return err
	}
	if s = s.Shard(o.shard); isStdout(o.path) {
		return table.Write(outfile.Interruptible(ctx, a.stdout), format, s)
	}
	if err := a.spareInputs(o.path); err != nil {
		return err
	}
	return table.Save(ctx, o.path, format, s)
}

// write sends what fill writes to a file, whole or not at all, or to standard output.
func (a *app) write(ctx context.Context, path string, fill func(io.Writer) error) error {
	if isStdout(path) {
		return fill(outfile.Interruptible(ctx, a.stdout))
	}
	if err := a.spareInputs(path); err != nil {
		return err
	}
	return outfile.Write(ctx, path, fill)
}

func isStdout(path string) bool { return path == "" || path == "-" || path == "/dev/stdout" }

// spareInputs refuses a path that leads to a file that this run has read, or to its folder.
func (a *app) spareInputs(path string) error {
	output, err := os.Stat(path)
	if err != nil || !output.Mode().IsRegular() && !output.IsDir() {
		return nil
	}
	for _, name := range a.inputs {
		for _, place := range []string{name, filepath.Dir(name)} {
			if input, err := os.Stat(place); err == nil && os.SameFile(input, output) {
				return usagef("writing %s would overwrite the input %s; choose another name", path, name)
			}
		}
	}
	return nil
}

// notef prints a line on standard error, unless --quiet is given.
func (a *app) notef(format string, args ...any) {
	if !a.quiet {
		fmt.Fprintf(a.stderr, format+"\n", args...)
	}
}

func (a *app) warn(warnings []covary.Diagnostic) {
	for _, w := range warnings {
		w.Message = "warning: " + w.Message
		a.notef("%s", w.Error())
	}
}
