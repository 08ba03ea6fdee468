package lint

import (
	"context"
	"errors"
	"slices"

	"github.com/covary/covary/flatten"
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
	example() model.Row
	// work is the effort spent so far, in steps of a few nanoseconds.
	work() int64
}

// newProver takes a row that meets every constraint that will ever be switched on.
func newProver(ctx context.Context, m *model.Model, valid model.Row, on subset) (prover, error) {
	cnf, err := flatten.Exact(m)
	if _, tooLarge := errors.AsType[*model.LimitError](err); tooLarge {
		return &oracleProver{ctx: ctx, m: m}, nil
	} else if err != nil {
		return nil, err
	}
	p := &clauseProver{ctx: ctx, cnf: cnf, clausesOf: make([][]int32, len(m.Constraints))}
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

func (p *clauseProver) example() model.Row {
	holds := func(l lit) bool { return p.isTrue[l] }
	if p.bySolver {
		holds = p.sat.Holds
	}
	row := make(model.Row, len(p.cnf.Values))
	for param, lits := range p.cnf.Values {
		row[param] = uint16(slices.IndexFunc(lits, holds))
	}
	return row
}

func (p *clauseProver) work() int64 { return p.steps }

// oracleProver serves a model too large to flatten, by making each question a model of its own.
type oracleProver struct {
	ctx   context.Context
	m     *model.Model
	row   model.Row
	asked int64
}

func (p *oracleProver) ways(constraint int32) []question {
	return []question{{breaks: true, way: constraint}}
}

func (p *oracleProver) ask(q question, on subset) (answer, []int32, error) {
	p.asked++
	wanted := allOf(q.tuple)
	if q.breaks {
		wanted = model.Not(p.m.Constraints[q.way].Expr)
	}
	part := &model.Model{Params: p.m.Params, Constraints: []model.Constraint{{Expr: wanted}}}
	origins := []int32{flatten.Structural}
	for i, c := range p.m.Constraints {
		if on.has(int32(i)) {
			part.Constraints, origins = append(part.Constraints, c), append(origins, int32(i))
		}
	}
	_, row, err := firstRow(p.ctx, part)
	if void, ok := errors.AsType[*model.VoidError](err); ok {
		var core []int32
		for _, i := range slices.Sorted(slices.Values(void.Conflict)) {
			if i > 0 {
				core = append(core, origins[i])
			}
		}
		return refuted, core, nil
	}
	p.row = row
	return satisfied, nil, err
}

func (p *oracleProver) example() model.Row { return p.row }
func (p *oracleProver) work() int64        { return p.asked * (proofSteps / 200) }

// firstRow returns an oracle for m and a valid row, or a *model.VoidError.
func firstRow(ctx context.Context, m *model.Model) (*solver.Oracle, model.Row, error) {
	o, err := solver.New(ctx, m, solver.Options{})
	if err != nil {
		return nil, nil, err
	}
	row, _ := o.Complete(nil, nil)
	return o, row, o.Err()
}

// allOf says that a row holds the tuple.
func allOf(t model.Tuple) *model.Expr {
	e := model.Call(model.OpAnd)
	for _, s := range t {
		e.Args = append(e.Args, model.Is(s.Param, s.Value))
	}
	return e
}
