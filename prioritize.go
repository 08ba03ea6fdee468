package covary

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/covary/covary/cover"
	"github.com/covary/covary/gen/order"
	"github.com/covary/covary/internal/text"
	"github.com/covary/covary/model"
	"github.com/covary/covary/table"
)

// PrioritizeOptions says what a test is worth. The zero value counts all pairs.
type PrioritizeOptions struct {
	Strength int
	Cover    Cover
	// Groups leaves out the combinations within a group. Each lists names, or patterns
	// as for path.Match, separated by commas. Any other parameter is a group of its own.
	Groups []string
	// Across does the same, and makes further groups: of the parameters whose names
	// are alike up to the last dot or, in an access log, of those of one page.
	Across   bool
	Minimize bool // drop the tests that add nothing
	Jobs     int
}

// Step is a test's position in the suite, with the combinations and the weight that it adds.
type Step = order.Step

// Ranking is tests in order, best first.
type Ranking struct {
	Tests    *Tests
	Steps    []Step
	Dropped  int // by Minimize
	Weighted bool
	Faults   []Fault // of the rows that earn nothing because they break a constraint
}

// Prioritize orders tests so that each adds as many combinations as any that is left,
// or as much weight if values have weights. Ties keep their order.
func Prioritize(ctx context.Context, t *Tests, opts PrioritizeOptions) (*Ranking, error) {
	r := &Ranking{Tests: t}
	goals, n, err := r.goals(ctx, opts)
	if err != nil {
		return nil, err
	}
	if r.Steps, err = order.Rank(ctx, n, 0, goals); err != nil {
		return nil, err
	}
	if opts.Minimize {
		r.Steps = r.Steps[:r.Useful()]
		r.Dropped = n - len(r.Steps)
	}
	return r, nil
}

func (r *Ranking) goals(ctx context.Context, opts PrioritizeOptions) (goals []order.Goal, tests int, err error) {
	if (opts.Across || len(opts.Groups) > 0) && opts.Strength == 1 {
		return nil, 0, model.Errorf(model.Pos{}, "a combination across groups needs a strength of at least 2")
	}
	if s := r.Tests.Sessions; s != nil {
		goal, err := sessionGoal(s, opts)
		return []order.Goal{goal}, len(s.Held), err
	}
	m := r.Tests.Model
	owed, err := Goals(m, opts.Strength, opts.Cover)
	if err != nil {
		return nil, 0, err
	}
	suite := order.Suite{Model: m, Rows: slices.Clone(r.Tests.Rows)}
	if suite.Groups, err = groupsOf(m, opts); err != nil {
		return nil, 0, err
	}
	if r.Faults, err = cover.Invalid(ctx, m, suite.Rows, opts.Jobs); err != nil {
		return nil, 0, err
	}
	for _, f := range r.Faults {
		suite.Rows[f.Row] = nil
	}
	r.Weighted = order.Weighted(m)
	return suite.Goals(owed), len(suite.Rows), nil
}

func sessionGoal(s *table.Sessions, opts PrioritizeOptions) (order.Goal, error) {
	goal := order.Goal{
		Values: make([]order.Value, len(s.Values)), Strength: cmp.Or(opts.Strength, DefaultStrength), Across: opts.Across,
		Held: func(list []int32, session int) []int32 { return append(list, s.Held[session]...) },
	}
	switch {
	case len(opts.Groups) > 0 || cmp.Or(opts.Cover, CoverConcrete) != CoverConcrete:
		return goal, model.Errorf(model.Pos{}, "an access log takes neither --group nor --cover; --across makes a group of each page")
	case goal.Strength < 1:
		return goal, model.Errorf(model.Pos{}, "the strength must be at least 1, not %d", goal.Strength)
	case goal.Strength > model.MaxSessionStrength:
		return goal, model.Limitf(model.Pos{}, "the strength for an access log is from 1 to %d, not %d; lower the strength", model.MaxSessionStrength, goal.Strength)
	}
	for i, v := range s.Values {
		goal.Values[i] = order.Value{Weight: 1, Group: v.Page}
	}
	return goal, nil
}

