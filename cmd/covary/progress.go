package main

import (
	"fmt"
	"os"
	"sync"
	"time"

	"golang.org/x/term"
)

// progress is a line on a terminal that is rewritten as work goes on.
// The nil progress shows nothing.
type progress struct {
	terminal *os.File
	mu       sync.Mutex
	due      time.Time
	width    int // of the text now shown
}

const redrawEvery = 200 * time.Millisecond

// progress returns nil under --quiet, and when standard error is no terminal.
func (a *app) progress() *progress {
	f, ok := a.stderr.(*os.File)
	if a.quiet || !ok || !term.IsTerminal(int(f.Fd())) {
		return nil
	}
	return &progress{terminal: f, due: time.Now().Add(redrawEvery)}
}

// showf replaces the line, unless it was drawn a moment ago. A quick job thus shows nothing.
func (p *progress) showf(format string, args ...any) {
	if p == nil {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if time.Now().Before(p.due) {
		return
	}
	p.due = time.Now().Add(redrawEvery)
	line := []rune(fmt.Sprintf(format, args...))
	if columns, _, err := term.GetSize(int(p.terminal.Fd())); err == nil && columns > 0 {
		line = line[:min(len(line), columns-1)]
	}
	fmt.Fprintf(p.terminal, "\r%-*s", p.width, string(line))
	p.width = len(line)
}

// clear removes the line. Call it before printing anything else.
func (p *progress) clear() {
	if p == nil {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.width > 0 {
		fmt.Fprintf(p.terminal, "\r%*s\r", p.width, "")
		p.width = 0
	}
}
