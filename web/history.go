package web

import (
	"slices"
	"strings"
	"time"

	"github.com/covary/covary"
	"github.com/covary/covary/report"
)

// history follows the size of the suite while it shrinks.
type history struct {
	start, sent time.Time
	rows, bound []report.Point
	send        func(event)
}

func (h *history) note(p covary.Progress) {
	const interval = 100 * time.Millisecond
	if p.Shrinking {
		h.record(p.Rows, p.LowerBound)
	}
	if time.Since(h.sent) >= interval {
		h.sent = time.Now()
		h.send(event{Progress: &progress{p.Shrinking, p.Built, p.Rows, p.LowerBound, h.chart()}})
	}
}

func (h *history) record(rows, bound int) {
	now := float64(time.Since(h.start).Microseconds()) / 1000
	extend := func(line []report.Point, y float64) []report.Point {
		switch n := len(line); {
		case n >= 2 && line[n-1].Y == line[n-2].Y:
			line[n-1].X = now // a level stretch needs only its ends
		case n >= 1:
			line = append(line, report.Point{X: now, Y: line[n-1].Y})
		}
		if len(line) == 0 || line[len(line)-1].Y != y {
			line = append(line, report.Point{X: now, Y: y})
		}
		return line
	}
	h.rows, h.bound = extend(h.rows, float64(rows)), extend(h.bound, float64(bound))
}

func (h *history) finish(r *covary.Result) string {
	h.record(len(r.Rows), r.LowerBound)
	return h.chart()
}

// chart returns HTML, or nothing until there is a line to draw.
func (h *history) chart() string {
	if len(h.rows) < 2 {
		return ""
	}
	unit, milliseconds := "milliseconds", 1.0
	if h.rows[len(h.rows)-1].X > 5000 {
		unit, milliseconds = "seconds", 1000
	}
	series := func(name string, line []report.Point) report.Series {
		line = slices.Clone(line)
		for i := range line {
			line[i].X /= milliseconds
		}
		return report.Series{Name: name, Points: line}
	}
	var html strings.Builder
	page := report.NewFragment(&html)
	page.LineChart(report.LineChart{
		X: report.Axis{Label: unit}, Y: report.Axis{Label: "rows"},
		Series: []report.Series{series("best suite so far", h.rows), series("lower bound", h.bound)},
	})
	page.Close()
	return html.String()
}
