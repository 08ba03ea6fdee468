package expr

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/covary/covary/internal/memory"
	"github.com/covary/covary/internal/text"
	"github.com/covary/covary/model"
)

// A token's type carries all that the precedence loop needs from the dialect:
// its tag or operator in the low byte, and an operator's level in the next.
const punctuation lexer.TokenType = 255

func tag(t *lexer.Token) model.Op { return model.Op(t.Type) }
func level(t *lexer.Token) int    { return max(int(t.Type>>8), 0) }

// Scanner cuts part of a file into tokens, a statement at a time. A token keeps
// its quotes, so that it never passes for a keyword.
type Scanner struct {
	Dialect *Dialect
	Source  *text.Source
	// Scope, if set, lets its names that hold blanks or symbols stand without quotes.
	Scope *Scope
	// Terminator, if set, is the character that ends a statement.
	Terminator byte

	at, end    int
	statement  text.Span // from its first token to its last
	terminated bool
	window     window
	room       memory.Gauge // of all statements
}

// Reset starts on a part of the source.
func (s *Scanner) Reset(part text.Span) { s.at, s.end = part.Offset, part.End() }

// More reports whether anything but blanks and comments is left.
func (s *Scanner) More() bool {
	s.skip()
	return s.at < s.end
}

// Rest returns what has not been read yet.
func (s *Scanner) Rest() text.Span { return text.Span{Text: s.Source.Text[s.at:s.end], Offset: s.at} }

// Statement returns the text last parsed, and whether the Terminator followed it.
func (s *Scanner) Statement() (statement text.Span, terminated bool) {
	return s.statement, s.terminated
}

// OneLine returns a statement with its lines joined, less those that are comments.
func OneLine(statement text.Span) string {
	if !strings.Contains(statement.Text, "\n") {
		return statement.Text
	}
	var lines []string
	for line := range statement.Split("\n") {
		if line.Text != "" && line.Text[0] != '#' && !strings.HasPrefix(line.Text, "//") {
			lines = append(lines, line.Text)
		}
	}
	return strings.Join(lines, " ")
}

// load scans the next statement.
func (s *Scanner) load() (*lexer.PeekingLexer, error) {
	more := s.More()
	first, last := s.at, s.at
	tokens := s.window.tokens[:0]
	for ; more && s.Source.Text[s.at] != s.Terminator; more = s.More() {
		if len(tokens) == model.MaxTokens {
			return nil, model.Limitf(s.Source.Pos(first), "this statement has more than %d words and symbols; split it", model.MaxTokens)
		}
		if s.Dialect.CComments && strings.HasPrefix(s.Source.Text[s.at:s.end], "/*") {
			return nil, s.Source.Errorf(s.at, "this comment is never closed")
		}
		token, err := s.token()
		if err != nil {
			return nil, err
		}
		tokens = append(tokens, token)
		last = s.at
	}
	const perToken = 130 // bytes, for the term that it becomes
	if err := s.room.Add(float64(perToken*len(tokens)), "split the model"); err != nil {
		return nil, err
	}
	s.at = min(s.at+1, s.end)
	s.statement, s.terminated = text.Span{Text: s.Source.Text[first:last], Offset: first}, more
	return s.window.show(append(tokens, lexer.EOFToken(lexer.Position{Offset: last}))), nil
}

// Next implements lexer.Lexer, for readers that look at single tokens.
func (s *Scanner) Next() (lexer.Token, error) {
	if !s.More() {
		return lexer.EOFToken(lexer.Position{Offset: s.at}), nil
	}
	return s.token()
}

// token takes the token that starts where the scanner stands.
func (s *Scanner) token() (lexer.Token, error) {
	rest := s.Source.Text[s.at:s.end]
	kind, n := s.scan(rest)
	if n == 0 {
		return lexer.Token{}, s.Source.Errorf(s.at, "a quote that starts here is not closed on its line")
	}
	token := lexer.Token{Type: kind, Value: rest[:n], Pos: lexer.Position{Offset: s.at}}
	if op := model.Op(kind); op == String || op == Quoted {
		token.Value = s.requote(token.Value, op)
	}
	s.at += n
	return token, nil
}

