package strategy

import (
	"math"
	"slices"

	"github.com/covary/covary/internal/rng"
	"github.com/covary/covary/model"
	"github.com/covary/covary/solver"
)

// enumerate lists every valid combination of the parameters to cover, the last changing fastest.
func (j *job) enumerate() ([]model.Row, error) {
	if err := j.checkRoom(j.estimate()); err != nil {
		return nil, err
	}
	l, err := j.newList(func() model.Row { return nil })
	if err != nil {
		return nil, err
	}
	row, witness := make(model.Row, len(j.model.Params)), j.oracle.NewWitness()
	var lits []solver.Lit
	var descend func(params []int)
	descend = func(params []int) {
		if len(params) == 0 {
			l.add(j.decode(witness, row))
			return
		}
		p, depth := params[0], len(lits)
		for _, row[p] = range j.live[p] {
			if l.full() {
				return
			}
			if j.oracle.Constrained(p) {
				if lits = append(lits[:depth], j.lit(p, row[p])); !j.oracle.Force(witness, lits) {
					continue
				}
			}
			descend(params[1:])
		}
		lits = lits[:depth]
	}
	for p := range row {
		row[p] = j.live[p][0]
	}
	descend(j.covered)
	return l.rows, l.err()
}

// decode returns a copy of row whose constrained parameters have the witness's values.
func (j *job) decode(w solver.Witness, row model.Row) model.Row {
	row = slices.Clone(row)
	for p := range row {
		if j.oracle.Constrained(p) {
			row[p] = uint16(j.oracle.Value(w, p))
		}
	}
	return row
}

// estimate guesses the number of rows as Knuth does, from the choices met on a random
// descent. One descent is seldom far too high, and the least of several hardly ever.
func (j *job) estimate() float64 {
	const descents, enough = 8, 1e30
	least, random := math.Inf(1), rng.Rand(0)
	for range descents {
		witness, count := j.oracle.NewWitness(), 1.0
		for _, p := range j.covered {
			if !j.oracle.Constrained(p) {
				count *= float64(len(j.live[p]))
				continue
			}
			open := slices.DeleteFunc(slices.Clone(j.live[p]), func(v uint16) bool { return !j.oracle.Force(witness, []solver.Lit{j.lit(p, v)}) })
			if count *= float64(len(open)); len(open) == 0 || count > enough {
				break
			}
			chosen := j.lit(p, open[random.Intn(len(open))])
			j.oracle.Force(witness, []solver.Lit{chosen})
			witness.Pin(chosen)
		}
		least = min(least, count)
	}
	return least
}
