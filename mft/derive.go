package mft

import (
	"math"
	"slices"

	"github.com/covary/covary/flatten"
)

// close derives on each parameter, cheap ones first. With every tuple simplified as
// it arrives, once for each is enough (Tison's theorem): no second round finds more.
// After a helper variable's turn, the tuples that hold it say nothing new and are dropped.
func (d *deriver) close(domains [][]flatten.Lit, helpers bool) {
	waiting := slices.Clone(domains)
	for most := 0.0; len(waiting) > 0 && d.spend(len(waiting)); most = 2*most + 1 {
		waiting = slices.DeleteFunc(waiting, func(values []flatten.Lit) bool {
			if d.cost(values) > most {
				return false
			}
			if d.derive(values); helpers {
				for _, i := range slices.Concat(d.live(values[0]), d.live(values[1])) {
					d.drop(i)
				}
			}
			return true
		})
	}
}

// cost bounds the tuples that deriving on a parameter adds.
func (d *deriver) cost(values []flatten.Lit) float64 {
	product, alive := 1.0, 0
	for _, l := range values {
		if product = min(product*float64(d.count[l]), math.MaxInt64); !d.dead[l] {
			alive++
		}
	}
	if alive <= 1 {
		return 0 // each tuple that holds it is replaced by a shorter one
	}
	return product
}

// derive takes one tuple for each value of a parameter, in every way. Since a row
// must hold one of the values, what is left of those tuples is forbidden together.
func (d *deriver) derive(values []flatten.Lit) {
	values = slices.Clone(values)
	slices.SortStableFunc(values, func(a, b flatten.Lit) int { return d.count[a] - d.count[b] })
	partial := d.without(values[0])
	var union []flatten.Lit
	for i := 1; i < len(values) && len(partial) > 0; i++ {
		var longer [][]flatten.Lit
		for _, b := range d.without(values[i]) {
			for _, a := range partial {
				var fits bool
				switch union, fits = d.unite(union[:0], a, b); {
				case !d.spend(1 + len(union)/2):
					return
				case !fits:
				case i == len(values)-1:
					d.forbid(union)
				case !d.index.Forbids(union):
					d.spend(2 * len(union))
					longer = append(longer, slices.Clone(union))
				}
			}
		}
		partial = d.simplify(longer)
	}
	for _, t := range partial { // the parameter has one value
		d.forbid(t)
	}
}

// without returns what is left of each tuple that holds a literal.
func (d *deriver) without(l flatten.Lit) [][]flatten.Lit {
	rests := make([][]flatten.Lit, 0, d.count[l])
	for _, i := range d.live(l) {
		t := d.tuples[i].lits
		at := slices.Index(t, l)
		rests = append(rests, slices.Concat(t[:at], t[at+1:]))
	}
	d.spend(len(rests))
	return rests
}

// unite merges two tuples, unless they give some parameter different values.
func (d *deriver) unite(union, a, b []flatten.Lit) ([]flatten.Lit, bool) {
	for len(a) > 0 && len(b) > 0 {
		switch x, y := a[0], b[0]; {
		case x == y:
			union, a, b = append(union, x), a[1:], b[1:]
		case d.setting[x].Param == d.setting[y].Param:
			return union, false
		case x < y:
			union, a = append(union, x), a[1:]
		default:
			union, b = append(union, y), b[1:]
		}
	}
	return append(append(union, a...), b...), true
}

// simplify keeps the tuples that contain no other.
func (d *deriver) simplify(tuples [][]flatten.Lit) [][]flatten.Lit {
	if len(tuples) < 2 {
		return tuples
	}
	slices.SortStableFunc(tuples, func(a, b []flatten.Lit) int { return len(a) - len(b) })
	if len(tuples[0]) == 0 {
		return tuples[:1]
	}
	kept := NewIndex(len(d.setting))
	d.spend(len(d.setting) / 64)
	return slices.DeleteFunc(tuples, func(t []flatten.Lit) bool {
		if !d.spend(2*len(t)) || kept.Forbids(t) {
			return true
		}
		kept.Add(t)
		return false
	})
}