// groupsOf returns a number for each parameter's group, or nil if groups do not matter.
func groupsOf(m *Model, opts PrioritizeOptions) ([]int, error) {
	if !opts.Across && len(opts.Groups) == 0 {
		return nil, nil
	}
	n := len(m.Params)
	groups, prefixes := make([]int, n), map[string]int{}
	for p, param := range m.Params {
		groups[p] = p
		if prefix, _, dotted := strings.CutLast(param.Name, "."); dotted && opts.Across {
			if first, met := prefixes[prefix]; met {
				groups[p] = first
			}
			prefixes[prefix] = groups[p]
		}
	}
	if len(prefixes)+len(opts.Groups) == 0 {
		return nil, &Diagnostic{Message: "--across finds no groups, because no name has a dot, as page.field has", Hint: "list each group with --group"}
	}
	matcher := table.NewMatcher(m)
	for g, list := range opts.Groups {
		for pattern := range strings.SplitSeq(list, ",") {
			params := matching(m, matcher, strings.TrimSpace(pattern))
			if params == nil {
				return nil, matcher.UnknownParam(model.Pos{}, pattern)
			}
			for _, p := range params {
				if groups[p] >= n && groups[p] != n+g {
					return nil, model.Errorf(model.Pos{}, "%s is in two groups", m.Params[p].Name)
				}
				groups[p] = n + g
			}
		}
	}
	return groups, nil
}

func matching(m *Model, matcher *table.Matcher, pattern string) (params []int) {
	if p, ok := matcher.Param(pattern); ok {
		return []int{p}
	}
	for p := range m.Params {
		if ok, _ := path.Match(pattern, m.Params[p].Name); ok { // a malformed pattern matches nothing
			params = append(params, p)
		}
	}
	return params
}

// Useful returns how many tests add something. They come first.
func (r *Ranking) Useful() int {
	if idle := slices.IndexFunc(r.Steps, func(s Step) bool { return s.Tuples == 0 }); idle >= 0 {
		return idle
	}
	return len(r.Steps)
}

// Suite returns the tests in their new order, for writing in a format. With gains,
// further columns give each test's old number and what it adds.
func (r *Ranking) Suite(format table.Format, gains bool) (table.Suite, error) {
	positions := make([]int, len(r.Steps))
	for i, step := range r.Steps {
		positions[i] = step.Test
	}
	suite, err := r.Tests.pick(positions, format)
	if err != nil {
		return suite, err
	}
	add := func(name string, cell func(Step) string) {
		column := table.Column{Name: name, Cells: make([]string, len(r.Steps))}
		for i, step := range r.Steps {
			column.Cells[i] = cell(step)
		}
		suite.Extra = append(suite.Extra, column)
	}
	if gains {
		add("old_row", func(s Step) string { return strconv.Itoa(s.Test + 1) })
		add("new_combinations", func(s Step) string { return strconv.FormatInt(s.Tuples, 10) })
	}
	if gains && r.Weighted {
		add("new_weight", func(s Step) string { return strconv.FormatFloat(s.Weight, 'g', 8, 64) })
	}
	return suite, nil
}

// Summary says in a line what the first tests add.
func (r *Ranking) Summary() string {
	const shown = 8
	var total int64
	var gains []string
	for i, step := range r.Steps {
		if total += step.Tuples; i < shown {
			gains = append(gains, strconv.FormatInt(step.Tuples, 10))
		} else if i == shown {
			gains = append(gains, "...")
		}
	}
	noun := "row"
	if r.Tests.Sessions != nil {
		noun = "session"
	}
	line := text.Counted(len(r.Steps), noun)
	if r.Dropped > 0 {
		line += fmt.Sprintf(" (%d dropped)", r.Dropped)
	}
	if line += " with " + text.Counted(total, "combination"); total == 0 {
		return line
	}
	return fmt.Sprintf("%s, all in the first %d; new in each: %s", line, r.Useful(), strings.Join(gains, ", "))
}
