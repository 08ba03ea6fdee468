package strategy

import (
	"slices"

	"github.com/covary/covary/cover"
	"github.com/covary/covary/internal/rng"
	"github.com/covary/covary/model"
	"github.com/covary/covary/solver"
)

// Some tuples are too rare for chance to find. Drawing stops when fewer than one row
// in so many covers something new, and the engine places what is left.
const rarestGain = 16

var drawBudget = solver.Budget{Conflicts: 16, Flips: 1 << 12}

// randomRows returns a source of random valid rows. Parameters choose in random
// order, and each takes a random value if the earlier choices allow it.
func (j *job) randomRows() func() model.Row {
	random, witness := rng.Rand(rng.Mix(j.Seed)), j.oracle.NewWitness()
	row, order := make(model.Row, len(j.live)), make([]int, len(j.live))
	for p := range order {
		order[p] = p
	}
	wanted := make([]solver.Lit, 1)
	return func() model.Row {
		rng.Shuffle(&random, order)
		witness.Unpin()
		for _, p := range order {
			row[p] = j.live[p][random.Intn(len(j.live[p]))]
			if wanted[0] = j.lit(p, row[p]); j.oracle.Constrained(p) && j.oracle.Try(witness, wanted, drawBudget) {
				witness.Pin(wanted[0])
			}
		}
		return j.decode(witness, row)
	}
}

// draw returns distinct random rows: as many as the budget, or else up to the last that covers something new.
func (j *job) draw() ([]model.Row, error) {
	if j.MaxRows == 0 {
		rows, gains, err := j.saturate()
		for len(rows) > len(j.Fixed) && gains[len(rows)-1] == 0 {
			rows = rows[:len(rows)-1]
		}
		return rows, err
	}
	next := j.randomRows()
	l, err := j.newList(next)
	if err != nil {
		return nil, err
	}
	if err := j.checkRoom(j.estimate()); err != nil {
		return nil, err
	}
	// A long run of repeats means that the model has hardly any more rows.
	for repeats := 0; !l.full() && repeats < 1000+20*len(l.rows); repeats++ {
		if l.add(next()) {
			repeats = 0
		}
	}
	return l.rows, l.err()
}

// paint returns the random rows that cover something new.
func (j *job) paint() (useful []model.Row, err error) {
	rows, gains, err := j.saturate()
	for r := len(j.Fixed); r < len(rows); r++ {
		if gains[r] > 0 {
			useful = append(useful, rows[r])
		}
	}
	return useful, err
}

// saturate doubles a list of random rows until more of them would gain little.
// It also returns the number of tuples that each is the first to hold.
func (j *job) saturate() (rows []model.Row, gains []int64, err error) {
	if err := j.checkSize(); err != nil {
		return nil, nil, err
	}
	next := j.randomRows()
	l, err := j.newList(next)
	if err != nil {
		return nil, nil, err
	}
	for draws := 4 * rarestGain; ; draws = max(draws, len(l.rows)) {
		before := len(l.rows)
		if err := j.checkRoom(float64(before + draws)); err != nil {
			return nil, nil, err
		}
		for i := 0; i < draws && j.oracle.Err() == nil; i++ {
			l.add(next())
		}
		if gains, err = j.gains(l.rows); err != nil {
			return nil, nil, err
		}
		useful := slices.DeleteFunc(slices.Clone(gains[before:]), func(gain int64) bool { return gain == 0 })
		if len(useful)*rarestGain < draws {
			return l.rows, gains, nil
		}
	}
}

func (j *job) gains(rows []model.Row) ([]int64, error) {
	gains := make([]int64, len(rows))
	for _, g := range j.goals {
		space, err := cover.NewSpace(j.ctx, j.model, rows, g, j.Jobs)
		if err != nil {
			return nil, err
		}
		if err := space.Walk(j.ctx, cover.Walk{Strength: g.Strength, Gains: gains}); err != nil {
			return nil, err
		}
	}
	return gains, j.oracle.Err()
}
