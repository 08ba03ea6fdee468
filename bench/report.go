package main

import (
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
)

// report prints a line for each result as it comes, and a summary at the end.
type report struct {
	w       io.Writer
	width   int // of the models' names
	peers   []string
	results []result
}

const peerWidth = 18

func newReport(w io.Writer, trials []*trial, peers []string) *report {
	r := &report{w: w, peers: peers}
	for _, t := range trials {
		r.width = max(r.width, len(t.name))
	}
	fmt.Fprintf(w, "%-*s  t %7s %7s %8s %8s %6s %6s", r.width, "model", "rows", "bound", "seconds", "cpu", "MB", "calls")
	for _, peer := range peers {
		fmt.Fprintf(w, " | %*s", peerWidth, peer+" rows, s")
	}
	fmt.Fprintln(w)
	return r
}

func (r *report) add(x result) {
	r.results = append(r.results, x)
	fmt.Fprintf(r.w, "%-*s %2d ", r.width, x.name, x.strength)
	if x.failure != "" {
		fmt.Fprintln(r.w, "FAILED:", x.failure)
		return
	}
	fmt.Fprintf(r.w, "%7d %7d %8.4f %8.4f %6.0f %6d", x.rows, x.lowerBound, x.seconds, x.cpuSeconds, x.megabytes, x.solverCalls)
	for _, peer := range r.peers {
		f := x.peers[peer]
		cell := f.failure
		if f.seconds > 0 && f.rows > 0 {
			cell = fmt.Sprintf("%d %10.3f", f.rows, f.seconds)
		} else if f.rows > 0 {
			cell = fmt.Sprintf("%d %10s", f.rows, "")
		}
		fmt.Fprintf(r.w, " | %*s", max(peerWidth, len(peer+" rows, s")), cell)
	}
	fmt.Fprintln(r.w)
}

// close prints the summary. It fails if a run or a check did, or if a peer's suite disproves a bound.
func (r *report) close() error {
	var faults []error
	var done []result
	var strengths []int
	for _, x := range r.results {
		if x.failure != "" {
			faults = append(faults, fmt.Errorf("%s: %s", x.label(), x.failure))
			continue
		}
		done, strengths = append(done, x), append(strengths, x.strength)
		for _, peer := range r.peers {
			if rows := x.peers[peer].rows; 0 < rows && rows < x.lowerBound {
				faults = append(faults, fmt.Errorf("%s: the bound is %d, yet %s has %d rows", x.label(), x.lowerBound, peer, rows))
			}
		}
	}
	slices.Sort(strengths)
	if strengths = slices.Compact(strengths); len(strengths) > 1 {
		for _, t := range strengths {
			r.summarize(fmt.Sprint("t=", t), slices.DeleteFunc(slices.Clone(done), func(x result) bool { return x.strength != t }))
		}
	}
	if len(done) > 0 {
		r.summarize("all", done)
	}
	if failed := len(r.results) - len(done); failed > 0 {
		fmt.Fprintf(r.w, "\n%d of %d cases failed, and are not in the summary\n", failed, len(r.results))
	}
	return errors.Join(faults...)
}

func (t *trial) label() string { return fmt.Sprintf("%s t=%d", t.name, t.strength) }

func (r *report) summarize(title string, results []result) {
	var rows, calls, optimal, frugal int
	var seconds, megabytes float64
	for _, x := range results {
		rows, calls, seconds, megabytes = rows+x.rows, calls+x.solverCalls, seconds+x.seconds, max(megabytes, x.megabytes)
		if x.rows == x.lowerBound {
			optimal++
		}
		if x.solverCalls <= 3*x.rows+x.params {
			frugal++
		}
	}
	fmt.Fprintf(r.w, "\n%s: %d cases, %d proved optimal; %d rows in %.3f s, at most %.0f MB; %d solver calls, within 3 x rows + parameters on %d\n",
		title, len(results), optimal, rows, seconds, megabytes, calls, frugal)
	for _, peer := range r.peers {
		r.compare(peer, results)
	}
}

// compare prints geometric means. Quick cases say more about starting a process
// than about a tool, so the slower ones get lines of their own.
func (r *report) compare(peer string, results []result) {
	var rows ratios
	var fewer []string
	equal := 0
	for _, x := range results {
		f := x.peers[peer]
		if rows.add(x, float64(x.rows), float64(f.rows)); x.rows < f.rows {
			fewer = append(fewer, x.label())
		} else if x.rows == f.rows {
			equal++
		}
	}
	if rows.n == 0 {
		return
	}
	fmt.Fprintf(r.w, "  rows / %s: %.3f, at worst %.3f (%s); no more on %d of %d, fewer on %d\n",
		peer, rows.mean(), rows.most, rows.mostAt, equal+len(fewer), rows.n, len(fewer))
	if peer == "record" && len(fewer) > 0 {
		fmt.Fprintf(r.w, "    below the record: %s\n", strings.Join(fewer, ", "))
	}
	previous := 0
	for _, least := range []float64{0, 0.1, 1} {
		var rows, time, memory ratios
		for _, x := range results {
			if f := x.peers[peer]; f.rows > 0 && f.seconds > 0 && f.seconds >= least {
				rows.add(x, float64(x.rows), float64(f.rows))
				time.add(x, x.seconds, f.seconds)
				memory.add(x, x.megabytes, f.megabytes)
			}
		}
		if time.n == 0 || time.n == previous {
			continue
		}
		previous = time.n
		fmt.Fprintf(r.w, "    where it takes %g s or more (%d): rows %.3f; %.2f x its speed, at worst %.2f x (%s)",
			least, time.n, rows.mean(), 1/time.mean(), 1/time.most, time.mostAt)
		if memory.n > 0 {
			fmt.Fprintf(r.w, "; memory %.2f, at worst %.2f (%s)", memory.mean(), memory.most, memory.mostAt)
		}
		fmt.Fprintln(r.w)
	}
}

// ratios gathers quotients of which smaller is better.
type ratios struct {
	n      int
	logs   float64
	most   float64
	mostAt string
}

// add counts ours/theirs, if both are known.
func (r *ratios) add(x result, ours, theirs float64) {
	if ours <= 0 || theirs <= 0 {
		return
	}
	r.n++
	if r.logs += math.Log(ours / theirs); ours/theirs > r.most {
		r.most, r.mostAt = ours/theirs, x.label()
	}
}

func (r *ratios) mean() float64 { return math.Exp(r.logs / float64(r.n)) }
