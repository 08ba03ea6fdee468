// Package model holds what every format reads into and every engine works on:
// parameters, constraints, rows and diagnostics.
//
// A Model is never changed once its reader returns it, so it may be shared
// between goroutines. Functions that narrow a model return a copy.
package model

import "slices"

// Model is a set of parameters and the constraints on their values.
type Model struct {
	Name        string
	Params      []Param
	Constraints []Constraint // a feature tree's own rules included
	Relations   []Relation
	SubModels   []Relation // PICT's: each group's own suite acts as one parameter
	Groups      []Group    // the feature tree, parents before children; empty for a flat model
	Tests       []Row      // rows listed in the model itself; cells may be Free
	Listing     Listing    // of Tests, if they come from a file
	Warnings    []Diagnostic

	Substitutions *Substitutions // nil if there are none
	Components    []Component    // of a structured input, the root first; see Structured
}

// Kind is the type of a parameter.
type Kind uint8

const (
	Enum Kind = iota
	Bool      // its values are always BoolValues: false, then true
	Int
)

// Param is a parameter or a feature.
type Param struct {
	Name      string
	Kind      Kind
	Values    []Value
	Written   []string // a boolean's values in the order and spelling of its source
	Classes   []Class  // by value, if those are classes of raw values
	Abstract  bool     // a feature that only structures the tree
	Output    bool     // an expected result: constraints may set it, and it needs no coverage
	Drawn     bool     // its values were not listed, but are a sample drawn from the constraints
	Partition bool     // the rows of each of its values are a complete suite by themselves
	Pos       Pos
}

// Role says how a value takes part in coverage.
type Role uint8

const (
	Valid         Role = iota
	Invalid            // for negative tests: at most one in a row
	NotApplicable      // stands in where a parameter does not apply, and earns no coverage
	Witness            // of an endless domain: it lets rows hold other values, and needs no coverage
)

// Value is one value of a parameter.
type Value struct {
	Text    string
	Int     int64 // the number, for an Int parameter
	Role    Role
	Base    bool     // a base choice
	Weight  float64  // zero when the model gives none, which counts as 1
	Aliases []string // other names for the same value
}

// The positions of a boolean's values.
const (
	False = 0
	True  = 1
)

// BoolValues returns the values of a boolean parameter.
func BoolValues() []Value { return []Value{{Text: "false"}, {Text: "true", Int: 1}} }

// Origin says where a constraint came from.
type Origin uint8

const (
	Stated    Origin = iota // written as a constraint
	Root                    // the root feature is selected
	Parent                  // a feature needs its parent
	Mandatory               // a parent needs its mandatory child
	GroupRule               // a group's bounds
	Assumed                 // added for one run
	Implicit                // follows from a declaration, such as a parameter's condition
)

// Constraint is a condition that every valid row meets.
type Constraint struct {
	Expr        *Expr
	Text        string // as the user wrote it; may be empty, see Model.Quote
	Label       string
	Pos         Pos
	Origin      Origin
	Environment bool   // a fact of the test environment, which no test may break
	Table       *Table // see Tabulated
}

// Relation asks for coverage of some parameters at a strength of their own.
type Relation struct {
	Name     string
	Params   []int
	Strength int // for a sub-model, zero means the suite's strength
	Pos      Pos
}

// GroupKind is the way a feature's children are chosen.
type GroupKind uint8

const (
	OptionalGroup GroupKind = iota
	MandatoryGroup
	OrGroup
	AlternativeGroup
	CardinalityGroup
)

// Group is a set of sibling features. A feature may have several groups.
type Group struct {
	Parent   int
	Children []int
	Kind     GroupKind
	Min, Max int // for a CardinalityGroup
	Pos      Pos
}

// Find returns the position of the parameter with this exact name, or -1.
func (m *Model) Find(name string) int {
	return slices.IndexFunc(m.Params, func(p Param) bool { return p.Name == name })
}

// With returns a copy of m with more constraints.
func (m *Model) With(more ...Constraint) *Model {
	narrowed := *m
	narrowed.Constraints = slices.Concat(m.Constraints, more)
	return &narrowed
}

// Positive returns m narrowed to the rows that hold no invalid value.
func (m *Model) Positive() *Model {
	var bans []Constraint
	for p, param := range m.Params {
		for v, value := range param.Values {
			if value.Role == Invalid {
				text := value.Text + " is an invalid value of " + param.Name
				bans = append(bans, Constraint{Expr: Not(Is(p, v)), Text: text, Pos: param.Pos, Origin: Implicit})
			}
		}
	}
	if bans == nil {
		return m
	}
	return m.With(bans...)
}
