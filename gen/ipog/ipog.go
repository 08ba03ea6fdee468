// Package ipog builds a suite by in-parameter-order growth with constraints (Yu,
// Lei, Kacker and Kuhn's IPOG-C), never holding an invalid row.
//
// Each step adds one column. Horizontal growth gives existing rows the symbol that
// covers most; vertical growth places the tuples that are left, in free cells or in new rows.
package ipog

import (
	"context"

	"github.com/covary/covary/gen/space"
	"github.com/covary/covary/internal/duo"
	"github.com/covary/covary/internal/memory"
	"github.com/covary/covary/internal/rng"
	"github.com/covary/covary/model"
	"github.com/covary/covary/solver"
)

type symbol = space.Symbol

// Options configures Build.
type Options struct {
	// Fixed rows come first and keep their values. Each must be possible; free cells are filled.
	Fixed []model.Row
	// Start rows are suggestions, whose values are kept as far as the constraints allow.
	Start    []model.Row
	Seed     uint64
	Growth   Growth
	Pair     *duo.Pair
	Progress func(done float64, rows int)
}

type builder struct {
	*space.Space
	grid
	ctx     context.Context
	rand    rng.Rand
	growth  Growth
	fixed   int // rows
	step    space.Column
	tables  []*table // one for each goal
	active  []*table // those that the step's symbols belong to
	lits    []solver.Lit
	err     error
	memory  memory.Gauge
	counted float64 // bytes, in memory
	horizontal
	vertical
}

// Build returns a complete valid suite.
func Build(ctx context.Context, s *space.Space, opt Options) ([]space.Row, error) {
	b := &builder{Space: s, ctx: ctx, rand: rng.Rand(opt.Seed), growth: opt.Growth, fixed: len(opt.Fixed)}
	b.initGrid()
	for _, g := range s.Goals {
		b.tables = append(b.tables, newTable(s, g, opt.Pair))
	}
	for _, row := range opt.Fixed {
		b.addFixed(row)
	}
	for _, row := range opt.Start {
		b.addSuggested(row)
	}
	for i, step := range s.Columns {
		b.grow(step)
		if b.stopped() {
			return nil, b.err
		}
		if opt.Progress != nil {
			opt.Progress(float64(i+1)/float64(len(s.Columns)), len(b.rows))
		}
	}
	if len(b.rows) == 0 {
		b.addRow(b.freshWitness())
	}
	b.tables, b.active = nil, nil
	return b.finish(opt.Fixed), b.Oracle.Err()
}

func (b *builder) grow(step space.Column) {
	b.step, b.active = step, b.active[:0]
	for _, t := range b.tables {
		if t.open(step); t.uncovered > 0 {
			b.active = append(b.active, t)
		}
	}
	b.growHorizontally()
	for _, t := range b.active {
		b.growVertically(t)
	}
}

// stopped reports whether the build must be given up, and keeps the reason.
func (b *builder) stopped() bool {
	if b.err == nil {
		b.err = b.ctx.Err()
	}
	if b.err == nil {
		b.err = b.Oracle.Err()
	}
	if b.err == nil && len(b.rows) > model.MaxRows {
		b.err = model.Limitf(model.Pos{}, "the suite needs more than %d rows; lower the strength", model.MaxRows)
	}
	if b.err == nil {
		b.err = b.checkRoom()
	}
	return b.err != nil
}

func (b *builder) freshWitness() solver.Witness {
	if !b.linked {
		return nil
	}
	return b.Oracle.NewWitness()
}

func (b *builder) addFixed(values model.Row) {
	r, settings := b.addRow(b.freshWitness()), values.Settings()
	b.lits = b.lits[:0]
	for _, s := range settings {
		if b.Oracle.Constrained(s.Param) {
			b.lits = append(b.lits, b.Oracle.Lit(s))
		}
	}
	b.Oracle.Force(b.rows[r].witness, b.lits)
	for _, l := range b.lits {
		b.rows[r].witness.Pin(l)
	}
	for _, s := range settings {
		if x := b.SymbolOf(s.Param, s.Value); x != space.None {
			b.commit(r, x)
		}
	}
}

func (b *builder) addSuggested(values model.Row) {
	r := b.addRow(b.freshWitness())
	for p, v := range values {
		if v == model.Free {
			continue
		}
		if x := b.SymbolOf(p, int(v)); x != space.None && b.rows[r].can.Has(int(x)) {
			b.try(r, x)
		}
	}
}

// Advice is what to do about a suite that is too large.
const Advice = "lower the strength, or cover fewer parameters or values"

// RowBytes estimates the memory of a finished row.
func RowBytes(s *space.Space) float64 {
	return float64(100 + 2*len(s.Model.Params) + s.Oracle.Literals()/8)
}

// Bytes estimates the memory that building a suite of so many rows takes.
func Bytes(s *space.Space, rows float64) float64 {
	bytes := rows * growingRowBytes(s)
	for _, g := range s.Goals {
		bytes += 8 * tableWords(s, g)
	}
	return bytes
}

// growingRowBytes adds a row's place in the grid.
func growingRowBytes(s *space.Space) float64 { return RowBytes(s) + float64(50+len(s.Symbols)/2) }

// checkRoom counts the rows added since the last call and, if the grid is about to widen, its next copy.
func (b *builder) checkRoom() error {
	need := float64(len(b.rows)) * growingRowBytes(b.Space)
	if len(b.rows)+placedBetweenChecks > b.room {
		need += float64(2*b.room) * float64(len(b.Symbols)) / 4
	}
	more := max(need-b.counted, 0)
	b.counted += more
	return b.memory.Add(more, Advice)
}
