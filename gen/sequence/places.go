package sequence

import (
	"slices"

	"github.com/covary/covary/model"
)

// test is an ordering of all events that also knows each event's place.
type test struct {
	events model.Ordering
	places []int
}

func newTest(events model.Ordering) test { return test{events, events.Places()} }

// swap exchanges the events at place and the next.
func (x test) swap(place int) {
	a, b := x.events[place], x.events[place+1]
	x.events[place], x.events[place+1] = b, a
	x.places[a], x.places[b] = place+1, place
}

// move takes an event to a place, shifting those between.
func (x test) move(event, to int) {
	for x.places[event] < to {
		x.swap(x.places[event])
	}
	for x.places[event] > to {
		x.swap(x.places[event] - 1)
	}
}

// allows reports whether a valid test stays valid when an event moves to a place.
func (j *job) allows(x test, event, to int) bool {
	if len(j.bans[event]) == 0 {
		return true
	}
	from := x.places[event]
	x.move(event, to)
	defer x.move(event, from)
	return j.keepsBans(x, event)
}

func (j *job) keepsBans(x test, event int) bool {
	return !slices.ContainsFunc(j.bans[event], func(b model.Ban) bool { return b.BrokenAt(x.places) })
}

// decode writes the events of the order with this code into order.
func (j *job) decode(order model.Ordering, code int) {
	for i := j.t - 1; i >= 0; i-- {
		order[i], code = code%j.n, code/j.n
	}
}

// eachOrder calls visit for every t-1 of the events, in order, with the code that
// their order has when event 0 follows it, and with the events that do follow it.
func (j *job) eachOrder(events model.Ordering, visit func(code int, lasts model.Ordering)) {
	var walk func(rest model.Ordering, code, length int)
	walk = func(rest model.Ordering, code, length int) {
		if length == j.t-1 {
			visit(code, rest)
			return
		}
		for i := range len(rest) - (j.t - 1 - length) {
			walk(rest[i+1:], (code+rest[i])*j.n, length+1)
		}
	}
	walk(events, 0, 0)
}

func reversed(o model.Ordering) model.Ordering {
	o = slices.Clone(o)
	slices.Reverse(o)
	return o
}
