package main

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/spf13/cobra"

	"github.com/covary/covary"
	"github.com/covary/covary/internal/text"
	"github.com/covary/covary/table"
)

func init() { register(sequenceCommand) }

func sequenceCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "sequence EVENT...",
		Short: "Write orderings of events in which any t of them occur in every order",
		Long: "Write a sequence covering array, one comma-separated test a line. Each test holds every\n" +
			"event once, and any t events occur in each order that the rules allow, next to each other or not.",
		Example: "  covary sequence -t 3 power network sensor display motor\n" +
			"  covary sequence -t 3 open read write close --before open,read --forbid write,close,read\n" +
			"  covary sequence -t 3 a b c d --verify tests.csv",
		Args: operands(1, math.MaxInt),
	}
	var (
		opt            covary.SequenceOptions
		rules          covary.OrderRules
		output, verify string
	)
	listed, flags := covary.DefaultMaxMissing, cmd.Flags()
	flags.VarP((*positive)(&opt.Strength), "strength", "t", "cover every order of `N` events, from 2 to 5 (default 2)")
	flags.StringArrayVar(&rules.Before, "before", nil, "every test has the events `A,B,...` in this order; may be repeated")
	flags.StringArrayVar(&rules.Forbid, "forbid", nil, "no test has all the events `A,B,...` in this order; may be repeated")
	flags.StringVar(&verify, "verify", "", "check the tests in `FILE` instead; exit with status 1 unless they are valid and complete")
	flags.Var((*positive)(&listed), "list", "with --verify, list up to `N` invalid tests and N missing orders")
	flags.Var(&opt.Effort, "effort", "fast builds and stops; normal also shrinks briefly; high, thirty times as long")
	flags.DurationVar(&opt.Time, "time", 0, "shrink until `DURATION` after the start, such as 30s, in place of an effort")
	outputFlag(cmd, &output)
	seedFlag(cmd, &opt.Seed)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		events, err := covary.NewEvents(args, rules)
		switch {
		case err != nil:
			return err
		case !flags.Changed("verify"):
			return a.writeSequence(cmd.Context(), events, opt, output)
		case output != "":
			return usagef("--verify writes no tests, so it takes no --output")
		}
		return a.verifySequence(cmd.Context(), events, verify, opt.Strength, listed)
	}
	return cmd
}

func (a *app) writeSequence(ctx context.Context, events *covary.Events, opt covary.SequenceOptions, path string) error {
	if format, err := table.Choose("", path); err == nil && format != table.CSV {
		return usagef("sequences are written as CSV, and the name %s stands for %s", path, format)
	}
	if err := a.countFromStart(&opt.Time); err != nil {
		return err
	}
	line := a.progress()
	opt.Progress = func(p covary.SequenceProgress) {
		if p.Shrinking {
			line.showf("shrinking: %d rows (at least %d needed); Ctrl-C keeps the best so far", p.Tests, p.LowerBound)
		} else {
			line.showf("building: %d rows so far", p.Tests)
		}
	}
	result, err := covary.Sequence(ctx, events, opt)
	if line.clear(); err != nil {
		return err
	}
	if result.Interrupted {
		ctx = context.WithoutCancel(ctx)
	}
	if err := a.write(ctx, path, func(w io.Writer) error { return table.WriteOrderings(w, events, result.Tests) }); err != nil {
		return err
	}
	a.notef("%s", (&covary.Result{Rows: make([]covary.Row, len(result.Tests)), LowerBound: result.LowerBound}).Summary())
	return nil
}

func (a *app) verifySequence(ctx context.Context, events *covary.Events, path string, strength, listed int) error {
	name, data, err := a.readFile(ctx, path)
	if err != nil {
		return err
	}
	file, err := table.ReadOrderings(ctx, name, bytes.NewReader(data), events)
	if err != nil {
		return err
	}
	a.warn(file.Warnings)
	v, err := covary.VerifySequence(ctx, events, file.Tests, strength, listed)
	if err != nil || v.OK() && a.quiet {
		return err
	}
	rows := text.Counted(len(file.Tests), "row")
	if v.OK() {
		_, err := fmt.Fprintf(a.stdout, "ok: %s, all valid, covering all %s\n", rows, text.Counted(v.Covered, "possible order"))
		return err
	}
	var b strings.Builder
	for _, f := range v.Invalid[:min(len(v.Invalid), listed)] {
		fmt.Fprintf(&b, "%s: row %d %s\n", file.Places[f.Test], f.Test+1, f.Reason)
	}
	for _, order := range v.Missing {
		fmt.Fprintf(&b, "missing: %s\n", strings.Join(events.Named(order), " then "))
	}
	fmt.Fprintf(&b, "failed: %d of %s invalid, %d of %s missing\n", len(v.Invalid), rows, v.Possible-v.Covered, text.Counted(v.Possible, "possible order"))
	if _, err := io.WriteString(a.stdout, b.String()); err != nil {
		return err
	}
	return errNo
}
