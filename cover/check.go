package cover

import (
	"context"
	"fmt"
	"math"
	"math/bits"
	"slices"
	"sync"

	"github.com/covary/covary/internal/parallel"
	"github.com/covary/covary/model"
)

// Fault says why a row is not valid.
type Fault struct {
	Row        int // position in the suite
	Constraint int // the first that the row breaks, or one of the values below
}

// Faults that are no single constraint's.
const (
	NoCompletion   = -1 // the free cells cannot be filled so that all constraints hold
	SeveralInvalid = -2 // the row holds more than one Invalid value

	sound = math.MaxInt32
)

// Explain words the fault. It names the constraint and its place.
func (f Fault) Explain(m *model.Model) string {
	switch f.Constraint {
	case NoCompletion:
		return "has free cells that cannot be filled so that the constraints hold"
	case SeveralInvalid:
		return "holds more than one invalid value"
	}
	c := m.Constraints[f.Constraint]
	if c.Pos.Line == 0 {
		return "breaks " + m.Quote(c)
	}
	return fmt.Sprintf("breaks %s (%s:%d)", m.Quote(c), c.Pos.File, c.Pos.Line)
}

// Invalid returns the rows that are not valid, in order. It evaluates the
// constraints as they were written, and needs a solver only for rows with free
// cells, which are valid if they can be completed. Zero jobs means every core.
func Invalid(ctx context.Context, m *model.Model, rows []model.Row, jobs int) ([]Fault, error) {
	c, err := check(ctx, m, rows, jobs)
	if err != nil {
		return nil, err
	}
	return c.faults(), nil
}

// checked is a suite with a verdict on each row.
type checked struct {
	model    *model.Model
	rows     []model.Row
	jobs     int
	verdicts []int32 // a Fault's Constraint, or sound
	partial  []bool
	invalid  []model.Setting // those of the model
	fallible []int           // their parameters

	positive, negative *oracles
}

func check(ctx context.Context, m *model.Model, rows []model.Row, jobs int) (*checked, error) {
	c := &checked{model: m, rows: rows, jobs: jobs, verdicts: make([]int32, len(rows)), partial: make([]bool, len(rows))}
	c.invalid = m.InvalidValues()
	for _, s := range c.invalid {
		c.fallible = append(c.fallible, s.Param)
	}
	c.fallible = slices.Compact(c.fallible)
	c.positive, c.negative = newOracles(m.Positive(), jobs), newOracles(atMostOne(m, c.invalid), jobs)
	for _, step := range []func(context.Context) error{c.screen, c.evaluate, c.complete} {
		if err := step(ctx); err != nil {
			return nil, err
		}
	}
	return c, nil
}

func (c *checked) faults() []Fault {
	var faults []Fault
	for r, verdict := range c.verdicts {
		if verdict != sound {
			faults = append(faults, Fault{r, int(verdict)})
		}
	}
	return faults
}

// atMostOne narrows m to the rows that hold no more than one of the settings.
func atMostOne(m *model.Model, settings []model.Setting) *model.Model {
	if len(settings) < 2 {
		return m
	}
	count := model.Call(model.OpCount)
	for _, s := range settings {
		count.Args = append(count.Args, model.Is(s.Param, s.Value))
	}
	return m.With(model.Constraint{Expr: model.Call(model.OpLe, count, model.Number(1)), Origin: model.Implicit})
}

// invalidValues counts a row's Invalid values.
func (c *checked) invalidValues(row model.Row) (n int) {
	for _, p := range c.fallible {
		if v := row[p]; v != model.Free && c.model.Params[p].Values[v].Role == model.Invalid {
			n++
		}
	}
	return n
}

// screen finds what can be seen without the constraints.
func (c *checked) screen(ctx context.Context) error {
	sizes := make([]uint16, len(c.model.Params))
	for p := range sizes {
		sizes[p] = uint16(len(c.model.Params[p].Values))
	}
	share := 1 + 1<<16/(len(sizes)+1)
	return parallel.For(ctx, c.jobs, (len(c.rows)+share-1)/share, func(_, task int) error {
		for r := task * share; r < min((task+1)*share, len(c.rows)); r++ {
			row := c.rows[r]
			if len(row) != len(sizes) {
				return fmt.Errorf("row %d has %d cells, and the model has %d parameters", r+1, len(row), len(sizes))
			}
			if c.partial[r] = !allBelow(row, sizes); c.partial[r] {
				for p, v := range row {
					if v >= sizes[p] && v != model.Free {
						return fmt.Errorf("row %d holds position %d of %s, which has %d values", r+1, v, c.model.Params[p].Name, sizes[p])
					}
				}
			}
			if c.verdicts[r] = sound; c.invalidValues(row) > 1 {
				c.verdicts[r] = SeveralInvalid
			}
		}
		return nil
	})
}

