package precedence

import (
	"slices"

	"github.com/covary/covary/model"
	"github.com/covary/covary/solver"
)

// Complete returns a valid test that holds order and resembles near, which holds
// every event, or nil when there is none.
func (o *Oracle) Complete(order, near model.Ordering) (model.Ordering, error) {
	if err := o.ctx.Err(); err != nil {
		return nil, err
	}
	var chain []edge
	for i := 1; i < len(order); i++ {
		chain = append(chain, edge{order[i-1], order[i]})
	}
	if test, _ := o.sort(chain, near); test == nil || len(o.broken(test)) == 0 {
		return test, nil
	}
	o.startSolver()
	var assumed []solver.Lit
	for _, e := range chain {
		assumed = append(assumed, o.lit(e))
	}
	for {
		o.work += int64(5000 + 30*len(o.lits))
		if ok, err := o.sat.Solve(o.ctx, assumed...); !ok {
			return nil, err
		}
		test, cycle := o.followSolution(chain, near)
		if test != nil {
			return test, nil
		}
		var clause []solver.Lit
		for _, e := range cycle {
			clause = append(clause, o.lit(edge{e.second, e.first}))
		}
		o.sat.Add(clause...)
	}
}

// followSolution takes from the solver's solution only the edges that mend broken
// bans, so that the test stays close to near.
func (o *Oracle) followSolution(chain []edge, near model.Ordering) (test model.Ordering, cycle []edge) {
	edges := slices.Clone(chain)
	for {
		if test, cycle = o.sort(edges, near); test == nil {
			return nil, cycle
		}
		broken := o.broken(test)
		if len(broken) == 0 {
			return test, nil
		}
		for _, ban := range broken {
			ways := reversals(ban)
			edges = append(edges, ways[slices.IndexFunc(ways, func(e edge) bool { return o.sat.Holds(o.lit(e)) })])
		}
	}
}

func (o *Oracle) broken(test model.Ordering) (bans []model.Ban) {
	places := test.Places()
	for _, ban := range o.long {
		if ban.BrokenAt(places) {
			bans = append(bans, ban)
		}
	}
	return bans
}

// reversals lists the edges of which a test needs one to keep a ban.
func reversals(ban model.Ban) (edges []edge) {
	for i := 1; i < len(ban.Order); i++ {
		edges = append(edges, edge{ban.Order[i], ban.Order[i-1]})
	}
	return edges
}

func (o *Oracle) startSolver() {
	if o.sat != nil {
		return
	}
	o.sat, o.lits = solver.NewSAT(1), map[edge]solver.Lit{}
	for _, ban := range o.long {
		var clause []solver.Lit
		for _, e := range reversals(ban) {
			clause = append(clause, o.lit(e))
		}
		o.sat.Add(clause...)
	}
}

func (o *Oracle) lit(e edge) solver.Lit {
	l, ok := o.lits[e]
	if !ok {
		l = o.sat.NewVar()
		o.lits[e], o.lits[edge{e.second, e.first}] = l, l.Not()
	}
	return l
}

// sort takes the events as they come in near, each after those that the bans on
// two and the given edges put before it. When these make a cycle, it returns no
// test, and the given edges that lie on the cycle.
func (o *Oracle) sort(edges []edge, near model.Ordering) (test model.Ordering, cycle []edge) {
	const unseen, open, placed = 0, 1, 2
	o.work += int64(200 + 20*(len(near)+len(o.long)))
	state := make([]uint8, len(near))
	// The edges into each event, as a linked list of positions plus one.
	head, next := make([]int32, len(near)), make([]int32, len(edges))
	for i, e := range edges {
		head[e.second], next[i] = int32(i+1), head[e.second]
	}
	test = make(model.Ordering, 0, len(near))
	closing := -1 // while a cycle is being unwound, the event at which it closes
	var place func(event int) bool
	place = func(event int) bool {
		if state[event] != unseen {
			if state[event] == open {
				closing = event
			}
			return state[event] == placed
		}
		state[event] = open
		ok := true
		for _, before := range o.direct[event] {
			ok = ok && place(before)
		}
		for i := head[event]; ok && i > 0; i = next[i-1] {
			if ok = place(edges[i-1].first); !ok && closing >= 0 {
				cycle = append(cycle, edges[i-1])
			}
		}
		if closing == event {
			closing = -1
		}
		state[event], test = placed, append(test, event)
		return ok
	}
	for _, event := range near {
		if !place(event) {
			return nil, cycle
		}
	}
	return test, nil
}
