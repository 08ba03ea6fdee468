package expr

import (
	"errors"
	"io"
	"strconv"
	"sync"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"

	"github.com/covary/covary/model"
)

// Grammar parses one kind of statement into G: a Node, or a struct with
// participle's tags whose fields may be a Node or an Atom. Its keywords match in any letter case.
type Grammar[G any] struct {
	// Form shows how the statement is written; it is the hint of a syntax error.
	Form string

	once   sync.Once
	parser *participle.Parser[G]
}

// Parse reads the scanner's next statement.
func (g *Grammar[G]) Parse(s *Scanner) (*G, error) {
	tokens, err := s.load()
	if err != nil {
		return nil, err
	}
	statement, err := g.parse(tokens)
	if err != nil {
		return nil, g.explain(s, err)
	}
	return statement, nil
}

func (g *Grammar[G]) parse(tokens *lexer.PeekingLexer) (*G, error) {
	statement := new(G)
	if root, ok := any(statement).(*Node); ok { // which needs no reflection
		err := root.Parse(tokens)
		if err == nil && !tokens.Peek().EOF() {
			err = &participle.UnexpectedTokenError{Unexpected: *tokens.Peek()}
		}
		return statement, err
	}
	g.once.Do(func() {
		g.parser = participle.MustBuild[G](participle.Lexer(tokenTypes{}), participle.CaseInsensitive("Name"))
	})
	return g.parser.ParseFromLexer(tokens)
}

// explain rewords a parser's error, since participle's own name Go types.
func (g *Grammar[G]) explain(s *Scanner, err error) error {
	d := s.Source.Errorf(s.statement.Offset, "cannot read this")
	if e, ok := errors.AsType[*syntaxError](err); ok {
		if e.expected == "" {
			return model.Limitf(d.Pos, "%v", e)
		}
		d = s.Source.Errorf(e.found.Pos.Offset, "%v", e)
	} else if e, ok := errors.AsType[*participle.UnexpectedTokenError](err); ok {
		d = s.Source.Errorf(e.Unexpected.Pos.Offset, "did not expect %s here", describe(e.Unexpected))
	} else if e, ok := errors.AsType[participle.Error](err); ok {
		d.Pos = s.Source.Pos(e.Position().Offset)
	}
	d.Hint = g.Form
	return d
}

func describe(t lexer.Token) string {
	switch {
	case t.EOF():
		return "the end"
	case tag(&t) == String || tag(&t) == Quoted:
		return t.Value
	}
	return strconv.Quote(t.Value)
}

// tokenTypes names the types of a Scanner's tokens for use in grammars.
type tokenTypes struct{}

func (tokenTypes) Symbols() map[string]lexer.TokenType {
	return map[string]lexer.TokenType{"EOF": lexer.EOF, "Name": lexer.TokenType(Name)}
}

// Lex completes lexer.Definition. Grammar.Parse brings its own tokens.
func (tokenTypes) Lex(string, io.Reader) (lexer.Lexer, error) { return nil, errors.ErrUnsupported }
