package covary

import (
	"cmp"
	"context"

	"github.com/covary/covary/cover"
	"github.com/covary/covary/table"
)

type (
	// Verdict is what Verify found; see its method OK.
	Verdict = cover.Report
	// Fault says why a row is not valid.
	Fault = cover.Fault
)

// DefaultMaxMissing is how many missing tuples Verify lists unless told otherwise.
const DefaultMaxMissing = 20

// VerifyOptions says what a suite must cover. The zero value asks for all pairs.
type VerifyOptions struct {
	Strength   int
	Cover      Cover
	MaxMissing int // the search stops when it has found more missing tuples
	Jobs       int // zero means every core
}

// Verify checks that every row is valid, and that the rows hold every
// combination that a valid row can. A suite that falls short is no error.
func Verify(ctx context.Context, m *Model, rows []Row, opts VerifyOptions) (*Verdict, error) {
	goals, err := Goals(m, opts.Strength, opts.Cover)
	if err != nil {
		return nil, err
	}
	return cover.Verify(ctx, m, rows, goals, cmp.Or(opts.MaxMissing, DefaultMaxMissing), opts.Jobs)
}

// LoadSuite reads the suite in a file or folder, in any format, as rows of m.
// Package table has the finer controls, and the writers.
func LoadSuite(ctx context.Context, m *Model, path string) (*table.Bound, error) {
	return table.Load(ctx, path, m, table.BindOptions{})
}
