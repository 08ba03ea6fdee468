// Package expr is the constraint language that the formats share: one lexer and
// one precedence loop, driven by a format's Dialect, and a Scope that turns the
// parsed tree into a typed model.Expr.
package expr

import "github.com/covary/covary/model"

// Tags of syntax nodes, beside the operators of package model.
const (
	Name   model.Op = iota + 64 // a bare word: a parameter, or a value written without quotes
	Quoted                      // a name in the dialect's name quotes
	Number                      // digits, perhaps with a sign or a fraction
	String                      // text in quotes
	Call                        // the function Text, applied to Args
	In                          // Args[0] equals one of the other Args
	Like                        // Args[0] matches the pattern Args[1]
)

// Operator is one spelling of an operator. A higher Level binds more tightly,
// and operators of one level group to the left. OpNot is the only prefix operator
// to list: it takes in the operators of a higher level. A word matches in any letter case.
type Operator struct {
	Text  string
	Op    model.Op
	Level uint8
}

// Tightest is the level of a prefix operator that takes a single operand.
const Tightest = 255

// Dialect is the spelling of one format's expressions.
type Dialect struct {
	Operators    []Operator
	StringQuotes string // each character opens and closes a string
	NameQuotes   string // the two characters around a quoted name, if there are any
	NameRunes    string // what a bare name may hold beside letters, digits and '_'
	Escapes      bool   // in quotes, a backslash protects the closing quote or another backslash
	Dotted       bool   // names, bare or quoted, join with '.' into one
	CComments    bool   // both // and /* */
	HashComments bool   // whole lines that start with #
}
