package table

import (
	"cmp"

	"github.com/covary/covary/model"
)

// openMark is what PICT writes for an expected result that the constraints leave open.
const openMark = "?"

func isOpen(p *model.Param, cell string) bool {
	return p.Output && cell == openMark && !hasValue(p, openMark)
}

// markOpen makes a layout write openMark in the free cells of output parameters.
func markOpen(l layout, m *model.Model) layout {
	free := l.free
	l.free = func(b []byte, p int) ([]byte, error) {
		if isOpen(&m.Params[p], openMark) {
			return l.extra(b, p, openMark), nil
		}
		return free(b, p)
	}
	return l
}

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
	return markOpen(l, s.Model)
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
	return listed(markOpen(l, s.Model), "[", "\n  [", "\n]\n")
}
