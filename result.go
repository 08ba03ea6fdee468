package covary

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/covary/covary/gen/negative"
	"github.com/covary/covary/internal/text"
	"github.com/covary/covary/model"
	"github.com/covary/covary/table"
)

// NewColumn names the column that tells added rows from the rows that were extended.
const NewColumn = "new"

// Result is a suite in which every row is valid and every possible combination occurs,
// unless Options.MaxRows leaves no room for that.
// A cell of an output parameter is Free where the constraints leave it open.
type Result struct {
	Model       *Model
	Rows        []Row
	Substituted []table.Column // what the model's substitution functions give the rows
	Old         int            // the rows at the start that were given to extend
	Strength    int
	LowerBound  int // no complete suite has fewer rows
	SolverCalls int
	Share       *Share       // what the rows cover; nil without Options.MaxRows
	Impossible  Tuple        // values that no valid row holds
	Warnings    []Diagnostic // on those, and on invalid values that cannot be tested
	Interrupted bool         // the context ended while shrinking; Rows is the best suite until then
}

func newResult(m *Model, suite negative.Result, strength, old int) *Result {
	r := &Result{
		Model: m, Rows: suite.Rows, Old: old, Strength: strength, LowerBound: suite.LowerBound,
		SolverCalls: suite.SolverCalls, Impossible: suite.Impossible, Interrupted: suite.Interrupted,
	}
	for _, removal := range suite.Removed {
		r.Warnings = append(r.Warnings, removalWarning(m, removal))
	}
	if len(suite.Unplaced) > 0 {
		r.Warnings = append(r.Warnings, Diagnostic{Message: "the row budget leaves no negative test for " + m.Describe(suite.Unplaced)})
	}
	r.Warnings = append(r.Warnings, impossibleWarnings(m, suite.Impossible)...)
	return r
}

// Complete reports whether every possible combination occurs.
func (r *Result) Complete() bool { return r.Share == nil || r.Share.Covered == r.Share.Possible }

// Optimal reports whether the suite is proved to be as small as any can be.
func (r *Result) Optimal() bool { return r.Complete() && len(r.Rows) <= r.LowerBound }

// Summary gives the size of the suite in a few words, as in "12 rows (optimal)".
func (r *Result) Summary() string {
	size := text.Counted(len(r.Rows), "row")
	if r.Old > 0 {
		size += fmt.Sprintf(", %d of them new", len(r.Rows)-r.Old)
	}
	if r.Share != nil {
		size += fmt.Sprintf(", covering %v%%: %d of %d combinations", r.Share.Percent(), r.Share.Covered, r.Share.Possible)
	}
	if !r.Complete() {
		return size
	}
	if r.Optimal() {
		return size + " (optimal)"
	}
	return fmt.Sprintf("%s (at least %d needed)", size, r.LowerBound)
}

// Suite returns the rows as package table writes them.
func (r *Result) Suite() table.Suite {
	return table.Suite{Model: r.Model, Rows: r.Rows, Extra: r.Substituted, Strength: r.Strength}
}

// MarkedSuite is Suite with NewColumn, which is true in the rows that were added.
func (r *Result) MarkedSuite() table.Suite {
	suite, cells := r.Suite(), make([]string, len(r.Rows))
	for i := range cells {
		cells[i] = strconv.FormatBool(i >= r.Old)
	}
	suite.Extra = append(slices.Clip(suite.Extra), table.Column{Name: NewColumn, Cells: cells})
	return suite
}

func removalWarning(m *Model, removal negative.Removal) Diagnostic {
	causes := make([]string, len(removal.Because))
	for i, c := range removal.Because {
		causes[i] = cite(m, m.Constraints[c])
	}
	return Diagnostic{
		Pos:     m.Params[removal.Value.Param].Pos,
		Message: "the invalid value " + m.Describe(Tuple{removal.Value}) + " gets no negative test",
		Hint:    "it is ruled out by " + strings.Join(causes, " and "),
	}
}

// cite quotes a constraint, with its line if it has one.
func cite(m *Model, c Constraint) string {
	if c.Pos.Line == 0 {
		return m.Quote(c)
	}
	return fmt.Sprintf("%s (line %d)", m.Quote(c), c.Pos.Line)
}

func impossibleWarnings(m *Model, impossible Tuple) (warnings []Diagnostic) {
	for _, s := range impossible {
		// It is no surprise that some features are always selected, or that some
		// results are expected of negative tests only.
		p := &m.Params[s.Param]
		if !p.Output && (len(m.Groups) == 0 || p.Kind != model.Bool || s.Value == model.True) {
			warnings = append(warnings, Diagnostic{Pos: p.Pos, Message: "no valid row can hold " + m.Describe(Tuple{s})})
		}
	}
	return abridged(warnings, "values; covary lint lists them all, with their causes")
}

// abridged ends a long list of warnings with a count of the rest.
func abridged(warnings []Diagnostic, rest string) []Diagnostic {
	const mostShown = 20
	if len(warnings) <= mostShown {
		return warnings
	}
	return append(slices.Clip(warnings[:mostShown]), Diagnostic{Message: fmt.Sprintf("and %d more such %s", len(warnings)-mostShown, rest)})
}
