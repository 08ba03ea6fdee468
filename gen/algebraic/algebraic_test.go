package algebraic

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"testing"

	"github.com/covary/covary/internal/rng"
)

// uncovered says what keeps a from being a covering array, or "".
func uncovered(a array, sizes []int, t int) string {
	for _, row := range a {
		if len(row) != len(sizes) {
			return fmt.Sprintf("a row has %d cells", len(row))
		}
		for c, x := range row {
			if x != free && int(x) >= sizes[c] {
				return fmt.Sprintf("column %d holds %d", c, x)
			}
		}
	}
	t = min(t, len(sizes))
	codes := make([][]int, t+1) // of each row on the columns so far; negative after a free cell
	for i := range codes {
		codes[i] = make([]int, len(a))
	}
	var walk func(set []int, from, tuples int) string
	walk = func(set []int, from, tuples int) string {
		n := len(set)
		if n == t {
			seen := make([]bool, tuples)
			for _, code := range codes[t] {
				if code >= 0 {
					seen[code] = true
				}
			}
			if code := slices.Index(seen, false); code >= 0 {
				return fmt.Sprintf("columns %v lack tuple %d", set, code)
			}
			return ""
		}
		for c := from; c < len(sizes); c++ {
			for r, row := range a {
				if codes[n+1][r] = codes[n][r]*sizes[c] + int(row[c]); row[c] == free || codes[n][r] < 0 {
					codes[n+1][r] = -1
				}
			}
			if fault := walk(append(set, c), c+1, tuples*sizes[c]); fault != "" {
				return fault
			}
		}
		return ""
	}
	return walk(make([]int, 0, t), 0, 1)
}

func mustCover(t *testing.T, a array, sizes []int, strength int) {
	t.Helper()
	if fault := uncovered(a, sizes, strength); fault != "" {
		t.Fatalf("sizes %v at strength %d, %d rows: %s", sizes, strength, len(a), fault)
	}
}

func randomSizes(r *rng.Rand, maxColumns, maxSize int) []int {
	sizes := make([]int, 1+r.Intn(maxColumns))
	high := 1 + r.Intn(maxSize)
	low := 1 + r.Intn(high)
	for c := range sizes {
		sizes[c] = low + r.Intn(high-low+1)
	}
	return sizes
}

func TestFieldLaws(t *testing.T) {
	for q := 2; q < 50; q = fieldOrder(q + 1) {
		f := newField(q)
		for i := range q * q * q {
			a, b, c := uint16(i%q), uint16(i/q%q), uint16(i/q/q)
			if f.mul(a, f.add(b, c)) != f.add(f.mul(a, b), f.mul(a, c)) || f.add(f.sub(a, b), b) != a || a != 0 && f.mul(a, f.inv(a)) != 1 {
				t.Fatalf("GF(%d) fails at %d, %d, %d", q, a, b, c)
			}
		}
	}
}

// Losing plans are built too, since a search can make any of them the winner.
func TestEveryPlanKeepsItsPromise(t *testing.T) {
	p := newPlanner()
	check := func(s shape) {
		offer := func(offered plan) {
			if times(offered.rows, choose(s.k, s.t)) > 3_000_000 {
				return
			}
			a := offered.build()
			mustCover(t, a, s.sizes(), s.t)
			if len(a) != offered.rows || !reflect.DeepEqual(a[:offered.constants], constantRows(offered.constants, s.k)) {
				t.Fatalf("%+v: promised %d rows, %d of them constant; got %d", s, offered.rows, offered.constants, len(a))
			}
		}
		closedForms(s, offer)
		if s.t > 1 {
			p.recursions(s, offer)
		}
	}
	for strength, limit := range []shape{1: {k: 3, v: 3}, {k: 36, v: 10}, {k: 22, v: 6}, {k: 13, v: 4}, {k: 8, v: 3}} {
		for v := 2; v <= limit.v; v++ {
			for k := strength; k <= limit.k; k++ {
				check(shape{k, v, strength})
			}
		}
	}
	for _, s := range []shape{{54, 3, 2}, {112, 4, 2}, {17, 10, 2}, {10, 8, 3}, {10, 10, 3}, {27, 2, 3}, {64, 2, 3}, {28, 2, 4}} {
		check(s)
	}
}

