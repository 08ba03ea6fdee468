// Package orderings checks a sequence covering array. It shares no code with the
// builder but the oracle that says which orders the bans leave possible.
package orderings

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/covary/covary/internal/bitset"
	"github.com/covary/covary/internal/memory"
	"github.com/covary/covary/model"
	"github.com/covary/covary/solver/precedence"
)

// Report says how well some tests cover the orders of t events.
type Report struct {
	Covered  int64            // orders that a valid test holds
	Possible int64            // orders that the bans allow
	Missing  []model.Ordering // the first of the others
	Invalid  []Fault          // these tests earn no coverage
}

// Fault is why a test is invalid.
type Fault struct {
	Test   int // from zero
	Reason string
}

// OK reports whether every test is valid and every possible order is covered.
func (r *Report) OK() bool { return len(r.Invalid) == 0 && r.Covered == r.Possible }

// Verify checks tests at strength t, and lists up to maxMissing missing orders.
func Verify(ctx context.Context, events *model.Events, tests []model.Ordering, t, maxMissing int) (*Report, error) {
	n, words := len(events.Names), bitset.Words(len(tests))
	if math.Pow(float64(n), float64(t)) > model.MaxCheckedOrderings {
		return nil, model.Limitf(model.Pos{}, "%d events have too many orders of %d to check; lower the strength", n, t)
	}
	const advice = "check fewer tests or events"
	if int64(n*n)*int64(words) > model.MaxIndexBytes/8 {
		return nil, model.Limitf(model.Pos{}, "%d tests of %d events are too many to check; %s", len(tests), n, advice)
	}
	if err := memory.Check(8*float64(n*n)*float64(words), advice); err != nil {
		return nil, err
	}
	oracle, err := precedence.New(ctx, events)
	if err != nil {
		return nil, err
	}
	c := checker{ctx: ctx, oracle: oracle, n: n, t: t, words: words, maxMissing: maxMissing, before: make([]uint64, n*n*words)}
	for range t + 1 {
		c.holding = append(c.holding, bitset.New(len(tests)))
	}
	for i, test := range tests {
		if reason := Invalid(events, test); reason != "" {
			c.Invalid = append(c.Invalid, Fault{i, reason})
			continue
		}
		c.holding[1].Add(i)
		for place, a := range test {
			for _, b := range test[place+1:] {
				c.testsWith(a, b).Add(i)
			}
		}
	}
	for first := range n {
		if err := c.extend(append(make(model.Ordering, 0, t), first)); err != nil {
			return nil, err
		}
	}
	return &c.Report, nil
}

// Invalid says what is wrong with a test, or "".
func Invalid(events *model.Events, test model.Ordering) string {
	seen := make([]bool, len(events.Names))
	for _, event := range test {
		if event < 0 || event >= len(seen) {
			return fmt.Sprintf("holds %d, which is no event's position", event)
		}
		if seen[event] {
			return fmt.Sprintf("repeats %q", events.Names[event])
		}
		seen[event] = true
	}
	if event := slices.Index(seen, false); event >= 0 {
		return fmt.Sprintf("lacks %q", events.Names[event])
	}
	places := test.Places()
	for _, ban := range events.Bans {
		if ban.BrokenAt(places) {
			return "breaks the rule: " + ban.Text
		}
	}
	return ""
}

// checker walks all orders. A test holds one when it has each event before the next.
type checker struct {
	Report
	ctx                     context.Context
	oracle                  *precedence.Oracle
	n, t, words, maxMissing int
	before                  []uint64
	holding                 []bitset.Set // by length, the tests that hold the order so far
}

func (c *checker) testsWith(a, b int) bitset.Set { return c.before[(a*c.n+b)*c.words:][:c.words] }

func (c *checker) extend(order model.Ordering) error {
	if err := c.ctx.Err(); err != nil {
		return err
	}
	last, held, holding := order[len(order)-1], c.holding[len(order)], c.holding[len(order)+1]
	complete := len(order)+1 == c.t
	for event := range c.n {
		var some uint64
		for w, tests := range c.testsWith(last, event) {
			holding[w] = held[w] & tests
			if some |= holding[w]; some != 0 && complete {
				break
			}
		}
		// No test holds an event twice, so a covered order needs no further look.
		if some != 0 && complete {
			c.Covered++
			c.Possible++
			continue
		}
		if slices.Contains(order, event) {
			continue
		}
		longer := append(order, event)
		if some == 0 {
			if possible, err := c.oracle.Possible(longer); err != nil {
				return err
			} else if !possible {
				continue
			}
		}
		if !complete {
			if err := c.extend(longer); err != nil {
				return err
			}
		} else if c.Possible++; len(c.Missing) < c.maxMissing {
			c.Missing = append(c.Missing, slices.Clone(longer))
		}
	}
	return nil
}
