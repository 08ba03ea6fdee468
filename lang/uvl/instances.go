package uvl

import (
	"fmt"
	"strings"

	"github.com/covary/covary/lang/featuretree"
	"github.com/covary/covary/model"
)

// instance is one copy of a feature. Only cardinalities make more than one.
type instance struct {
	*feature
	param int
	typed *typedValue // nil for a boolean feature
	below []*instance
}

// place is where the instances of a feature go.
type place struct {
	prefix string // for names under a further instance: "Wheel[2]."
	parent int    // -1 at the root
	always bool   // every feature on the way down is mandatory
}

// plant declares the parameters and the rules of the tree.
func (r *reader) plant(root *feature) error {
	roots, err := r.instantiate(root, place{parent: -1, always: true}, -1)
	if err != nil {
		return err
	}
	r.top = &instance{feature: &feature{}, below: roots}
	r.CloseTree()
	return nil
}

// instantiate declares the copies of f in one place. The first stands for the
// feature in its group; each further one needs the one before it.
func (r *reader) instantiate(f *feature, at place, group int) (copies []*instance, err error) {
	further := featuretree.Solitary{Parent: at.parent}
	for n := 1; n <= f.copies; n++ {
		name, inner := at.prefix+f.name, at
		if n > 1 {
			name = fmt.Sprintf("%s[%d]", name, n)
			inner.prefix, inner.always = name+".", at.always && n <= f.least
		}
		in, err := r.declare(f, name, inner.always)
		if err != nil {
			return nil, err
		}
		switch copies = append(copies, in); {
		case n > 1:
			mandatory := group < 0 || r.Model.Groups[group].Kind == model.MandatoryGroup
			r.AdoptSolitary(&further, in.param, mandatory && n <= f.least)
			r.imply(in, copies[n-2], "%s needs %s")
			if n <= f.least && !mandatory {
				r.imply(copies[0], in, "by its cardinality, %s needs %s")
			}
		case group >= 0:
			r.Adopt(group, in.param)
		default:
			further.Parent = in.param
		}
		if f.most == 0 {
			r.Require(r.Deselected(in.param), model.Implicit, f.pos)
		}
		if err := r.descend(in, inner); err != nil {
			return nil, err
		}
	}
	return copies, nil
}

func (r *reader) descend(in *instance, at place) error {
	for i, g := range in.groups {
		opened := g.Group
		opened.Parent = in.param
		group := r.Open(opened)
		for _, child := range in.children[i] {
			copies, err := r.instantiate(child, place{at.prefix, in.param, at.always && g.Kind == model.MandatoryGroup}, group)
			if err != nil {
				return err
			}
			in.below = append(in.below, copies...)
		}
	}
	return nil
}

func (r *reader) declare(f *feature, name string, always bool) (in *instance, err error) {
	mark := f.attributes["abstract"]
	abstract := mark != nil && (mark.Atom == nil || !strings.EqualFold(mark.Atom.Text, "false"))
	in = &instance{feature: f}
	if len(f.repeats) > 0 {
		if err := r.expand(len(name)/8, f.pos); err != nil {
			return nil, err
		}
	}
	if in.param, err = r.Add(name, abstract, f.pos); err != nil {
		return nil, err
	}
	f.instances = append(f.instances, in)
	if f.kind != boolean {
		err = r.declareValue(in, always)
	}
	return in, err
}

func (r *reader) imply(from, to *instance, reason string) {
	params := r.Model.Params
	r.Model.Constraints = append(r.Model.Constraints, model.Constraint{
		Expr:   r.Call(model.OpImplies, r.Selected(from.param), r.Selected(to.param)),
		Text:   fmt.Sprintf(reason, params[from.param].Name, params[to.param].Name),
		Pos:    from.pos,
		Origin: model.Implicit,
	})
}

// choice says which copy of each repeated feature a constraint is about, from 0.
type choice map[*feature]int

// instance returns the instance of f that lies in the chosen copies.
func (c choice) instance(f *feature) *instance {
	index := 0
	for _, repeated := range f.repeats {
		index = index*repeated.copies + c[repeated]
	}
	return f.instances[index]
}

// next steps through all combinations of copies, and reports false after the last.
func (c choice) next(repeated []*feature) bool {
	for _, f := range repeated {
		if c[f]++; c[f] < f.copies {
			return true
		}
		c[f] = 0
	}
	return false
}

// walk visits an instance and all below it.
func (in *instance) walk(visit func(*instance)) {
	visit(in)
	for _, child := range in.below {
		child.walk(visit)
	}
}
