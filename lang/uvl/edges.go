package uvl

import (
	"math/big"
	"slices"

	"github.com/covary/covary/internal/boundary"
	"github.com/covary/covary/model"
)

// banned gives the signs of left - right that make each comparison false.
var banned = [...]boundary.Signs{
	model.OpEq: boundary.Negative | boundary.Positive,
	model.OpNe: boundary.Zero,
	model.OpLt: boundary.Zero | boundary.Positive,
	model.OpLe: boundary.Positive,
	model.OpGt: boundary.Negative | boundary.Zero,
	model.OpGe: boundary.Negative,
}

// edges returns the places at which comparisons of typed features change their outcome.
func (r *reader) edges(pools []*pool) ([]boundary.Edge, error) {
	var edges []boundary.Edge
	for _, p := range pools {
		for _, v := range p.members {
			if v.measured {
				edges = append(edges, boundary.Edge{Poly: boundary.Var(v.index), Banned: boundary.Negative})
			}
		}
	}
	following := map[*typedValue]int{} // how many comparisons tie each to the selection
	for _, c := range r.comparisons {
		for _, v := range c.values {
			if c.selects {
				following[v]++
			}
		}
	}
	for _, c := range r.comparisons {
		drawn := slices.IndexFunc(c.values, func(v *typedValue) bool { return !v.listed })
		if drawn < 0 {
			continue
		}
		if c.left.isText() {
			edges = append(edges, sameLength(c)...)
			continue
		}
		// One bound on a sum is met and missed at the sum's extremes. Anything tighter needs each of its values.
		x := expansion{exact: c.op == model.OpEq || c.op == model.OpNe ||
			slices.ContainsFunc(c.values, func(v *typedValue) bool { return following[v] > 1 })}
		differences := x.forms(apply(model.OpSub, c.left, c.right))
		if x.tooMany {
			d := model.Errorf(c.pos, "cannot draw values for %q from this constraint: it has too many cases", c.values[drawn].owner.name)
			d.Hint = "list them on the feature: {values [1, 10, 100]}"
			return nil, d
		}
		if err := r.expand(x.work, c.pos); err != nil {
			return nil, err
		}
		for _, f := range differences {
			edge := boundary.Edge{Poly: f.over}
			if _, plain := f.under.Value(); plain && c.required && len(differences) == 1 {
				edge.Banned = banned[c.op]
			}
			edges = append(edges, edge, boundary.Edge{Poly: f.under})
		}
	}
	return edges, nil
}

// sameLength gives the edge that equal texts imply, where lengths matter.
func sameLength(c *comparison) []boundary.Edge {
	var sides [2]boundary.Poly
	for i, t := range [...]*term{c.left, c.right} {
		switch {
		case t.op == opLiteral:
			sides[i] = boundary.Constant(lengthOf(t.text))
		case t.typed.measured:
			sides[i] = boundary.Var(t.typed.index)
		default:
			return nil
		}
	}
	return []boundary.Edge{{Poly: sides[0].Plus(-1, sides[1])}}
}

// form is a quotient of polynomials in the typed features.
type form struct{ over, under boundary.Poly }

func polynomial(p boundary.Poly) form { return form{p, boundary.Constant(big.NewRat(1, 1))} }

// expansion lists the forms that a term takes as features are selected and deselected.
type expansion struct {
	exact   bool // keep every constant term, not only the least and the greatest
	tooMany bool
	work    int
}

func (x *expansion) forms(t *term) []form {
	switch t.op {
	case opConstant:
		return []form{polynomial(boundary.Constant(t.number))}
	case opValue, opLength:
		return []form{polynomial(boundary.Var(t.typed.index))}
	case opWeighted:
		var forms []form
		for n := range int64(len(t.owners) + 1) {
			forms = append(forms, polynomial(boundary.Constant(new(big.Rat).Mul(t.number, big.NewRat(n, 1)))))
		}
		return x.thin(forms)
	case opFloor:
		var forms []form
		for _, f := range x.forms(t.args[0]) {
			if c, ok := f.over.Value(); ok && f.under.Degree() == 0 {
				forms = append(forms, polynomial(boundary.Constant(boundary.Floor(c))))
			} else { // floor(f) is n from where f is n to where f-1 is
				forms = append(forms, f, form{f.over.Plus(-1, f.under), f.under})
			}
		}
		return x.thin(forms)
	}
	var forms []form
	lefts, rights := x.forms(t.args[0]), x.forms(t.args[1])
	for _, a := range lefts {
		for _, b := range rights {
			const mostWork = 100_000 // products of coefficients, about a tenth of a second
			if x.work += (len(a.over) + len(a.under)) * (len(b.over) + len(b.under)); x.work > mostWork {
				x.tooMany = true
				return nil
			}
			if f := combine(t.op, a, b); len(f.under) > 0 {
				forms = append(forms, f)
			}
		}
	}
	return x.thin(forms)
}

func combine(op model.Op, a, b form) form {
	var f form
	switch op {
	case model.OpAdd:
		f = form{a.over.Times(b.under).Plus(1, b.over.Times(a.under)), a.under.Times(b.under)}
	case model.OpSub:
		f = form{a.over.Times(b.under).Plus(-1, b.over.Times(a.under)), a.under.Times(b.under)}
	case model.OpMul:
		f = form{a.over.Times(b.over), a.under.Times(b.under)}
	default:
		f = form{a.over.Times(b.under), a.under.Times(b.over)}
	}
	if c, ok := f.under.Value(); ok && c.Sign() != 0 {
		return polynomial(f.over.Times(boundary.Constant(new(big.Rat).Inv(c))))
	}
	return f
}

// thin drops repeats and, unless exact, forms whose constant term lies between two others'.
func (x *expansion) thin(forms []form) []form {
	offset := func(f form) *big.Rat { c, _ := f.over.Value(); return c }
	var shapes []string
	alike := map[string][]form{}
	for _, f := range forms {
		shape := f.over.Plus(-1, boundary.Constant(offset(f))).Key() + "/" + f.under.Key()
		if alike[shape] == nil {
			shapes = append(shapes, shape)
		}
		alike[shape] = append(alike[shape], f)
	}
	var kept []form
	for _, shape := range shapes {
		family := alike[shape]
		slices.SortFunc(family, func(a, b form) int { return offset(a).Cmp(offset(b)) })
		family = slices.CompactFunc(family, func(a, b form) bool { return offset(a).Cmp(offset(b)) == 0 })
		if !x.exact && len(family) > 2 {
			family = slices.Delete(family, 1, len(family)-1)
		}
		kept = append(kept, family...)
	}
	return kept
}
