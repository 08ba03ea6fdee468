package covary

import "github.com/covary/covary/solver"

// Validity chooses the engine that decides which rows are valid. All give the same answers.
type Validity = solver.Validity

const (
	ValidityAuto = solver.Auto    // for each group of constraints, by a fixed rule
	ValiditySAT  = solver.WithSAT // gini on clauses; never needs another program
	ValidityMFT  = solver.WithMFT // look-up among the minimum forbidden tuples
	ValidityZ3   = solver.WithZ3  // a z3 child process, on the constraints as written
)
