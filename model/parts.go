package model

// Part is a group of constraints that shares no parameter with the others.
// A row is valid when each part accepts its own cells.
type Part struct {
	Params      []int // ascending
	Constraints []int // ascending
}

// Parts splits the constraints into independent groups, in the order of their
// first constraints. A parameter that no constraint mentions is in none.
func (m *Model) Parts() []Part {
	// Union-find over constraints; the root of a group is its first.
	parent := make([]int, len(m.Constraints))
	find := func(i int) int {
		for parent[i] != i {
			parent[i] = parent[parent[i]]
			i = parent[i]
		}
		return i
	}
	mentioned := make([]int, len(m.Params)) // one more than the last constraint that does
	for i := range m.Constraints {
		parent[i] = i
		m.Constraints[i].Expr.Walk(func(e *Expr) {
			if e.Op != OpIs && e.Op != OpParam {
				return
			}
			if last := mentioned[e.Param]; last > 0 {
				a, b := find(i), find(last-1)
				parent[max(a, b)] = min(a, b)
			}
			mentioned[e.Param] = i + 1
		})
	}
	var parts []Part
	partOf := make([]int, len(m.Constraints))
	for i := range m.Constraints {
		if partOf[i] = partOf[find(i)]; parent[i] == i {
			partOf[i], parts = len(parts), append(parts, Part{})
		}
		parts[partOf[i]].Constraints = append(parts[partOf[i]].Constraints, i)
	}
	for p, last := range mentioned {
		if last > 0 {
			parts[partOf[last-1]].Params = append(parts[partOf[last-1]].Params, p)
		}
	}
	return parts
}

// Only returns a part as a model of its own, with parameters and constraints in the part's order.
func (m *Model) Only(part Part) *Model {
	only := &Model{Name: m.Name, Params: make([]Param, len(part.Params)), Constraints: make([]Constraint, len(part.Constraints))}
	place := make(map[int32]int32, len(part.Params))
	for i, p := range part.Params {
		only.Params[i], place[int32(p)] = m.Params[p], int32(i)
	}
	for i, c := range part.Constraints {
		only.Constraints[i] = m.Constraints[c]
		only.Constraints[i].Expr = m.Constraints[c].Expr.Renumbered(func(p int32) int32 { return place[p] })
	}
	return only
}