func TestKnownSizes(t *testing.T) {
	for _, c := range []struct {
		shape
		work, rows int
	}{
		{shape{12, 11, 3}, 0, 1331}, {shape{10, 8, 3}, 0, 512}, {shape{5, 6, 4}, 0, 1296},
		{shape{126, 2, 2}, 0, 10}, {shape{11, 2, 3}, 0, 12}, {shape{12, 2, 4}, 0, 24},
		{shape{35, 5, 2}, 0, 45}, {shape{31, 5, 3}, 0, 249}, {shape{13, 10, 2}, 0, 120},
		{shape{7, 5, 2}, 30e6, 29},   // a starter with a fixed symbol
		{shape{6, 3, 3}, 30e6, 33},   // a starter under the affine group
		{shape{67, 2, 4}, 20e6, 67},  // cyclotomy
		{shape{16, 7, 3}, 30e6, 679}, // a hash family
	} {
		a := Build(context.Background(), c.sizes(), c.t, Options{Work: int64(c.work)})
		mustCover(t, a, c.sizes(), c.t)
		if len(a) > c.rows {
			t.Errorf("%+v: %d rows, want at most %d", c.shape, len(a), c.rows)
		}
	}
}

func TestBuildCoversMixedSizes(t *testing.T) {
	r := rng.Rand(1)
	for range 300 {
		strength := 1 + r.Intn(5)
		sizes := randomSizes(&r, 36/strength+2, 14/strength+1)
		opt := Options{Work: int64(r.Intn(3)) * 1e6, Seed: r.Uint64()}
		a := Build(context.Background(), sizes, strength, opt)
		mustCover(t, a, sizes, strength)
		if again := Build(context.Background(), sizes, strength, opt); !reflect.DeepEqual(a, again) {
			t.Fatalf("sizes %v: two runs differ", sizes)
		}
		opt.Under = len(a)
		if smaller := Build(context.Background(), sizes, strength, opt); smaller != nil {
			if mustCover(t, smaller, sizes, strength); len(smaller) >= opt.Under {
				t.Fatalf("sizes %v: %d rows, wanted under %d", sizes, len(smaller), opt.Under)
			}
		}
	}
}

func TestEachSearchCovers(t *testing.T) {
	s := searcher{newPlanner(), context.Background(), 2}
	found := map[string]int{}
	for range 100 {
		strength := 2 + s.rng.Intn(4)
		whole := shape{strength + 2 + s.rng.Intn(24/strength), 2 + s.rng.Intn(12/strength), strength}
		under := 2 * s.best(whole).rows
		for name, a := range map[string]array{
			"cyclotomy": cyclotomic(whole, under, &budget{s.ctx, 3e6}),
			"family":    findFamily(whole.sizes(), strength, under, &s.rng, &budget{s.ctx, 3e6}),
			"starters":  s.findStarters(whole, under, &budget{s.ctx, 3e6}),
		} {
			if a != nil {
				found[name]++
				mustCover(t, a, whole.sizes(), strength)
			}
		}
	}
	if len(found) < 3 {
		t.Errorf("some search never succeeded: %v", found)
	}
}

func TestFamilyWiderThanAWord(t *testing.T) {
	r, sizes := rng.Rand(3), shape{70, 3, 3}.sizes()
	mustCover(t, findFamily(sizes, 3, 400, &r, &budget{context.Background(), 50e6}), sizes, 3)
}

func TestBuildDeclines(t *testing.T) {
	for _, c := range []struct {
		sizes    []int
		t, under int
	}{
		{nil, 2, 0}, {[]int{2, 0}, 2, 0}, {[]int{2, 2}, 0, 0}, {[]int{3, 3, 3, 3}, 2, 9},
		{shape{50, 65000, 6}.sizes(), 6, 0}, {shape{200_000, 40, 3}.sizes(), 3, 0},
	} {
		if a := Build(context.Background(), c.sizes, c.t, Options{Under: c.under, Work: 1e6}); a != nil {
			t.Errorf("%d columns at strength %d: got %d rows", len(c.sizes), c.t, len(a))
		}
	}
}

func TestCancelledBuildStillCovers(t *testing.T) {
	ctx, cancel := context.WithCancel(context.Background())
	cancel()
	sizes := shape{20, 3, 3}.sizes()
	mustCover(t, Build(ctx, sizes, 3, Options{Work: 1e15}), sizes, 3)
}

func TestDouble(t *testing.T) {
	r := rng.Rand(4)
	for range 200 {
		strength := 1 + r.Intn(6)
		sizes := randomSizes(&r, 10, 12/strength+1)
		a, err := Double(sizes, strength, func(sizes []int, t int) ([][]uint16, error) {
			return Build(context.Background(), sizes, t, Options{}), nil
		})
		if err != nil {
			t.Fatal(err)
		}
		mustCover(t, a, sizes, strength)
	}
	failure := errors.New("no ingredient")
	if _, err := Double([]int{2, 2, 2, 2}, 3, func([]int, int) ([][]uint16, error) { return nil, failure }); err != failure {
		t.Errorf("got %v, want the ingredient's error", err)
	}
}
