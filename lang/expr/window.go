package expr

import "github.com/alecthomas/participle/v2/lexer"

// window is one PeekingLexer that serves statement after statement. Building
// one for each was half the time of parsing, so the tokens are written over
// the slice that its Range method exposes.
type window struct {
	peeker *lexer.PeekingLexer
	start  lexer.Checkpoint
	tokens []lexer.Token // the peeker's own
}

// show returns a lexer at the first of the tokens, whose last is EOF.
func (w *window) show(tokens []lexer.Token) *lexer.PeekingLexer {
	if len(tokens) > len(w.tokens) {
		room := blanks(len(tokens) + len(tokens)/4)
		size := lexer.RawCursor(room)
		w.peeker, _ = lexer.Upgrade(&room) // blanks never fails
		w.start, w.tokens = w.peeker.MakeCheckpoint(), w.peeker.Range(0, size)[:size:size]
	}
	copy(w.tokens, tokens)
	w.peeker.LoadCheckpoint(w.start)
	return w.peeker
}

// blanks is a lexer of so many empty tokens.
type blanks int

func (b *blanks) Next() (lexer.Token, error) {
	if *b--; *b < 0 {
		return lexer.EOFToken(lexer.Position{}), nil
	}
	return lexer.Token{}, nil
}
