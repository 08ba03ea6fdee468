package table

import (
	"cmp"

	"github.com/covary/covary/model"
)

// pictText is tab-separated, without quoting. A free cell is empty, as in PICT's seed files.
func pictText(s Suite) layout {
	l := plain(s, func(b []byte, column int, text string) []byte {
		if column > 0 {
			b = append(b, '\t')
		}
		return append(b, text...)
	})
	l.head = l.header(s)
	l.value = func(b []byte, at model.Setting, name string) []byte {
		if s.Model.Params[at.Param].Values[at.Value].Role == model.Invalid {
			name = cmp.Or(s.NegativePrefix, "~") + name
		}
		return l.extra(b, at.Param, name)
	}
	marked := l.free
	l.free = func(b []byte, p int) ([]byte, error) {
		if hasValue(&s.Model.Params[p], "") {
			return marked(b, p)
		}
		return l.extra(b, p, ""), nil
	}
	return l
}

func pictJSON(s Suite) layout {
	names := s.names()
	l := plain(s, func(b []byte, column int, text string) []byte {
		if column > 0 {
			b = append(b, ',')
		}
		b = appendJSON(append(b, "\n    {\n      \"key\": "...), names[column])
		b = appendJSON(append(b, ",\n      \"value\": "...), text)
		return append(b, "\n    }"...)
	})
	l.end = "\n  ]"
	return listed(l, "[", "\n  [", "\n]\n")
}
