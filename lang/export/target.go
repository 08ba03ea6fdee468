// Package export holds what the writers of models share: deciding what a format
// can hold, rewriting constraints in the operators that it has, and printing them.
package export

import (
	"fmt"
	"slices"

	"github.com/covary/covary/model"
)

// Parts is a set of the things that a model may have beside parameters and constraints.
type Parts uint16

// The parts. Those up to NotApplicable decide what a suite must hold, so a format
// that lacks one cannot take the model. The others can be left out with a warning.
const (
	InvalidValues Parts = 1 << iota
	Relations
	SubModels
	Outputs
	Substitutions
	Partitions
	Components
	NotApplicable
	Tree
	Tests
	BaseChoices
	Weights
	Aliases
	Labels
	Environment
)

// partNames is in the order of the bits.
var partNames = [...]string{
	"invalid values", "relations", "sub-models", "output parameters",
	"substitution functions", "partitions", "components", "values for \"not applicable\"",
	"feature tree", "listed tests", "base choices", "weights", "aliases", "labels", "environment marks",
}

// Target describes a format.
type Target struct {
	Name  string // in messages
	Holds Parts
	// Signs spells the format's operators. It needs OpNot, OpAnd and OpOr.
	Signs [model.OpMod + 1]string
	// Computes reports whether the format gives a term the meaning that it has
	// here. When nil, that is so for every operator in Signs.
	Computes func(m *model.Model, term *model.Expr) bool
	// Param spells a parameter's name in a constraint.
	Param func(p *model.Param) string
	// Setting spells that a parameter has, or has not, a value.
	Setting func(p *model.Param, value int, holds bool) string
}

// Refusef returns the error for something that the format cannot express.
func (t *Target) Refusef(pos model.Pos, format string, args ...any) *model.Diagnostic {
	return model.Errorf(pos, "%s cannot express %s", t.Name, fmt.Sprintf(format, args...))
}

// Check refuses a model whose meaning the format would change, and warns of
// what else is left out.
func (t *Target) Check(m *model.Model) (warnings []model.Diagnostic, err error) {
	found, places := partsOf(m)
	for i, name := range partNames {
		switch part := Parts(1) << i; {
		case found&^t.Holds&part == 0:
		case part <= NotApplicable:
			return nil, t.Refusef(places[part], "%s", name)
		case part == Tree:
			warnings = append(warnings, *model.Errorf(places[part], "%s has no feature tree: its rules become constraints, and abstract features become ordinary parameters", t.Name))
		default:
			warnings = append(warnings, *model.Errorf(places[part], "%s has no %s, so they are left out", t.Name, name))
		}
	}
	return warnings, nil
}

// partsOf returns the parts that m has, and where each first occurs.
func partsOf(m *model.Model) (found Parts, places map[Parts]model.Pos) {
	places = map[Parts]model.Pos{}
	note := func(part Parts, present bool, pos model.Pos) {
		if present && found&part == 0 {
			found, places[part] = found|part, pos
		}
	}
	for i := range m.Params {
		p := &m.Params[i]
		note(Outputs, p.Output, p.Pos)
		note(Partitions, p.Partition, p.Pos)
		note(Components, len(m.Components) > 0, p.Pos)
		note(Tree, p.Abstract || len(m.Groups) > 0, p.Pos)
		note(Tests, len(m.Tests) > 0, model.Pos{File: p.Pos.File})
		for _, v := range p.Values {
			note(InvalidValues, v.Role == model.Invalid, p.Pos)
			note(NotApplicable, v.Role == model.NotApplicable, p.Pos)
			note(BaseChoices, v.Base, p.Pos)
			note(Weights, v.Weight != 0, p.Pos)
			note(Aliases, len(v.Aliases) > 0, p.Pos)
		}
	}
	for _, c := range m.Constraints {
		note(Labels, c.Label != "", c.Pos)
		note(Environment, c.Environment, c.Pos)
	}
	for _, r := range m.Relations {
		note(Relations, true, r.Pos)
	}
	for _, r := range m.SubModels {
		note(SubModels, true, r.Pos)
	}
	if m.Substitutions != nil {
		note(Substitutions, true, m.Substitutions.Pos)
	}
	return found, places
}

// IsIdentifier reports whether s is ASCII letters, digits and '_', and starts with no digit.
func IsIdentifier(s string) bool {
	for i := range len(s) {
		if c := s[i]; (c|0x20 < 'a' || c|0x20 > 'z') && c != '_' && (i == 0 || c < '0' || c > '9') {
			return false
		}
	}
	return s != ""
}

// Order returns the positions of a parameter's values as a file lists them: true comes before false.
func Order(p *model.Param) []int {
	order := make([]int, len(p.Values))
	for v := range order {
		order[v] = v
	}
	if p.Kind == model.Bool {
		slices.Reverse(order)
	}
	return order
}

// Names returns the names of some parameters, as spell gives them.
func Names(m *model.Model, params []int, spell func(*model.Param) string) []string {
	names := make([]string, len(params))
	for i, p := range params {
		names[i] = spell(&m.Params[p])
	}
	return names
}

// BareName is a Target.Param for formats whose names need no quotes.
func BareName(p *model.Param) string { return p.Name }
