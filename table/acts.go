package table

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/covary/covary/model"
)

// Scripts depend on these, blanks included.
const (
	actsTitle        = "# ACTS Test Suite Generation:"
	actsDontCare     = "(don't care)"
	actsNumberColumn = "Test Case No."
	actsHeadingLines = 6
)

func actsHeading(s Suite, free string) string {
	date, most := "", 0
	if !s.Date.IsZero() {
		date = s.Date.Format("Mon Jan 02 15:04:05 MST 2006")
	}
	for _, p := range s.Model.Params {
		most = max(most, len(slices.DeleteFunc(slices.Clone(p.Values), func(v model.Value) bool { return v.Role == model.Invalid })))
	}
	return fmt.Sprintf("%s %s\n#  %s represents don't care value \n# Degree of interaction coverage: %d\n"+
		"# Number of parameters: %d\n# Maximum number of values per parameter: %d\n# Number of configurations: %d\n",
		actsTitle, date, free, s.Strength, len(s.Model.Params), most, len(s.Rows))
}

// asWritten returns a value's place and spelling in the model file; ACTS keeps both for a boolean.
func asWritten(p *model.Param, value int, name string) (int, string) {
	for i, written := range p.Written {
		if v, ok := boolean(written); ok && v == value {
			return i, written
		}
	}
	return value, name
}

// spelt makes a layout write booleans as the model file does.
func spelt(l layout, m *model.Model) layout {
	value := l.value
	l.value = func(b []byte, at model.Setting, name string) []byte {
		_, name = asWritten(&m.Params[at.Param], at.Value, name)
		return value(b, at, name)
	}
	return l
}

func actsCSV(s Suite) layout {
	l := spelt(delimited(s, ','), s.Model)
	l.head = actsHeading(s, "'*'") + l.head
	return l
}

func actsNumeric(s Suite) layout {
	return layout{
		head: actsHeading(s, "'*'"),
		end:  "\n",
		value: func(b []byte, at model.Setting, _ string) []byte {
			position, _ := asWritten(&s.Model.Params[at.Param], at.Value, "")
			return append(strconv.AppendInt(b, int64(position), 10), ' ')
		},
		free: func(b []byte, _ int) ([]byte, error) { return append(b, "* "...), nil },
	}
}

func actsNist(s Suite) layout {
	names := s.names()
	l := plain(s, func(b []byte, column int, text string) []byte {
		return fmt.Appendf(b, "%d = %s=%s\n", column+1, names[column], text)
	})
	l.head = actsHeading(s, `"`+actsDontCare+`"`) + "------------Test Cases--------------\n\n"
	l.begin = func(b []byte, row int) []byte { return fmt.Appendf(b, "Configuration #%d:\n\n", row+1) }
	l.free = func(b []byte, p int) ([]byte, error) { return fmt.Appendf(b, "%d = %s\n", p+1, actsDontCare), nil }
	l.end = "\n-------------------------------------\n\n"
	return spelt(l, s.Model)
}

// actsBody returns the first line below ACTS's heading, or "" if there is no such heading.
func actsBody(lines []string) (line string, headed bool) {
	for _, line := range lines {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			return line, headed
		}
		headed = headed || strings.HasPrefix(line, actsTitle)
	}
	return "", headed
}

func isNist(lines []string) bool {
	line, _ := actsBody(lines)
	return strings.HasPrefix(line, "---") && strings.Trim(line, "-") == "Test Cases"
}

func isNumeric(lines []string) bool {
	line, headed := actsBody(lines)
	return headed && strings.Trim(line, "0123456789* ") == ""
}

// readNumeric reads positions of values. With a model it gives the values themselves.
func (r *Reader) readNumeric(l *lines) error {
	first, _ := actsBody(l.ahead)
	r.Header = r.positionalNames(len(strings.Fields(first)))
	m := r.opts.Model
	r.source = func() (record, error) {
		line, err := l.next()
		row := record{cells: strings.Fields(line), pos: l.pos(), line: strings.TrimSpace(line)}
		if line = row.line; line == "" || line[0] == '#' {
			return record{sliced: true}, err
		}
		if m == nil || len(row.cells) != len(m.Params) {
			return row, nil
		}
		for p, cell := range row.cells {
			if row.cells[p], err = valueAt(&m.Params[p], cell); err != nil {
				return row, &model.Diagnostic{Pos: row.pos, Message: err.Error(), Source: line}
			}
		}
		return row, nil
	}
	return nil
}

func valueAt(p *model.Param, position string) (string, error) {
	switch v, err := strconv.Atoi(position); {
	case position == "*":
		return freeMark(p)
	case err != nil || v < 0 || v >= len(p.Values):
		return "", fmt.Errorf("%q is not the position of a value of %s, which has %d", position, p.Name, len(p.Values))
	case v < len(p.Written):
		return p.Written[v], nil
	default:
		return p.Values[v].Text, nil
	}
}

// readNist reads blocks that start "Configuration #1:" and have lines "2 = name=value".
func (r *Reader) readNist(l *lines) error {
	var next model.Pos // of the block whose first line has been read
	return r.startNamed(func() (record, error) {
		row := record{pos: next}
		for {
			line, err := l.next()
			if err == io.EOF && row.pos.Line > 0 {
				next = model.Pos{}
				return row, nil
			} else if err != nil {
				return row, err
			}
			switch trimmed := strings.TrimSpace(line); {
			case trimmed == "" || trimmed[0] == '#' || trimmed[0] == '-':
			case strings.HasPrefix(trimmed, "Configuration #"):
				if next = l.pos(); row.pos.Line > 0 {
					return row, nil
				}
				row.pos = next
			default:
				_, setting, ok := strings.Cut(line, " = ")
				name, value, named := r.cutSetting(setting)
				if !ok || row.pos.Line == 0 || !named && strings.TrimSpace(setting) != actsDontCare {
					return row, &model.Diagnostic{Pos: l.pos(), Message: "expected a line such as 1 = name=value in a configuration", Source: line}
				}
				if named {
					if err := r.set(&row, name, value); err != nil {
						return row, err
					}
				}
			}
		}
	})
}

// cutSetting splits "name=value" at the last sign that ends a parameter's name, or else the first.
func (r *Reader) cutSetting(setting string) (name, value string, ok bool) {
	for at := len(setting); at > 0 && r.matcher != nil; {
		if at = strings.LastIndexByte(setting[:at], '='); at > 0 {
			if _, known := r.matcher.Param(setting[:at]); known {
				return setting[:at], setting[at+1:], true
			}
		}
	}
	return strings.Cut(setting, "=")
}
