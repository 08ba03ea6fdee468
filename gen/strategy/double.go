package strategy

import (
	"slices"

	"github.com/covary/covary/gen"
	"github.com/covary/covary/gen/algebraic"
	"github.com/covary/covary/model"
)

// double is IPOG-D on the first goal. It knows no constraints: the engine repairs
// its rows, and adds what the repairs and the other goals leave missing.
func (j *job) double() ([]model.Row, error) {
	if err := j.checkSize(); err != nil {
		return nil, err
	}
	goal := j.goals[0]
	sizes := make([]int, len(goal.Params))
	for c, p := range goal.Params {
		sizes[c] = len(j.live[p])
	}
	array, err := algebraic.Double(sizes, goal.Strength, j.ingredient)
	rows := make([]model.Row, len(array))
	for r, cells := range array {
		rows[r] = model.FreeRow(len(j.model.Params))
		for c, p := range goal.Params {
			if cells[c] != model.Free {
				rows[r][p] = j.live[p][cells[c]]
			}
		}
	}
	return rows, err
}

// ingredient builds an unconstrained array with the engine.
func (j *job) ingredient(sizes []int, t int) ([][]uint16, error) {
	m, goal := &model.Model{}, model.Goal{Strength: t}
	values := make([]model.Value, slices.Max(sizes))
	for c, n := range sizes {
		m.Params, goal.Params = append(m.Params, model.Param{Values: values[:n]}), append(goal.Params, c)
	}
	result, err := gen.Generate(j.ctx, m, []model.Goal{goal}, gen.Options{Effort: gen.Fast, Seed: j.Seed, Jobs: j.Jobs})
	array := make([][]uint16, len(result.Rows))
	for r, row := range result.Rows {
		array[r] = row
	}
	return array, err
}

// checkSize refuses at once what the engine would refuse after the strategy's own work.
func (j *job) checkSize() error { return gen.CheckSize(j.model, j.oracle, j.goals) }
