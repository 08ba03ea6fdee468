package lang

import "github.com/covary/covary/internal/text"

// Detect returns the name of the format that Read takes decoded text for, or "" if there is none.
func Detect(content string) string {
	f, _ := choose(&text.Source{Text: content}, "")
	return f.name
}
