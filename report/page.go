// Package report writes results for people and for other tools: self-contained
// HTML pages with SVG charts, and the text, JSON and SARIF forms of findings.
//
// Pages are written by plain code rather than html/template, which every run of
// the command would pay for at start.
package report

import (
	"bufio"
	_ "embed"
	"fmt"
	"html"
	"io"
	"strconv"
	"strings"
	"unicode/utf8"
)

// CSS and Script are what the fragments of a Page need from the document around them.
var (
	//go:embed page.css
	CSS string
	//go:embed page.js
	Script string
)

// markup is trusted HTML. Being unexported, outside this package it can only be a constant.
type markup string

// Page writes HTML. It keeps the first write error for Close.
type Page struct {
	w     *bufio.Writer
	whole bool
	alone bool // it is one picture, in an SVG file
}

// NewPage starts a document that needs no other file, with its title as the first heading.
func NewPage(w io.Writer, title string) *Page {
	p := &Page{w: bufio.NewWriter(w), whole: true}
	p.Printf(`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>%s</title>
<style>
%s</style>
<main>
<h1>%[1]s</h1>
`, title, markup(CSS))
	return p
}

// NewFragment starts HTML for a document that already has CSS and Script.
func NewFragment(w io.Writer) *Page { return &Page{w: bufio.NewWriter(w)} }

// Close ends the page and flushes it.
func (p *Page) Close() error {
	if p.whole {
		p.Printf("</main>\n<script>\n%s</script>\n</html>\n", markup(Script))
	}
	return p.w.Flush()
}

// Printf writes HTML. Every argument but a number is written as text, safe in
// an element or a quoted attribute.
func (p *Page) Printf(format markup, args ...any) {
	safe := make([]any, len(args))
	for i, arg := range args {
		switch arg.(type) {
		case markup, int, int32, int64, float64:
			safe[i] = arg
		default:
			safe[i] = html.EscapeString(fmt.Sprint(arg))
		}
	}
	fmt.Fprintf(p.w, string(format), safe...)
}

// Heading starts a section.
func (p *Page) Heading(text string) { p.Printf("<h2>%s</h2>\n", text) }

// Note writes a quiet paragraph.
func (p *Page) Note(text string) { p.Printf("<p class=\"note\">%s</p>\n", text) }

// Figure is a headline number.
type Figure struct{ Value, Label string }

// Figures writes a row of headline numbers.
func (p *Page) Figures(figures ...Figure) {
	p.Printf(`<div class="figures">`)
	for _, f := range figures {
		p.Printf("<div><b>%s</b>%s</div>", f.Value, f.Label)
	}
	p.Printf("</div>\n")
}

// Table writes rows of text under a header.
func (p *Page) Table(header []string, rows [][]string) {
	p.Printf(`<div class="scroll"><table><thead><tr>`)
	for _, cell := range header {
		p.Printf("<th>%s", cell)
	}
	p.Printf("<tbody>\n")
	for _, row := range rows {
		p.Printf("<tr>")
		for _, cell := range row {
			p.Printf("<td>%s", cell)
		}
		p.Printf("\n")
	}
	p.Printf("</table></div>\n")
}

// Percent writes a share from 0 to 1. Only exactly none is 0%, and only exactly all is 100%.
func Percent(share float64) string {
	switch {
	case share > 0 && share < 0.0001:
		return "<0.01%"
	case share < 1 && share > 0.9999:
		return ">99.99%"
	}
	return strings.TrimSuffix(strings.TrimRight(strconv.FormatFloat(100*share, 'f', 2, 64), "0"), ".") + "%"
}

// Grouped writes a count with commas between its thousands.
func Grouped[N int | int64](n N) string { return groupDigits(strconv.FormatInt(int64(n), 10)) }

func groupDigits(digits string) string {
	for at := len(digits) - 3; at > 0 && digits[at-1] != '-'; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	return digits
}

// Shorten cuts text to at most n characters.
func Shorten(text string, n int) string {
	if runes := []rune(text[:min(len(text), utf8.UTFMax*(n+1))]); len(runes) > n {
		return string(runes[:n-1]) + "…"
	}
	return text
}
