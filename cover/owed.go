package cover

import (
	"context"
	"slices"

	"github.com/covary/covary/model"
)

// Sorted tells a suite's rows apart. Each list ascends.
type Sorted struct {
	Positive []int // valid, with no Invalid value
	Negative []int // valid, with one Invalid value
	Faults   []Fault
}

func (c *checked) sorted() Sorted {
	s := Sorted{Faults: c.faults()}
	for r, row := range c.rows {
		switch {
		case c.verdicts[r] != sound:
		case c.invalidValues(row) == 0:
			s.Positive = append(s.Positive, r)
		default:
			s.Negative = append(s.Negative, r)
		}
	}
	return s
}

// Pick returns the rows at some positions.
func Pick(rows []model.Row, positions []int) []model.Row {
	picked := make([]model.Row, len(positions))
	for i, r := range positions {
		picked[i] = rows[r]
	}
	return picked
}

// part is the valid rows that hold some given values. Its tuples are owed together with those.
type part struct {
	given   model.Tuple
	members []int // positions in the suite
	oracles *oracles
}

// with narrows a part to one more value. It reports false if no valid row can hold that.
func (c *checked) with(ctx context.Context, p part, s model.Setting) (_ part, possible bool, err error) {
	narrowed := part{given: append(slices.Clip(p.given), s), oracles: p.oracles}
	for _, r := range p.members {
		if int(c.rows[r][s.Param]) == s.Value {
			narrowed.members = append(narrowed.members, r)
		}
	}
	if narrowed.members != nil {
		return narrowed, true, nil
	}
	oracle, err := p.oracles.of(ctx, 0)
	if err != nil {
		return narrowed, false, err
	}
	return narrowed, oracle.Possible(narrowed.given), oracle.Err()
}

// eachOwed calls visit with each goal for the rows that have no Invalid value. Then, for
// each Invalid value of a goal, it calls it with that value's rows and the rest of the goal,
// whose strength may be zero. It stops at the first error.
func (c *checked) eachOwed(ctx context.Context, goals []model.Goal, visit func(part, model.Goal) error) error {
	sorted := c.sorted()
	for _, goal := range goals {
		if err := visit(part{members: sorted.Positive, oracles: c.positive}, goal); err != nil {
			return err
		}
	}
	for _, invalid := range c.invalid {
		rests := model.Beside(goals, invalid.Param)
		if rests == nil {
			continue
		}
		holders, possible, err := c.with(ctx, part{members: sorted.Negative, oracles: c.negative}, invalid)
		for i := 0; i < len(rests) && possible && err == nil; i++ {
			err = visit(holders, rests[i])
		}
		if err != nil {
			return err
		}
	}
	return nil
}
