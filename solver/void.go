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
	s, switches := Switched(cnf, len(m.Constraints))
	core, err := s.MinimalCore(ctx, nil, switches)
	if err != nil {
		return err
	}
	void := &model.VoidError{Model: m}
	for _, l := range core {
		void.Conflict = append(void.Conflict, l.Var()-switches[0].Var())
	}
	return void
}
