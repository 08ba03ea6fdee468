package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/covary/covary"
	"github.com/covary/covary/table"
)

func init() { register(pictCommand) }

func pictCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "pict MODEL [options]",
		Short: "Take the command line of Microsoft's PICT, and write its output",
		Long: `Stands in for "pict". An option starts with / or -:

  /o:N|max       the strength (default 2)
  /d:C           the character between values (default ,)
  /a:C           the character between aliases (default |)
  /n:C           the prefix of a negative value (default ~)
  /e:FILE        rows to start with
  /r[:N]         a random seed, or the seed N
  /f:text|json   the output format
  /c             letter case counts in constraints
  /s             print statistics in place of the rows`,
		Example:            "  covary pict model.pict /o:3 > tests.tsv",
		DisableFlagParsing: true, DisableFlagsInUseLine: true,
		RunE: func(cmd *cobra.Command, args []string) error {
			if slices.ContainsFunc(args, func(arg string) bool { return arg == "-h" || arg == "--help" || arg == "/?" }) {
				return cmd.Help()
			} else if len(args) == 0 {
				return usagef("usage: %s", cmd.UseLine())
			}
			line, err := parsePICT(args[1:])
			if err != nil {
				return err
			}
			return a.pict(cmd.Context(), args[0], line)
		},
	}
}

func (a *app) pict(ctx context.Context, path string, line *pictLine) error {
	m, err := a.loadModel(ctx, &modelInput{from: "pict", pict: line.syntax}, path)
	if err != nil {
		return err
	}
	prefix, seeds := string(cmp.Or(line.syntax.NegativePrefix, '~')), &covary.Extension{}
	if line.seedFile != "" {
		if seeds, err = a.readSeeds(ctx, m, line.seedFile, prefix); err != nil {
			return err
		}
	}
	if line.Extend = seeds.Rows; line.randomized {
		a.notef("Used seed: %d", line.Seed)
	}
	result, err := a.generate(ctx, m, line.Options)
	if err != nil {
		return err
	}
	if result.Interrupted {
		ctx = context.WithoutCancel(ctx)
	}
	a.warn(slices.Concat(seeds.Warnings, seeds.Changes(result.Rows)))
	if line.stats {
		return a.pictStats(ctx, result)
	}
	suite := result.Suite()
	suite.NegativePrefix = prefix
	return a.writeSuite(ctx, &suiteOutput{format: string(line.format)}, suite)
}

// readSeeds keeps all that it can of each row, as PICT does.
func (a *app) readSeeds(ctx context.Context, m *covary.Model, path, negativePrefix string) (*covary.Extension, error) {
	old, err := a.readSuite(ctx, m, path, table.BindOptions{KeepUnknown: true})
	if err != nil {
		return nil, err
	}
	matcher := table.NewMatcher(m)
	old.Unknown = slices.DeleteFunc(old.Unknown, func(cell table.UnknownCell) bool {
		bare, negative := strings.CutPrefix(cell.Text, negativePrefix)
		v, known := matcher.Value(cell.Param, "~"+bare)
		if negative && known {
			old.Rows[cell.Row][cell.Param] = uint16(v)
		}
		return negative && known
	})
	return covary.NewExtension(ctx, old, true)
}

func (a *app) pictStats(ctx context.Context, r *covary.Result) error {
	seconds := int(time.Since(a.started).Seconds())
	goals, err := covary.Goals(r.Model, r.Strength, "")
	if err != nil {
		return err
	}
	share, err := covary.Reached(ctx, r.Model, r.Rows, goals, 0)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(a.stdout, "Combinations:   %d\nGenerated tests:%d\nGeneration time:%d:%02d:%02d\n",
		share.Possible, len(r.Rows), seconds/3600, seconds/60%60, seconds%60)
	return err
}
