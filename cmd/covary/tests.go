package main

import (
	"context"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/covary/covary"
	"github.com/covary/covary/table"
)

// testsInput is how a command reads [MODEL] TESTS.
type testsInput struct {
	*modelInput
	covary.TestsOptions
	modelPath, testsPath string // as found among the operands; either may be empty
}

func testsFlags(cmd *cobra.Command) *testsInput {
	in := &testsInput{modelInput: modelFlags(cmd)}
	in.classes = true
	cmd.Flags().BoolVar(&in.NoHeader, "no-header", false, "the first row is a test: columns are the model's, in order, or P1, P2...")
	cmd.Flags().StringSliceVar(&in.Ignore, "ignore", nil, "without a model, leave out the columns with these `NAMES`")
	cmd.Flags().StringArrayVar(&in.Classes, "classes", nil, "without a model, sort a column's values into `NAME=CLASSES`: boundaries such as kg=0.5,20, intervals or groups")
	return in
}

// loadTests reads the operands, and prints the warnings. A lone model stands for the tests that it lists.
func (a *app) loadTests(ctx context.Context, in *testsInput, args []string) (tests *covary.Tests, err error) {
	switch {
	case len(args) == 2:
		in.modelPath, in.testsPath = args[0], args[1]
	case in.from != "" || covary.IsModel(args[0]):
		in.modelPath = args[0]
	default:
		in.testsPath = args[0]
	}
	var m *covary.Model
	if in.modelPath != "" {
		if m, err = a.loadModel(ctx, in.modelInput, in.modelPath); err != nil {
			return nil, err
		}
	}
	switch {
	case in.testsPath == "" && len(m.Tests) == 0:
		return nil, usagef("%s is a model that lists no tests; name a suite after it", in.modelPath)
	case in.testsPath == "" && (in.NoHeader || len(in.Ignore)+len(in.Classes) > 0):
		return nil, usagef("--no-header, --ignore and --classes do not apply to the tests that a model lists")
	case in.testsPath == "":
		tests = covary.ListedTests(m)
	case a.structure != nil && !in.Verbatim && strings.HasSuffix(in.testsPath, ".json"):
		tests = new(covary.Tests)
		tests.Bound, err = a.readComponentSuite(ctx, m, in.testsPath, table.BindOptions{})
	case in.testsPath == "-":
		tests, err = readStdin(ctx, a, func(r io.Reader) (*covary.Tests, error) {
			return covary.ReadTests(ctx, m, stdinName, r, in.TestsOptions)
		})
	default:
		a.inputs = append(a.inputs, in.testsPath)
		tests, err = covary.LoadTests(ctx, m, in.testsPath, in.TestsOptions)
	}
	if err != nil {
		return nil, err
	}
	a.warn(tests.Warnings())
	if tests.Bound == nil {
		if len(in.assume)+len(in.constraints) > 0 {
			err = usagef("an access log takes neither --assume nor --constraints")
		}
		return tests, err
	}
	if m == nil {
		if tests.Model, err = a.narrow(ctx, in.modelInput, tests.Model); err != nil {
			return nil, err
		}
	} else if in.testsPath != "" && len(m.Tests) > 0 {
		a.notef("warning: the tests that %s lists are not counted, only those in %s", in.modelPath, in.testsPath)
	}
	return tests, tests.Model.CheckClasses()
}
