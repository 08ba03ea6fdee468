package acts

import (
	"strings"

	"github.com/covary/covary/internal/text"
	"github.com/covary/covary/lang/expr"
	"github.com/covary/covary/lang/function"
	"github.com/covary/covary/model"
)

// item is one entry of a value list.
type item struct {
	text.Span
	base, invalid, quoted bool
}

// items splits a value list at commas, and at the semicolon that invalid values follow.
func (r *reader) items(items []item, list text.Span) ([]item, error) {
	start, inQuotes, invalid := 0, false, false
	for i := 0; i <= len(list.Text); i++ {
		if i < len(list.Text) {
			if i == start && r.functions != nil {
				i += max(function.CallLength(list.Text[i:])-1, 0)
			}
			c := list.Text[i]
			if c == '"' && (inQuotes || strings.Trim(list.Text[start:i], "[ \t") == "") {
				inQuotes = !inQuotes
			}
			if inQuotes || c != ',' && c != ';' {
				continue
			}
		}
		it := item{Span: list.Slice(start, i), invalid: invalid}
		if inQuotes {
			return nil, r.Source.Errorf(it.Offset, `this " is never closed`)
		}
		if start = i + 1; i < len(list.Text) && list.Text[i] == ';' {
			if invalid && list.From(start).Text != "" {
				return nil, r.hinted(list.Offset+i, "commas separate values; one semicolon starts the invalid ones", "a second semicolon")
			}
			invalid = true
		}
		it.base = it.strip('[', ']')
		if it.quoted = it.strip('"', '"'); it.quoted || it.Text != "" {
			items = append(items, it)
		}
		if len(items) > model.MaxValues {
			return nil, model.Limitf(r.Source.Pos(list.Offset), "this parameter has more than %d values; list those that matter", model.MaxValues)
		}
		if strings.Contains(it.Text, " -- ") && !it.quoted {
			r.Warnf(it.Offset, "%q is all one value: a comment needs a line of its own", it.Text)
		}
	}
	return items, nil
}

// strip takes off a pair of brackets or quotes, if they are there.
func (it *item) strip(opener, closer byte) bool {
	n := len(it.Text)
	if n < 2 || it.Text[0] != opener || it.Text[n-1] != closer {
		return false
	}
	if opener == '"' {
		it.Span = text.Span{Text: it.Text[1 : n-1], Offset: it.Offset + 1}
	} else {
		it.Span = it.Slice(1, n-1)
	}
	return true
}

// bounds reads an integer, or a range such as 1..5.
func (it *item) bounds() (first, last int64, ok bool) {
	low, high, isRange := it.Cut("..")
	if first, ok = expr.Integer(low.Text); !ok || !isRange {
		return first, first, ok
	}
	last, ok = expr.Integer(high.Text)
	return first, last, ok
}
