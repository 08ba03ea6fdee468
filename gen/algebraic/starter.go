package algebraic

import (
	"slices"

	"github.com/covary/covary/internal/rng"
)

// orbitSearch is a weighted local search for starter rows.
//
// The turns of a set of t columns make a class of windows. The expanded array
// covers the set when, through the windows of its class, the starters show a
// tuple of every orbit. A goal is one orbit in one class.
type orbitSearch struct {
	shape
	scheme
	orbit   []int32   // of each tuple; 0 for those that the filler covers
	windows []int32   // t columns each; those of a class are consecutive
	places  [][]place // of each column
	rows    array
	shown   [][]int32 // starter, window: the tuple there
	goals   []goal
	unmet   []int32 // may also hold goals that have since been met
}

// place is where a column stands in a window.
type place struct{ window, stride, firstGoal int32 }

type goal struct {
	count, weight int32
	listed        bool
}

func newOrbitSearch(s shape, c scheme, b *budget) *orbitSearch {
	o := &orbitSearch{shape: s, scheme: c, places: make([][]place, c.width)}
	o.numberOrbits()
	perClass := c.group.orbits + 1
	for column := range o.places {
		o.places[column] = make([]place, 0, choose(c.width-1, s.t-1))
	}
	ranks := make([]int, c.width*s.t)
	for i := range ranks {
		ranks[i] = choose(i/s.t, i%s.t+1)
	}
	seen := make([]bool, choose(c.width, s.t))
	set, turned := upTo(s.t), make([]int, s.t)
	classes := 0
	for i := range seen {
		for n := 0; !seen[i] && n < c.cycle; n++ {
			stride := 1
			for j, column := range set {
				// The set itself comes last, so that it is marked last.
				column = c.turn(column, n+1)
				turned[j] = column
				o.places[column] = append(o.places[column], place{int32(len(o.windows) / s.t), int32(stride), int32(classes * perClass)})
				o.windows = append(o.windows, int32(column))
				stride *= s.v
			}
			slices.Sort(turned)
			rank := 0
			for j, column := range turned {
				rank += ranks[column*s.t+j]
			}
			if n == c.cycle-1 {
				classes++
			}
			seen[rank] = seen[rank] || rank != i || n == c.cycle-1
		}
		nextSubset(set, c.width)
	}
	o.goals = make([]goal, classes*perClass)
	b.spend(25*len(o.windows) + 10*len(o.orbit)*s.t + 5*len(o.goals))
	return o
}

func (o *orbitSearch) numberOrbits() {
	o.orbit = make([]int32, power(o.v, o.t))
	symbols := make([]uint16, o.t)
	next := int32(1)
	for code := range o.orbit {
		if o.orbit[code] != 0 {
			continue
		}
		for j, rest := 0, code; j < o.t; j, rest = j+1, rest/o.v {
			symbols[j] = uint16(rest % o.v)
		}
		if high := slices.Max(symbols); int(high) < o.group.fixed || o.group.constants && high == slices.Min(symbols) {
			continue
		}
		for element := range o.group.order {
			image := 0
			for _, x := range slices.Backward(symbols) {
				image = image*o.v + int(o.group.apply(element, x))
			}
			o.orbit[image] = next
		}
		next++
	}
}

// start draws the starters at random.
func (o *orbitSearch) start(r *rng.Rand) {
	o.rows = tabulate(o.starters, o.width, func(int, int) uint16 { return uint16(r.Intn(o.v)) })
	perClass := o.group.orbits + 1
	for _, row := range o.rows {
		shown := make([]int32, len(o.windows)/o.t)
		for column, places := range o.places {
			for _, p := range places {
				shown[p.window] += int32(row[column]) * p.stride
			}
		}
		for window, code := range shown {
			o.goals[window/o.cycle*perClass+int(o.orbit[code])].count++
		}
		o.shown = append(o.shown, shown)
	}
	for i := range o.goals {
		g := &o.goals[i]
		if g.weight = 1; i%perClass == 0 {
			g.count++ // the filler's
		} else if g.count == 0 {
			g.listed, o.unmet = true, append(o.unmet, int32(i))
		}
	}
}

