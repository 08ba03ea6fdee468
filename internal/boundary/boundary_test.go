package boundary

import (
	"fmt"
	"math/big"
	"testing"

	"github.com/covary/covary/internal/rng"
)

// linear returns c[0] + c[1]·x0 + c[2]·x1...
func linear(c ...int64) Poly {
	p := Constant(big.NewRat(c[0], 1))
	for v, k := range c[1:] {
		p = p.Plus(k, Var(v))
	}
	return p
}

// outcomes returns the combinations of signs that a grid of values gives.
func outcomes(edges []Edge, xs, ys []*big.Rat) map[string]bool {
	found := map[string]bool{}
	for _, x := range xs {
		through := curves(edges, 1, &point{x: x})
		for _, y := range ys {
			if key, ok := signs(edges, through, y); ok {
				found[key] = true
			}
		}
	}
	return found
}

func TestRealsReachEveryOutcome(t *testing.T) {
	var grid []*big.Rat
	for n := int64(-16); n <= 16; n++ {
		grid = append(grid, big.NewRat(n, 2))
	}
	for seed := range 60 {
		r := rng.Rand(seed)
		small := func() int64 { return int64(r.Intn(7) - 3) }
		edges := make([]Edge, 4)
		for i := range edges {
			edges[i].Poly = linear(2*small(), small(), small())
		}
		edges[0].Banned = Signs(r.Intn(7))
		samples := Values(make([]Variable, 2), edges)
		reached := outcomes(edges, samples[0].Values, samples[1].Values)
		for key := range outcomes(edges, grid, grid) {
			if !reached[key] {
				t.Errorf("seed %d: no values give the signs %s", seed, key)
			}
		}
	}
}

func TestIntegers(t *testing.T) {
	const equal = Negative | Positive
	square := Var(0).Times(Var(0))
	for _, c := range []struct {
		edges []Edge
		want  string
	}{
		{nil, "[-1/1 0/1 1/1] [-1/1 0/1 1/1]"},
		{[]Edge{{Poly: linear(0, 1), Banned: Negative}, {Poly: linear(-9, 1), Banned: Positive}, {Poly: linear(-5, 0, 2)}}, "[0/1 1/1 8/1 9/1] [2/1 3/1]"},
		{[]Edge{{Poly: linear(-10, 1, 1), Banned: equal}, {Poly: linear(-2, 1, -1), Banned: equal}}, "[6/1] [4/1]"},
		{[]Edge{{Poly: linear(-23, 3, 5), Banned: equal}}, "[1/1] [4/1]"},
		{[]Edge{{Poly: square.Plus(1, linear(-49)), Banned: equal}, {Poly: linear(0, 0, 1), Banned: equal}}, "[-7/1 7/1] [0/1]"},
	} {
		samples := Values([]Variable{{Whole: true}, {Whole: true}}, c.edges)
		if got := fmt.Sprint(samples[0].Values, samples[1].Values); got != c.want {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}
