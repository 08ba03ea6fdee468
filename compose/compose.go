// Package compose makes suites of structured inputs. Each component is covered
// by a flat suite of its own model, and those suites are nested from the leaves up.
package compose

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"github.com/covary/covary/model"
)

// Element is one occurrence of a component in a test. Elements may be shared, and never change.
type Element struct {
	Component int
	Row       model.Row    // of the component's model, so it counts the children too
	Children  [][]*Element // for each child of the component
	Cells     []string     // the component's substitutions
	Pos       model.Pos    // in the file that it was read from

	size int // itself and all below it, up to just past the limit
}

// Suite is a list of inputs, each an element of the first component.
type Suite struct {
	Model *model.Model // a structured one
	Tests []*Element
}

// Options configures Integrate and Unit.
type Options struct {
	// Generate returns a covering suite of a flat model that has a parameter to cover.
	Generate    func(*model.Model) ([]model.Row, error)
	Integration model.Integration // for the children that name none; one-way by default
	Loops       Loops
}

// builder keeps the suites of the components that are done.
type builder struct {
	*graph
	Options
	open     []bool
	suites   [][]*Element // of valid elements
	negative []*Element   // each has an invalid value, so it gets a test to itself
}

// Integrate covers every component, each as its parent's parameter, and unfolds the loops.
// Where a child leads back to a component above it, the covering tests hold default elements.
func Integrate(ctx context.Context, m *model.Model, opt Options) (*Suite, error) {
	g, err := newGraph(ctx, m)
	if err != nil {
		return nil, err
	}
	defer g.close()
	paths, err := g.paths(opt.Loops)
	if err != nil {
		return nil, err
	}
	b := &builder{graph: g, Options: opt, open: make([]bool, len(g.nodes)), suites: make([][]*Element, len(g.nodes))}
	if err := b.build(0); err != nil {
		return nil, err
	}
	tests := b.suites[0]
	seen := newCensus(len(g.nodes), tests)
	for _, path := range paths {
		if g.err == nil && !seen.tours(path) {
			tests = append(tests, g.embed(g.along(path)))
			seen.add(tests[len(tests)-1])
		}
	}
	for _, e := range b.negative {
		tests = append(tests, g.embed(e))
	}
	return g.suite(tests)
}

// Unit covers one component. Each of its rows is set into the smallest input that can hold it, with defaults elsewhere.
func Unit(ctx context.Context, m *model.Model, component int, opt Options) (*Suite, error) {
	g, err := newGraph(ctx, m)
	if err != nil {
		return nil, err
	}
	defer g.close()
	rows, err := g.cover(component, g.nodes[component].Model, opt)
	if err != nil {
		return nil, err
	}
	tests := make([]*Element, len(rows))
	for i, row := range rows {
		tests[i] = g.embed(g.element(component, row, nil))
	}
	return g.suite(tests)
}

// cover returns a suite of m, which is a component's model or an extension of it.
func (g *graph) cover(component int, m *model.Model, opt Options) ([]model.Row, error) {
	if !slices.ContainsFunc(m.Params, func(p model.Param) bool { return !p.Output }) {
		return []model.Row{g.nodes[component].fallback.Row}, nil
	}
	return opt.Generate(m)
}

func (g *graph) suite(tests []*Element) (*Suite, error) {
	elements := 0
	for _, t := range tests {
		elements += t.size
	}
	if g.err == nil && elements > model.MaxElements {
		g.err = tooLarge(g.nodes[0].Pos)
	}
	if g.err != nil {
		return nil, g.err
	}
	return &Suite{Model: g.model, Tests: tests}, nil
}

// supply is a child's suite as its parent uses it up.
type supply struct {
	tests []*Element
	count int // the parent's parameter for the number of children
	pick  int // the parameter that chooses the first of them, or -1
	next  int // those before it have been placed
}

func (b *builder) build(component int) error {
	n := &b.nodes[component]
	b.open[component] = true
	extended := *n.Model
	extended.Params, extended.Constraints, extended.Substitutions = slices.Clip(extended.Params), slices.Clip(extended.Constraints), nil
	supplies := make([]supply, len(n.Children))
	for _, e := range n.out {
		if b.suites[e.to] == nil && !b.open[e.to] {
			if err := b.build(e.to); err != nil {
				return err
			}
		}
		child := n.Children[e.child]
		supplies[e.child] = supply{tests: b.suites[e.to], count: child.Count, pick: -1}
		if cmp.Or(child.Integration, b.Integration) == model.TWay && !b.open[e.to] {
			if err := supplies[e.child].addPick(&extended); err != nil {
				return err
			}
		}
	}
	rows, err := b.cover(component, &extended, b.Options)
	if err != nil {
		return err
	}
	b.suites[component], b.open[component] = b.nest(component, rows, supplies), false
	return b.err
}

// addPick makes the child's suite a parameter, which applies where there is a child.
func (s *supply) addPick(m *model.Model) error {
	count := m.Params[s.count]
	if len(s.tests) >= model.MaxValues {
		return model.Limitf(count.Pos, "%q has %d tests, more than a parameter has values; integrate it one-way", count.Name, len(s.tests))
	}
	pick := model.Param{Name: count.Name + "'s test", Pos: count.Pos, Values: make([]model.Value, len(s.tests))}
	for i := range pick.Values {
		pick.Values[i].Text = strconv.Itoa(i + 1)
	}
	s.pick, s.next = len(m.Params), len(s.tests)
	if none := valueFor(&count, 0); none >= 0 {
		pick.Values = append(pick.Values, model.Value{Text: model.NotApplicableText, Role: model.NotApplicable})
		link := model.Call(model.OpIff, model.Is(s.count, none), model.Is(s.pick, len(s.tests)))
		m.Constraints = append(m.Constraints, model.Constraint{Expr: link, Pos: count.Pos, Origin: model.Implicit})
	}
	m.Params = append(m.Params, pick)
	return nil
}

// nest fills the rows with the children's tests, and repeats rows until all of those have a place.
func (b *builder) nest(component int, rows []model.Row, supplies []supply) (suite []*Element) {
	n := &b.nodes[component]
	fill := func(row model.Row) *Element {
		return b.element(component, row[:len(n.Model.Params)], func(child, i int) *Element {
			s := &supplies[child]
			switch {
			case s.tests != nil && s.pick >= 0 && i == 0:
				return s.tests[row[s.pick]]
			case s.next < len(s.tests):
				s.next++
				return s.tests[s.next-1]
			}
			return nil
		})
	}
	var valid []model.Row
	for _, row := range rows {
		if own := row[:len(n.Model.Params)]; n.Model.IsNegative(own) {
			b.negative = append(b.negative, b.element(component, own, nil))
		} else {
			valid, suite = append(valid, row), append(suite, fill(row))
		}
	}
	for start := 0; b.err == nil; start++ {
		best, most := 0, 0
		for i := range valid {
			at, room := (start+i)%len(valid), 0
			for child, s := range supplies {
				room += min(n.count(valid[at], child), len(s.tests)-s.next)
			}
			if room > most {
				best, most = at, room
			}
		}
		if most == 0 {
			break
		}
		suite, start = append(suite, fill(valid[best])), best
	}
	return suite
}
