// Package lint tells a modeller what the constraints really mean, and why.
//
// The oracle finds what is impossible. A prover, which can switch constraints
// off, then shrinks each fact to a set of constraints of which none can be left out.
package lint

import (
	"cmp"
	"context"
	"fmt"
	"math/big"
	"slices"

	"github.com/covary/covary/lint/count"
	"github.com/covary/covary/model"
)

// DefaultMaxImplied is how many implied tuples are reported unless told otherwise.
const DefaultMaxImplied = 1000

// The normal budgets, each in its own engine's steps. They count work, so a
// report is the same on any machine.
const (
	countSteps  = 500_000_000
	deriveSteps = 1_000_000 // for each group of constraints
	quickShare  = 0.003     // of each, for Options.Quick
)

// Solvers do not tell their work, so a call counts as so many steps.
const (
	stepsPerSolve     = 100_000
	stepsPerWideSolve = 20_000_000 // with arithmetic too wide to flatten
)

// proofSteps is the budget of each check.
func proofSteps(m *model.Model) float64 { return 1e9 + 4e4*float64(min(len(m.Constraints), 200_000)) }

// censusSteps grows with the pairs of a wide model, but not with those of a few long lists of values.
func censusSteps(m *model.Model) float64 {
	params := float64(len(m.Params))
	return min(1e9+1e6*float64(len(m.Constraints)), 4e9) + 100*min(float64(allPairs(m)), 50*params*params, 3e8)
}

// Options configures Run. The zero value is the default.
type Options struct {
	Against    *model.Model // an older version; the report then also says what changed
	MaxImplied int
	Budget     int  // a multiple of the normal work budgets
	NoCount    bool // leave Report.Configurations nil, since counting can take far longer than the checks
	Quick      bool // allow only a few milliseconds' work for each check; see Report.OverBudget
}

// Report is what Run found.
type Report struct {
	Model          *model.Model
	Findings       []Finding // in the order of Rules, then by line
	Configurations *big.Int  // valid rows without invalid values; nil if counting went over budget
	Pairs          Pairs
	Notes          []string // each says what a budget or cap left out
	OverBudget     bool     // a check, other than the count, might find more with more work
}

// Reaches reports whether any finding is at least this severe.
func (r *Report) Reaches(s Severity) bool {
	return slices.ContainsFunc(r.Findings, func(f Finding) bool { return f.Severity >= s })
}

type linter struct {
	*analysis
	report *Report
	scale  float64 // of the budgets
}

func (l *linter) add(f Finding) { l.report.Findings = append(l.report.Findings, f) }

func (l *linter) notef(format string, args ...any) {
	l.report.Notes = append(l.report.Notes, fmt.Sprintf(format, args...))
}

func (l *linter) budget(steps float64) int64 { return int64(min(steps*l.scale, 1<<60)) }

// check runs one check on its own budget, and notes what may be lacking if that ends.
func (l *linter) check(lacking string, run func()) {
	if !l.within(l.budget(proofSteps(l.m)), run) {
		l.overBudget("The work budget ended: %s.", lacking)
	}
}

func (l *linter) overBudget(format string, args ...any) {
	l.report.OverBudget = true
	l.notef(format, args...)
}

// Run checks a model. One that no row satisfies gives a finding, not an error.
func Run(ctx context.Context, m *model.Model, opts Options) (*Report, error) {
	probes := findProbes(m)
	never := make([]*model.Expr, len(probes))
	for i, p := range probes {
		never[i] = model.Not(p.condition)
	}
	a, err := analyse(ctx, m, never)
	l := &linter{a, &Report{Model: m, Findings: wording(m)}, float64(max(opts.Budget, 1))}
	if opts.Quick {
		l.scale *= quickShare
	}
	if conflict, isVoid := conflictOf(err); isVoid {
		l.void(m, conflict)
		err = nil
	} else if err == nil {
		defer a.close()
		err = l.checkAll(probes, opts)
	}
	if err == nil && opts.Against != nil {
		err = l.compare(ctx, opts.Against, m)
	}
	if err != nil {
		return nil, err
	}
	slices.SortStableFunc(l.report.Findings, func(x, y Finding) int {
		if x.Kind != y.Kind {
			return x.Kind.rank() - y.Kind.rank()
		}
		if x.Kind == Implied && len(x.Values) != len(y.Values) {
			return len(x.Values) - len(y.Values)
		}
		return comparePos(x.Pos, y.Pos)
	})
	return l.report, nil
}

