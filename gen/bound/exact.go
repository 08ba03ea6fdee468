package bound

import (
	"context"
	"slices"

	"github.com/covary/covary/flatten"
	"github.com/covary/covary/gen/space"
	"github.com/covary/covary/internal/bitset"
	"github.com/covary/covary/model"
	"github.com/covary/covary/solver"
)

// Exact takes on so many clauses in its copies of the model, and lists all tuples if there are no more than so many.
const mostExactClauses, mostExactTuples = 1_000_000, 500_000

// ExactFits reports whether Exact would try for a suite of so many rows.
func ExactFits(s *space.Space, rows int, clique []Tuple, work int64) bool {
	cnf := s.Oracle.CNF()
	if cnf == nil || rows > max(64, len(clique)+8) {
		return false
	}
	clauses := float64(rows) * float64(cnf.Clauses.Len()+3*len(cnf.AtMostOne.Lits)+cnf.Vars)
	return clauses <= mostExactClauses && 1500*clauses <= float64(work)
}

// Exact asks gini whether a suite can have one row fewer than a complete one.
// It returns such a suite, or proves that there is none; or neither, if the work
// (zero for no limit) or ctx ends. The clique's tuples are pinned to the first rows,
// which breaks much symmetry. Other tuples are demanded only once a solution has
// missed them, the hard ones first: a few of those often make the whole proof.
func Exact(ctx context.Context, s *space.Space, complete []space.Row, clique, hard []Tuple, work int64) (smaller []model.Row, impossible bool, calls int) {
	n, cnf := len(complete)-1, s.Oracle.CNF().Plain()
	if n < len(clique) {
		return nil, true, 0
	}
	e := exact{Space: s, cnf: cnf, sat: solver.NewSAT(n * cnf.Vars), rows: n}
	e.sat.Limited, e.sat.Work = work > 0, work
	e.copyModel()
	for r, tuple := range clique {
		e.pin(r, tuple)
	}
	for owed, all := hard, false; ; {
		ok, err := e.sat.Solve(ctx)
		if !ok {
			return nil, err == nil, e.sat.Calls
		}
		if e.demandMissed(owed) {
			continue
		}
		if !all {
			if s.Tuples() > mostExactTuples || e.sat.Limited && 50*float64(n)*s.Tuples() > float64(e.sat.Work) {
				return nil, false, e.sat.Calls
			}
			if owed, all = append(owed, tuplesOf(s, complete)...), true; e.demandMissed(owed) {
				continue
			}
		}
		return e.solution(), false, e.sat.Calls
	}
}

type exact struct {
	*space.Space
	cnf    *flatten.CNF
	sat    *solver.SAT
	rows   int
	banned []bitset.Set // by pinned row: the symbols that it cannot take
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

func (e *exact) pin(r int, tuple Tuple) {
	e.banned = append(e.banned, bitset.New(len(e.Symbols)))
	for _, x := range tuple {
		e.sat.Add(e.lit(r, e.Symbols[x].Lit))
		e.Ban(e.banned[r], x)
	}
}

// demandMissed demands the first few tuples that the solution lacks, and reports whether there were any.
func (e *exact) demandMissed(tuples []Tuple) bool {
	var missed []Tuple
	for _, tuple := range tuples {
		if e.sat.Work -= 10 * int64(e.rows); !e.covers(tuple) {
			if missed = append(missed, tuple); len(missed) >= 20+5*e.sat.Calls {
				break
			}
		}
	}
	for _, tuple := range missed {
		var somewhere []solver.Lit
		for r := range e.rows {
			if r < len(e.banned) && slices.ContainsFunc(tuple, func(x space.Symbol) bool { return e.banned[r].Has(int(x)) }) {
				continue
			}
			here := e.sat.NewVar()
			for _, x := range tuple {
				e.sat.Add(here.Not(), e.lit(r, e.Symbols[x].Lit))
			}
			somewhere = append(somewhere, here)
		}
		e.sat.Add(somewhere...)
	}
	return len(missed) > 0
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
