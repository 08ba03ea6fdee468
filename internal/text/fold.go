package text

import (
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Even composes accents, trims, and makes every run of blanks of any kind one
// space, so that texts that look alike are equal.
func Even(s string) string {
	for i := range len(s) {
		if s[i] <= ' ' || s[i] >= utf8.RuneSelf {
			return norm.NFC.String(strings.Join(strings.Fields(s), " "))
		}
	}
	return s
}

// Fold is Even without letter case.
func Fold(s string) string { return strings.ToLower(Even(s)) }
