package main

import (
	"bytes"
	"fmt"
	"html"
	"math"
	"slices"
)

// series is one tool's points: seconds, and rows over the fewest that any tool has for the case.
type series struct {
	name       string
	points     [][2]float64
	time, rows ratios
}

func allSeries(results []result, peers []string) []series {
	all := []series{{name: "Covary"}}
	for _, peer := range peers {
		all = append(all, series{name: peer})
	}
	for _, x := range results {
		figures, fewest := []figure{x.figure}, math.Inf(1)
		for _, peer := range peers {
			figures = append(figures, x.peers[peer])
		}
		for _, f := range figures {
			if f.rows > 0 {
				fewest = min(fewest, float64(f.rows))
			}
		}
		for i, f := range figures {
			if s := &all[i]; f.rows > 0 && f.seconds > 0 {
				s.points = append(s.points, [2]float64{f.seconds, float64(f.rows) / fewest})
				s.time.add(x, f.seconds, 1)
				s.rows.add(x, float64(f.rows), fewest)
			}
		}
	}
	return slices.DeleteFunc(all, func(s series) bool { return s.points == nil })
}

// plot draws each case as a dot and each tool's geometric mean as a ring, with time on a log scale.
func plot(results []result, peers []string) []byte {
	const left, right, top, bottom = 70, 540, 20, 340
	// Okabe and Ito's colours, which colour-blind readers can tell apart.
	colours := []string{"#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000"}
	all := allSeries(results, peers)
	first, last, highest := -1.0, 0.0, 1.1
	for _, s := range all {
		for _, p := range s.points {
			first, last, highest = min(first, math.Floor(math.Log10(p[0]))), max(last, math.Ceil(math.Log10(p[0]))), max(highest, p[1])
		}
	}
	x := func(seconds float64) float64 { return left + (right-left)*(math.Log10(seconds)-first)/(last-first) }
	y := func(ratio float64) float64 { return bottom - 12 - (bottom-top-20)*(ratio-1)/(highest-1) }

	var b bytes.Buffer
	put := func(format string, args ...any) { fmt.Fprintf(&b, format+"\n", args...) }
	put(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 780 390" width="780" height="390" font-family="sans-serif" font-size="13" fill="#222">`)
	put(`<title>Rows against time</title><rect width="780" height="390" fill="#fff"/>`)
	for power := first; power <= last; power++ {
		seconds := math.Pow(10, power)
		label := fmt.Sprintf("%.0f s", seconds)
		if power < 0 {
			label = fmt.Sprintf("%.3g ms", 1000*seconds)
		}
		put(`<path d="M%.1f %dV%d" stroke="#ddd"/><text x="%.1[1]f" y="%[4]d" text-anchor="middle">%s</text>`, x(seconds), top, bottom, bottom+18, label)
	}
	step := math.Pow(10, math.Floor(math.Log10(highest-1))) / 2
	if (highest-1)/step > 8 {
		step *= 4
	}
	for ratio := 1.0; ratio <= highest; ratio += step {
		put(`<path d="M%d %.1fH%d" stroke="#ddd"/><text x="%d" y="%.1[2]f" dy="4" text-anchor="end">%.2[5]f</text>`, left, y(ratio), right, left-8, ratio)
	}
	put(`<text x="%d" y="%d" text-anchor="middle">time</text>`, (left+right)/2, bottom+40)
	put(`<text transform="translate(18 %d) rotate(-90)" text-anchor="middle">rows / fewest of any tool</text>`, (top+bottom)/2)
	for i, s := range all {
		put(`<g fill="%s" fill-opacity="0.4">`, colours[i%len(colours)])
		for _, p := range s.points {
			put(`<circle cx="%.1f" cy="%.1f" r="3"/>`, x(p[0]), y(p[1]))
		}
		put(`</g>`)
	}
	for i, s := range all {
		const ring = `<circle cx="%.1f" cy="%.1f" r="7" fill="#fff" stroke="%s" stroke-width="4"/>`
		colour, line := colours[i%len(colours)], float64(top+12+42*i)
		put(ring, x(s.time.mean()), y(s.rows.mean()), colour)
		put(ring, right+34.0, line, colour)
		put(`<text x="%d" y="%.0f" font-weight="bold">%s</text>`, right+52, line, html.EscapeString(s.name))
		put(`<text x="%d" y="%.0f">%.2f in %.3g s (%d cases)</text>`, right+52, line+16, s.rows.mean(), s.time.mean(), s.rows.n)
	}
	put(`<text x="%d" y="%d" fill="#666">Rings are geometric means.</text></svg>`, right+26, bottom)
	return b.Bytes()
}
