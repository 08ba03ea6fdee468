package report

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"github.com/covary/covary/cover"
	"github.com/covary/covary/internal/text"
	"github.com/covary/covary/model"
)

const barWidth = 25 // characters

// bar is empty only for nothing, and full only for all.
func bar(share float64) string {
	filled := int(share * barWidth)
	if share > 0 {
		filled = max(filled, 1)
	}
	return strings.Repeat("█", filled) + strings.Repeat("░", barWidth-filled)
}

type textPage struct{ *bufio.Writer }

func (p textPage) printf(format string, args ...any) { fmt.Fprintf(p, format, args...) }

func (p textPage) bar(label string, share float64, remark string) {
	p.printf("%s\n", strings.TrimRight(fmt.Sprintf("  %-14s %s %7s  %s", label, bar(share), Percent(share), remark), " "))
}

func (p textPage) more(shown int, total int64) {
	if total > int64(shown) {
		p.printf("  and %s more\n", Grouped(total-int64(shown)))
	}
}

func measureText(w io.Writer, m *Measurement) error {
	p := textPage{bufio.NewWriter(w)}
	invalid, total := m.InvalidRows(m.List)
	p.printf("%s, %s, %s\n", text.Counted(len(m.Suite.Rows), "row"), text.Counted(len(m.Params), "parameter"), text.Counted(total, "invalid row"))
	for _, note := range m.Notes {
		p.printf("%s\n", note)
	}
	for _, c := range m.Strengths {
		p.coverage(c)
	}
	if total > 0 {
		p.printf("\nInvalid rows, which earn nothing\n")
		for _, row := range invalid {
			p.printf("  %s\n", model.Errorf(row.Pos, "row %d %s", row.Row+1, row.Reason))
		}
		p.more(len(invalid), int64(total))
	}
	if c := m.firstGap(); c != nil {
		p.gap(m, c)
	}
	return p.Flush()
}

func (p textPage) coverage(c *cover.Coverage) {
	p.printf("\n%s coverage\n", wayName(c))
	p.bar("total", c.Total(), Grouped(c.Covered())+" of "+Grouped(c.Possible)+" possible combinations")
	p.bar("simple", c.Simple(), Grouped(c.Reaching[cover.Levels])+" of "+Grouped(c.Reaching[0])+" sets of parameters are fully covered")
	p.bar("minimum", c.Minimum, "of the worst set")
	for _, percent := range []int{90, 75, 50, 25} {
		if level := percent * cover.Levels / 100; c.Reaching[level] < c.Reaching[0] {
			p.bar(fmt.Sprintf("sets at %d%%+", percent), c.Curve(level), "")
		}
	}
	// Coverage rises fastest at the start, so the marks are a quarter of the rows, a quarter of that, and so on.
	shares, rows := growth(c), len(c.Gains)
	for _, shift := range []int{6, 4, 2, 1} {
		if n := rows >> shift; n > 0 {
			p.bar("by row "+Grouped(n), shares[n], "")
		}
	}
	if n := idle(c); n > 0 {
		p.printf("  rows that add nothing to those above: %s\n", Grouped(n))
	}
}

func (p textPage) gap(m *Measurement, c *cover.Coverage) {
	const worst = 5
	p.printf("\nParameters that lack most %s combinations\n", wayName(c))
	for _, param := range c.Lacking(worst) {
		count := c.ByParam[param]
		p.printf("  %s: %s of %s missing\n", m.Suite.Model.Params[param].Name, Grouped(count.Missing), Grouped(count.Possible))
	}
	p.printf("\nMissing %s combinations\n", wayName(c))
	for _, tuple := range c.Examples {
		p.printf("  %s\n", m.Suite.Model.Describe(tuple))
	}
	p.more(len(c.Examples), c.Missing)
	if len(m.Commands) > 0 {
		p.printf("\nTo close the gap\n  %s\n", strings.Join(m.Commands, "\n  "))
	}
}
