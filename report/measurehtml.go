package report

import (
	"strconv"

	"github.com/covary/covary/cover"
)

// Measurement writes a coverage report.
func (p *Page) Measurement(m *Measurement) {
	invalid, total := m.InvalidRows(m.List)
	figures := []Figure{{Grouped(len(m.Suite.Rows)), "rows"}, {Grouped(len(m.Params)), "parameters"}, {Grouped(total), "invalid rows"}}
	var measures [][]string
	for _, c := range m.Strengths {
		figures = append(figures, Figure{Percent(c.Total()), wayName(c) + " coverage"})
		measures = append(measures, []string{
			wayName(c), Grouped(c.Covered()), Grouped(c.Possible), Percent(c.Total()), Percent(c.Simple()), Percent(c.Minimum), Grouped(idle(c)),
		})
	}
	p.Figures(figures...)
	for _, note := range m.Notes {
		p.Note(note)
	}
	p.Heading("Measures")
	p.Table([]string{"Strength", "Covered", "Possible", "Total", "Simple", "Minimum", "Rows that add nothing"}, measures)
	p.Note("Total is the share of the possible combinations that some valid row holds. Simple is the share of the sets " +
		"of t parameters that are fully covered. Minimum is the coverage of the worst set.")
	for _, picture := range m.Pictures() {
		p.Heading(picture.title)
		picture.draw(p)
	}
	if total > 0 {
		var rows [][]string
		for _, row := range invalid {
			rows = append(rows, []string{strconv.Itoa(row.Row + 1), row.Pos.String(), row.Reason})
		}
		p.Heading("Invalid rows, which earn nothing")
		p.Table([]string{"Row", "Place", "Fault"}, rows)
		p.more(len(rows), int64(total))
	}
	if c := m.firstGap(); c != nil {
		p.gap(m, c)
	}
}

func (p *Page) more(shown int, total int64) {
	if total > int64(shown) {
		p.Note("And " + Grouped(total-int64(shown)) + " more.")
	}
}

func (p *Page) gap(m *Measurement, c *cover.Coverage) {
	const worst = 15
	var lacking, missing [][]string
	for _, param := range c.Lacking(worst) {
		count := c.ByParam[param]
		lacking = append(lacking, []string{m.Suite.Model.Params[param].Name, Grouped(count.Missing), Grouped(count.Possible), Percent(count.Total())})
	}
	p.Heading("Parameters that lack most " + wayName(c) + " combinations")
	p.Table([]string{"Parameter", "Missing", "Possible", "Coverage"}, lacking)
	for _, tuple := range c.Examples {
		missing = append(missing, []string{m.Suite.Model.Describe(tuple)})
	}
	p.Heading("Missing " + wayName(c) + " combinations")
	p.Table([]string{"Combination"}, missing)
	p.more(len(missing), c.Missing)
	if len(m.Commands) > 0 {
		p.Heading("To close the gap")
		for _, command := range m.Commands {
			p.Printf("<p><code>%s</code></p>\n", command)
		}
	}
}

// Pictures returns the coverage curve, the coverage row by row and, if there is one, the heat map.
func (m *Measurement) Pictures() []Picture {
	pictures := []Picture{
		{"coverage", "Coverage curve", func(p *Page) { p.LineChart(m.curves()) }},
		{"rows", "Coverage row by row", func(p *Page) { p.LineChart(m.growths()) }},
	}
	if m.Heat != nil && len(m.Params) > 1 {
		pictures = append(pictures, Picture{"pairs", "Missing pairs", func(p *Page) { p.HeatMap(m.Heat, "pairs missing") }})
	}
	return pictures
}

// curves draws the sets of parameters side by side, the best covered first.
func (m *Measurement) curves() LineChart {
	chart := LineChart{X: Axis{"Sets of parameters with at least that coverage", true}, Y: Axis{"Coverage", true}}
	for _, c := range m.Strengths {
		series, reached := Series{Name: wayName(c)}, 0.0
		for level := cover.Levels; level >= 0; level-- {
			if sets, share := c.Curve(level), float64(level)/cover.Levels; sets > reached {
				series.Points, reached = append(series.Points, Point{reached, share}, Point{sets, share}), sets
			}
		}
		chart.Series = append(chart.Series, series)
	}
	return chart
}

func (m *Measurement) growths() LineChart {
	chart := LineChart{X: Axis{Label: "Rows"}, Y: Axis{"Total coverage", true}}
	for _, c := range m.Strengths {
		series, shares := Series{Name: wayName(c)}, growth(c)
		for n, share := range shares {
			if n == 0 || n == len(shares)-1 || shares[n-1] != shares[n+1] {
				series.Points = append(series.Points, Point{float64(n), share})
			}
		}
		chart.Series = append(chart.Series, series)
	}
	return chart
}
