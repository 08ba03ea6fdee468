package expr

import (
	"fmt"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"

	"github.com/covary/covary/internal/text"
	"github.com/covary/covary/model"
)

// Node is an expression as written, before its names are looked up. A chain of
// OpAnd or OpOr is one node. A field of this type in a grammar takes a whole expression.
type Node struct {
	Op     model.Op
	height int32
	Offset int    // of the operator, or else of the first character
	Text   string // an atom without its quotes, or an operator as spelt
	Args   []Node
}

// Atom is a grammar's field for a single name, number or string.
type Atom Node

// Span returns the node's text and offset.
func (n *Node) Span() text.Span { return text.Span{Text: n.Text, Offset: n.Offset} }

// Span returns the atom's text and offset.
func (a *Atom) Span() text.Span { return (*Node)(a).Span() }

// syntaxError is a fault that Grammar.Parse gives a place in the file.
type syntaxError struct {
	found    lexer.Token
	expected string // empty when the fault is too deep a nesting
}

func (e *syntaxError) Error() string {
	if e.expected == "" {
		return fmt.Sprintf("this expression is nested more than %d deep; split it", model.MaxDepth)
	}
	return "expected " + e.expected + ", found " + describe(e.found)
}

// Parse implements participle.Parseable.
func (n *Node) Parse(lex *lexer.PeekingLexer) error { return n.parse(lex, 0, 0) }

// parse reads an operand and then every operator that binds more tightly than floor.
func (n *Node) parse(lex *lexer.PeekingLexer, floor, depth int) error {
	if depth > model.MaxDepth {
		return &syntaxError{found: *lex.Peek()}
	}
	if err := n.operand(lex, depth); err != nil {
		return err
	}
	for {
		t, negated := nextInfix(lex, floor)
		if t == nil {
			return nil
		}
		if op := tag(t); op != n.Op || op != model.OpAnd && op != model.OpOr {
			n.wrap(op, t)
		}
		var err error
		if n.Op == In {
			err = n.list(lex, "{", "}", depth)
		} else {
			err = n.argument(lex, level(t), depth)
		}
		if err != nil {
			return err
		}
		if negated {
			n.wrap(model.OpNot, t)
		}
	}
}

// nextInfix takes a binary operator above floor, if one comes next. NOT may precede IN and LIKE.
func nextInfix(lex *lexer.PeekingLexer, floor int) (t *lexer.Token, negated bool) {
	start := lex.MakeCheckpoint()
	t = lex.Next()
	if negated = tag(t) == model.OpNot; negated {
		t = lex.Next()
	}
	if level(t) > floor && (!negated || tag(t) == In || tag(t) == Like) {
		return t, negated
	}
	lex.LoadCheckpoint(start)
	return nil, false
}

// wrap makes the node the first argument of an operator.
func (n *Node) wrap(op model.Op, t *lexer.Token) {
	room := 2
	if op == model.OpOr {
		room = 4 // most large models are short clauses
	}
	*n = Node{Op: op, height: n.height + 1, Offset: t.Pos.Offset, Text: t.Value, Args: append(make([]Node, 0, room), *n)}
}

// argument reads one more argument. A long chain makes a deep tree without
// recursion, so the height is bounded as well as the depth.
func (n *Node) argument(lex *lexer.PeekingLexer, floor, depth int) error {
	n.Args = append(n.Args, Node{})
	arg := &n.Args[len(n.Args)-1]
	if err := arg.parse(lex, floor, depth+1); err != nil {
		return err
	}
	if n.height = max(n.height, arg.height+1); n.height > model.MaxDepth {
		return &syntaxError{found: *lex.Peek()}
	}
	return nil
}

// list reads arguments between brackets, with commas between them.
func (n *Node) list(lex *lexer.PeekingLexer, opener, closer string, depth int) error {
	if t := lex.Next(); t.Value != opener {
		return &syntaxError{*t, `"` + opener + `"`}
	}
	for lex.Peek().Value != closer {
		if err := n.argument(lex, 0, depth); err != nil {
			return err
		}
		if t := lex.Peek(); t.Value == "," {
			lex.Next()
		} else if t.Value != closer {
			return &syntaxError{*t, `"," or "` + closer + `"`}
		}
	}
	lex.Next()
	return nil
}

func (n *Node) operand(lex *lexer.PeekingLexer, depth int) error {
	t := lex.Peek()
	if t.Value == "(" {
		lex.Next()
		if err := n.parse(lex, 0, depth+1); err != nil {
			return err
		}
		if t := lex.Next(); t.Value != ")" {
			return &syntaxError{*t, `an operator or ")"`}
		}
		return nil
	}
	start := lex.MakeCheckpoint()
	isAtom := (*Atom)(n).Parse(lex) == nil
	switch op := tag(t); {
	case op == model.OpNot && (!isAtom || startsOperand(lex.Peek())):
		lex.LoadCheckpoint(start)
		*n = Node{Op: model.OpNot, Offset: t.Pos.Offset, Text: lex.Next().Value}
		return n.argument(lex, level(t), depth)
	case isAtom && n.Op == Name && lex.Peek().Value == "(":
		n.Op = Call
		return n.list(lex, "(", ")", depth)
	case isAtom:
		return nil
	case op == model.OpSub:
		*n = Node{Op: model.OpNeg, Offset: t.Pos.Offset, Text: lex.Next().Value}
		return n.argument(lex, Tightest, depth)
	}
	return &syntaxError{*t, "a name or a value"}
}

// startsOperand tells the word "not" as an operator from a parameter or value of that name.
func startsOperand(t *lexer.Token) bool {
	return t.Value == "(" || tag(t) == model.OpNot || Name <= tag(t) && tag(t) <= String
}

// Parse implements participle.Parseable.
func (a *Atom) Parse(lex *lexer.PeekingLexer) error {
	start := lex.MakeCheckpoint()
	t := lex.Next()
	*a = Atom{Op: tag(t), Offset: t.Pos.Offset, Text: t.Value}
	switch {
	case a.Op == Name || a.Op == Number:
	case a.Op == String || a.Op == Quoted:
		a.Text = t.Value[1 : len(t.Value)-1]
	case (t.Value == "-" || t.Value == "+") && tag(lex.Peek()) == Number:
		a.Op, a.Text = Number, t.Value+lex.Next().Value
	case level(t) > 0 && new(Dialect).word(t.Value) > 0:
		a.Op = Name // an operator's word is no keyword where an operand belongs
	default:
		lex.LoadCheckpoint(start)
		return participle.NextMatch
	}
	return nil
}
