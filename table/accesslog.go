package table

import (
	"strings"
	"time"

	"github.com/covary/covary/model"
)

// An access log reads as a table with a row for each request, and these columns.
const (
	logClient = iota
	logTime
	logRequest
	logAgent
	logColumns
)

const logTimeLayout = "02/Jan/2006:15:04:05 -0700"

// IsAccessLog reports whether the file is a web server's log; see Sessions.
func (r *Reader) IsAccessLog() bool { return r.log }

func isAccessLog(lines []string) bool {
	for _, line := range lines {
		if line = strings.TrimSpace(line); line != "" {
			cells, ok := parseLogLine(line)
			if ok {
				_, err := time.Parse(logTimeLayout, cells[logTime])
				ok = err == nil
			}
			return ok
		}
	}
	return false
}

// parseLogLine reads the common format, which the combined one follows with "referrer" "agent":
//
//	client identity user [time] "request" status size
func parseLogLine(line string) (cells [logColumns]string, ok bool) {
	who, rest, _ := strings.Cut(line, " [")
	if strings.Count(who, " ") < 2 {
		return cells, false
	}
	cells[logClient], _, _ = strings.Cut(who, " ")
	cells[logTime], rest, _ = strings.Cut(rest, "] ")
	if cells[logRequest], rest, ok = cutQuoted(rest); !ok {
		return cells, false
	}
	if referrer := strings.IndexByte(rest, '"'); referrer >= 0 {
		_, rest, _ = cutQuoted(rest[referrer:])
		cells[logAgent], _, _ = cutQuoted(strings.TrimLeft(rest, " "))
	}
	return cells, true
}

// cutQuoted takes off a text in quotes, in which a backslash escapes the next byte.
func cutQuoted(s string) (quoted, rest string, ok bool) {
	for i := 1; i < len(s) && s[0] == '"'; i++ {
		switch s[i] {
		case '\\':
			i++
		case '"':
			return s[1:i], s[i+1:], true
		}
	}
	return "", "", false
}

func (r *Reader) readAccessLog(l *lines) error {
	r.log, r.blanks, r.Header = true, false, []string{logClient: "client", logTime: "time", logRequest: "request", logAgent: "agent"}
	var cells [logColumns]string
	r.source = func() (record, error) {
		line, err := l.next()
		if line = strings.TrimSpace(line); err != nil || line == "" {
			return record{}, err
		}
		var ok bool
		if cells, ok = parseLogLine(line); !ok {
			err = &model.Diagnostic{Pos: l.pos(), Source: line, Message: "this line is not in the common or combined log format"}
		}
		return record{cells: cells[:], pos: l.pos(), line: line}, err
	}
	return nil
}
