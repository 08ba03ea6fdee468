// Package covary generates, verifies and measures combinatorial test suites.
// It offers all that the covary command can do.
//
// Functions share no state, and a Model is never changed, so all of it is safe
// for concurrent use.
package covary

import "github.com/covary/covary/model"

// The vocabulary of package model, so that most programs need one import.
type (
	Model      = model.Model
	Param      = model.Param
	Value      = model.Value
	Constraint = model.Constraint
	Row        = model.Row
	Setting    = model.Setting
	Tuple      = model.Tuple
	Goal       = model.Goal

	Diagnostic = model.Diagnostic // a fault in the input, with its place
	VoidError  = model.VoidError  // no row meets the constraints
	LimitError = model.LimitError // the job is past a stated limit
)

// Free marks a cell of a Row that holds no value.
const Free = model.Free
