package uvl

import (
	"github.com/alecthomas/participle/v2/lexer"

	"github.com/covary/covary/lang/expr"
	"github.com/covary/covary/model"
)

var dialect = expr.Dialect{
	Operators: []expr.Operator{
		{Text: "<=>", Op: model.OpIff, Level: 1},
		{Text: "=>", Op: model.OpImplies, Level: 2},
		{Text: "|", Op: model.OpOr, Level: 3},
		{Text: "&", Op: model.OpAnd, Level: 4},
		{Text: "!", Op: model.OpNot, Level: 5},
		{Text: "==", Op: model.OpEq, Level: 6},
		{Text: "!=", Op: model.OpNe, Level: 6},
		{Text: "<", Op: model.OpLt, Level: 6},
		{Text: "<=", Op: model.OpLe, Level: 6},
		{Text: ">", Op: model.OpGt, Level: 6},
		{Text: ">=", Op: model.OpGe, Level: 6},
		{Text: "+", Op: model.OpAdd, Level: 7},
		{Text: "-", Op: model.OpSub, Level: 7},
		{Text: "*", Op: model.OpMul, Level: 8},
		{Text: "/", Op: model.OpDiv, Level: 8},
	},
	StringQuotes: "'",
	NameQuotes:   `""`,
	NameRunes:    `#§%?\';`,
	Dotted:       true,
	CComments:    true,
}

var (
	headingGrammar    = expr.Grammar[headingLine]{Form: `a line that is not indented is "namespace NAME", "include", "imports", "features" or "constraints"`}
	importGrammar     = expr.Grammar[importLine]{Form: "an import is written: folder.file as alias"}
	featureGrammar    = expr.Grammar[featureLine]{Form: `a feature is written: [Integer|Real|String] Name [cardinality [1..3]] [{key value, ...}]; put an unusual name in double quotes`}
	groupGrammar      = expr.Grammar[groupLine]{Form: groupForm}
	constraintGrammar = expr.Grammar[constraintLine]{Form: "the operators are ! & | => <=> == != < <= > >= + - * /; put an unusual name in double quotes"}
)

const groupForm = "the lines directly under a feature are groups: mandatory, optional, or, alternative, [2] or [1..3]"

type headingLine struct {
	Section   string     `parser:"  @('include' | 'imports' | 'features' | 'constraints')"`
	Namespace *expr.Atom `parser:"| 'namespace' @@"`
}

type importLine struct {
	Name  expr.Atom  `parser:"@@"`
	Alias *expr.Atom `parser:"('as' @@)?"`
}

// featureLine leaves open whether First is a type or the name, for "String" may be either.
type featureLine struct {
	First       expr.Atom   `parser:"@@"`
	Second      *expr.Atom  `parser:"((?! 'cardinality' '[') @@)?"`
	Cardinality *bounds     `parser:"('cardinality' @@)?"`
	Attributes  *attributes `parser:"@@?"`
}

type groupLine struct {
	Keyword string  `parser:"  @('mandatory' | 'optional' | 'or' | 'alternative')"`
	Bounds  *bounds `parser:"| @@"`
}

type bounds struct {
	Lower expr.Atom  `parser:"'[' @@"`
	Open  bool       `parser:"('..' (@'*'"`
	Upper *expr.Atom `parser:"| @@))? ']'"`
}

type attributes struct {
	List []attribute `parser:"'{' (@@ (',' @@)*)? '}'"`
}

type attribute struct {
	Constraints []constraintLine `parser:"  'constraint' @@ | 'constraints' '[' (@@ (',' @@)*)? ']'"`
	Key         *expr.Atom       `parser:"| @@"`
	Value       *value           `parser:"  @@?"`
}

type value struct {
	Atom   *expr.Atom  `parser:"  @@"`
	Nested *attributes `parser:"| @@"`
	List   []value     `parser:"| '[' (@@ (',' @@)*)? ']'"`
}

// constraintLine gets its two places from participle, which looks for these field names.
type constraintLine struct {
	Pos     lexer.Position
	Formula expr.Node `parser:"@@"`
	EndPos  lexer.Position
}
