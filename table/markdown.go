package table

import (
	"fmt"
	"html"
	"slices"
	"strings"
	"unicode"

	"github.com/covary/covary/model"
)

const markdownSigns = "\\|*_`<>[]&~$"

func markdown(s Suite) layout {
	l := plain(s, func(b []byte, _ int, text string) []byte {
		b = append(b, "| "...)
		last := len(strings.TrimRightFunc(text, unicode.IsSpace))
		for i, c := range text {
			switch {
			case unicode.IsSpace(c) && (c != ' ' || i == 0 || i >= last):
				b = fmt.Appendf(b, "&#%d;", c)
			case strings.ContainsRune(markdownSigns, c) && !(c == '_' && insideWord(text, i)):
				b = append(b, '\\', byte(c))
			default:
				b = append(b, string(c)...)
			}
		}
		return append(b, ' ')
	})
	l.end = "|\n"
	l.head = l.header(s) + strings.Repeat("| --- ", len(s.Model.Params)+len(s.Extra)) + l.end
	return l
}

// insideWord reports whether the byte at i lies between letters or digits, where an underscore means nothing.
func insideWord(text string, i int) bool {
	word := func(c byte) bool { return c < 0x80 && (unicode.IsLetter(rune(c)) || unicode.IsDigit(rune(c))) }
	return i > 0 && i+1 < len(text) && word(text[i-1]) && word(text[i+1])
}

// isRule reports whether a line is the one that underlines a table's header.
func isRule(line string) bool {
	return strings.Trim(line, "|-: \t") == "" && strings.Contains(line, "|") && strings.Count(line, "-") > 1
}

func isMarkdown(lines []string) bool {
	at := slices.IndexFunc(lines, isRule)
	return at > 0 && strings.Contains(lines[at-1], "|")
}

// readMarkdown reads the lines that hold a bar, from the first header on.
func (r *Reader) readMarkdown(l *lines) error {
	above := slices.IndexFunc(l.ahead, isRule) - 1
	l.ahead[above+1] = ""
	l.ahead, l.number = l.ahead[above:], int32(above)
	var cells []string
	return r.start(func() (record, error) {
		for {
			line, err := l.next()
			if err != nil || strings.Contains(line, "|") {
				cells = splitMarkdown(cells[:0], line)
				return record{cells: cells, pos: l.pos(), line: line}, err
			}
			if strings.TrimSpace(line) != "" {
				r.Notes = append(r.Notes, *model.Errorf(l.pos(), "this line is no part of the table, and was skipped"))
			}
		}
	})
}

func splitMarkdown(cells []string, line string) []string {
	line = strings.TrimPrefix(strings.TrimSpace(line), "|")
	for start, i := 0, 0; start < len(line); i++ {
		if i < len(line)-1 && line[i] == '\\' {
			i++
		} else if i == len(line) || line[i] == '|' {
			cells, start = append(cells, unescapeMarkdown(strings.TrimSpace(line[start:i]))), i+1
		}
	}
	if len(cells) == 0 {
		return append(cells, "")
	}
	return cells
}

func unescapeMarkdown(cell string) string {
	if !strings.ContainsAny(cell, `\&`) {
		return cell
	}
	var b strings.Builder
	for {
		before, after, found := strings.Cut(cell, `\`)
		b.WriteString(html.UnescapeString(before))
		switch cell = after; {
		case !found:
			return b.String()
		case after != "" && strings.IndexByte(markdownSigns, after[0]) >= 0:
			b.WriteByte(after[0])
			cell = after[1:]
		default:
			b.WriteByte('\\')
		}
	}
}
