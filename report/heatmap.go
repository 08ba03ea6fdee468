package report

import (
	"math"
	"strconv"
	"strings"
	"unicode/utf8"
)

const (
	maxBands    = 200 // rows and columns drawn; more parameters than this share them
	shades      = 8
	labelLength = 24  // characters
	labelPitch  = 13  // the least distance between labels, in pixels
	letterWidth = 6.7 // of the labels' monospaced font
)

// HeatMap shows, for each two parameters, a share of their pairs of values.
// In a large model, neighbouring parameters share a row and a column, so that
// the size of the map, in memory and on the page, has a bound.
type HeatMap struct {
	names       []string
	bands       int
	part, whole []int64 // by cell
}

// NewHeatMap returns an empty map of the parameters with these names.
func NewHeatMap(names []string) *HeatMap {
	bands := min(len(names), maxBands)
	return &HeatMap{names, bands, make([]int64, bands*bands), make([]int64, bands*bands)}
}

func (h *HeatMap) band(param int) int { return param * h.bands / len(h.names) }

// first returns the first parameter of a band.
func (h *HeatMap) first(band int) int { return (band*len(h.names) + h.bands - 1) / h.bands }

func (h *HeatMap) cell(a, b int) int { return min(a, b)*h.bands + max(a, b) }

// Add counts part of whole pairs for two parameters. Give each two once, in either order.
func (h *HeatMap) Add(a, b int, part, whole int64) {
	cell := h.cell(h.band(a), h.band(b))
	h.part[cell] += part
	h.whole[cell] += whole
}

// AddWholes adds to the whole of every two parameters the product of their
// sizes, without visiting each two. Add then need only be called for the parts.
func (h *HeatMap) AddWholes(sizes []int) {
	sums := make([]int64, h.bands)
	for p, size := range sizes {
		b := h.band(p)
		h.whole[h.cell(b, b)] += sums[b] * int64(size)
		sums[b] += int64(size)
	}
	for a := range sums {
		for b := range a {
			h.whole[h.cell(a, b)] += sums[a] * sums[b]
		}
	}
}

func (h *HeatMap) share(cell int) float64 {
	return float64(h.part[cell]) / float64(max(h.whole[cell], 1))
}

// HeatMap draws h. The caption says what its parts are, as in "pairs forbidden".
func (p *Page) HeatMap(h *HeatMap, caption string) {
	if h.bands < 2 {
		return
	}
	var labels, counts []string
	longest, highest := 0, 0.0
	for a := range h.bands {
		label := h.names[h.first(a)]
		longest = max(longest, min(utf8.RuneCountInString(label), labelLength))
		if last := h.first(a+1) - 1; last > h.first(a) {
			label += " … " + h.names[last]
		}
		labels = append(labels, strings.ReplaceAll(label, "\n", " "))
		for cell := h.cell(a, a); cell <= h.cell(a, h.bands-1); cell++ {
			highest = max(highest, h.share(cell))
			counts = append(counts, strconv.FormatInt(h.part[cell], 10)+"/"+strconv.FormatInt(h.whole[cell], 10))
		}
	}
	step := min(36, 800/h.bands)
	margin, side := int(letterWidth*float64(longest))+12, step*h.bands
	if !p.alone {
		p.Printf(`<figure class="heat" data-labels="%s" data-counts="%s" data-caption="%s">`, strings.Join(labels, "\n"), strings.Join(counts, " "), caption)
	}
	p.openSVG("Heat map of "+caption, -margin, -margin, margin+side+1, margin+side+1)
	p.Printf(`<rect class="plot" width="%d" height="%[1]d"/><g transform="scale(%d)">`, side, step)
	p.heatCells(h, highest)
	p.Printf("</g>")
	for a := 0; a < h.bands; a += (labelPitch + step - 1) / step {
		label, middle := Shorten(printable(h.names[h.first(a)]), labelLength), a*step+step/2+4
		p.Printf(`<text x="-6" y="%d" text-anchor="end">%s</text><text x="6" y="%[1]d" transform="rotate(-90)">%[2]s</text>`, middle, label)
		if step >= labelPitch && a > 0 {
			p.Printf(`<path class="gap" d="M0 %d h%d M%[1]d 0 v%[2]d"/>`, a*step, side)
		}
	}
	if p.alone {
		p.Printf(`<text x="%d" y="%d">Share of %s: from none to %s, the strongest shade</text></svg>`, 6-margin, side+18, caption, Percent(highest))
		return
	}
	p.Printf("</svg>\n<figcaption>")
	if highest == 0 {
		p.Printf("No %s.", caption)
	} else {
		p.Printf(`Share of %s: none <span class="ramp"></span> %s.`, caption, Percent(highest))
	}
	if h.bands < len(h.names) {
		p.Printf(" A row or column holds up to %d parameters.", h.first(1))
	}
	p.Printf(" Point at a cell for its figures.</figcaption><output></output></figure>\n")
}

// heatCells writes one path for each shade, joining equal neighbours in a row.
func (p *Page) heatCells(h *HeatMap, highest float64) {
	// Shade 0 is for cells without pairs. The square root keeps small shares apart.
	shade := func(a, b int) int {
		switch cell := h.cell(a, b); {
		case h.whole[cell] == 0:
			return 0
		case h.part[cell] == 0:
			return -1
		default:
			return int(math.Ceil(shades * math.Sqrt(h.share(cell)/highest)))
		}
	}
	var paths [shades + 1]strings.Builder
	for a := range h.bands {
		for b, end := 0, 0; b < h.bands; b = end {
			s := shade(a, b)
			for end < h.bands && shade(a, end) == s {
				end++
			}
			if s >= 0 {
				width := strconv.Itoa(end - b)
				paths[s].WriteString("M" + strconv.Itoa(b) + " " + strconv.Itoa(a) + "h" + width + "v1h-" + width + "z")
			}
		}
	}
	p.Printf(`<path class="void" d="%s"/>`, paths[0].String())
	for s := 1; s <= shades; s++ {
		p.Printf(`<path class="hot" opacity="%.2f" d="%s"/>`, 0.1+0.9*float64(s)/shades, paths[s].String())
	}
}
