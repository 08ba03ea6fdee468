package web

import (
	"slices"
	"strings"

	"github.com/covary/covary"
	"github.com/covary/covary/locate"
	"github.com/covary/covary/table"
)

// results has a letter for each row of a suite. Rows past its end have no result.
type results string

const (
	unmarked = '-'
	passed   = 'p'
	failed   = 'f'
	flaky    = 'k' // only a file can say so
)

func (rs results) at(row int) byte {
	if row >= len(rs) {
		return unmarked
	}
	return rs[row]
}

func (rs results) any() bool { return strings.Trim(string(rs), string(unmarked)) != "" }

// column returns the results as a RESULTS file has them.
func (rs results) column(s table.Suite) table.Column {
	words := map[byte]string{passed: "pass", failed: "fail", flaky: "flaky"}
	cells := make([]string, len(s.Rows))
	for r := range cells {
		cells[r] = words[rs.at(r)]
	}
	return table.Column{Name: locate.ColumnName(s.Model, "result"), Cells: cells}
}

// carried returns the results that still hold after an extension: a row that it changed is another test.
func (rs results) carried(before, after []covary.Row) results {
	kept := make([]byte, len(before))
	for r := range kept {
		if kept[r] = rs.at(r); !slices.Equal(before[r], after[r]) {
			kept[r] = unmarked
		}
	}
	return results(kept)
}

// takeResults takes the result column out of a suite, if it has one.
func takeResults(b *table.Bound) (results, error) {
	name := locate.ColumnName(b.Model, "result")
	at := slices.IndexFunc(b.Extra, func(c table.Column) bool { return strings.EqualFold(c.Name, name) })
	if at < 0 {
		return "", nil
	}
	marks := make([]byte, len(b.Rows))
	for r, cell := range b.Extra[at].Cells {
		result, given, err := locate.ParseResult(b.Places[r], cell)
		if err != nil {
			return "", err
		}
		if marks[r] = unmarked; given {
			marks[r] = [...]byte{locate.Pass: passed, locate.Fail: failed, locate.Flaky: flaky}[result]
		}
	}
	b.Extra = slices.Delete(b.Extra, at, at+1)
	return results(marks), nil
}
