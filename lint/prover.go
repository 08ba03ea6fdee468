package lint

import (
	"context"
	"errors"
	"slices"

	"github.com/covary/covary/flatten"
	"github.com/covary/covary/lint/count"
	"github.com/covary/covary/model"
	"github.com/covary/covary/solver"
)

// subset is a set of constraints. It always has flatten.Structural, which is -1.
type subset []bool

func newSubset(constraints, first int) subset {
	s := make(subset, constraints+1)
	for i := range first + 1 {
		s[i] = true
	}
	return s
}

func (s subset) has(constraint int32) bool     { return s[constraint+1] }
func (s subset) set(constraint int32, in bool) { s[constraint+1] = in }

// question asks for a row that holds a tuple, or for one that breaks
// a constraint in one of the ways that its prover tells apart.
type question struct {
	tuple  model.Tuple
	breaks bool
	way    int32
}

type answer int8

const (
	undecided answer = iota // over budget, or stopped
	satisfied
	refuted
)

// prover answers questions about a model under any subset of its constraints.
type prover interface {
	// ways returns questions that are all refuted exactly when the constraint must hold.
	ways(constraint int32) []question
	// ask also returns, with a refutation, constraints that suffice for it.
	ask(q question, on subset) (answer, []int32, error)
	// example returns the row that satisfied the last question.
	example() (model.Row, error)
	// work is the effort spent so far, in steps of a few nanoseconds.
	work() int64
	close()
}

// widestArithmetic is how many clauses the arithmetic of a model may flatten to. Each question
// is quicker on a few clauses than by evaluation, so the more constraints, the more of them pay.
func widestArithmetic(m *model.Model) int {
	return min(20_000+1000*len(m.Constraints), count.WidestArithmetic)
}

func tooWide(m *model.Model) bool {
	cnf, err := flatten.Within(m, widestArithmetic(m))
	return err != nil || cnf.Adders
}

// newProver takes a row that meets every constraint that will ever be switched on.
func newProver(ctx context.Context, m *model.Model, valid model.Row, on subset) (prover, error) {
	cnf, err := flatten.ExactWithin(m, widestArithmetic(m))
	if _, tooLarge := errors.AsType[*model.LimitError](err); tooLarge || err == nil && cnf.Adders {
		return newMixedProver(ctx, m, valid, on)
	} else if err != nil {
		return nil, err
	}
	return newClauseProver(ctx, cnf, valid, on, len(m.Constraints))
}

func newClauseProver(ctx context.Context, cnf *flatten.CNF, valid model.Row, on subset, constraints int) (*clauseProver, error) {
	p := &clauseProver{ctx: ctx, cnf: cnf, clausesOf: make([][]int32, constraints)}
	p.searcher = newSearcher(cnf.Plain())
	for c, origin := range p.clauses.Origin {
		if origin != flatten.Structural {
			p.clausesOf[origin] = append(p.clausesOf[origin], int32(c))
		}
	}
	if !p.adopt(p.literals(question{tuple: valid.Settings()}), on) {
		return nil, errors.New("internal error: a valid row does not satisfy the model's clauses")
	}
	return p, nil
}

// clauseProver asks the searcher, and gini when that meets too many conflicts.
type clauseProver struct {
	*searcher
	ctx       context.Context
	cnf       *flatten.CNF
	clausesOf [][]int32
	sat       *solver.SAT // built on first use
	switches  []lit
	lits      []lit
	bySolver  bool // gini gave the last answer
}

const conflictsBeforeSolver = 1000

func (p *clauseProver) ways(constraint int32) []question {
	ways := make([]question, len(p.clausesOf[constraint]))
	for i, clause := range p.clausesOf[constraint] {
		ways[i] = question{breaks: true, way: clause}
	}
	return ways
}

func (p *clauseProver) literals(q question) []lit {
	p.lits = p.lits[:0]
	for _, s := range q.tuple {
		p.lits = append(p.lits, p.cnf.Values[s.Param][s.Value])
	}
	if q.breaks {
		for _, l := range p.clauses.At(int(q.way)) {
			p.lits = append(p.lits, l.Not())
		}
	}
	return p.lits
}

func (p *clauseProver) ask(q question, on subset) (answer, []int32, error) {
	assume := p.literals(q)
	result, conflict := p.solve(assume, on, conflictsBeforeSolver)
	if p.bySolver = result == undecided; p.bySolver {
		return p.askSolver(assume, on)
	}
	if result == refuted {
		return refuted, p.blame(conflict), nil
	}
	return satisfied, nil, nil
}

func (p *clauseProver) askSolver(assume []lit, on subset) (answer, []int32, error) {
	if p.sat == nil {
		p.sat, p.switches = solver.Switched(p.cnf, len(p.clausesOf))
	}
	for i, l := range p.switches {
		if on.has(int32(i)) {
			assume = append(assume, l)
		}
	}
	const stepsPerClause = 100 // gini does not tell its work, and gets only hard questions
	p.steps += stepsPerClause * int64(p.given+10_000)
	ok, err := p.sat.Solve(p.ctx, assume...)
	if ok || err != nil {
		return satisfied, nil, err
	}
	var core []int32
	for _, l := range p.sat.Core() {
		if i, found := slices.BinarySearch(p.switches, l); found {
			core = append(core, int32(i))
		}
	}
	return refuted, core, nil
}

func (p *clauseProver) example() (model.Row, error) {
	holds := func(l lit) bool { return p.isTrue[l] }
	if p.bySolver {
		holds = p.sat.Holds
	}
	row := make(model.Row, len(p.cnf.Values))
	for param, lits := range p.cnf.Values {
		row[param] = uint16(slices.IndexFunc(lits, holds))
	}
	return row, nil
}

func (p *clauseProver) work() int64 { return p.steps }
func (p *clauseProver) close()      {}

// firstRow returns a valid row, or a *model.VoidError.
func firstRow(ctx context.Context, m *model.Model) (model.Row, error) {
	o, err := solver.New(ctx, m, solver.Options{})
	if err != nil {
		return nil, err
	}
	defer o.Close()
	row, _ := o.Complete(nil, nil)
	return row, o.Err()
}

// allOf says that a row holds the tuple.
func allOf(t model.Tuple) *model.Expr {
	e := model.Call(model.OpAnd)
	for _, s := range t {
		e.Args = append(e.Args, model.Is(s.Param, s.Value))
	}
	return e
}
