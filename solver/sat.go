package solver

import (
	"cmp"
	"context"
	"errors"
	"runtime"
	"slices"
	"time"

	"github.com/covary/covary/flatten"
	"github.com/go-air/gini"
	"github.com/go-air/gini/z"
)

// SAT is an incremental gini solver, behind a wrapper that steps around its traps.
type SAT struct {
	Calls int // times that gini has solved
	// If Limited, solving fails with ErrBudget once it has spent Work, in units of about a nanosecond.
	Limited bool
	Work    int64

	gini  *gini.Gini
	vars  int
	dirty bool  // clauses were added since the last solve
	void  bool  // gini ends the process if it solves a void formula twice
	err   error // a solve was cut short, after which gini's state is not trusted
}

// NewSAT returns a solver over the variables 1 to vars.
func NewSAT(vars int) *SAT {
	s := &SAT{gini: gini.NewVc(vars+2, 4*vars+64)}
	for range vars {
		s.NewVar()
	}
	return s
}

func loadSAT(cnf *flatten.CNF) *SAT {
	cnf = cnf.Plain()
	s := NewSAT(cnf.Vars)
	for i := range cnf.Clauses.Len() {
		s.Add(cnf.Clauses.At(i)...)
	}
	return s
}

// NewVar declares one more variable and returns its positive literal.
func (s *SAT) NewVar() Lit {
	s.vars++
	s.gini.Lit()
	return flatten.Positive(s.vars)
}

// Add adds a clause.
func (s *SAT) Add(lits ...Lit) {
	if s.void = s.void || len(lits) == 0; s.void {
		return
	}
	for _, l := range lits {
		s.gini.Add(z.Lit(l))
	}
	s.gini.Add(z.LitNull)
	s.dirty = true
}

// Solve reports whether the clauses and assumptions can all hold. Once ctx
// ends it fails, now and on every later call.
func (s *SAT) Solve(ctx context.Context, assume ...Lit) (bool, error) {
	if s.void || s.err != nil {
		return false, s.err
	}
	if s.dirty || len(assume) == 0 {
		ok, err := s.run(ctx, nil)
		if err != nil {
			return false, err
		}
		if s.dirty, s.void = false, !ok; s.void || len(assume) == 0 {
			return ok, nil
		}
	}
	return s.run(ctx, assume)
}

func (s *SAT) run(ctx context.Context, assume []Lit) (bool, error) {
	if err := ctx.Err(); err != nil {
		s.err = err
		return false, err
	}
	s.Calls++
	if s.Limited {
		return s.runLimited(ctx, assume)
	}
	for _, l := range assume {
		s.gini.Assume(z.Lit(l))
	}
	if ctx.Done() == nil {
		return s.gini.Solve() == 1, nil
	}
	// gini offers no channel to wait on. Most solves end within the first few polls.
	solve := s.gini.GoSolve()
	for polls := 0; ; polls++ {
		if result, done := solve.Test(); done {
			return result == 1, nil
		}
		if err := ctx.Err(); err != nil {
			solve.Stop()
			s.err = err
			return false, err
		}
		if runtime.Gosched(); polls > 1000 {
			time.Sleep(100 * time.Microsecond)
		}
	}
}

// ErrBudget says that a limited solver gave up.
var ErrBudget = errors.New("the solver's budget is spent")

// runLimited counts work by gini's habit of looking at the clock after every
// 20,000 propagations: with a deadline already past, a try is exactly that long.
func (s *SAT) runLimited(ctx context.Context, assume []Lit) (bool, error) {
	const workPerTry = 1_500_000
	for s.Work > 0 && ctx.Err() == nil {
		for _, l := range assume {
			s.gini.Assume(z.Lit(l))
		}
		if result := s.gini.Try(time.Nanosecond); result != 0 {
			s.Work -= 100 * int64(s.vars)
			return result == 1, nil
		}
		s.Work -= workPerTry
	}
	s.err = cmp.Or(ctx.Err(), ErrBudget)
	return false, s.err
}

// Holds reads the solution that Solve has just found.
func (s *SAT) Holds(l Lit) bool { return s.gini.Value(z.Lit(l)) }

// Core returns assumptions that were enough to make Solve fail just now. It need not be minimal.
func (s *SAT) Core() []Lit {
	if s.void {
		return nil
	}
	var core []Lit
	for _, l := range s.gini.Why(nil) {
		core = append(core, Lit(l))
	}
	slices.Sort(core)
	return slices.Compact(core)
}

// MinimalCore shrinks switches, which cannot all hold beside the given literals,
// until none can be left out.
func (s *SAT) MinimalCore(ctx context.Context, given, switches []Lit) ([]Lit, error) {
	var needed []Lit
	rest := slices.Clone(switches)
	for candidate := flatten.True; ; {
		ok, err := s.Solve(ctx, slices.Concat(given, needed, rest)...)
		if err != nil {
			return nil, err
		}
		if !ok {
			core := s.Core()
			rest = slices.DeleteFunc(rest, func(l Lit) bool { _, in := slices.BinarySearch(core, l); return !in })
		} else if candidate != flatten.True {
			needed = append(needed, candidate)
		}
		if len(rest) == 0 {
			slices.Sort(needed)
			return needed, nil
		}
		candidate, rest = rest[len(rest)-1], rest[:len(rest)-1]
	}
}
