package cover

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/covary/covary/internal/parallel"
	"github.com/covary/covary/model"
)

// Count is a number of possible tuples, and how many of them no row holds.
type Count struct{ Possible, Missing int64 }

// Covered is the number of tuples that some row holds.
func (c Count) Covered() int64 { return c.Possible - c.Missing }

// Total is the share that is covered; of nothing, that is all.
func (c Count) Total() float64 {
	if c.Missing == 0 {
		return 1
	}
	return float64(c.Covered()) / float64(c.Possible)
}

func (c *Count) add(other Count) {
	c.Possible += other.Possible
	c.Missing += other.Missing
}

// Levels is the number of steps of the coverage curve.
const Levels = 1000

// Coverage is what a suite covers at one strength t. A set is a choice of t
// parameters that has a possible tuple.
type Coverage struct {
	Strength int
	Count
	// Reaching[i] is the number of sets of which at least i/Levels is covered.
	Reaching [Levels + 1]int64
	Minimum  float64       // the share that is covered of the worst set
	Gains    []int64       // by row: the tuples that no earlier row holds
	ByParam  []Count       // by parameter of the model: the tuples that it is in
	Examples []model.Tuple // the first missing tuples
}

// Curve returns the share of the sets of which at least level/Levels is covered.
func (c *Coverage) Curve(level int) float64 {
	return Count{c.Reaching[0], c.Reaching[0] - c.Reaching[level]}.Total()
}

// Simple is the share of the sets that are fully covered.
func (c *Coverage) Simple() float64 { return c.Curve(Levels) }

// Lacking returns up to n parameters that are in missing tuples, those in most first.
func (c *Coverage) Lacking(n int) []int {
	var params []int
	for p, count := range c.ByParam {
		if count.Missing > 0 {
			params = append(params, p)
		}
	}
	slices.SortStableFunc(params, func(a, b int) int { return cmp.Compare(c.ByParam[b].Missing, c.ByParam[a].Missing) })
	return params[:min(len(params), n)]
}

// Measures is what a suite covers. Only its Positive rows earn anything.
type Measures struct {
	Sorted
	Strengths []*Coverage // ascending
}

// Request says what to measure.
type Request struct {
	Params    []int // ascending
	Strengths []int // ascending, each from 1 to the number of Params
	Examples  int   // missing tuples to keep at each strength
	Jobs      int
	// Within, unless nil, has values of one parameter that is not among Params. Each tuple is
	// then owed with each of them, and each choice of parameters makes a set for each.
	Within []model.Setting
	// Pairs, unless nil, gets for a position in Params the count with each later one.
	// It is called on one goroutine at a time, whether or not 2 is among Strengths, and
	// anew for each value of Within.
	Pairs func(first int, later []Count)
}

// Measure counts the tuples of Valid values that valid rows can hold, and those that the suite's do.
func Measure(ctx context.Context, m *model.Model, rows []model.Row, req Request) (*Measures, error) {
	walked := req.Strengths
	if req.Pairs != nil && len(req.Params) > 1 {
		walked = slices.Compact(slices.Sorted(slices.Values(append([]int{2}, walked...))))
	}
	c, err := check(ctx, m, rows, req.Jobs)
	if err != nil {
		return nil, err
	}
	measures := &Measures{Sorted: c.sorted()}
	for _, strength := range walked {
		measures.Strengths = append(measures.Strengths, &Coverage{Strength: strength, Minimum: 1, Gains: make([]int64, len(rows)), ByParam: make([]Count, len(m.Params))})
	}
	err = c.eachSpace(ctx, req.Within, model.Goal{Params: req.Params, Strength: slices.Max(walked)}, func(space *Space, members []int) error {
		for _, coverage := range measures.Strengths {
			gains := make([]int64, len(members))
			if err := space.measure(ctx, coverage, gains, req); err != nil {
				return err
			}
			for i, r := range members {
				coverage.Gains[r] = gains[i]
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	measures.Strengths = slices.DeleteFunc(measures.Strengths, func(c *Coverage) bool { return !slices.Contains(req.Strengths, c.Strength) })
	return measures, nil
}

// eachSpace calls visit with the goal's space over the Positive rows or, if within is not nil,
// over those that hold each of its values. It also passes the positions of these rows.
func (c *checked) eachSpace(ctx context.Context, within []model.Setting, goal model.Goal, visit func(s *Space, members []int) error) error {
	all := part{members: c.sorted().Positive, oracles: c.positive}
	parts := []part{all}
	if within != nil {
		parts = nil
	}
	for _, s := range within {
		if p, possible, err := c.with(ctx, all, s); err != nil {
			return err
		} else if possible {
			parts = append(parts, p)
		}
	}
	for _, p := range parts {
		space, err := c.space(ctx, p, goal)
		if err != nil {
			return err
		}
		if err := visit(space, p.members); err != nil {
			return err
		}
	}
	return nil
}

// measure adds the space's tuples of one strength to c.
func (s *Space) measure(ctx context.Context, c *Coverage, gains []int64, req Request) error {
	var mu sync.Mutex
	tallies := make([]*tally, parallel.Workers(s.jobs))
	err := s.Walk(ctx, Walk{Strength: c.Strength, Gains: gains, Visit: func(f *Fan) bool {
		if tallies[f.Worker] == nil {
			tallies[f.Worker] = newTally(s, req.Examples)
			if c.Strength == 2 && req.Pairs != nil {
				tallies[f.Worker].pairs = func(first int, later []Count) {
					mu.Lock()
					defer mu.Unlock()
					req.Pairs(first, later)
				}
			}
		}
		tallies[f.Worker].visit(f)
		return true
	}})
	if err != nil {
		return err
	}
	var examples []model.Tuple
	for _, t := range tallies {
		if t != nil {
			t.addTo(c)
			examples = append(examples, t.examples...)
		}
	}
	// Each worker kept its own first examples, and tuples that start alike have one worker.
	first := func(t model.Tuple) int {
		return t[slices.IndexFunc(t, func(at model.Setting) bool { return s.place[at.Param] >= 0 })].Param
	}
	slices.SortStableFunc(examples, func(a, b model.Tuple) int { return first(a) - first(b) })
	c.Examples = append(c.Examples, examples[:min(len(examples), req.Examples-len(c.Examples))]...)
	return nil
}

// Missing calls visit with every missing tuple, strength by strength within each value of
// req.Within, until it returns an error. It keeps none, and reuses the slice.
func Missing(ctx context.Context, m *model.Model, rows []model.Row, req Request, visit func(model.Tuple) error) error {
	const jobs = 1 // which keeps the tuples in order
	c, err := check(ctx, m, rows, jobs)
	if err != nil {
		return err
	}
	return c.eachSpace(ctx, req.Within, model.Goal{Params: req.Params, Strength: slices.Max(req.Strengths)}, func(space *Space, _ []int) error {
		var tuple model.Tuple
		var refusal error
		for _, strength := range req.Strengths {
			err := space.Walk(ctx, Walk{Strength: strength, Visit: func(f *Fan) bool {
				for symbol := range f.Missing.All() {
					tuple = space.tuple(tuple, f, symbol)
					if refusal = visit(tuple); refusal != nil {
						return false
					}
				}
				return true
			}})
			if err := cmp.Or(err, refusal); err != nil {
				return err
			}
		}
		return nil
	})
}
