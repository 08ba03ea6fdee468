package report

import (
	"bufio"
	"fmt"
	"io"

	"github.com/covary/covary/internal/text"
	"github.com/covary/covary/lint"
	"github.com/covary/covary/model"
)

// longestQuote bounds a constraint's text where people read it; JSON has all of it.
const longestQuote = 400

func lintText(w io.Writer, r *lint.Report, list int) error {
	out, file := bufio.NewWriter(w), fileOf(r.Model)
	for s := range sections(r, list) {
		for _, f := range s.shown {
			place := model.Pos{File: file}
			if f.Pos.File != "" {
				place = model.Pos{File: f.Pos.File, Line: f.Pos.Line}
			}
			fmt.Fprintf(out, "%s: %s: %s [%s]\n", place, f.Severity, Shorten(f.Message, 2*longestQuote), f.Kind)
			if f.Kind.QuotesConstraint() {
				fmt.Fprintf(out, "  > %s\n", Shorten(f.Subject, longestQuote))
			}
			writeReasons(out, f.Because, file)
			if f.Example != nil {
				fmt.Fprintf(out, "    example: %s\n", rowText(f.Example.Model, f.Example.Row))
			}
		}
		if more := s.omission(); more != "" {
			fmt.Fprintln(out, more)
		}
		fmt.Fprintln(out)
	}
	counts := bySeverity(r)
	fmt.Fprintf(out, "findings: %s, %s, %d info\n", text.Counted(counts[lint.Error], "error"), text.Counted(counts[lint.Warning], "warning"), counts[lint.Info])
	if r.Configurations != nil {
		fmt.Fprintf(out, "valid configurations: %s\n", magnitude(r.Configurations))
	}
	fmt.Fprintf(out, "pairs excluded: %s (%s of %s)\n", excludedShare(&r.Pairs), Grouped(r.Pairs.Excluded), Grouped(r.Pairs.Total))
	for _, note := range r.Notes {
		fmt.Fprintln(out, "note:", note)
	}
	return out.Flush()
}

func writeReasons(out *bufio.Writer, reasons []lint.Reason, file string) {
	for _, reason := range reasons {
		out.WriteString("    ")
		if place := placeBeside(reason.Pos, file); place != "" {
			out.WriteString(place + ": ")
		}
		out.WriteString(Shorten(reason.Text, longestQuote) + "\n")
	}
}

// Explanation writes whether a partial test is possible, as "text" or "json".
func Explanation(w io.Writer, e *lint.Explanation, format string) error {
	switch format {
	case "json":
		return explanationJSON(w, e)
	case "text", "":
	default:
		return model.Errorf(model.Pos{}, "unknown format %q; want text or json", format)
	}
	out := bufio.NewWriter(w)
	switch {
	case e.Row != nil:
		fmt.Fprintf(out, "possible, for example: %s\n", rowText(e.Model, e.Row))
	case len(e.Conflict) == 0:
		fmt.Fprintln(out, "impossible: no row can satisfy the model")
	default:
		fmt.Fprintf(out, "impossible: no valid row has %s\n", e.Model.Describe(e.Conflict))
	}
	writeReasons(out, e.Because, fileOf(e.Model))
	return out.Flush()
}