// skip passes blanks and comments. It stops at a comment that is never closed.
func (s *Scanner) skip() {
	for s.at < s.end {
		rest, closer := s.Source.Text[s.at:s.end], "\n"
		switch c := rest[0]; {
		case c == ' ' || c == '\t' || c == '\n':
			s.at++
			continue
		case c >= utf8.RuneSelf:
			r, n := utf8.DecodeRuneInString(rest)
			if !unicode.IsSpace(r) {
				return
			}
			s.at += n
			continue
		case c == '#' && s.Dialect.HashComments && s.startsLine():
		case c == '/' && s.Dialect.CComments && strings.HasPrefix(rest, "//"):
		case c == '/' && s.Dialect.CComments && strings.HasPrefix(rest, "/*") && strings.Contains(rest[2:], "*/"):
			rest, closer = rest[2:], "*/"
		default:
			return
		}
		_, after, _ := strings.Cut(rest, closer)
		s.at = s.end - len(after)
	}
}

func (s *Scanner) startsLine() bool {
	before := strings.TrimRight(s.Source.Text[:s.at], " \t")
	return before == "" || before[len(before)-1] == '\n'
}

// scan returns the type and length of the first token; the length is zero for an open quote.
func (s *Scanner) scan(rest string) (lexer.TokenType, int) {
	d := s.Dialect
	if n := d.word(rest); n > 0 {
		return s.scanWord(rest, n)
	}
	switch c := rest[0]; {
	case d.opensName(rest):
		return lexer.TokenType(Quoted), d.dotted(rest, d.quoted(rest, d.NameQuotes[1]))
	case strings.IndexByte(d.StringQuotes, c) >= 0:
		return lexer.TokenType(String), d.quoted(rest, c)
	case strings.HasPrefix(rest, ".."):
		return punctuation, 2
	case c == '.' && startsWithDigit(rest[1:]):
		return lexer.TokenType(Number), 1 + d.word(rest[1:])
	}
	kind, n := punctuation, 0
	for i := range d.Operators {
		if o := &d.Operators[i]; o.Text[0] == rest[0] && len(o.Text) > n && strings.HasPrefix(rest, o.Text) {
			kind, n = o.tokenType(), len(o.Text)
		}
	}
	if n == 0 {
		_, n = utf8.DecodeRuneInString(rest)
	}
	return kind, n
}

// scanWord scans a token whose first n bytes are letters and digits.
func (s *Scanner) scanWord(rest string, n int) (lexer.TokenType, int) {
	d := s.Dialect
	if long := s.Scope.longName(rest, n); long > 0 {
		return lexer.TokenType(Name), long
	}
	if startsWithDigit(rest) {
		for n+1 < len(rest) && startsWithDigit(rest[n+1:]) && (rest[n] == '.' || isExponentSign(rest, n)) {
			n += 1 + d.word(rest[n+1:])
		}
		if _, ok := Float(rest[:n]); ok {
			return lexer.TokenType(Number), n
		}
	}
	if whole := d.dotted(rest, n); whole != n {
		return lexer.TokenType(Quoted), whole
	}
	for i := range d.Operators {
		if o := &d.Operators[i]; o.Text[0]|0x20 == rest[0]|0x20 && strings.EqualFold(o.Text, rest[:n]) {
			return o.tokenType(), n
		}
	}
	return lexer.TokenType(Name), n
}

func (o *Operator) tokenType() lexer.TokenType {
	return lexer.TokenType(o.Level)<<8 | lexer.TokenType(o.Op)
}

func startsWithDigit(s string) bool { return s != "" && '0' <= s[0] && s[0] <= '9' }

func isExponentSign(s string, i int) bool {
	return (s[i] == '-' || s[i] == '+') && s[i-1]|0x20 == 'e' && strings.Trim(s[:i-1], "0123456789.") == ""
}

// requote returns what a quoted token stands for, between one pair of quotes.
func (s *Scanner) requote(token string, op model.Op) string {
	d := s.Dialect
	if op == Quoted && d.Dotted {
		return `"` + strings.ReplaceAll(token, d.NameQuotes[:1], "") + `"`
	}
	if !d.Escapes || !strings.Contains(token, `\`) {
		return token
	}
	plain := make([]byte, 0, len(token))
	for i := 0; i < len(token); i++ {
		if d.escapes(token, i, token[len(token)-1]) {
			i++
		}
		plain = append(plain, token[i])
	}
	return string(plain)
}
