package model

import (
	"slices"
	"strings"
)

// NotApplicableText is how a suite shows a parameter that does not apply.
const NotApplicableText = "N/A"

// Inapplicable returns the position of the value that stands for "does not apply", or -1.
func (p *Param) Inapplicable() int {
	if last := len(p.Values) - 1; last >= 0 && p.Values[last].Role == NotApplicable {
		return last
	}
	return -1
}

// AllowInapplicable adds the value that stands for "does not apply", unless p has it.
// A Bool must then be made an Enum, since it has a third value.
func (p *Param) AllowInapplicable() error {
	if p.Inapplicable() >= 0 {
		return nil
	}
	if slices.ContainsFunc(p.Values, func(v Value) bool { return strings.EqualFold(v.Text, NotApplicableText) }) {
		return Errorf(p.Pos, "%q cannot have the value %s, which marks the rows where it does not apply", p.Name, NotApplicableText)
	}
	p.Values = append(p.Values, Value{Text: NotApplicableText, Role: NotApplicable})
	return nil
}

// IsTruth reports whether a value is a boolean's, though that may be an Enum because it does not always apply.
func (p *Param) IsTruth(value int) bool {
	return p.Kind == Bool || p.Kind == Enum && value <= True && len(p.Values) == 3 && p.Values[True].Int == 1
}

// Substitutions are the columns that are computed from a finished row. They are
// no parameters: nothing constrains them, and they need no coverage.
type Substitutions struct {
	Names  []string
	Params []int // those that the columns depend on
	Pos    Pos
	// Eval returns a cell for each name. It is safe for concurrent use.
	Eval func(Row) ([]string, error)
}

// Columns returns the names of the columns; s may be nil.
func (s *Substitutions) Columns() []string {
	if s == nil {
		return nil
	}
	return s.Names
}

// Component is one kind of element of a structured input.
type Component struct {
	// Model has the component's name, its attributes, and for each child a
	// parameter that says how many there are. It may have no parameter at all.
	Model    *Model
	Children []Child
	Pos      Pos
}

// Child is a place where one component holds others.
type Child struct {
	Count       int // the parent's parameter that names the place and counts its elements
	Component   int
	Integration Integration
}

// Integration says how a child's suite is covered as a parameter of its parent.
type Integration uint8

const (
	AnyIntegration Integration = iota // left to the run
	OneWay                            // each of the child's tests occurs
	TWay                              // each occurs with every combination of the parent's other parameters
)

// Integrations names OneWay and TWay, in that order.
var Integrations = [...]string{"one-way", "t-way"}

// Structured returns the model that stands for a whole structure: the components
// side by side, with names such as "target.depends".
func Structured(name string, components []Component) *Model {
	whole := &Model{Name: name, Components: components}
	for _, c := range components {
		first := int32(len(whole.Params))
		for _, p := range c.Model.Params {
			p.Name = c.Model.Name + "." + p.Name
			whole.Params = append(whole.Params, p)
		}
		for _, constraint := range c.Model.Constraints {
			constraint.Expr = constraint.Expr.Renumbered(func(p int32) int32 { return first + p })
			whole.Constraints = append(whole.Constraints, constraint)
		}
		whole.Warnings = append(whole.Warnings, c.Model.Warnings...)
	}
	return whole
}

// Renumbered returns a copy of e that refers to other positions of parameters.
func (e *Expr) Renumbered(place func(param int32) int32) *Expr {
	x := &Expr{Op: e.Op, Shared: e.Shared, Int: e.Int, Args: make([]*Expr, len(e.Args))}
	if e.Op == OpIs || e.Op == OpParam {
		x.Param = place(e.Param)
	}
	for i, a := range e.Args {
		x.Args[i] = a.Renumbered(place)
	}
	return x
}