func allBelow(row model.Row, sizes []uint16) bool {
	sizes = sizes[:len(row)]
	below := -1
	for p, v := range row {
		below &= int(v) - int(sizes[p])
	}
	return below < 0
}

// evaluate tries every constraint on the complete rows.
func (c *checked) evaluate(ctx context.Context) error {
	m := c.model
	if len(m.Constraints) == 0 {
		return nil
	}
	rows, verdicts := c.rows, c.verdicts
	var positions []int // of rows in c.rows, if some were left out
	if slices.Contains(c.partial, true) {
		rows, verdicts = nil, nil
		for r, partial := range c.partial {
			if !partial {
				rows, verdicts, positions = append(rows, c.rows[r]), append(verdicts, c.verdicts[r]), append(positions, r)
			}
		}
	}
	a := newAlphabet(m, mentioned(m), func(*model.Value) bool { return true })
	const indexWords = 1 << 22 // indexing in batches keeps memory small
	batch := blockRows * max(indexWords/a.width()/blockRows, parallel.Workers(c.jobs))
	for from := 0; from < len(rows); from += batch {
		to := min(from+batch, len(rows))
		if err := firstBroken(ctx, m, a, rows[from:to], verdicts[from:to], c.jobs); err != nil {
			return err
		}
	}
	for i, r := range positions {
		c.verdicts[r] = verdicts[i]
	}
	return nil
}

// mentioned returns at least the parameters that occur in constraints.
func mentioned(m *model.Model) []int {
	occurs := make([]bool, len(m.Params))
	dense := len(m.Constraints) >= 2*len(m.Params) // looking would cost more than it can save
	if !dense {
		for i := range m.Constraints {
			m.Constraints[i].Expr.Walk(func(e *model.Expr) {
				if e.Op == model.OpIs {
					occurs[e.Param] = true
				}
			})
		}
	}
	var params []int
	for p := range occurs {
		if dense || occurs[p] {
			params = append(params, p)
		}
	}
	return params
}

// firstBroken lowers each row's verdict to the first constraint that it breaks.
func firstBroken(ctx context.Context, m *model.Model, a *alphabet, rows []model.Row, verdicts []int32, jobs int) error {
	x, err := newIndex(ctx, a, rows, false, jobs)
	if err != nil {
		return err
	}
	// A task is a tile of constraints by blocks, so that many of either keep all cores busy.
	const tileConstraints, tileBlocks = 512, 8
	blocks := x.height / blockWords
	across, down := (len(m.Constraints)+tileConstraints-1)/tileConstraints, (blocks+tileBlocks-1)/tileBlocks
	var mu sync.Mutex
	return parallel.For(ctx, jobsFor(jobs, len(m.Constraints)*len(rows)/16), across*down, func(_, task int) error {
		v := evaluator{model: m, index: x, rows: rows}
		first, top := task%across*tileConstraints, task/across*tileBlocks
		var settled [tileBlocks]block // rows that do not exist, or that broke an earlier constraint
		for r := len(rows) - top*blockRows; r < min(tileBlocks, blocks-top)*blockRows; r++ {
			settled[r/blockRows][r%blockRows/64] |= 1 << (r & 63)
		}
		for i := first; i < min(first+tileConstraints, len(m.Constraints)); i++ {
			for b := range min(tileBlocks, blocks-top) {
				v.word = (top + b) * blockWords
				holds := settled[b]
				if v.addConstraint(&holds, &m.Constraints[i]); holds.full() {
					continue
				}
				settled[b].or(&holds, flip)
				mu.Lock()
				for w, word := range holds {
					for broken := ^word; broken != 0; broken &= broken - 1 {
						r := 64*(v.word+w) + bits.TrailingZeros64(broken)
						verdicts[r] = min(verdicts[r], int32(i))
					}
				}
				mu.Unlock()
			}
		}
		return nil
	})
}
