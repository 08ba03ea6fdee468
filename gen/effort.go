package gen

import "github.com/covary/covary/internal/choice"

// Effort says how much work goes into making a suite smaller.
type Effort int

const (
	Normal Effort = iota // build, then shrink on a short budget that grows with the model
	Fast                 // build and stop
	High                 // about thirty times Normal's budget
)

var effortNames = [...]string{Normal: "normal", Fast: "fast", High: "high"}

func (e Effort) String() string { return effortNames[e] }

// Set reads an effort by name. With String and Type it makes *Effort a flag.
func (e *Effort) Set(name string) error { return choice.Set(e, effortNames[:], name) }

// Type names the flag's value in help.
func (e *Effort) Type() string { return "level" }

// Scale returns the budget as a multiple of Normal's.
func (e Effort) Scale() int64 { return [...]int64{Normal: 1, Fast: 0, High: 30}[e] }
