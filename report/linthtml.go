package report

import (
	"cmp"
	"slices"

	"github.com/covary/covary/lint"
	"github.com/covary/covary/model"
)

// Lint writes a lint report, with up to list findings of each kind; zero means 500.
func (p *Page) Lint(r *lint.Report, list int) {
	m, counts := r.Model, bySeverity(r)
	stated, noun, configurations := 0, "parameter", "not counted"
	for _, c := range m.Constraints {
		if c.Origin == model.Stated {
			stated++
		}
	}
	if m.Groups != nil {
		noun = "feature"
	}
	if r.Configurations != nil {
		configurations = magnitude(r.Configurations)
	}
	p.Figures(
		counted(len(m.Params), noun), counted(stated, "constraint"),
		Figure{configurations, "valid configurations"}, Figure{excludedShare(&r.Pairs), "of " + Grouped(r.Pairs.Total) + " pairs excluded"},
		counted(counts[lint.Error], "error"), counted(counts[lint.Warning], "warning"),
	)
	for _, note := range r.Notes {
		p.Note(note)
	}
	p.Heading("Findings")
	if len(r.Findings) == 0 {
		p.Note("None.")
	}
	for s := range sections(r, cmp.Or(list, 500)) {
		p.findings(s, fileOf(m))
	}
	if !r.Reaches(lint.Error) && len(m.Params) > 1 {
		p.forbiddenPairs(r)
	}
	p.outline(r)
}

func counted(n int, noun string) Figure {
	if n != 1 {
		noun += "s"
	}
	return Figure{Grouped(n), noun}
}

func (p *Page) findings(s section, file string) {
	const few = 10 // more than this start folded, so that every kind is in view
	p.Printf(`<details class="kind"%s><summary><b class="%s">%s</b> <span class="count">%s</span> <span class="note">%s</span></summary><ul>`,
		openIf(s.total <= few), s.Severity, s.Kind, Grouped(s.total), s.Meaning)
	for _, f := range s.shown {
		p.Printf(`<li><span class="note">%s</span>%s`, placeBeside(f.Pos, file), Shorten(f.Message, 2*longestQuote))
		if f.Kind.QuotesConstraint() {
			p.Printf(`: <code class="subject">%s</code>`, Shorten(f.Subject, longestQuote))
		}
		if len(f.Because) > 0 || f.Example != nil {
			p.Printf("<dl>")
			for _, reason := range f.Because {
				p.Printf("<dt>%s<dd><code>%s</code>", placeBeside(reason.Pos, file), Shorten(reason.Text, longestQuote))
			}
			if f.Example != nil {
				p.Printf("<dt>example<dd><code>%s</code>", rowText(f.Example.Model, f.Example.Row))
			}
			p.Printf("</dl>")
		}
		p.Printf("\n")
	}
	p.Printf("</ul>")
	if more := s.omission(); more != "" {
		p.Note(more)
	}
	p.Printf("</details>\n")
}

func openIf(open bool) markup {
	if open {
		return " open"
	}
	return ""
}

// forbiddenBy returns how many forbidden pairs each parameter takes part in.
func forbiddenBy(pairs *lint.Pairs) []int64 {
	counts := make([]int64, len(pairs.Live))
	for _, clash := range pairs.Forbidden {
		counts[clash.A] += int64(clash.Pairs)
		counts[clash.B] += int64(clash.Pairs)
	}
	return counts
}

func (p *Page) forbiddenPairs(r *lint.Report) {
	params, counts := r.Model.Params, forbiddenBy(&r.Pairs)
	order := make([]int, len(params))
	for i := range order {
		order[i] = i
	}
	ranked := slices.Clone(order)
	slices.SortStableFunc(ranked, func(a, b int) int { return cmp.Compare(counts[b], counts[a]) })
	note := "Pairs of values that are each possible, but not together. Dead values are left out."
	// Neighbours in a tree are related. In a long flat list they need not be, and blending them shows nothing.
	if len(params) > maxBands && !slices.ContainsFunc(r.Model.Groups, func(g model.Group) bool { return g.Parent != r.Model.Groups[0].Parent }) {
		order, note = ranked, note+" The parameters with the most such pairs come first."
	}
	names, sizes, place := make([]string, len(params)), make([]int, len(params)), make([]int, len(params))
	for i, param := range order {
		names[i], sizes[i], place[param] = params[param].Name, r.Pairs.Live[param], i
	}
	h := NewHeatMap(names)
	h.AddWholes(sizes)
	for _, clash := range r.Pairs.Forbidden {
		h.Add(place[clash.A], place[clash.B], int64(clash.Pairs), 0)
	}
	p.Heading("Forbidden pairs")
	p.Note(note)
	p.HeatMap(h, "pairs forbidden")
	if len(params) > maxBands && counts[ranked[0]] > 0 {
		var rows [][]string
		for _, param := range ranked[:10] {
			rows = append(rows, []string{params[param].Name, Grouped(counts[param])})
		}
		p.Table([]string{"Most constrained", "Forbidden pairs"}, rows)
	}
}
