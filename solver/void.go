package solver

import (
	"context"

	"github.com/covary/covary/flatten"
	"github.com/covary/covary/model"
)

// Switched loads a CNF so that constraint i binds only while switches[i] is assumed.
func Switched(cnf *flatten.CNF, constraints int) (s *SAT, switches []Lit) {
	cnf = cnf.Plain()
	s, switches = NewSAT(cnf.Vars), make([]Lit, constraints)
	for i := range switches {
		switches[i] = s.NewVar()
	}
	var clause []Lit
	for i, origin := range cnf.Clauses.Origin {
		if clause = append(clause[:0], cnf.Clauses.At(i)...); origin != flatten.Structural {
			clause = append(clause, switches[origin].Not())
		}
		s.Add(clause...)
	}
	return s, switches
}

// explainVoid returns the VoidError for a model that has no valid row.
func explainVoid(ctx context.Context, m *model.Model, cnf *flatten.CNF) error {
	conflict, err := minimalConflict(ctx, cnf, len(m.Constraints))
	if err != nil {
		return err
	}
	return &model.VoidError{Model: m, Conflict: conflict}
}

func minimalConflict(ctx context.Context, cnf *flatten.CNF, constraints int) (conflict []int, err error) {
	s, switches := Switched(cnf, constraints)
	core, err := s.MinimalCore(ctx, nil, switches)
	for _, l := range core {
		conflict = append(conflict, l.Var()-switches[0].Var())
	}
	return conflict, err
}
