package lint

import "github.com/covary/covary/model"

// reach is what a constraint reads.
type reach struct {
	params []int
	nodes  int
}

// mentions lists the constraints on each parameter, and the reach of each constraint.
type mentions struct {
	on      [][]int32 // by parameter, ascending
	reaches []reach   // by constraint
}

// mentionsOf indexes the constraints that pass a test.
func mentionsOf(m *model.Model, wanted func(model.Constraint) bool) mentions {
	index := mentions{make([][]int32, len(m.Params)), make([]reach, len(m.Constraints))}
	for i, c := range m.Constraints {
		if !wanted(c) {
			continue
		}
		r := &index.reaches[i]
		c.Expr.Walk(func(e *model.Expr) {
			if r.nodes++; e.Op != model.OpIs && e.Op != model.OpParam {
				return
			}
			if on := index.on[e.Param]; len(on) == 0 || on[len(on)-1] != int32(i) {
				index.on[e.Param], r.params = append(on, int32(i)), append(r.params, int(e.Param))
			}
		})
	}
	return index
}
