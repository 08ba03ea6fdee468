package compose

import (
	"context"
	"slices"
	"strings"

	"github.com/covary/covary/internal/choice"
	"github.com/covary/covary/model"
)

// Loops says which chains of children some test must hold.
type Loops uint8

const (
	RoundTrip Loops = iota // each loop once, from each component on it
	EdgePair               // each child within each child
	PrimePath              // each longest chain that repeats no component, and each round trip
)

var loopNames = [...]string{"round-trip", "edge-pair", "prime-path"}

func (l Loops) String() string { return loopNames[l] }

// Set reads the name that String gives. With Type it makes Loops a flag.
func (l *Loops) Set(name string) error { return choice.Set(l, loopNames[:], name) }

// Type names the flag's value in help.
func (*Loops) Type() string { return "criterion" }

// path is a chain of elements, each a child of the one before.
type path []*edge

// paths returns those that the criterion asks for, longest first, since a long one holds short ones.
func (g *graph) paths(criterion Loops) ([]path, error) {
	const stepsPerPath = 500 // bounds a search that finds little
	var found []path
	steps, on := 0, make([]bool, len(g.nodes))
	tooMany := func() bool { return steps > stepsPerPath*model.MaxPaths || len(found) > model.MaxPaths }
	// walk extends a path that repeats no component, through those within if that is set.
	var walk func(p path, within []bool)
	walk = func(p path, within []bool) {
		first, last := p[0].from, p[len(p)-1].to
		if steps++; tooMany() {
			return
		}
		if last == first {
			found = append(found, slices.Clone(p))
			return
		}
		on[last] = true
		longest := criterion == PrimePath && !slices.ContainsFunc(g.nodes[first].in, func(e *edge) bool { return !on[e.from] && e.from != first || e.from == last })
		for _, e := range g.nodes[last].out {
			if !on[e.to] && (within == nil || within[e.to]) {
				longest = false
				walk(append(p, e), within)
			}
		}
		if on[last] = false; longest {
			found = append(found, slices.Clone(p))
		}
	}
	for start, n := range g.nodes {
		var within []bool
		if criterion == RoundTrip {
			within = g.leadingTo(start)
		}
		for _, e := range n.out {
			switch {
			case criterion == EdgePair:
				for _, next := range g.nodes[e.to].out[:min(len(g.nodes[e.to].out), model.MaxPaths+1-len(found))] {
					found = append(found, path{e, next})
				}
			case within == nil || within[e.to]:
				walk(path{e}, within)
			}
		}
	}
	if tooMany() {
		advice := "use --loops edge-pair"
		if criterion == EdgePair {
			advice = "give them fewer kinds of children"
		}
		return nil, model.Limitf(g.nodes[0].Pos, "the components have too many paths for %s coverage, and the limit is %d; %s", criterion, model.MaxPaths, advice)
	}
	slices.SortStableFunc(found, func(a, b path) int { return len(b) - len(a) })
	return found, nil
}

// leadingTo marks the components below which one can occur.
func (g *graph) leadingTo(component int) []bool {
	marked := make([]bool, len(g.nodes))
	for queue := []int{component}; len(queue) > 0; queue = queue[1:] {
		for _, e := range g.nodes[queue[0]].in {
			if !marked[e.from] {
				marked[e.from], queue = true, append(queue, e.from)
			}
		}
	}
	return marked
}

// census lists the different elements of each component in some tests.
type census struct {
	elements [][]*Element
	seen     map[*Element]bool
}

func newCensus(components int, tests []*Element) *census {
	c := &census{elements: make([][]*Element, components), seen: map[*Element]bool{}}
	for _, t := range tests {
		c.add(t)
	}
	return c
}

func (c *census) add(e *Element) {
	if c.seen[e] {
		return
	}
	c.seen[e], c.elements[e.Component] = true, append(c.elements[e.Component], e)
	for _, children := range e.Children {
		for _, child := range children {
			c.add(child)
		}
	}
}

func (c *census) tours(p path) bool {
	return slices.ContainsFunc(c.elements[p[0].from], p.startsAt)
}

func (p path) startsAt(e *Element) bool {
	return len(p) == 0 || slices.ContainsFunc(e.Children[p[0].child], p[1:].startsAt)
}

// MissingPaths returns the chains that the criterion asks for and no test holds,
// each as a component's name and then those of the children: "path > fileset > path".
func (s *Suite) MissingPaths(ctx context.Context, criterion Loops) (missing []string, owed int, err error) {
	g, err := newGraph(ctx, s.Model)
	if err != nil {
		return nil, 0, err
	}
	defer g.close()
	paths, err := g.paths(criterion)
	seen := newCensus(len(g.nodes), s.Tests)
	for _, p := range slices.DeleteFunc(slices.Clone(paths), seen.tours) {
		names := []string{g.nodes[p[0].from].Model.Name}
		for _, e := range p {
			n := &g.nodes[e.from]
			names = append(names, n.Model.Params[n.Children[e.child].Count].Name)
		}
		missing = append(missing, strings.Join(names, " > "))
	}
	return missing, len(paths), err
}
