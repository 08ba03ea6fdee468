package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/covary/covary"
	"github.com/covary/covary/internal/text"
	"github.com/covary/covary/model"
	"github.com/covary/covary/table"
)

func init() { register(actsCommand) }

func actsCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "acts [-Dname=value...] INPUT [OUTPUT]",
		Short: "Take the command line of NIST's ACTS, and write its output",
		Long: `Stands in for "java -jar acts.jar". OUTPUT defaults to output.txt. The first value is the default:

  -Ddoi=2|N|-1   the strength; -1 covers the model's relations and nothing else
  -Dalgo=ipog|ipog_d|ipof|ipof2|paintball|basechoice|null
  -Dmode=scratch|extend
  -Doutput=nist|csv|excel|numeric
  -Dchandler=forbiddentuples|solver|no
  -Dcheck=off|on
  -Drandstar=on|off
  -Dcombine=all`,
		Example:            "  covary acts -Ddoi=3 -Doutput=csv model.txt tests.csv",
		DisableFlagParsing: true, DisableFlagsInUseLine: true,
		RunE: func(cmd *cobra.Command, args []string) error {
			line, err := parseACTS(args)
			if err != nil {
				return err
			} else if line.help {
				return cmd.Help()
			}
			return a.acts(cmd.Context(), line)
		},
	}
}

func (a *app) acts(ctx context.Context, line *actsLine) error {
	a.warn(line.ignored)
	m, err := a.actsModel(ctx, line)
	if err != nil {
		return err
	}
	opt, out := line.options(), &suiteOutput{path: line.output, format: string(line.format())}
	goals, err := covary.Goals(m, opt.Strength, "")
	if err := cmp.Or(err, a.checkOutput(out)); err != nil {
		return err
	}
	if line.is("output", "excel") && !strings.HasSuffix(strings.ToLower(line.output), ".xlsx") {
		a.notef("warning: %s will hold an xlsx workbook; a name in .xlsx lets spreadsheets open it", line.output)
	}
	report := a.stdout
	if isStdout(line.output) {
		report = a.stderr
	}
	handling := map[string]string{"forbiddentuples": "Using forbidden tuples", "solver": "Using CSP solver", "no": "Ignored"}
	fmt.Fprintf(report, "System Name: %s\n\nStrength: %d\nMode: %s\nAlgorithm: %s\nConstraint Handling: %s\nVerify Coverage: %s\n\n",
		m.Name, line.strength, line.properties["mode"], line.properties["algo"], handling[line.properties["chandler"]], line.properties["check"])
	rows := m.Tests
	if !line.is("algo", "null") {
		if rows, err = a.actsRows(ctx, m, opt, line.is("mode", "extend")); err != nil {
			return err
		}
		if ctx.Err() != nil { // interrupted while shrinking
			ctx = context.WithoutCancel(ctx)
		}
		covered, err := coveredTuples(ctx, m, rows, goals)
		if err != nil {
			return err
		}
		fmt.Fprintf(report, "Parameters\t: %d\nConstraints\t: %d\nCovered Tuples\t: %s \n", len(m.Params), len(m.Constraints), covered)
	}
	fmt.Fprintf(report, "Number of Tests\t: %d\nTime (seconds)\t: %.3f \n\n", len(rows), time.Since(a.started).Seconds())
	if err := a.writeSuite(ctx, out, table.Suite{Model: m, Rows: rows, Strength: line.strength, Date: time.Now()}); err != nil {
		return err
	}
	if line.is("check", "on") {
		err = a.actsCheck(ctx, report, m, rows, opt.Strength)
	}
	fmt.Fprintf(report, "Output file: %s\n", line.output)
	return err
}

// actsModel reads the model, less what ACTS would leave unused under these options.
func (a *app) actsModel(ctx context.Context, line *actsLine) (*covary.Model, error) {
	m, err := a.loadModel(ctx, &modelInput{}, line.input)
	if err != nil {
		return nil, err
	}
	m = m.With()
	if line.strength != covary.RelationsOnly {
		if len(m.Relations) > 0 {
			a.notef("warning: the model's relations are not used; as in ACTS, they count only with -Ddoi=-1")
		}
		m.Relations = nil
	}
	if line.is("chandler", "no") && len(m.Constraints) > 0 {
		a.notef("warning: the constraints are ignored, as -Dchandler=no asks")
		m.Constraints = slices.DeleteFunc(m.Constraints, func(c covary.Constraint) bool { return c.Origin == model.Stated })
	}
	return m, nil
}

func (a *app) actsRows(ctx context.Context, m *covary.Model, opt covary.Options, extend bool) ([]covary.Row, error) {
	if extend {
		old, err := covary.NewExtension(ctx, covary.OwnTests(m), false)
		if err != nil {
			return nil, err
		}
		opt.Extend = old.Rows
	} else if len(m.Tests) > 0 {
		a.notef("note: the model's [Test Set] of %s is not used; -Dmode=extend extends it", text.Counted(len(m.Tests), "row"))
	}
	result, err := a.generate(ctx, m, opt)
	if err != nil {
		return nil, err
	}
	return result.Rows, nil
}

// coveredTuples writes the count as ACTS does: "35 (2-way: 35)".
func coveredTuples(ctx context.Context, m *covary.Model, rows []covary.Row, goals []covary.Goal) (string, error) {
	var total int64
	var parts []string
	for t := 1; t <= len(m.Params); t++ {
		own := slices.DeleteFunc(slices.Clone(goals), func(g covary.Goal) bool { return g.Strength != t })
		if len(own) == 0 {
			continue
		}
		share, err := covary.Reached(ctx, m, rows, own, 0)
		if err != nil {
			return "", err
		}
		total, parts = total+share.Covered, append(parts, fmt.Sprintf("%d-way: %d", t, share.Covered))
	}
	return fmt.Sprintf("%d (%s)", total, strings.Join(parts, ", ")), nil
}

func (a *app) actsCheck(ctx context.Context, report io.Writer, m *covary.Model, rows []covary.Row, strength int) error {
	verdict, err := covary.Verify(ctx, m, rows, covary.VerifyOptions{Strength: strength})
	if err != nil {
		return err
	}
	if verdict.OK() {
		fmt.Fprint(report, "Coverage Check:\nCoverage has been verified!\n\n")
		return nil
	}
	fmt.Fprint(report, "Coverage Check:\nFailed to verify coverage!\n\n")
	checked := m.With()
	checked.Tests = rows
	fmt.Fprint(a.stderr, verdictText(covary.SuiteVerdict{Verdict: verdict, Suite: covary.OwnTests(checked)}, covary.DefaultMaxMissing))
	return errNo
}
