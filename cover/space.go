package cover

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/covary/covary/internal/bitset"
	"github.com/covary/covary/internal/parallel"
	"github.com/covary/covary/model"
)

// Space is the tuples of Valid values of some parameters, together with the rows
// that may cover them. It is not safe for concurrent use.
//
// A tuple that no row holds is either missing or impossible. Walks go up by
// strength and remember the impossible tuples, so the solver is asked only about
// tuples of which every part is possible.
type Space struct {
	*index
	suite   []model.Row
	given   model.Tuple // held by every row, and a part of every question
	oracles *oracles
	jobs    int
	top     int // the highest strength to be walked

	forbidden rule
	known     int // forbidden is complete up to this strength

	shows      []witnesses     // by worker
	rivals     []bitset.Sparse // by symbol: the later ones that exclude it by propagation
	findRivals sync.Once

	planes []uint64 // index.rows with all rows' first words first, and so on
	cells  []uint16 // by parameter and row: the symbol less the parameter's first
}

// Fan is the tuples that add one value of a later parameter to Prefix. Its sets
// hold symbols. It is valid only during the visit.
type Fan struct {
	Worker   int // from 0 to one less than the number of jobs
	Prefix   model.Tuple
	Possible bitset.Set
	Missing  bitset.Set // possible, and in no row
}

// Walk says what to do with the tuples of one strength.
type Walk struct {
	Strength int
	// Visit is called for every possible prefix, and may be nil. Prefixes that start
	// with the same parameter come from one worker, ordered by parameters and then
	// by values; others may come from other workers at the same time. After it
	// returns false, only prefixes that start with an earlier parameter are sure to come.
	Visit func(*Fan) bool
	// Gains, unless nil, is raised for each row by the number of tuples that no earlier row holds.
	Gains []int64
}

// NewSpace returns the space of a goal, for walks up to its strength. The rows
// must be valid and hold no Invalid value.
func NewSpace(ctx context.Context, m *model.Model, rows []model.Row, goal model.Goal, jobs int) (*Space, error) {
	return newSpace(ctx, rows, goal, nil, newOracles(m.Positive(), jobs), jobs)
}

func (c *checked) space(ctx context.Context, p part, goal model.Goal) (*Space, error) {
	return newSpace(ctx, Pick(c.rows, p.members), goal, p.given, p.oracles, c.jobs)
}

func newSpace(ctx context.Context, rows []model.Row, goal model.Goal, given model.Tuple, o *oracles, jobs int) (*Space, error) {
	a := newAlphabet(o.model, goal.Params, func(v *model.Value) bool { return v.Role == model.Valid })
	if err := a.checkRoom(len(rows), goal.Strength, jobs); err != nil {
		return nil, err
	}
	if len(rows) == 0 && o.constrained() { // nothing shows that the model is not void
		if _, err := o.of(ctx, 0); err != nil {
			return nil, err
		}
	}
	x, err := newIndex(ctx, a, rows, true, jobs)
	return &Space{index: x, suite: rows, given: given, oracles: o, jobs: jobs, top: goal.Strength, shows: make([]witnesses, parallel.Workers(jobs))}, err
}

// tuple returns the fan's tuple that ends in a symbol, with the given values in their places. It reuses buffer.
func (s *Space) tuple(buffer model.Tuple, f *Fan, symbol int) model.Tuple {
	tuple := append(append(buffer[:0], f.Prefix...), s.settings[symbol])
	if len(s.given) > 0 {
		tuple = append(tuple, s.given...)
		slices.SortFunc(tuple, func(a, b model.Setting) int { return a.Param - b.Param })
	}
	return tuple
}

// Walk visits all tuples of a strength. Walking strengths in ascending order costs least.
func (s *Space) Walk(ctx context.Context, w Walk) error {
	if w.Strength < 1 || w.Strength > s.top {
		return model.Errorf(model.Pos{}, "the strength must be from 1 to %d, not %d", s.top, w.Strength)
	}
	for s.known < w.Strength-1 && s.oracles.constrained() {
		if err := s.Walk(ctx, Walk{Strength: s.known + 1}); err != nil {
			return err
		}
	}
	if w.Strength > 2 && s.cells == nil {
		s.arrange()
	}
	learn := w.Strength == s.known+1 && w.Strength < s.top
	walkers := make([]*walker, parallel.Workers(s.jobs))
	tasks := len(s.params) - w.Strength + 1
	if w.Strength == 1 {
		tasks = 1
	}
	err := parallel.For(ctx, jobsFor(s.jobs, int(min(s.tuples(w.Strength), 1<<30))), tasks, func(worker, first int) error {
		if walkers[worker] == nil {
			walkers[worker] = newWalker(ctx, s, w, worker, learn)
		}
		return walkers[worker].from(first)
	})
	if errors.Is(err, errStop) {
		err, learn = nil, false
	}
	if err != nil {
		return err
	}
	for _, k := range walkers {
		if k == nil {
			continue
		}
		for r, gain := range k.gains {
			w.Gains[r] += gain
		}
		for i := 0; learn && i < len(k.lessons); i++ {
			s.forbidden.at(k.lessons[i].prefix).banned = k.lessons[i].banned
		}
	}
	if learn {
		s.known++
	}
	return nil
}
