package report

import (
	"cmp"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/covary/covary/cover"
	"github.com/covary/covary/model"
	"github.com/covary/covary/table"
)

// Measurement is what a suite covers, with all that a report says about it.
type Measurement struct {
	*cover.Measures
	Suite  *table.Bound
	Params []int    // those measured
	Heat   *HeatMap // of the missing pairs; may be nil
	List   int      // how many invalid rows to show
	Notes  []string
	// Commands close the gap. The report ends with them, if anything is missing.
	Commands []string
}

// MeasureFormat returns the format with this name or, without a name, the one for a file's extension.
func MeasureFormat(name, path string) (string, error) {
	if name == "" && strings.EqualFold(filepath.Ext(path), ".svg") {
		return "", model.Errorf(model.Pos{File: path}, "there are several pictures; name a folder for them with --svg")
	}
	if format, err := LintFormat(name, path); err == nil && format != "sarif" {
		return format, nil
	}
	return "", model.Errorf(model.Pos{}, "unknown report format %q; want text, json or html", cmp.Or(name, "sarif"))
}

// Measure writes a coverage report as text, json or html. Empty means text.
func Measure(w io.Writer, m *Measurement, format string) error {
	format, err := MeasureFormat(format, "")
	switch format {
	case "text":
		return measureText(w, m)
	case "json":
		return measureJSON(w, m)
	case "html":
		p := NewPage(w, "Coverage report: "+m.name())
		p.Measurement(m)
		return p.Close()
	}
	return err
}

func (m *Measurement) name() string {
	if len(m.Suite.Places) > 0 && m.Suite.Places[0].File != "" {
		return filepath.Base(m.Suite.Places[0].File)
	}
	return cmp.Or(m.Suite.Model.Name, "tests")
}

// InvalidRow is a row that earns nothing.
type InvalidRow struct {
	Row    int // from 0
	Pos    model.Pos
	Reason string // follows "row 7"
}

// InvalidRows returns the first n rows that break a constraint or hold an unknown value, and their full number.
func (m *Measurement) InvalidRows(n int) (rows []InvalidRow, total int) {
	s := m.Suite
	for i, cell := range s.Unknown {
		if i > 0 && s.Unknown[i-1].Row == cell.Row {
			continue
		}
		if total++; total <= n {
			reason := fmt.Sprintf("holds %q, which is not a value of %s", cell.Text, s.Model.Params[cell.Param].Name)
			rows = append(rows, InvalidRow{cell.Row, s.Places[cell.Row], reason})
		}
	}
	for _, f := range m.Faults[:min(len(m.Faults), n)] {
		rows = append(rows, InvalidRow{f.Row, s.Places[f.Row], f.Explain(s.Model)})
	}
	slices.SortFunc(rows, func(a, b InvalidRow) int { return a.Row - b.Row })
	return rows[:min(len(rows), n)], total + len(m.Faults)
}

// Complete reports whether nothing is missing at any strength.
func (m *Measurement) Complete() bool { return m.firstGap() == nil }

// firstGap returns the lowest strength at which something is missing, or nil.
// What the higher ones lack mostly follows from it.
func (m *Measurement) firstGap() *cover.Coverage {
	for _, c := range m.Strengths {
		if c.Missing > 0 {
			return c
		}
	}
	return nil
}

// growth returns, for no rows and then after each, the share that is covered.
func growth(c *cover.Coverage) []float64 {
	shares, so := make([]float64, 0, len(c.Gains)+1), cover.Count{Possible: c.Possible, Missing: c.Possible}
	shares = append(shares, so.Total())
	for _, gain := range c.Gains {
		so.Missing -= gain
		shares = append(shares, so.Total())
	}
	return shares
}

// idle counts the rows that add nothing to those above them.
func idle(c *cover.Coverage) (n int) {
	for _, gain := range c.Gains {
		if gain == 0 {
			n++
		}
	}
	return n
}

func wayName(c *cover.Coverage) string { return fmt.Sprintf("%d-way", c.Strength) }
