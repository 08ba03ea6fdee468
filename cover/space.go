package cover

import (
	"context"
	"errors"
	"iter"
	"slices"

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
	known     int      // forbidden is complete up to this strength
	planes    []uint64 // index.rows with all rows' first words first, and so on
	cells     []uint16 // by parameter and row: the symbol less the parameter's first
}

// Fan is the tuples that add one value of a later parameter to Prefix. Its sets
// hold symbols; see Space.Setting. It is valid only during the visit.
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
	return newSpace(ctx, m, rows, goal, nil, newOracles(m.Positive(), jobs), jobs)
}

func newSpace(ctx context.Context, m *model.Model, rows []model.Row, goal model.Goal, given model.Tuple, o *oracles, jobs int) (*Space, error) {
	a := newAlphabet(m, goal.Params, func(v *model.Value) bool { return v.Role == model.Valid })
	if a.tuples(goal.Strength) > model.MaxTuples {
		return nil, model.Limitf(model.Pos{}, "there are more than %d combinations to check; lower the strength or cover fewer parameters", int64(model.MaxTuples))
	}
	if int64(len(rows))*int64(a.width())*8 > model.MaxIndexBytes {
		return nil, model.Limitf(model.Pos{}, "checking %d rows of %d values needs too much memory; cover fewer parameters", len(rows), len(a.settings))
	}
	if len(rows) == 0 && len(m.Constraints) > 0 { // nothing shows that the model is not void
		if _, err := o.of(ctx, 0); err != nil {
			return nil, err
		}
	}
	x, err := newIndex(ctx, a, rows, true, jobs)
	return &Space{index: x, suite: rows, given: given, oracles: o, jobs: jobs, top: goal.Strength}, err
}

// tuples counts the tuples of a strength, possible or not.
func (a *alphabet) tuples(strength int) float64 {
	counts := make([]float64, strength+1)
	counts[0] = 1
	for i := range a.params {
		for t := strength; t > 0; t-- {
			counts[t] += counts[t-1] * float64(a.first[i+1]-a.first[i])
		}
	}
	return counts[strength]
}

// Tuples yields the fan's tuples that end in one of the symbols, each in a slice of its own.
func (s *Space) Tuples(f *Fan, symbols bitset.Set) iter.Seq[model.Tuple] {
	return func(yield func(model.Tuple) bool) {
		for symbol := range symbols.All() {
			if !yield(append(slices.Clip(f.Prefix), s.settings[symbol])) {
				return
			}
		}
	}
}

// Walk visits all tuples of a strength. Walking strengths in ascending order costs least.
func (s *Space) Walk(ctx context.Context, w Walk) error {
	if w.Strength < 1 || w.Strength > s.top {
		return model.Errorf(model.Pos{}, "the strength must be from 1 to %d, not %d", s.top, w.Strength)
	}
	for s.known < w.Strength-1 && len(s.oracles.model.Constraints) > 0 {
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
		for _, lesson := range k.lessons {
			if learn {
				s.forbidden.at(lesson.prefix).banned = lesson.banned
			}
		}
	}
	if learn {
		s.known++
	}
	return nil
}

// rule is a node of the trie of minimal impossible tuples.
type rule struct {
	banned []piece // last symbols of the tuples that start with the path to here
	next   map[int]*rule
}

// piece is one word of a sparse set.
type piece struct {
	at   int
	bits uint64
}

func (r *rule) at(path []int) *rule {
	for _, symbol := range path {
		if r.next == nil {
			r.next = map[int]*rule{}
		}
		if r.next[symbol] == nil {
			r.next[symbol] = &rule{}
		}
		r = r.next[symbol]
	}
	return r
}

func (r *rule) ban(set bitset.Set) {
	for _, p := range r.banned {
		set[p.at] &^= p.bits
	}
}
