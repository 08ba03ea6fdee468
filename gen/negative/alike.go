package negative

import (
	"slices"

	"github.com/covary/covary/model"
)

// leaders returns the negative jobs that must be run. Where no constraint mentions a parameter,
// its invalid values need the same rows beside them, so the first stands for the others.
func leaders(m *model.Model, negatives []*job) (run []*job) {
	if len(negatives) < 2 {
		return negatives
	}
	constrained, first := map[int]bool{}, map[int]*job{}
	for _, group := range m.Parts() {
		for _, p := range group.Params {
			constrained[p] = true
		}
	}
	for _, j := range negatives {
		if p := j.Invalid[0].Param; !constrained[p] && j.Members == nil {
			if j.like = first[p]; j.like != nil {
				continue
			}
			first[p] = j
		}
		run = append(run, j)
	}
	return run
}

// follow gives each job that is like another the rows that this has now, with its own invalid value.
func follow(jobs []*job) {
	for _, j := range jobs {
		if j.like == nil {
			continue
		}
		j.LowerBound, j.Rows = j.like.LowerBound, make([]model.Row, len(j.like.Rows))
		for r, row := range j.like.Rows {
			j.Rows[r] = slices.Clone(row)
			j.Rows[r][j.Invalid[0].Param] = uint16(j.Invalid[0].Value)
		}
	}
}
