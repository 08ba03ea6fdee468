package lint

import (
	"context"
	"slices"

	"github.com/covary/covary/flatten"
	"github.com/covary/covary/model"
)

// mixedProver serves a model whose arithmetic is too wide to flatten. It asks the clauses of
// the other constraints first, since they name the few that refute a question.
type mixedProver struct {
	m          *model.Model
	arithmetic []int32 // the constraints that the clauses leave out, ascending
	clauses    *clauseProver
	oracle     prover
	last       prover // it gave the last answer
	steps      int64
}

func hasArithmetic(e *model.Expr) bool {
	return e.Op >= model.OpAdd || slices.ContainsFunc(e.Args, hasArithmetic)
}

func newMixedProver(ctx context.Context, m *model.Model, valid model.Row, on subset) (prover, error) {
	p, rest := &mixedProver{m: m}, m.With()
	for i, c := range m.Constraints {
		if hasArithmetic(c.Expr) {
			p.arithmetic, rest.Constraints[i].Expr = append(p.arithmetic, int32(i)), model.Call(model.OpTrue)
		}
	}
	cnf, err := flatten.Exact(rest)
	if err != nil {
		return newOracleProver(ctx, m)
	}
	if p.clauses, err = newClauseProver(ctx, cnf, valid, on, len(m.Constraints)); err != nil {
		return nil, err
	}
	p.oracle, err = newOracleProver(ctx, m)
	return p, err
}

// ways gives a constraint with arithmetic one way, whose number is below zero.
func (p *mixedProver) ways(constraint int32) []question {
	if _, found := slices.BinarySearch(p.arithmetic, constraint); found {
		return []question{{breaks: true, way: ^constraint}}
	}
	return p.clauses.ways(constraint)
}

func (p *mixedProver) ask(q question, on subset) (answer, []int32, error) {
	if p.last = p.clauses; q.breaks && q.way < 0 {
		q.way = ^q.way
	} else if result, core, err := p.clauses.ask(q, on); err != nil || result != satisfied || p.meetsArithmetic(on) {
		return result, core, err
	} else if q.breaks { // callers ask only whether any way will do
		q.way = p.clauses.clauses.Origin[q.way]
	}
	p.last = p.oracle
	return p.oracle.ask(q, on)
}

// meetsArithmetic reports whether the row that the clauses have just found is a whole answer.
func (p *mixedProver) meetsArithmetic(on subset) bool {
	if !slices.ContainsFunc(p.arithmetic, on.has) {
		return true
	}
	row, _ := p.clauses.example()
	p.steps += 4 * int64(p.clauses.cnf.ValueVars)
	return !slices.ContainsFunc(p.arithmetic, func(c int32) bool { return on.has(c) && !p.m.Meets(&p.m.Constraints[c], row) })
}

func (p *mixedProver) example() (model.Row, error) { return p.last.example() }
func (p *mixedProver) work() int64                 { return p.steps + p.clauses.work() + p.oracle.work() }
func (p *mixedProver) close()                      { p.oracle.close() }
