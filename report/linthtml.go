package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/covary/covary/lint"
	"github.com/covary/covary/model"
)

// Lint writes a lint report, with up to list findings of each kind; zero means 500.
func (p *Page) Lint(r *lint.Report, list int) {
	m, counts := r.Model, bySeverity(r)
	stated, noun, configurations := 0, "parameters", "not counted"
	for _, c := range m.Constraints {
		if c.Origin == model.Stated {
			stated++
		}
	}
	if m.Groups != nil {
		noun = "features"
	}
	if r.Configurations != nil {
		configurations = magnitude(r.Configurations)
	}
	p.Figures(
		Figure{Grouped(len(m.Params)), noun}, Figure{Grouped(stated), "constraints"},
		Figure{configurations, "valid configurations"}, Figure{excludedShare(&r.Pairs), "of " + Grouped(r.Pairs.Total) + " pairs excluded"},
		Figure{Grouped(counts[lint.Error]), "errors"}, Figure{Grouped(counts[lint.Warning]), "warnings"},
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
		p.Heading("Forbidden pairs")
		p.Note("Pairs of values that are each possible, but not together. Dead values are left out.")
		p.HeatMap(clashMap(r), "pairs forbidden")
	}
	p.outline(r)
}

func (p *Page) findings(s section, file string) {
	const few = 10 // more than this start folded, so that every kind is in view
	p.Printf(`<details class="kind"%s><summary><b class="%s">%s</b> <span class="count">%s</span> <span class="note">%s</span></summary><ul class="scroll">`,
		openIf(s.total <= few), s.Severity, s.Kind, Grouped(s.total), s.Meaning)
	for _, f := range s.shown {
		p.Printf(`<li>%s <span class="note">%s</span>`, shorten(f.Message, 2*longestQuote), placeBeside(f.Pos, file))
		if len(f.Because) > 0 || f.Example != nil {
			p.Printf("<dl>")
			for _, reason := range f.Because {
				p.Printf("<dt>%s<dd><code>%s</code>", placeBeside(reason.Pos, file), shorten(reason.Text, longestQuote))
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

func clashMap(r *lint.Report) *HeatMap {
	names := make([]string, len(r.Model.Params))
	for i := range names {
		names[i] = r.Model.Params[i].Name
	}
	h := NewHeatMap(names)
	h.AddWholes(r.Pairs.Live)
	for _, clash := range r.Pairs.Forbidden {
		h.Add(int(clash.A), int(clash.B), clash.Pairs, 0)
	}
	return h
}

// outline is a model's tree and other parameters, marked with what was found.
type outline struct {
	*Page
	m      *model.Model
	groups [][]*model.Group // by parent
	marks  [][]lint.Kind    // by parameter
	dead   map[model.Setting]bool
	inTree []bool
}

func (p *Page) outline(r *lint.Report) {
	m, n := r.Model, len(r.Model.Params)
	o := outline{p, m, make([][]*model.Group, n), make([][]lint.Kind, n), map[model.Setting]bool{}, make([]bool, n)}
	for _, f := range r.Findings {
		if f.Kind == lint.Dead || f.Kind == lint.Core || f.Kind == lint.FalseOptional {
			s := f.Values[0]
			if o.dead[s] = o.dead[s] || f.Kind != lint.FalseOptional; !slices.Contains(o.marks[s.Param], f.Kind) {
				o.marks[s.Param] = append(o.marks[s.Param], f.Kind)
			}
		}
	}
	for i, g := range m.Groups {
		o.groups[g.Parent] = append(o.groups[g.Parent], &m.Groups[i])
	}
	if len(m.Groups) > 0 {
		p.Heading("Feature tree")
		p.Printf(`<div class="tree scroll">`)
		o.feature(m.Groups[0].Parent, true)
		p.Printf("</div>\n")
	}
	if slices.Contains(o.inTree, false) {
		p.Heading("Parameters")
		o.table(&r.Pairs)
	}
}

func (o outline) name(param int) {
	o.Printf("%s", o.m.Params[param].Name)
	for _, kind := range o.marks[param] {
		o.Printf(` <span class="mark %s">%[1]s</span>`, kind)
	}
}

func (o outline) feature(f int, open bool) {
	const small = 200 // features of a tree that starts unfolded
	if o.inTree[f] = true; o.groups[f] == nil {
		o.Printf("<div>")
		o.name(f)
		o.Printf("</div>\n")
		return
	}
	o.Printf("<details%s><summary>", openIf(open))
	o.name(f)
	o.Printf("</summary>\n")
	for _, g := range o.groups[f] {
		o.Printf("<i>%s</i><section>", groupName(g))
		for _, child := range g.Children {
			o.feature(child, len(o.m.Params) <= small || len(g.Children) == 1)
		}
		o.Printf("</section>")
	}
	o.Printf("</details>\n")
}

func groupName(g *model.Group) string {
	if g.Kind == model.CardinalityGroup {
		return fmt.Sprintf("%d to %d of", g.Min, g.Max)
	}
	return [...]string{model.OptionalGroup: "optional", model.MandatoryGroup: "mandatory", model.OrGroup: "at least one of", model.AlternativeGroup: "exactly one of"}[g.Kind]
}

func (o outline) table(pairs *lint.Pairs) {
	const shown = 100 // values of one parameter
	forbidden := make([]int64, len(o.m.Params))
	for _, clash := range pairs.Forbidden {
		forbidden[clash.A] += clash.Pairs
		forbidden[clash.B] += clash.Pairs
	}
	o.Printf(`<div class="scroll"><table><thead><tr><th>Name<th>Values (dead ones struck out)<th>Forbidden pairs<tbody>`)
	for p, param := range o.m.Params {
		if o.inTree[p] {
			continue
		}
		o.Printf("<tr><td>")
		o.name(p)
		o.Printf("<td>")
		for v, value := range param.Values[:min(len(param.Values), shown)] {
			if v > 0 {
				o.Printf(", ")
			}
			if value.Role == model.Invalid {
				value.Text += " (invalid)"
			}
			if o.dead[model.Setting{Param: p, Value: v}] {
				o.Printf(`<s class="error">%s</s>`, value.Text)
			} else {
				o.Printf("%s", value.Text)
			}
		}
		if len(param.Values) > shown {
			o.Printf(" and %s more", Grouped(len(param.Values)-shown))
		}
		o.Printf("<td>%s\n", Grouped(forbidden[p]))
	}
	o.Printf("</table></div>\n")
}
