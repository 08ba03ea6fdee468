package lint

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/covary/covary/model"
	"github.com/covary/covary/solver"
)

// analysis holds what the checks of one model share.
//
// Its prover knows more constraints than the model has: after the model's own
// come the bans on invalid values, the rule of one invalid value a row, and the probes.
type analysis struct {
	ctx    context.Context
	m      *model.Model
	whole  *model.Model
	oracle *solver.Oracle // of the rows without invalid values
	valid  model.Row      // one of them
	prover prover

	positive   subset // admits rows without invalid values
	anyTest    subset // admits rows with at most one
	scratch    subset // empty between uses
	firstProbe int32

	quotes []string // by constraint, filled on demand
	limit  int64    // of the prover's work
	cut    bool     // a question went unanswered since the limit was set
	asked  int
	err    error // sticky; every later question is undecided
}

// analyse returns a *model.VoidError if no row is valid. Probes are conditions
// that never bind, and that questions can ask to break. The caller must call close.
func analyse(ctx context.Context, m *model.Model, probes []*model.Expr) (*analysis, error) {
	positive := m.Positive()
	a := &analysis{ctx: ctx, m: m, limit: math.MaxInt64}
	var err error
	if a.oracle, err = solver.New(ctx, positive, solver.Options{}); err != nil {
		return nil, err
	}
	a.valid, _ = a.oracle.Complete(nil, nil)
	invalid := model.Call(model.OpCount)
	for _, ban := range positive.Constraints[len(m.Constraints):] {
		invalid.Args = append(invalid.Args, ban.Expr.Args[0])
	}
	more := []model.Constraint{{Expr: model.Call(model.OpLe, invalid, model.Number(1)), Text: "a row holds at most one invalid value", Origin: model.Implicit}}
	for _, e := range probes {
		more = append(more, model.Constraint{Expr: e})
	}
	a.whole = positive.With(more...)
	n := len(a.whole.Constraints)
	a.firstProbe, a.quotes = int32(n-len(probes)), make([]string, n)
	a.positive, a.anyTest, a.scratch = newSubset(n, len(positive.Constraints)), newSubset(n, len(m.Constraints)), newSubset(n, 0)
	a.anyTest.set(a.firstProbe-1, true)
	if err = a.oracle.Err(); err == nil {
		a.prover, err = newProver(ctx, a.whole, a.valid, newSubset(n, int(a.firstProbe)))
	}
	if err != nil {
		a.oracle.Close()
		return nil, err
	}
	return a, nil
}

func (a *analysis) close() {
	a.oracle.Close()
	a.prover.close()
}

// isWide reports whether the model's arithmetic is too wide to flatten.
func (a *analysis) isWide() bool {
	_, flat := a.prover.(*clauseProver)
	return !flat
}

// within runs a check on a budget of its own, and reports whether that was enough.
func (a *analysis) within(steps int64, check func()) bool {
	a.limit, a.cut = a.prover.work()+steps, false
	check()
	return !a.cut
}

func (a *analysis) ask(q question, on subset) (result answer, core []int32) {
	if a.asked++; a.asked&63 == 0 && a.err == nil {
		a.err = a.ctx.Err()
	}
	if a.err == nil && a.prover.work() <= a.limit {
		if result, core, a.err = a.prover.ask(q, on); a.err == nil {
			return result, core
		}
	}
	a.cut = true
	return undecided, nil
}

// example returns the row that satisfied the last question.
func (a *analysis) example() (row model.Row) {
	row, a.err = a.prover.example()
	return row
}

// refutes reports whether one constraint alone refutes all the questions.
func (a *analysis) refutes(questions []question, constraint int32) bool {
	a.scratch.set(constraint, true)
	defer a.scratch.set(constraint, false)
	return !slices.ContainsFunc(questions, func(q question) bool {
		result, _ := a.ask(q, a.scratch)
		return result != refuted
	})
}

// prove reports whether all the questions are refuted and, if so, by which
// constraints. Unless the budget ends, none of those can be left out.
func (a *analysis) prove(on subset, questions ...question) (minimal []int32, ok bool) {
	var cores [][]int32
	for _, q := range questions {
		result, core := a.ask(q, on)
		if result != refuted {
			return nil, false
		}
		cores = append(cores, core)
	}
	suspects := slices.Concat(cores...)
	slices.Sort(suspects)
	suspects = slices.Compact(suspects)
	for _, c := range suspects {
		a.scratch.set(c, true)
	}
	// Leave out each in turn. Only the questions whose refutations used it are asked again.
	for _, c := range slices.Backward(suspects) {
		a.scratch.set(c, false)
		for i, q := range questions {
			if _, used := slices.BinarySearch(cores[i], c); !used {
				continue
			}
			result, core := a.ask(q, a.scratch)
			if result != refuted {
				a.scratch.set(c, true)
				break
			}
			cores[i] = core
		}
	}
	minimal = slices.DeleteFunc(suspects, func(c int32) bool { return !a.scratch.has(c) })
	for _, c := range minimal {
		a.scratch.set(c, false)
	}
	return minimal, true
}

// because explains why no row holds any of the tuples.
func (a *analysis) because(on subset, tuples ...model.Tuple) []Reason {
	questions := make([]question, len(tuples))
	for i, t := range tuples {
		questions[i].tuple = t
	}
	minimal, _ := a.prove(on, questions...)
	return a.reasons(minimal)
}

func (a *analysis) quote(constraint int32) string {
	if a.quotes[constraint] == "" {
		a.quotes[constraint] = quote(a.whole, a.whole.Constraints[constraint])
	}
	return a.quotes[constraint]
}

func (a *analysis) reasons(constraints []int32) []Reason {
	reasons := make([]Reason, len(constraints))
	for i, c := range constraints {
		reasons[i] = Reason{a.whole.Constraints[c].Pos, a.quote(c)}
	}
	return inLineOrder(reasons)
}

// inLineOrder sorts reasons by line. The constraints of a second file stay together.
func inLineOrder(reasons []Reason) []Reason {
	slices.SortStableFunc(reasons, func(x, y Reason) int { return comparePos(x.Pos, y.Pos) })
	return reasons
}

// conflictOf returns the reasons why no row is valid, if that is what err says.
func conflictOf(err error) (reasons []Reason, isVoid bool) {
	void, isVoid := errors.AsType[*model.VoidError](err)
	if !isVoid {
		return nil, false
	}
	for _, i := range void.Conflict {
		c := void.Model.Constraints[i]
		reasons = append(reasons, Reason{c.Pos, quote(void.Model, c)})
	}
	return inLineOrder(reasons), true
}
