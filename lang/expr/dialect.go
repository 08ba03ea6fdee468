// Package expr is the constraint language that the formats share: one lexer and
// one precedence loop, driven by a format's Dialect, and a Scope that turns the
// parsed tree into a typed model.Expr.
package expr

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/covary/covary/model"
)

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

// word returns the length of the bare name that s starts with.
func (d *Dialect) word(s string) int {
	for i, r := range s {
		switch {
		case 'a' <= r|0x20 && r|0x20 <= 'z', '0' <= r && r <= '9', r == '_':
		case r >= utf8.RuneSelf && unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark):
		case i > 0 && d.NameRunes != "" && strings.ContainsRune(d.NameRunes, r):
		default:
			return i
		}
	}
	return len(s)
}

func (d *Dialect) opensName(s string) bool {
	return d.NameQuotes != "" && s != "" && s[0] == d.NameQuotes[0]
}

// quoted returns the length of s up to and with its closing quote, or zero.
func (d *Dialect) quoted(s string, closer byte) int {
	for i := 1; i < len(s) && s[i] != '\n'; i++ {
		if d.escapes(s, i, closer) {
			i++
		} else if s[i] == closer {
			return i + 1
		}
	}
	return 0
}

func (d *Dialect) escapes(s string, i int, closer byte) bool {
	return d.Escapes && s[i] == '\\' && i+1 < len(s) && (s[i+1] == '\\' || s[i+1] == closer)
}

// dotted extends a name of n bytes over the parts that dots join to it.
func (d *Dialect) dotted(s string, n int) int {
	for d.Dotted && n > 0 && strings.HasPrefix(s[n:], ".") {
		part := d.word(s[n+1:])
		if d.opensName(s[n+1:]) {
			part = d.quoted(s[n+1:], d.NameQuotes[1])
		}
		if part == 0 {
			break
		}
		n += 1 + part
	}
	return n
}
