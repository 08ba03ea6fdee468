package report

import (
	"bufio"
	"io"
	"strings"
	"unicode"
)

// Picture is a chart that can stand in a page, or in an SVG file of its own.
type Picture struct {
	Name  string // for its file
	title string
	draw  func(*Page)
}

// WriteSVG writes the picture as a file that needs no other.
func (pic Picture) WriteSVG(w io.Writer) error {
	p := &Page{w: bufio.NewWriter(w), alone: true}
	pic.draw(p)
	return p.Close()
}

// openSVG starts a picture that shows a box. In a file of its own it brings the
// style sheet along, and has a line more at the bottom for what a caption would say.
func (p *Page) openSVG(label string, x, y, width, height int) {
	const line, leastWidth = 24, 480
	if p.alone {
		width, height = max(width, leastWidth), height+line
	}
	p.Printf(`<svg xmlns="http://www.w3.org/2000/svg" role="img" aria-label="%s" viewBox="%d %d %d %d" width="%[4]d" height="%d">`, label, x, y, width, height)
	if p.alone {
		p.Printf(`<style>%s</style><rect x="%d" y="%d" width="%d" height="%d" style="fill: var(--page, #fff)"/>`, CSS, x, y, width, height)
	}
}

// printable replaces control characters, which XML cannot hold, by blanks.
func printable(label string) string {
	return strings.Map(func(c rune) rune {
		if unicode.IsControl(c) {
			return ' '
		}
		return c
	}, label)
}
