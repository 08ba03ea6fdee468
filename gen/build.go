package gen

import (
	"context"
	"slices"

	"github.com/covary/covary/gen/algebraic"
	"github.com/covary/covary/gen/bound"
	"github.com/covary/covary/gen/ipog"
	"github.com/covary/covary/gen/space"
	"github.com/covary/covary/internal/duo"
	"github.com/covary/covary/model"
)

// job is one run of Generate.
type job struct {
	Options
	ctx   context.Context
	space *space.Space
	pair  *duo.Pair

	rows           []space.Row // complete and valid
	bound          int
	clique         []bound.Tuple
	hard           []bound.Tuple // as the shrinker last ranked them
	cliqueSearches int
	exactCalls     int
}

// build makes the first suite: greedily, or from a construction if that is smaller.
func (j *job) build() (err error) {
	j.rows, err = ipog.Build(j.ctx, j.space, ipog.Options{
		Fixed: j.Fixed, Start: j.Start, Growth: j.Growth, Seed: j.Seed, Pair: j.pair,
		Progress: func(done float64, rows int) { j.Progress(Progress{Built: done, Rows: rows, LowerBound: j.bound}) },
	})
	if err != nil {
		return err
	}
	if len(j.rows) > j.bound {
		counted, clique := bound.Count(j.space, j.rows, max(j.budget()/50, 100_000))
		j.bound, j.clique = max(j.bound, counted), clique
	}
	// A caller that chose how to build gets what it chose.
	if j.Start == nil && j.Growth == ipog.Default {
		j.construct(len(j.rows), 0)
	}
	return nil
}

// constructible reports whether the job is a plain covering array, perhaps with a few constraints.
func (j *job) constructible() bool {
	s := j.space
	if len(s.Goals) != 1 || s.Goals[0].Strength < 2 || len(j.Fixed) > 0 {
		return false
	}
	conflicts := 0
	for _, set := range s.Conflicts {
		if conflicts += set.Count(); conflicts > len(s.Symbols) {
			return false
		}
	}
	return true
}

// Greedy growth stays within a few times the rows of a construction. If the array is this
// much smaller, the constraints make the suite long, and mending it would only build the suite again.
const farSmaller = 8

// construct looks for an algebraic array with fewer rows than under, and reports whether it is the suite now.
func (j *job) construct(under int, work int64) bool {
	if under <= j.bound || !j.constructible() {
		return false
	}
	s, goal := j.space, j.space.Goals[0]
	sizes := make([]int, len(goal.Columns))
	for i, c := range goal.Columns {
		sizes[i] = s.Columns[c].Size()
	}
	ctx, cancel := j.timed()
	defer cancel()
	array := algebraic.Build(ctx, sizes, goal.Strength, algebraic.Options{Under: under, Work: work, Seed: j.Seed})
	if s.Linked() && under > farSmaller*len(array) {
		return false
	}
	start, free := make([]model.Row, len(array)), model.FreeRow(len(s.Model.Params))
	for r, cells := range array {
		start[r] = slices.Clone(free)
		for i, cell := range cells {
			if c := s.Columns[goal.Columns[i]]; cell != model.Free {
				start[r][c.Param] = s.Symbols[c.First+space.Symbol(cell)].Value
			}
		}
	}
	return j.rebuild(start, under)
}

// rebuild passes rows from elsewhere through the builder, which mends and completes them.
func (j *job) rebuild(start []model.Row, under int) bool {
	if len(start) == 0 {
		return false
	}
	rows, err := ipog.Build(j.ctx, j.space, ipog.Options{Start: start, Seed: j.Seed, Pair: j.pair})
	if err != nil || len(rows) >= under {
		return false
	}
	j.rows = rows
	return true
}
