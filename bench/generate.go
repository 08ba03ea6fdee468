package main

import (
	"cmp"
	"context"
	"errors"
	"io"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/spf13/cobra"
)

// generation is the main benchmark: covary generate over many models.
type generation struct {
	*harness
	flags []string // for covary generate

	tables      []string
	corpus      string
	strengths   []int
	match, skip string
	check       string
	acts, pict  string
	also        []string
	only        []string
	plot        string
}

func generateBenchmark(h *harness) *cobra.Command {
	g := generation{harness: h}
	cmd := &cobra.Command{
		Use:   "bench [MODEL|FOLDER|PATTERN...] [flags] [-- FLAGS FOR GENERATE]",
		Short: "Time covary generate, check each suite, and compare with other tools",
		Example: "  go run ./bench examples -t 2,3 -- --effort fast\n" +
			"  go run ./bench --peers corpus/peers/records.tsv --match industrial -t 2 -- --time 10s",
		Args: cobra.ArbitraryArgs,
	}
	f := cmd.Flags()
	f.StringArrayVar(&g.tables, "peers", nil, "a `TABLE` of other tools' figures; with no models given, the first lists the cases")
	f.StringVar(&g.corpus, "corpus", "", "the `FOLDER` that tables' paths start from (default: the one above the table's)")
	f.IntSliceVarP(&g.strengths, "strength", "t", nil, "the strengths to run (default: those in the table, or 2)")
	f.StringVar(&g.match, "match", "", "run only models whose name matches this `REGEXP`")
	f.StringVar(&g.skip, "skip", "", "leave out models whose name matches this `REGEXP`")
	f.StringVar(&g.check, "check", "covary", "covary, none, or a `PROGRAM` to call as PROGRAM check MODEL SUITE T [leaves]")
	f.StringVar(&g.acts, "acts", "", "also run ACTS from this `JAR` or class folder")
	f.StringVar(&g.pict, "pict", "", "also run this PICT `PROGRAM`, on models that covary convert translates")
	f.StringArrayVar(&g.also, "also", nil, "also run covary with these other `FLAGS`, as a peer")
	f.StringSliceVar(&g.only, "only", nil, "show only these `PEERS`")
	f.StringVar(&g.plot, "plot", "", "draw rows against time in this SVG `FILE`")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if dash := cmd.ArgsLenAtDash(); dash >= 0 {
			args, g.flags = args[:dash], args[dash:]
		}
		trials, err := g.trials(args)
		if err != nil {
			return err
		}
		return g.run(cmd.Context(), cmd.OutOrStdout(), trials)
	}
	return cmd
}

func (g *generation) trials(patterns []string) ([]*trial, error) {
	strengths := g.strengths
	if len(strengths) == 0 {
		strengths = []int{2}
	}
	trials, err := findTrials(patterns, strengths)
	if err != nil {
		return nil, err
	}
	for i, path := range g.tables {
		listed, err := readPeers(path, cmp.Or(g.corpus, filepath.Join(filepath.Dir(path), "..")))
		if err != nil {
			return nil, err
		}
		if i == 0 && len(patterns) == 0 {
			trials = listed
		}
		for _, t := range listed {
			annotate(trials, t)
		}
	}
	match, err1 := regexp.Compile(g.match)
	skip, err2 := regexp.Compile(cmp.Or(g.skip, "^$"))
	if err := errors.Join(err1, err2); err != nil {
		return nil, err
	}
	trials = slices.DeleteFunc(trials, func(t *trial) bool {
		return !match.MatchString(t.name) || skip.MatchString(t.name) || len(g.strengths) > 0 && !slices.Contains(g.strengths, t.strength)
	})
	if len(trials) == 0 {
		return nil, errors.New("there is nothing to run; name some models, or a table with --peers")
	}
	return trials, nil
}

func (g *generation) run(ctx context.Context, w io.Writer, trials []*trial) error {
	rivals := g.rivals()
	names := map[string]bool{}
	for _, t := range trials {
		for name := range t.peers {
			names[name] = true
		}
	}
	maps.DeleteFunc(names, func(name string, _ bool) bool { return len(g.only) > 0 && !slices.Contains(g.only, name) })
	for _, r := range rivals {
		names[r.name] = true
	}
	report := newReport(w, trials, slices.Sorted(maps.Keys(names)))
	for _, t := range trials {
		result := g.generate(ctx, t, g.flags)
		for _, r := range rivals {
			t.peers[r.name] = r.run(ctx, t)
		}
		if ctx.Err() != nil {
			break
		}
		report.add(result)
	}
	err := report.close()
	if g.plot != "" {
		err = errors.Join(err, os.WriteFile(g.plot, plot(report.results, report.peers), 0o666))
	}
	return errors.Join(err, ctx.Err())
}
