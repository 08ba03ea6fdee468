package report

import (
	"math"
	"strconv"
)

// Point is a place on a chart. Neither coordinate is negative.
type Point struct{ X, Y float64 }

// Series is one line of a chart. Its points ascend in X.
type Series struct {
	Name   string
	Points []Point
}

// LineChart is a chart whose axes start at zero.
type LineChart struct {
	X, Y   Axis
	Series []Series
}

// Axis names what an axis measures. One of shares runs from 0 to 1 and is labelled in percent.
type Axis struct {
	Label  string
	Shares bool
}

const (
	chartWidth, chartHeight = 640, 280
	seriesColours           = 6 // in the style sheet
)

// ticks returns a round step, and how many of them reach highest. Counts get whole steps.
func (a Axis) ticks(highest float64) (step float64, n int) {
	if a.Shares {
		return 0.25, 4
	}
	for power := 1.0; ; power *= 10 {
		for _, factor := range []float64{1, 2, 5} {
			if step = factor * power; !(highest > 8*step) {
				return step, max(int(math.Ceil(highest/step)), 1)
			}
		}
	}
}

func (a Axis) format(value float64) string {
	if a.Shares {
		return Percent(value)
	}
	return groupDigits(strconv.FormatFloat(value, 'f', 0, 64))
}

// LineChart draws c. Of the points that fall on one pixel it keeps the first,
// so a series may be of any length.
func (p *Page) LineChart(c LineChart) {
	var highest Point
	for _, s := range c.Series {
		for _, point := range s.Points {
			highest = Point{max(highest.X, point.X), max(highest.Y, point.Y)}
		}
	}
	xStep, columns := c.X.ticks(highest.X)
	yStep, rows := c.Y.ticks(highest.Y)
	if !p.alone {
		p.Printf(`<figure class="chart">`)
	}
	p.openSVG(c.Y.Label+" by "+c.X.Label, -70, -30, chartWidth+110, chartHeight+76)
	for i := range rows + 1 {
		y := chartHeight - chartHeight*i/rows
		p.Printf(`<path class="grid" d="M0 %d h%d"/><text x="-8" y="%d" text-anchor="end">%s</text>`, y, chartWidth, y+4, c.Y.format(float64(i)*yStep))
	}
	for i := range columns + 1 {
		p.Printf(`<text x="%d" y="%d" text-anchor="middle">%s</text>`, chartWidth*i/columns, chartHeight+18, c.X.format(float64(i)*xStep))
	}
	p.Printf(`<text y="-14">%s</text><text x="%d" y="%d" text-anchor="middle">%s</text>`, c.Y.Label, chartWidth/2, chartHeight+38, c.X.Label)
	for i, s := range c.Series {
		p.Printf(`<polyline class="s%d" points="`, i%seriesColours)
		last := Point{-1, -1}
		for j, point := range s.Points {
			at := Point{chartWidth * point.X / (xStep * float64(columns)), chartHeight * (1 - point.Y/(yStep*float64(rows)))}
			if pixel := (Point{math.Round(at.X), math.Round(at.Y)}); pixel != last {
				p.Printf("%.1f,%.1f ", at.X, at.Y)
				last = pixel
			}
			// The last point is always written, so that a series of one still shows as a dot.
			if j == len(s.Points)-1 {
				p.Printf("%.1f,%.1f", at.X, at.Y)
			}
		}
		p.Printf(`"/>`)
	}
	if p.alone {
		p.Printf(`<text y="%d">`, chartHeight+60)
		for i, s := range c.Series {
			p.Printf(`<tspan class="s%d" fill="currentColor">━━ %s </tspan>`, i%seriesColours, s.Name)
		}
		p.Printf("</text></svg>")
		return
	}
	p.Printf("</svg>\n<figcaption>")
	for i, s := range c.Series {
		p.Printf(`<span class="key s%d"></span>%s `, i%seriesColours, s.Name)
	}
	p.Printf("</figcaption></figure>\n")
}
