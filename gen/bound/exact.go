package bound

import (
	"context"
	"slices"

	"github.com/covary/covary/flatten"
	"github.com/covary/covary/gen/space"
	"github.com/covary/covary/model"
	"github.com/covary/covary/solver"
)

// mostExactClauses bounds the copies of the model that Exact gives the solver.
const mostExactClauses = 400_000

// Exact asks gini whether a suite can have one row fewer than a complete one.
// It returns such a suite, or proves that there is none; or neither, if the
// question is too large, or the work (zero for no limit) or ctx ends. The clique's tuples are pinned to the first
// rows, which breaks much symmetry, and other tuples are demanded only once a
// solution has missed them.
func Exact(ctx context.Context, s *space.Space, complete []space.Row, clique []Tuple, work int64) (smaller []model.Row, impossible bool, calls int) {
	n := len(complete) - 1
	cnf := s.Oracle.CNF()
	if cnf == nil || n < len(clique) {
		return nil, n < len(clique), 0
	}
	if cnf = cnf.Plain(); n*cnf.Clauses.Len() > mostExactClauses || work > 0 && 2000*float64(n*cnf.Clauses.Len())+100*float64(n)*s.Tuples() > float64(work) {
		return nil, false, 0
	}
	e := exact{Space: s, cnf: cnf, sat: solver.NewSAT(n * cnf.Vars), rows: n}
	e.sat.Limited, e.sat.Work = work > 0, work
	e.copyModel()
	for r, tuple := range clique {
		for _, x := range tuple {
			e.sat.Add(e.lit(r, e.Symbols[x].Lit))
		}
	}
	owed := tuplesOf(s, complete)
	for {
		ok, err := e.sat.Solve(ctx)
		if !ok {
			return nil, err == nil, e.sat.Calls
		}
		var missed []Tuple
		for _, tuple := range owed {
			if !e.covers(tuple) {
				missed = append(missed, tuple)
			}
		}
		if len(missed) == 0 {
			return e.solution(), false, e.sat.Calls
		}
		for i := 0; i < len(missed); i += 1 + len(missed)/(20+5*e.sat.Calls) {
			e.demand(missed[i])
		}
	}
}

type exact struct {
	*space.Space
	cnf  *flatten.CNF
	sat  *solver.SAT
	rows int
}

func (e *exact) lit(row int, l solver.Lit) solver.Lit { return l + flatten.Positive(row*e.cnf.Vars) }

func (e *exact) copyModel() {
	var clause []solver.Lit
	for r := range e.rows {
		for i := range e.cnf.Clauses.Len() {
			clause = clause[:0]
			for _, l := range e.cnf.Clauses.At(i) {
				clause = append(clause, e.lit(r, l))
			}
			e.sat.Add(clause...)
		}
	}
}

func (e *exact) covers(tuple Tuple) bool {
	for r := range e.rows {
		if !slices.ContainsFunc(tuple, func(x space.Symbol) bool { return !e.sat.Holds(e.lit(r, e.Symbols[x].Lit)) }) {
			return true
		}
	}
	return false
}

func (e *exact) demand(tuple Tuple) {
	somewhere := make([]solver.Lit, e.rows)
	for r := range somewhere {
		somewhere[r] = e.sat.NewVar()
		for _, x := range tuple {
			e.sat.Add(somewhere[r].Not(), e.lit(r, e.Symbols[x].Lit))
		}
	}
	e.sat.Add(somewhere...)
}

func (e *exact) solution() []model.Row {
	rows := make([]model.Row, e.rows)
	for r := range rows {
		for _, lits := range e.cnf.Values {
			rows[r] = append(rows[r], uint16(slices.IndexFunc(lits, func(l solver.Lit) bool { return e.sat.Holds(e.lit(r, l)) })))
		}
	}
	return rows
}

// tuplesOf lists the goals' tuples that the rows hold, each once for its goal.
func tuplesOf(s *space.Space, rows []space.Row) (tuples []Tuple) {
	var extend func(g space.Goal, tuple Tuple, columns []int32, holders []space.Row)
	extend = func(g space.Goal, tuple Tuple, columns []int32, holders []space.Row) {
		if len(tuple) == g.Strength {
			tuples = append(tuples, slices.Clone(tuple))
			return
		}
		for i, c := range columns[:len(columns)-(g.Strength-len(tuple)-1)] {
			for x := s.Columns[c].First; x < s.Columns[c].End; x++ {
				with := slices.DeleteFunc(slices.Clone(holders), func(row space.Row) bool { return s.SymbolIn(row.Values, int(c)) != x })
				if len(with) > 0 && g.Members.Has(int(x)) {
					extend(g, append(tuple, x), columns[i+1:], with)
				}
			}
		}
	}
	for _, g := range s.Goals {
		extend(g, nil, g.Columns, rows)
	}
	return tuples
}