// run returns starters that meet every goal, or nil once the budget falls to floor.
// Each step takes an unmet goal and makes the best change of one cell that meets it,
// or if that would lose, raises the goal's weight.
func (o *orbitSearch) run(r *rng.Rand, b *budget, floor int) array {
	const (
		tabu        = 3   // steps for which a changed cell is left alone
		forgetEvery = 100 // weights are halved after this many rises
	)
	o.start(r)
	b.spend(2 * o.starters * len(o.windows))
	changed := make([]int, o.starters*o.width) // the step at which each cell last changed
	perClass, moveWork := o.group.orbits+1, 40+5*len(o.places[0])
	for step, stuck := tabu+1, 0; b.above(floor); step++ {
		target := o.pickUnmet(r)
		if target < 0 {
			return o.rows
		}
		first, wanted := target/perClass*o.cycle, int32(target%perClass)
		bestCell, bestSymbol, bestLoss := -1, uint16(0), 0
		for starter, row := range o.rows {
			for window := first; window < first+o.cycle; window++ {
				stride := int32(1)
				for _, column := range o.windows[window*o.t:][:o.t] {
					cell := starter*o.width + int(column)
					code := o.shown[starter][window] - int32(row[column])*stride
					for x := range uint16(o.v) {
						if o.orbit[code+int32(x)*stride] != wanted || step-changed[cell] <= tabu {
							continue
						}
						loss := o.loss(starter, int(column), x)
						b.spend(moveWork)
						if bestCell < 0 || loss < bestLoss || loss == bestLoss && changed[cell] < changed[bestCell] {
							bestCell, bestSymbol, bestLoss = cell, x, loss
						}
					}
					stride *= int32(o.v)
				}
			}
		}
		b.spend(30 + o.starters*o.cycle*o.t*(o.v+2))
		if bestCell < 0 {
			window := first + r.Intn(o.cycle)
			bestCell = r.Intn(o.starters)*o.width + int(o.windows[window*o.t+r.Intn(o.t)])
			bestSymbol = uint16(r.Intn(o.v))
			bestLoss = o.loss(bestCell/o.width, bestCell%o.width, bestSymbol)
			b.spend(moveWork)
		}
		if bestLoss > 0 {
			o.goals[target].weight++
			if stuck++; stuck%forgetEvery == 0 {
				for i := range o.goals {
					o.goals[i].weight = (o.goals[i].weight + 1) / 2
				}
				b.spend(len(o.goals))
			}
			continue
		}
		o.set(bestCell/o.width, bestCell%o.width, bestSymbol)
		b.spend(moveWork)
		changed[bestCell] = step
	}
	return nil
}

// pickUnmet returns a random unmet goal, or -1.
func (o *orbitSearch) pickUnmet(r *rng.Rand) int {
	return rng.Draw(r, &o.unmet, func(i int32) bool {
		g := &o.goals[i]
		g.listed = g.count == 0
		return g.listed
	})
}

// loss returns the weight of the goals that a change would break, less that of
// those it would meet. Windows of one class share goals, so it counts and uncounts.
func (o *orbitSearch) loss(starter, column int, x uint16) int {
	shown, places, goals, orbit := o.shown[starter], o.places[column], o.goals, o.orbit
	by, loss := int32(x)-int32(o.rows[starter][column]), 0
	for _, p := range places {
		code := shown[p.window]
		from, to := &goals[p.firstGoal+orbit[code]], &goals[p.firstGoal+orbit[code+by*p.stride]]
		from.count--
		loss += int(from.weight & ((from.count - 1) >> 31))
		loss -= int(to.weight & ((to.count - 1) >> 31))
		to.count++
	}
	for _, p := range places {
		code := shown[p.window]
		goals[p.firstGoal+orbit[code]].count++
		goals[p.firstGoal+orbit[code+by*p.stride]].count--
	}
	return loss
}

func (o *orbitSearch) set(starter, column int, x uint16) {
	shown := o.shown[starter]
	by := int32(x) - int32(o.rows[starter][column])
	o.rows[starter][column] = x
	for _, p := range o.places[column] {
		from := p.firstGoal + o.orbit[shown[p.window]]
		shown[p.window] += by * p.stride
		o.goals[p.firstGoal+o.orbit[shown[p.window]]].count++
		g := &o.goals[from]
		if g.count--; g.count == 0 && !g.listed {
			g.listed, o.unmet = true, append(o.unmet, from)
		}
	}
}
