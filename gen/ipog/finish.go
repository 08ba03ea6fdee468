package ipog

import (
	"math/bits"

	"github.com/covary/covary/gen/space"
	"github.com/covary/covary/model"
	"github.com/covary/covary/solver"
)

// Spreading the free cells of constrained parameters gets this much of the oracle's
// work, and an eighth of what growth took. Past that they keep their witness's values.
const spreadWork = 4_000_000

var spreadBudget = solver.Budget{Conflicts: 2, Flips: 32}

// finish turns the grid into complete rows, giving each free cell its parameter's least used value.
func (b *builder) finish(fixed []model.Row) []space.Row {
	params := len(b.Model.Params)
	live, uses := make([][]uint16, params), make([][]int, params)
	for p := range params {
		live[p], uses[p] = b.Live(p), make([]int, len(b.Model.Params[p].Values))
		for _, v := range live[p] {
			if x := b.SymbolOf(p, int(v)); x != space.None {
				uses[p][v] = b.holders[x].Count()
			}
		}
	}
	b.holders, b.takers = nil, nil
	rows, cells := make([]space.Row, len(b.rows)), make(model.Row, len(b.rows)*params)
	free, start := model.FreeRow(params), b.Oracle.Work()
	for r, row := range b.rows {
		values := cells[r*params:][:params:params]
		rows[r] = space.Row{Values: values, Witness: row.witness}
		if copy(values, free); r < len(fixed) {
			rows[r].Fixed = fixed[r]
			copy(values, fixed[r])
		}
		for w, word := range row.held {
			for ; word != 0; word &= word - 1 {
				info := &b.Symbols[w<<6|bits.TrailingZeros64(word)]
				values[b.Columns[info.Column].Param] = info.Value
			}
		}
		allowance := start + (spreadWork+start/8)*int64(r+1)/int64(len(rows))
		for p, v := range values {
			if v != model.Free {
				continue
			}
			if !b.Oracle.Constrained(p) {
				values[p] = leastUsed(live[p], uses[p])
			} else {
				if len(live[p]) > 1 && b.Oracle.Work() < allowance {
					b.spread(row, p, live[p], uses[p])
				}
				values[p] = uint16(b.Oracle.Value(row.witness, p))
			}
			uses[p][values[p]]++
		}
		row.witness.Unpin()
	}
	return rows
}

func leastUsed(live []uint16, uses []int) uint16 {
	best := live[0]
	for _, v := range live[1:] {
		if uses[v] < uses[best] {
			best = v
		}
	}
	return best
}

// spread moves a row's witness to the least used value that the row might take, if that is easy.
func (b *builder) spread(row row, p int, live []uint16, uses []int) {
	now := b.Oracle.Value(row.witness, p)
	best := now
	for _, v := range live {
		if x := b.SymbolOf(p, int(v)); uses[v] < uses[best] && (x == space.None || row.can.Has(int(x))) {
			best = int(v)
		}
	}
	if best != now {
		b.lits = append(b.lits[:0], b.Oracle.Lit(model.Setting{Param: p, Value: best}))
		b.Oracle.Try(row.witness, b.lits, spreadBudget)
	}
	row.witness.Pin(b.Oracle.Lit(model.Setting{Param: p, Value: b.Oracle.Value(row.witness, p)}))
}
