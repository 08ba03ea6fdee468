package covary_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/covary/covary"
	"github.com/covary/covary/internal/rng"
	"github.com/covary/covary/model"
	"github.com/covary/covary/table"
)

func numberedEvents(t testing.TB, n int, rules covary.OrderRules) *covary.Events {
	t.Helper()
	var names []string
	for i := range n {
		names = append(names, strconv.Itoa(i))
	}
	events, err := covary.NewEvents(names, rules)
	if err != nil {
		t.Fatal(err)
	}
	return events
}

// validTests tries every permutation.
func validTests(events *covary.Events) []covary.Ordering {
	tests := []covary.Ordering{nil}
	for event := range events.Names {
		var longer []covary.Ordering
		for _, test := range tests {
			for place := range len(test) + 1 {
				longer = append(longer, slices.Insert(slices.Clone(test), place, event))
			}
		}
		tests = longer
	}
	return slices.DeleteFunc(tests, func(test covary.Ordering) bool {
		return slices.ContainsFunc(events.Bans, func(ban model.Ban) bool {
			return slices.Equal(ban.Order, slices.DeleteFunc(slices.Clone(test), func(e int) bool { return !slices.Contains(ban.Order, e) }))
		})
	})
}

// ordersIn returns the orders of t events that some test holds, as numbers in base 16.
func ordersIn(tests []covary.Ordering, t int) map[int]bool {
	orders := map[int]bool{}
	var walk func(rest covary.Ordering, code, left int)
	walk = func(rest covary.Ordering, code, left int) {
		if left == 0 {
			orders[code] = true
			return
		}
		for i, event := range rest {
			walk(rest[i+1:], code*16+event, left-1)
		}
	}
	for _, test := range tests {
		walk(test, 0, t)
	}
	return orders
}

func randomRules(r *rng.Rand, n int) (rules covary.OrderRules) {
	names := strings.Split("0123456"[:n], "")
	for range r.Intn(4) * r.Intn(7) {
		rng.Shuffle(r, names)
		if r.Intn(8) == 0 {
			rules.Before = append(rules.Before, strings.Join(names[:2], ","))
		} else {
			rules.Forbid = append(rules.Forbid, strings.Join(names[:min(n, 3+r.Intn(5)/3)], ","))
		}
	}
	return rules
}

func TestSequenceAgainstAllPermutations(t *testing.T) {
	ctx, r, voids := context.Background(), rng.Rand(1), 0
	for round := range 200 {
		n := 2 + r.Intn(5)
		rules := randomRules(&r, n)
		events := numberedEvents(t, n, rules)
		opt := covary.SequenceOptions{Strength: 2 + r.Intn(min(n, 5)-1), Seed: r.Uint64(), Effort: covary.EffortFast}
		if round%2 == 0 {
			opt.Effort = covary.EffortNormal
		}
		fail := func(format string, args ...any) {
			t.Helper()
			t.Fatalf("%d events, %+v, %+v: %s", n, rules, opt, fmt.Sprintf(format, args...))
		}
		valid := validTests(events)
		result, err := covary.Sequence(ctx, events, opt)
		if _, void := errors.AsType[*covary.VoidError](err); void && len(valid) == 0 {
			voids++
			continue
		} else if err != nil {
			fail("%v", err)
		}
		for _, test := range result.Tests {
			if !slices.ContainsFunc(valid, func(v covary.Ordering) bool { return slices.Equal(v, test) }) {
				fail("%v is invalid", test)
			}
		}
		owed := len(ordersIn(valid, opt.Strength))
		if got := len(ordersIn(result.Tests, opt.Strength)); got != owed || result.LowerBound > len(result.Tests) {
			fail("%d tests, bound %d, hold %d of %d orders", len(result.Tests), result.LowerBound, got, owed)
		}
		some := result.Tests[:r.Intn(len(result.Tests)+1)]
		covered := len(ordersIn(some, opt.Strength))
		v, err := covary.VerifySequence(ctx, events, some, opt.Strength, 1000)
		if err != nil || int(v.Possible) != owed || int(v.Covered) != covered || len(v.Missing) != owed-covered || v.OK() != (owed == covered) {
			fail("verdict %+v, %v; want %d of %d covered", v, err, covered, owed)
		}
	}
	if voids == 0 {
		t.Error("no set of rules was void")
	}
}

