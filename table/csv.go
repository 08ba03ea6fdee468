package table

import "strings"

// delimited is CSV with any separator.
func delimited(s Suite, separator byte) layout {
	l := plain(s, func(b []byte, column int, text string) []byte {
		if column > 0 {
			b = append(b, separator)
		}
		return appendField(b, text, column == 0)
	})
	l.head = l.header(s)
	return l
}

// appendField quotes whatever a reader might take for a separator, padding, a
// comment or an empty line.
func appendField(b []byte, text string, first bool) []byte {
	if !strings.ContainsAny(text, ",;\t\"\r\n") && text == strings.TrimSpace(text) && !(first && (text == "" || text[0] == '#')) {
		return append(b, text...)
	}
	return append(b, `"`+strings.ReplaceAll(text, `"`, `""`)+`"`...)
}