func comparePos(x, y model.Pos) int {
	return cmp.Or(cmp.Compare(x.File, y.File), cmp.Compare(x.Line, y.Line))
}

func (l *linter) void(m *model.Model, conflict []Reason) {
	f := newFinding(Void, m.Name, "no row can satisfy the model", model.Pos{})
	if f.Because = conflict; len(conflict) > 0 {
		f.Pos = conflict[len(conflict)-1].Pos
	}
	l.add(f)
	total := allPairs(m)
	l.report.Configurations, l.report.Pairs = new(big.Int), Pairs{Total: total, Excluded: total, Exact: true, Live: make([]int, len(m.Params))}
}

func (l *linter) checkAll(probes []probe, opts Options) error {
	maxImplied := cmp.Or(opts.MaxImplied, DefaultMaxImplied)
	var drawn []string
	for _, param := range l.m.Params {
		if param.Drawn {
			drawn = append(drawn, param.Name)
		}
	}
	if drawn != nil {
		l.notef("No values are listed for %s, so the report is about those drawn from the constraints.", someOf(drawn))
	}
	const unexplained = "some explanations are missing or not minimal"
	l.check("for dead, core and false-optional features, "+unexplained, func() { l.deadValues(); l.falseOptionals() })
	l.check("some conditions and divisors were not checked", func() { l.probe(probes) })
	var redundant []int32
	l.check("some constraints were not checked for redundancy", func() { redundant = l.redundancy() })

	var pairs *census
	l.check("more tuples may be implied", func() {
		implied := l.newImpliedTuples(maxImplied)
		pairs = l.takeCensus(l.budget(censusSteps(l.m)), implied.considerPair)
		if !implied.full && !l.cut {
			if skipped := implied.longer(int(l.budget(deriveSteps))); skipped > 0 {
				l.overBudget("Among %d linked parameters, only implied pairs were sought: their longer forbidden tuples are too many.", skipped)
			}
		}
		if implied.full {
			l.notef("Only the first %d implied tuples are reported.", maxImplied)
		}
	})
	if l.report.Pairs = pairs.Pairs; !pairs.Exact {
		l.overBudget("The work budget ended: more pairs may be excluded or implied, and more features equal.")
	}
	l.check("for atomic sets, "+unexplained, func() {
		for _, members := range pairs.equals {
			l.atomicSet(members)
		}
	})
	if err := cmp.Or(l.err, l.oracle.Err()); err != nil || opts.NoCount {
		return err
	}
	return l.count(redundant)
}

// count leaves out the redundant constraints, which would only tie components
// together, and spares the counter the search for dead values.
func (l *linter) count(redundant []int32) (err error) {
	on := slices.Clone(l.positive)
	for _, c := range redundant {
		on.set(c, false)
	}
	lean := &model.Model{Params: l.m.Params}
	for p, param := range l.m.Params {
		for v := range param.Values {
			if !l.oracle.Live(model.Setting{Param: p, Value: v}) {
				lean.Constraints = append(lean.Constraints, model.Constraint{Expr: model.Not(model.Is(p, v))})
			}
		}
	}
	for i, c := range l.whole.Constraints {
		if on.has(int32(i)) {
			lean.Constraints = append(lean.Constraints, c)
		}
	}
	if l.report.Configurations, err = count.Rows(l.ctx, lean, l.budget(countSteps)); l.report.Configurations == nil {
		l.notef("The work budget ended before the configurations were counted.")
	}
	return err
}
