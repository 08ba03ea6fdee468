package boundary

import (
	"math/big"
	"slices"
)

// curve is a polynomial in one variable: its coefficients, lowest power first.
type curve = []*big.Rat

func curves(edges []Edge, v int, at *point) []curve {
	all := make([]curve, len(edges))
	for i, e := range edges {
		all[i] = e.Poly.in(v, at)
	}
	return all
}

// signs returns the sign of each edge's curve at x, or false if one is banned.
func signs(edges []Edge, curves []curve, x *big.Rat) (string, bool) {
	key := make([]byte, len(edges))
	for i, e := range edges {
		sign := signAt(curves[i], x)
		if !e.allows(sign) {
			return "", false
		}
		key[i] = "-0+"[sign+1]
	}
	return string(key), true
}

// around returns the roots of the curves, or else zero, and then their
// neighbours on each side, nearest first, out to spread steps.
func around(curves []curve, whole bool, spread int) []*big.Rat {
	var bounds []*big.Rat
	for _, c := range curves {
		bounds = append(bounds, roots(c)...)
	}
	if bounds = Sorted(bounds); len(bounds) == 0 {
		bounds = []*big.Rat{new(big.Rat)}
	}
	step := big.NewRat(1, 1)
	if !whole {
		step = decimalStep(bounds)
	}
	values := slices.DeleteFunc(slices.Clone(bounds), func(x *big.Rat) bool { return whole && !x.IsInt() })
	for away := range int64(spread) {
		for _, x := range bounds {
			steps := new(big.Rat).Quo(x, step)
			below, above := big.NewRat(-away, 1), big.NewRat(away+1, 1)
			if steps.IsInt() {
				below.SetInt64(-away - 1)
			}
			for _, n := range [...]*big.Rat{below, above} {
				values = append(values, n.Mul(n.Add(n, Floor(steps)), step))
			}
		}
	}
	return values
}

// decimalStep returns 0.1, or the largest smaller power of ten that fits between any two bounds.
func decimalStep(bounds []*big.Rat) *big.Rat {
	tenth := big.NewRat(1, 10)
	step := new(big.Rat).Set(tenth)
	for i := range bounds[1:] {
		for gap := new(big.Rat).Sub(bounds[i+1], bounds[i]); gap.Cmp(step) <= 0; {
			step.Mul(step, tenth)
		}
	}
	return step
}

// Sorted sorts numbers in place, and drops repeats.
func Sorted(values []*big.Rat) []*big.Rat {
	slices.SortFunc(values, (*big.Rat).Cmp)
	return slices.CompactFunc(values, func(a, b *big.Rat) bool { return a.Cmp(b) == 0 })
}
