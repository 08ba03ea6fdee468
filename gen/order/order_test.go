package order

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/covary/covary/internal/rng"
	"github.com/covary/covary/model"
)

// weighedTuples lists a test's tuples of one goal, by a key that is the same in every test.
func weighedTuples(g Goal, name string, test int, tuples map[string]float64) {
	held := slices.Sorted(slices.Values(g.Held(nil, test)))
	var extend func(tuple, rest []int32, weight float64)
	extend = func(tuple, rest []int32, weight float64) {
		if len(tuple) < g.Strength {
			for i, v := range rest {
				extend(append(tuple, v), rest[i+1:], weight*g.Values[v].Weight)
			}
		} else if !g.Across || slices.ContainsFunc(tuple, func(v int32) bool { return g.Values[v].Group != g.Values[tuple[0]].Group }) {
			tuples[fmt.Sprint(name, tuple)] = weight
		}
	}
	extend(nil, held, max(g.Factor, 1))
}

// bruteRank scores every test anew at each step.
func bruteRank(n, given int, goals []Goal) (steps []Step) {
	type tuple struct {
		id     int
		weight float64
	}
	ids, held := map[string]int{}, make([][]tuple, n)
	for test := range n {
		tuples := map[string]float64{}
		for i, g := range goals {
			weighedTuples(g, fmt.Sprint(i), test, tuples)
		}
		for key, weight := range tuples {
			if _, known := ids[key]; !known {
				ids[key] = len(ids)
			}
			held[test] = append(held[test], tuple{ids[key], weight})
		}
	}
	covered, taken := make([]bool, len(ids)), make([]bool, n)
	for len(steps) < n {
		best := Step{Weight: -1}
		for test := range n {
			step := Step{Test: test}
			for _, t := range held[test] {
				if !covered[t.id] {
					step.Tuples, step.Weight = step.Tuples+1, step.Weight+t.weight
				}
			}
			if !taken[test] && step.Weight > best.Weight && (len(steps) >= given || test == len(steps)) {
				best = step
			}
		}
		for _, t := range held[best.Test] {
			covered[t.id] = true
		}
		steps, taken[best.Test] = append(steps, best), true
	}
	return steps
}

// randomGoal has values of every rarity. Its weights are powers of two, whose sums are exact.
func randomGoal(r *rng.Rand, n, values, strength int, weighted bool) Goal {
	g := Goal{Values: make([]Value, values), Strength: strength, Across: strength > 1 && r.Intn(3) == 0}
	held := make([][]int32, n)
	for v := range g.Values {
		if g.Values[v] = (Value{1, r.Intn(3)}); weighted {
			g.Values[v].Weight, g.Factor = float64(int(1)<<r.Intn(5))/4, 2
		}
		rarity := 1 << r.Intn(7)
		for test := range held {
			if r.Intn(rarity) == 0 {
				held[test] = append(held[test], int32(v))
			}
		}
	}
	g.Held = func(list []int32, test int) []int32 { return append(list, held[test]...) }
	return g
}

func TestRankMatchesBruteForce(t *testing.T) {
	for seed := range 120 {
		r, strength := rng.Rand(seed), 1+seed%4
		n, values := r.Intn(150), 1+r.Intn([]int{1: 300, 2: 60, 3: 35, 4: 25}[strength])
		if seed%40 == 1 {
			n, values = 40, 300 // a test holds more than a word of values
		}
		goals := []Goal{randomGoal(&r, n, values, strength, seed%3 == 0)}
		if seed%5 == 0 {
			goals = append(goals, randomGoal(&r, n, 12, 3, false))
		}
		given := min(n, r.Intn(2)*r.Intn(5))
		got, err := Rank(t.Context(), n, given, goals)
		if want := bruteRank(n, given, goals); err != nil || !slices.Equal(got, want) {
			t.Fatalf("seed %d: %v\n got %v\nwant %v", seed, err, got, want)
		}
	}
}

// With many values to a parameter, tests seldom share a tuple, and no table of them is kept.
func TestRankOfTestsThatShareLittle(t *testing.T) {
	for seed := range 24 {
		r, strength := rng.Rand(seed), 2+seed%3
		n, params, size := 60, []int{2: 70, 3: 12, 4: 10}[strength], []int{2: 24, 3: 8, 4: 5}[strength]
		g := Goal{Values: make([]Value, params*size), Strength: strength, Across: seed%2 == 0}
		for v := range g.Values {
			g.Values[v] = Value{Weight: float64(1 + seed/12*r.Intn(3)), Group: v / size % 2}
		}
		held := make([][]int32, n)
		for test := range held {
			for p := range params {
				held[test] = append(held[test], int32(p*size+r.Intn(size)))
			}
		}
		held[2] = held[1]
		g.Held = func(list []int32, test int) []int32 { return append(list, held[test]...) }
		if l, err := newLedger(t.Context(), g, newScores(n, nil)); err != nil || l.overlap == nil {
			t.Fatalf("seed %d: a table is kept (%v)", seed, err)
		}
		goals := []Goal{g, randomGoal(&r, n, 12, 2, false)}[:1+seed/4%2]
		got, err := Rank(t.Context(), n, seed%3, goals)
		if want := bruteRank(n, seed%3, goals); err != nil || !slices.Equal(got, want) {
			t.Fatalf("seed %d: %v\n got %v\nwant %v", seed, err, got, want)
		}
	}
}

func TestNegativeRowsEarnOnlyTheirInvalidValue(t *testing.T) {
	values := []model.Value{{Text: "0"}, {Text: "1", Weight: 3}, {Text: "bad", Role: model.Invalid, Weight: 2}}
	m := &model.Model{Params: []model.Param{{Values: values}, {Values: values[:2]}, {Values: values[:2]}}}
	rows := []model.Row{{2, 0, 1}, {0, 0, 0}, nil, {2, 0, model.Free}, {1, 0, 1}}
	got, err := Rank(t.Context(), len(rows), 0, Suite{Model: m, Rows: rows}.Goals([]model.Goal{{Params: []int{0, 1, 2}, Strength: 2}}))
	if want := []Step{{4, 3, 15}, {0, 2, 8}, {1, 3, 3}, {2, 0, 0}, {3, 0, 0}}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
}

func TestRankStops(t *testing.T) {
	all := func(n, strength int, weight float64) []Goal {
		g := Goal{Values: slices.Repeat([]Value{{Weight: weight}}, n), Strength: strength}
		g.Held = func(list []int32, _ int) []int32 {
			for v := range n {
				list = append(list, int32(v))
			}
			return list
		}
		return []Goal{g}
	}
	for _, goals := range [][]Goal{all(5000, 6, 1), all(3, 2, 1e200)} {
		_, err := Rank(t.Context(), 2, 0, goals)
		if _, limit := errors.AsType[*model.LimitError](err); !limit {
			t.Errorf("got %v, want a limit", err)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Rank(ctx, 2, 0, all(3, 2, 1)); err != context.Canceled {
		t.Errorf("got %v after cancelling", err)
	}
}
