package solver

import "github.com/covary/covary/internal/choice"

// Validity chooses the engine that decides which rows are valid. All give the same answers.
type Validity int

const (
	Auto    Validity = iota // for each group of constraints, by a fixed rule
	WithSAT                 // gini on clauses
	WithMFT                 // look-up among the minimum forbidden tuples
	WithZ3                  // a Z3 child process on the constraints as written
)

var validityNames = [...]string{Auto: "auto", WithSAT: "sat", WithMFT: "mft", WithZ3: "z3"}

func (v Validity) String() string { return validityNames[v] }

// Set reads an engine by name. With String and Type it makes *Validity a flag.
func (v *Validity) Set(name string) error { return choice.Set(v, validityNames[:], name) }

// Type names the flag's value in help.
func (v *Validity) Type() string { return "engine" }