func TestSequenceSizes(t *testing.T) {
	for _, c := range []struct {
		events, strength, rows int
		effort                 covary.Effort
	}{
		{500, 2, 2, covary.EffortNormal}, {4, 3, 6, covary.EffortNormal}, {6, 3, 8, covary.EffortNormal},
		{10, 3, 10, covary.EffortNormal}, {100, 3, 18, covary.EffortFast}, {10, 4, 55, covary.EffortNormal},
		{30, 4, 130, covary.EffortFast}, {5, 5, 120, covary.EffortNormal},
	} {
		events, opt := numberedEvents(t, c.events, covary.OrderRules{}), covary.SequenceOptions{Strength: c.strength, Effort: c.effort}
		result, err := covary.Sequence(context.Background(), events, opt)
		if err != nil {
			t.Fatal(err)
		}
		v, err := covary.VerifySequence(context.Background(), events, result.Tests, c.strength, 0)
		if err != nil || !v.OK() || len(result.Tests) > c.rows {
			t.Errorf("%+v: %d rows, verdict %+v, %v", c, len(result.Tests), v, err)
		}
		if again, _ := covary.Sequence(context.Background(), events, opt); !reflect.DeepEqual(result, again) {
			t.Errorf("%+v: two runs differ", c)
		}
	}
}

func TestInterruptedSequenceKeepsItsBest(t *testing.T) {
	events := numberedEvents(t, 9, covary.OrderRules{Before: []string{"0,1"}})
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	var sizes []int
	result, err := covary.Sequence(ctx, events, covary.SequenceOptions{Strength: 4, Time: time.Hour, Progress: func(p covary.SequenceProgress) {
		if p.Shrinking && !slices.Contains(sizes, p.Tests) {
			sizes = append(sizes, p.Tests)
		}
		if len(sizes) == 3 {
			cancel()
		}
	}})
	if err != nil || !result.Interrupted || len(result.Tests) != sizes[len(sizes)-1] || len(result.Tests) >= sizes[0] {
		t.Fatalf("got %+v, %v after sizes %v", result, err, sizes)
	}
	if v, err := covary.VerifySequence(context.Background(), events, result.Tests, 4, 0); err != nil || !v.OK() {
		t.Errorf("verdict %+v, %v", v, err)
	}
	if _, err := covary.Sequence(ctx, events, covary.SequenceOptions{Strength: 4}); !errors.Is(err, context.Canceled) {
		t.Errorf("before any array, got %v", err)
	}
}

func FuzzEventNames(f *testing.F) {
	for _, name := range []string{"plain", "a,b", `5" disk`, " padded ", "#hash", "# note", "sep=;", "[[x", "<?xml", "a;b;c;d;e", "B", "*", "日本"} {
		f.Add(name, name+",b")
	}
	f.Fuzz(func(t *testing.T, name, rule string) {
		names := []string{name, "b", "c"}
		_, _ = covary.NewEvents(names, covary.OrderRules{Forbid: []string{rule}}) // must not panic
		events, err := covary.NewEvents(names, covary.OrderRules{})
		if err != nil {
			return
		}
		_, _ = table.ReadOrderings(context.Background(), "tests", strings.NewReader(rule), events)
		tests := []covary.Ordering{{0, 1, 2}, {2, 1, 0}, {0, 2, 1}}
		var b bytes.Buffer
		if err := table.WriteOrderings(&b, events, tests); err != nil {
			t.Fatal(err)
		}
		if read, err := table.ReadOrderings(context.Background(), "tests", &b, events); err != nil || !reflect.DeepEqual(read.Tests, tests) {
			t.Errorf("%q came back as %+v, %v", name, read, err)
		}
	})
}
