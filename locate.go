package covary

import (
	"context"

	"github.com/covary/covary/locate"
)

// LocateOptions tunes Locate. The zero value is ready to use.
type LocateOptions = locate.Options

// Locate ranks the combinations that may cause the failures among the tests.
// The analysis also proposes the tests to run next. To read tests from a file,
// see table.Load and locate.Results; to have them run, see package runner.
func Locate(ctx context.Context, m *Model, tests []locate.Test, opts LocateOptions) (*locate.Analysis, error) {
	l, err := locate.New(ctx, m, opts)
	if err != nil {
		return nil, err
	}
	return l.Analyze(ctx, tests)
}

// Narrow is Locate, except that it calls run for up to budget extra tests, until the causes are clear.
func Narrow(ctx context.Context, m *Model, tests []locate.Test, budget int, run func(Row) (locate.Result, error), opts LocateOptions) (*locate.Analysis, error) {
	l, err := locate.New(ctx, m, opts)
	if err != nil {
		return nil, err
	}
	return l.Narrow(ctx, tests, budget, run)
}

// RankLines compares code coverage files, Go cover profiles or LCOV: that of
// a failing test with those of passing neighbours. See Analysis.Neighbours.
func RankLines(failing string, passing ...string) ([]locate.SuspectLines, error) {
	var profiles []locate.Profile
	for _, path := range append([]string{failing}, passing...) {
		profile, err := locate.LoadProfile(path)
		if err != nil {
			return nil, err
		}
		profiles = append(profiles, profile)
	}
	return locate.RankLines(profiles[0], profiles[1:]), nil
}
