package featuretree

import (
	"math"
	"slices"

	"github.com/covary/covary/model"
)

// Unbounded is the Max of a group written with "*", until CloseTree counts its members.
const Unbounded = math.MaxInt32

// Open starts a group, and returns its position for Adopt. Open it before the
// groups of its members.
func (b *Builder) Open(g model.Group) int {
	b.Model.Groups = append(b.Model.Groups, g)
	return len(b.Model.Groups) - 1
}

// Adopt makes a feature the next member of a group.
func (b *Builder) Adopt(group, child int) {
	g := &b.Model.Groups[group]
	g.Children = append(g.Children, child)
}

// Solitary holds the optional and the mandatory group of a feature, for formats
// that mark each child instead of listing groups.
type Solitary struct {
	Parent int
	opened [2]int // position plus one, by kind
}

// AdoptSolitary makes child an optional or a mandatory child of s.Parent.
func (b *Builder) AdoptSolitary(s *Solitary, child int, mandatory bool) {
	kind := model.OptionalGroup
	if mandatory {
		kind = model.MandatoryGroup
	}
	if s.opened[kind] == 0 {
		s.opened[kind] = 1 + b.Open(model.Group{Parent: s.Parent, Kind: kind, Pos: b.Model.Params[s.Parent].Pos})
	}
	b.Adopt(s.opened[kind]-1, child)
}

// CloseTree adds the rules of the tree, whose root is the first feature.
func (b *Builder) CloseTree() {
	m := b.Model
	m.Name = m.Params[0].Name
	m.Groups = slices.DeleteFunc(m.Groups, func(g model.Group) bool { return len(g.Children) == 0 })
	b.Require(b.Selected(0), model.Root, m.Params[0].Pos)
	var members []*model.Expr
	for i := range m.Groups {
		g := &m.Groups[i]
		parent := b.Selected(g.Parent)
		members = members[:0]
		for _, c := range g.Children {
			members = append(members, b.Selected(c))
			b.Require(b.Call(model.OpImplies, b.Selected(c), parent), model.Parent, m.Params[c].Pos)
			if g.Kind == model.MandatoryGroup {
				b.Require(b.Call(model.OpImplies, parent, b.Selected(c)), model.Mandatory, m.Params[c].Pos)
			}
		}
		b.bound(g, members)
	}
}

// bound adds the rules on how many members of a group are selected.
func (b *Builder) bound(g *model.Group, members []*model.Expr) {
	least, most := 0, len(members)
	switch g.Kind {
	case model.OrGroup:
		least = 1
	case model.AlternativeGroup:
		least, most = 1, 1
	case model.CardinalityGroup:
		g.Max = min(g.Max, max(most, g.Min))
		least, most = g.Min, g.Max
	}
	compare := func(op model.Op, n int) *model.Expr {
		return b.Call(op, b.Call(model.OpCount, members...), model.Number(int64(n)))
	}
	require := func(e *model.Expr) { b.Require(e, model.GroupRule, g.Pos) }
	if least == 1 {
		require(b.Call(model.OpImplies, b.Selected(g.Parent), b.Call(model.OpOr, members...)))
	} else if least > 1 {
		require(b.Call(model.OpImplies, b.Selected(g.Parent), compare(model.OpGe, least)))
	}
	// Members need their parent, so the upper bound needs no condition.
	if most < len(members) {
		require(compare(model.OpLe, most))
	}
}

// Bounded returns the group with these bounds, by its usual name where it has one.
func Bounded(parent, least, most int, pos model.Pos) model.Group {
	g := model.Group{Parent: parent, Pos: pos}
	switch {
	case least == 1 && most == 1:
		g.Kind = model.AlternativeGroup
	case least == 1 && most == Unbounded:
		g.Kind = model.OrGroup
	case least == 0 && most == Unbounded:
		g.Kind = model.OptionalGroup
	default:
		g.Kind, g.Min, g.Max = model.CardinalityGroup, least, most
	}
	return g
}
