package expr

import "github.com/alecthomas/participle/v2"

// Whole reads the next statement as a single Node or Atom, and reports whether
// it is one. If not, the scanner stays put, so that a Grammar can read it or say
// what is wrong. It saves a Grammar's reflection on the bulk of a large model.
func (s *Scanner) Whole(into participle.Parseable) bool {
	start := s.at
	if tokens, err := s.load(); err == nil && into.Parse(tokens) == nil && tokens.Peek().EOF() {
		return true
	}
	s.at = start
	return false
}
