package report

import (
	"cmp"
	"fmt"
	"io"
	"iter"
	"math/big"
	"path/filepath"
	"strings"

	"github.com/covary/covary/lint"
	"github.com/covary/covary/model"
)

// LintOptions says how to write a lint report. The zero value gives text.
type LintOptions struct {
	Format string // text, json, sarif or html
	// List is how many findings of each kind to show. Zero means 20 in text,
	// 500 in HTML, 1,000 in SARIF, and all in JSON.
	List    int
	Version string // of the program, for SARIF
}

// LintFormat returns the format with this name or, without a name, the one for a file's extension.
func LintFormat(name, path string) (string, error) {
	switch name = strings.ToLower(name); name {
	case "text", "json", "sarif", "html":
		return name, nil
	case "":
	default:
		return "", model.Errorf(model.Pos{}, "unknown report format %q; want text, json, sarif or html", name)
	}
	switch path = strings.TrimSuffix(strings.ToLower(path), ".gz"); {
	case filepath.Ext(path) == ".sarif", strings.HasSuffix(path, ".sarif.json"):
		return "sarif", nil
	case filepath.Ext(path) == ".json":
		return "json", nil
	case filepath.Ext(path) == ".html", filepath.Ext(path) == ".htm":
		return "html", nil
	}
	return "text", nil
}

// Lint writes a lint report.
func Lint(w io.Writer, r *lint.Report, opts LintOptions) error {
	format, err := LintFormat(opts.Format, "")
	switch format {
	case "text":
		return lintText(w, r, cmp.Or(opts.List, 20))
	case "json":
		return lintJSON(w, r, cmp.Or(opts.List, len(r.Findings)))
	case "sarif":
		return lintSARIF(w, r, cmp.Or(opts.List, 1000), opts.Version)
	case "html":
		p := NewPage(w, "Constraint report: "+filepath.Base(cmp.Or(fileOf(r.Model), r.Model.Name)))
		p.Lint(r, opts.List)
		return p.Close()
	}
	return err
}

// section holds the findings of one kind.
type section struct {
	lint.Rule
	shown []lint.Finding
	total int
}

func sections(r *lint.Report, list int) iter.Seq[section] {
	return func(yield func(section) bool) {
		for _, rule := range lint.Rules() {
			s := section{Rule: rule}
			for _, f := range r.Findings {
				if f.Kind != rule.Kind {
					continue
				}
				if s.total++; s.total <= list {
					s.shown, s.Severity = append(s.shown, f), max(s.Severity, f.Severity)
				}
			}
			if s.total > 0 && !yield(s) {
				return
			}
		}
	}
}

// omission says how many findings are not shown, or is "".
func (s section) omission() string {
	if s.total == len(s.shown) {
		return ""
	}
	return fmt.Sprintf("%s more of the kind %s are not listed; --list %d shows all.", Grouped(s.total-len(s.shown)), s.Kind, s.total)
}

func bySeverity(r *lint.Report) (counts [lint.Never]int) {
	for _, f := range r.Findings {
		counts[f.Severity]++
	}
	return counts
}

// fileOf returns the name of the file that a model was read from.
func fileOf(m *model.Model) string {
	if len(m.Params) == 0 {
		return ""
	}
	return m.Params[0].Pos.File
}

// magnitude writes a count in full while that can be read, and else by its first digits.
func magnitude(n *big.Int) string {
	digits := n.String()
	if len(digits) <= 18 {
		return groupDigits(digits)
	}
	return fmt.Sprintf("%s.%s × 10^%d", digits[:1], digits[1:4], len(digits)-1)
}

func excludedShare(p *lint.Pairs) string {
	if !p.Exact {
		return "at least " + Percent(p.Share())
	}
	return Percent(p.Share())
}

// placeBeside writes a position for a reader who knows the file.
func placeBeside(pos model.Pos, file string) string {
	if pos.Col = 0; pos.Line > 0 && pos.File == file {
		return fmt.Sprint("line ", pos.Line)
	}
	return pos.String()
}

// rowText writes a row. A long one leaves out its false booleans, and says so.
func rowText(m *model.Model, row model.Row) string {
	const short = 30
	var shown model.Tuple
	for _, s := range row.Settings() {
		if len(row) <= short || m.Params[s.Param].Kind != model.Bool || s.Value == model.True {
			shown = append(shown, s)
		}
	}
	switch len(shown) {
	case len(row):
		return m.Describe(shown)
	case 0:
		return "all false"
	}
	return m.Describe(shown) + "; all others false"
}
