package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/covary/covary"
	"github.com/covary/covary/internal/text"
	"github.com/covary/covary/table"
)

// extensionInput says which existing rows generate keeps.
type extensionInput struct {
	path              string
	own, repair, mark bool
}

func extensionFlags(cmd *cobra.Command) *extensionInput {
	var in extensionInput
	cmd.Flags().StringVar(&in.path, "extend", "", "keep the rows of `TESTS`, first and unchanged, and add what they lack")
	cmd.Flags().BoolVar(&in.own, "test-set", false, "extend the model's own [Test Set]")
	cmd.Flags().BoolVar(&in.repair, "repair", false, "change old rows that are no longer valid as little as possible")
	cmd.Flags().BoolVar(&in.mark, "mark-new", false, "add the column "+covary.NewColumn+", which is true in added rows")
	cmd.MarkFlagsMutuallyExclusive("extend", "test-set")
	return &in
}

// loadExtension returns the rows to extend, which may be none.
func (a *app) loadExtension(ctx context.Context, m *covary.Model, in *extensionInput) (*covary.Extension, error) {
	if len(m.Tests) > 0 && !in.own {
		a.notef("note: the model's [Test Set] of %s is not used; --test-set extends it", text.Counted(len(m.Tests), "row"))
	}
	var old *table.Bound
	var err error
	switch {
	case in.path != "":
		old, err = a.readSuite(ctx, m, in.path, table.BindOptions{KeepUnknown: true})
	case in.own && len(m.Tests) > 0:
		old = covary.OwnTests(m)
	case in.own:
		err = usagef("--test-set is given, and the model has no [Test Set]")
	case in.repair:
		err = usagef("--repair needs --extend or --test-set")
	default:
		return &covary.Extension{}, nil
	}
	if err != nil {
		return nil, err
	}
	extension, err := covary.NewExtension(ctx, old, in.repair)
	if err == nil {
		a.warn(extension.Warnings)
	}
	return extension, err
}

func (in *extensionInput) suite(r *covary.Result) table.Suite {
	if in.mark {
		return r.MarkedSuite()
	}
	return r.Suite()
}

// checkColumns finds before a long job whether the format can hold a suite's columns.
func (o *suiteOutput) checkColumns(s table.Suite) error {
	if o.template != nil {
		return s.Check(table.CSV)
	}
	format, err := table.Choose(o.format, o.path)
	if err != nil {
		return err
	}
	return s.Check(format)
}
