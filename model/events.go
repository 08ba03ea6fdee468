package model

// Ordering lists events by their positions in Events.Names, earliest first.
type Ordering []int

// Events is the input of sequence testing. A test holds every event once.
type Events struct {
	Names []string
	Bans  []Ban
}

// Ban forbids some distinct events to occur in one order, whatever lies between
// them. "a before b" is a ban on b, a.
type Ban struct {
	Order Ordering
	Text  string // the rule as the user gave it
}

// BrokenAt reports whether a test breaks the ban, given each event's place in it.
func (b Ban) BrokenAt(places []int) bool {
	for i := 1; i < len(b.Order); i++ {
		if places[b.Order[i-1]] > places[b.Order[i]] {
			return false
		}
	}
	return true
}

// Places returns the place of each event in a test.
func (o Ordering) Places() []int {
	places := make([]int, len(o))
	for place, event := range o {
		places[event] = place
	}
	return places
}

// Named returns the names of the events of an ordering.
func (e *Events) Named(o Ordering) []string {
	names := make([]string, len(o))
	for i, event := range o {
		names[i] = e.Names[event]
	}
	return names
}
