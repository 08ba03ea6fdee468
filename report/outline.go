package report

import (
	"fmt"
	"slices"

	"github.com/covary/covary/lint"
	"github.com/covary/covary/model"
)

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
			if o.dead[s] = o.dead[s] || f.Kind != lint.FalseOptional; m.Params[s.Param].Kind == model.Bool {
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
	forbidden := forbiddenBy(pairs)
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
