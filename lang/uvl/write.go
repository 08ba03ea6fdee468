package uvl

import (
	"fmt"
	"slices"
	"strings"

	"github.com/covary/covary/lang/export"
	"github.com/covary/covary/model"
)

var reservedWords = []string{
	"namespace", "include", "imports", "as", "features", "constraints", "constraint", "cardinality",
	"or", "alternative", "optional", "mandatory", "boolean", "integer", "real", "string", "arithmetic", "type",
	"true", "false", "sum", "avg", "len", "floor", "ceil",
}

var groupWords = [...]string{
	model.OptionalGroup: "optional", model.MandatoryGroup: "mandatory", model.OrGroup: "or", model.AlternativeGroup: "alternative",
}

type writer struct {
	export.Target
	strings.Builder
	model  *model.Model
	groups [][]*model.Group // of each feature
	taken  map[string]bool  // names
}

// Write returns m as a UVL model of boolean features. A model without a tree gets
// an abstract root, and a parameter that is not a boolean becomes an abstract
// feature with a child "name=value" for each alternative.
func Write(m *model.Model) (string, []model.Diagnostic, error) {
	w := &writer{model: m, groups: make([][]*model.Group, len(m.Params)), taken: map[string]bool{}}
	w.Target = export.Target{
		Name: "UVL", Holds: export.Tree,
		Signs:   [model.OpMod + 1]string{model.OpNot: "!", model.OpAnd: "&", model.OpOr: "|", model.OpImplies: "=>", model.OpIff: "<=>"},
		Param:   func(p *model.Param) string { return spellName(p.Name) },
		Setting: w.setting,
	}
	warnings, err := w.Check(m)
	if err == nil {
		err = w.claimNames()
	}
	if err != nil {
		return "", nil, err
	}
	hasTree := slices.ContainsFunc(m.Constraints, func(c model.Constraint) bool { return c.Origin == model.Root })
	if p := slices.IndexFunc(m.Params, func(p model.Param) bool { return p.Kind != model.Bool }); p >= 0 {
		warnings = append(warnings, *model.Errorf(m.Params[p].Pos, "in UVL each value becomes a feature, such as %q", valueName(&m.Params[p], 0)))
	}
	constraints, err := w.Lower(m, slices.DeleteFunc(slices.Clone(m.Constraints), func(c model.Constraint) bool {
		return hasTree && model.Root <= c.Origin && c.Origin <= model.GroupRule // the tree says these
	}))
	if err != nil {
		return "", nil, err
	}
	w.tree(hasTree)
	for i, c := range constraints {
		if i == 0 {
			w.WriteString("\nconstraints\n")
		}
		w.line(1, w.Print(m, c.Expr))
	}
	return w.String(), warnings, nil
}

// claimNames checks that every feature to be written has a name of its own.
func (w *writer) claimNames() error {
	for i := range w.model.Params {
		p := &w.model.Params[i]
		names := []string{p.Name}
		for v := 0; p.Kind != model.Bool && v < len(p.Values); v++ {
			names = append(names, valueName(p, v))
		}
		for _, name := range names {
			if !canQuote(name) || w.taken[name] {
				return w.Refusef(p.Pos, "the name %q", name)
			}
			w.taken[name] = true
		}
	}
	return nil
}

func canQuote(s string) bool { return export.IsTrimmedLine(s) && !strings.ContainsAny(s, `."`) }

func spellName(name string) string {
	if export.IsIdentifier(name) && name[0] != '_' && !slices.Contains(reservedWords, strings.ToLower(name)) {
		return name
	}
	return `"` + name + `"`
}

func valueName(p *model.Param, v int) string {
	return p.Name + "=" + strings.ReplaceAll(strings.ReplaceAll(p.Values[v].Text, ".", "_"), `"`, "'")
}

func (w *writer) setting(p *model.Param, value int, holds bool) string {
	if p.Kind == model.Bool {
		return w.Literal(p, value, holds)
	}
	return w.Literal(&model.Param{Name: valueName(p, value)}, model.True, holds)
}

func (w *writer) line(depth int, s string) { w.WriteString(strings.Repeat("\t", depth) + s + "\n") }

// tree writes the root, with its own groups and then groups for the parameters that are in none.
func (w *writer) tree(hasTree bool) {
	m := w.model
	placed := make([]bool, len(m.Params))
	for i := range m.Groups {
		g := &m.Groups[i]
		w.groups[g.Parent] = append(w.groups[g.Parent], g)
		for _, child := range g.Children {
			placed[child] = true
		}
	}
	w.line(0, "features")
	if placed[0] = hasTree; hasTree {
		w.feature(1, 0)
	} else {
		root := m.Name
		if !canQuote(root) {
			root = "Root"
		}
		for w.taken[root] {
			root += "_"
		}
		w.line(1, spellName(root)+" {abstract}")
	}
	open := ""
	for p := range m.Params {
		if placed[p] {
			continue
		}
		word := "mandatory"
		if m.Params[p].Kind == model.Bool {
			word = "optional"
		}
		if word != open {
			open = word
			w.line(2, word)
		}
		w.feature(3, p)
	}
}

func (w *writer) feature(depth, p int) {
	param := &w.model.Params[p]
	if param.Abstract || param.Kind != model.Bool {
		w.line(depth, spellName(param.Name)+" {abstract}")
	} else {
		w.line(depth, spellName(param.Name))
	}
	if param.Kind != model.Bool {
		w.line(depth+1, "alternative")
		for v := range param.Values {
			w.line(depth+2, spellName(valueName(param, v)))
		}
	}
	for _, g := range w.groups[p] {
		if g.Kind == model.CardinalityGroup {
			w.line(depth+1, fmt.Sprintf("[%d..%d]", g.Min, g.Max))
		} else {
			w.line(depth+1, groupWords[g.Kind])
		}
		for _, child := range g.Children {
			w.feature(depth+2, child)
		}
	}
}
