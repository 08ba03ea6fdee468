// Package text holds what all readers of users' files share: decoding, places
// in a file, and guesses at misspelt names.
package text

import (
	"bytes"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/covary/covary/model"
)

// Decode returns the text of a file in UTF-8, or in UTF-16 with a byte-order
// mark. The result has no mark, and its lines end with "\n".
func Decode(name string, data []byte) (string, error) {
	var decoded strings.Builder
	decoded.Grow(len(data))
	if _, err := io.Copy(&decoded, transform.NewReader(bytes.NewReader(data), unicode.BOMOverride(transform.Nop))); err != nil {
		return "", model.Errorf(model.Pos{File: name}, "cannot decode the file: %v", err)
	}
	s := strings.ReplaceAll(strings.ReplaceAll(decoded.String(), "\r\n", "\n"), "\r", "\n")
	if at := firstNonText(s); at >= 0 {
		d := model.Errorf((&Source{Name: name, Text: s}).Pos(at), "byte 0x%02X is not UTF-8 text", s[at])
		d.Hint = "save the file as UTF-8"
		return "", d
	}
	return s, nil
}

// firstNonText returns the offset of the first NUL or malformed character, or -1.
func firstNonText(s string) int {
	if utf8.ValidString(s) {
		return strings.IndexByte(s, 0)
	}
	for i, r := range s {
		if r == 0 || r == utf8.RuneError && !strings.HasPrefix(s[i:], string(utf8.RuneError)) {
			return i
		}
	}
	return -1
}
