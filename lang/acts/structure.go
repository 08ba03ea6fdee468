package acts

import (
	"slices"
	"strconv"
	"strings"

	"github.com/covary/covary/internal/text"
	"github.com/covary/covary/lang/expr"
	"github.com/covary/covary/lang/function"
	"github.com/covary/covary/model"
)

const childForm = "a child is written as: task : 1..*, or with a name of its own as: sources (fileset) : 0..1"

// structure is what the reader of one component knows of the others.
type structure struct {
	names    []string
	children []model.Child // of the component being read
}

// counts reports whether a parameter counts children; s may be nil.
func (s *structure) counts(p int) bool {
	return s != nil && slices.ContainsFunc(s.children, func(c model.Child) bool { return c.Count == p })
}

func (b block) isComponent() bool { return b.word == "Component" }

// readStructure reads a file of components. Each owns the sections up to the next.
func readStructure(src *text.Source, functions *function.Program, blocks []block) (*model.Model, error) {
	var names []string
	var shared []block
	var owned [][]block
	for _, b := range blocks {
		switch {
		case b.isComponent():
			_, name, _ := b.title.Cut(":")
			if name.Text == "" || slices.Contains(names, name.Text) {
				return nil, src.Errorf(b.title.Offset, "a component needs a name of its own, after a colon: [Component: target]")
			}
			if len(names) == model.MaxComponents {
				return nil, model.Limitf(src.Pos(b.title.Offset), "the model has more than %d components", model.MaxComponents)
			}
			names, owned = append(names, name.Text), append(owned, []block{b})
		case b.word == "System" || b.word == "Misc" || b.isFunctions() || len(b.lines) == 0:
			shared = append(shared, b)
		case owned == nil:
			return nil, src.Errorf(b.lines[0].Offset, "this line belongs to no component; put it below a header such as [Component: name]")
		case b.word == "Test Set":
			return nil, src.Errorf(b.title.Offset, "a component cannot have a test set")
		default:
			owned[len(owned)-1] = append(owned[len(owned)-1], b)
		}
	}
	system, err := readBlocks(src, nil, shared, nil)
	if err != nil {
		return nil, err
	}
	components := make([]model.Component, len(names))
	for i := range components {
		within := &structure{names: names}
		m, err := readBlocks(src, functions, owned[i], within)
		if err != nil {
			return nil, err
		}
		m.Name = names[i]
		components[i] = model.Component{Model: m, Children: within.children, Pos: src.Pos(owned[i][0].title.Offset)}
	}
	whole := model.Structured(system.Name, components)
	whole.Warnings = append(system.Warnings, whole.Warnings...)
	return whole, checkHeld(components)
}

// checkHeld looks for a component that no chain of children leads to from the first.
func checkHeld(components []model.Component) error {
	held := []int{0}
	for i := 0; i < len(held); i++ {
		for _, child := range components[held[i]].Children {
			if !slices.Contains(held, child.Component) {
				held = append(held, child.Component)
			}
		}
	}
	for i, c := range components {
		if !slices.Contains(held, i) {
			d := model.Errorf(c.Pos, "%q is no part of %q, the first component", c.Model.Name, components[0].Model.Name)
			d.Hint = "list it under [Child] in its parent"
			return d
		}
	}
	return nil
}

// children declares, for each child, the parameter that counts it.
func (r *reader) children(lines []text.Span) error {
	for _, line := range lines {
		if r.structure == nil {
			return r.Source.Errorf(line.Offset, "only a component has children; start one with a header such as [Component: name]")
		}
		name, rest, err := r.cutName(line, childForm)
		if err != nil {
			return err
		}
		kind := name
		if role, inner, ok := name.Cut("("); ok && strings.HasSuffix(inner.Text, ")") {
			name, kind = role, inner.Slice(0, len(inner.Text)-1)
		}
		child := model.Child{Count: len(r.Model.Params), Component: slices.Index(r.structure.names, kind.Text)}
		if child.Component < 0 {
			return r.hinted(kind.Offset, text.DidYouMean(kind.Text, r.structure.names), "unknown component %q", kind.Text)
		}
		counts, way, given := rest.Cut(";")
		child.Integration = model.Integration(1 + slices.Index(model.Integrations[:], strings.ToLower(way.Text)))
		if given && child.Integration == model.AnyIntegration {
			return r.Source.Errorf(way.Offset, "expected one-way or t-way, found %q", way.Text)
		}
		p := model.Param{Name: name.Text, Kind: model.Int, Pos: r.Source.Pos(line.Offset)}
		items, err := r.multiplicity(counts)
		if err == nil {
			err = r.declare(p, items)
		}
		if err != nil {
			return err
		}
		r.structure.children = append(r.structure.children, child)
	}
	return nil
}

// multiplicity reads a list of counts and ranges. A star, "many", stands for two, or one more than the least.
func (r *reader) multiplicity(list text.Span) ([]item, error) {
	items, err := r.items(nil, list)
	for i := range items {
		it := &items[i]
		if it.Text == "*" {
			it.Text = "0..*"
		}
		if low, high, _ := it.Cut(".."); high.Text == "*" {
			least, _ := expr.Integer(low.Text)
			it.Text = low.Text + ".." + strconv.FormatInt(max(least+1, 2), 10)
		}
		if first, last, ok := it.bounds(); !ok || first < 0 || last > model.MaxValues {
			return nil, r.hinted(it.Offset, childForm, "expected a number of children from 0 to %d, or a range of them", model.MaxValues)
		}
	}
	return items, err
}
