package sxfm

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/covary/covary/lang/featuretree"
	"github.com/covary/covary/model"
)

// node is a line that others may be indented under: a feature, or one of its groups.
type node struct {
	featuretree.Solitary
	group int // -1 for a feature
}

func (r *reader) tree(lines []line) error {
	var outline featuretree.Outline
	var open []node
	for i, l := range lines {
		content := strings.TrimLeft(l.text, " \t")
		depth, err := outline.Depth(l.text[:len(l.text)-len(content)], l.pos)
		if err != nil {
			return err
		}
		if i > 0 && depth == 0 {
			return model.Errorf(l.pos, "this line must be indented under the root feature")
		}
		open = open[:depth]
		var above *node
		if depth > 0 {
			above = &open[depth-1]
		}
		n, err := r.node(above, strings.TrimSpace(content), l.pos)
		if err != nil {
			return err
		}
		open = append(open, n)
	}
	for _, g := range r.Model.Groups {
		if len(g.Children) == 0 {
			return model.Errorf(g.Pos, "this group has no members")
		}
	}
	r.CloseTree()
	return nil
}

func (r *reader) node(above *node, content string, pos model.Pos) (node, error) {
	end := strings.IndexAny(content+" ", " \t[(_")
	mark, rest := strings.ToLower(content[:end]), strings.TrimSpace(content[end:])
	switch {
	case above == nil:
		if mark != ":r" {
			return node{}, model.Errorf(pos, `expected the root feature, marked ":r"`)
		}
	case above.group >= 0:
		if mark != ":" {
			return node{}, model.Errorf(pos, `expected a member of the group, marked ": "`)
		}
	case mark == ":g":
		return r.group(above.Parent, rest, pos)
	case mark != ":m" && mark != ":o":
		return node{}, model.Errorf(pos, `expected ":m", ":o" or ":g" under a feature, found %q`, mark)
	}
	p, err := r.feature(rest, pos)
	switch {
	case err != nil || above == nil:
	case above.group >= 0:
		r.Adopt(above.group, p)
	default:
		r.AdoptSolitary(&above.Solitary, p, mark == ":m")
	}
	return node{featuretree.Solitary{Parent: p}, -1}, err
}

// group reads "(id) [1,*]".
func (r *reader) group(parent int, rest string, pos model.Pos) (node, error) {
	_, bounds, _ := strings.Cut(rest, "[")
	bounds, closed := strings.CutSuffix(bounds, "]")
	lower, upper, paired := strings.Cut(bounds, ",")
	if !closed || !paired {
		return node{}, model.Errorf(pos, "expected the group's bounds, such as [1,1] or [1,*]")
	}
	least, most, err := featuretree.ParseBounds(strings.TrimSpace(lower), strings.TrimSpace(upper), pos)
	return node{group: r.Open(featuretree.Bounded(parent, least, most, pos))}, err
}

// feature declares "Name (id)". Names may repeat, so a later one gets its id or a number added.
func (r *reader) feature(rest string, pos model.Pos) (int, error) {
	name, id := rest, ""
	if open := strings.LastIndexByte(rest, '('); open >= 0 && strings.HasSuffix(rest, ")") {
		name, id = strings.TrimSpace(rest[:open]), strings.TrimSpace(rest[open+1:len(rest)-1])
	}
	name = cmp.Or(name, id)
	column := name
	for n, suffix := max(len(r.byName[name])+1, 2), id; r.taken(column); n, suffix = n+1, "" {
		column = name + " (" + cmp.Or(suffix, strconv.Itoa(n)) + ")"
	}
	p, err := r.Add(column, false, pos)
	r.byName[name] = append(r.byName[name], p)
	if id != "" {
		r.byID[id] = append(r.byID[id], p)
	}
	return p, err
}

func (r *reader) taken(name string) bool {
	_, taken := r.Find(name)
	return taken
}
