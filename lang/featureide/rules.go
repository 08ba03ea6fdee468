package featureide

import (
	"strings"

	"github.com/covary/covary/internal/xmltree"
	"github.com/covary/covary/model"
)

func (r *reader) rules() {
	for tag, ok := r.child(); ok; tag, ok = r.child() {
		if tag.Name != "rule" {
			r.xml.Failf(tag.Offset, "expected <rule>, found <%s>", tag.Name)
		}
		pos := r.src.Pos(tag.Offset)
		if args := r.exactly(1, tag); args != nil {
			r.Require(args[0], model.Stated, pos)
		}
	}
}

// formula reads the element just entered. After a fault it may return nil.
func (r *reader) formula(tag xmltree.Tag) *model.Expr {
	switch tag.Name {
	case "var":
		name := strings.TrimSpace(r.xml.Text())
		if p, ok := r.Find(name); ok {
			return r.Selected(p)
		}
		r.xml.Fail(r.Unknown(name, r.src.Pos(tag.Offset)))
	case "not":
		if args := r.exactly(1, tag); args != nil {
			return r.Not(args[0])
		}
	case "imp":
		return r.Call(model.OpImplies, r.exactly(2, tag)...)
	case "eq":
		return r.Call(model.OpIff, r.exactly(2, tag)...)
	case "conj":
		return r.Call(model.OpAnd, r.arguments(tag)...)
	case "disj":
		return r.Call(model.OpOr, r.arguments(tag)...)
	case "atmost1":
		return r.Call(model.OpLe, r.Call(model.OpCount, r.arguments(tag)...), model.Number(1))
	default:
		r.xml.Failf(tag.Offset, "expected <var>, <not>, <conj>, <disj>, <imp>, <eq> or <atmost1>, found <%s>", tag.Name)
	}
	return nil
}

// exactly is arguments for an element that takes n; it returns nil for any other number.
func (r *reader) exactly(n int, tag xmltree.Tag) []*model.Expr {
	args := r.arguments(tag)
	if len(args) != n {
		r.xml.Failf(tag.Offset, "<%s> holds %d formulas, and must hold %d", tag.Name, len(args), n)
		return nil
	}
	return args
}

// arguments reads the formulas inside an element. They last until the next are read.
func (r *reader) arguments(tag xmltree.Tag) []*model.Expr {
	base := len(r.operands)
	r.push(tag)
	args := r.operands[base:]
	r.operands = r.operands[:base]
	return args
}

func (r *reader) push(tag xmltree.Tag) {
	inner, ok := r.child()
	if !ok {
		r.xml.Failf(tag.Offset, "<%s> is empty", tag.Name)
	}
	for ; ok; inner, ok = r.child() {
		// FeatureIDE writes a chain of one operator as nested pairs.
		if inner.Name == tag.Name && (tag.Name == "conj" || tag.Name == "disj") {
			r.push(inner)
		} else if e := r.formula(inner); e != nil {
			r.operands = append(r.operands, e)
		}
	}
}
