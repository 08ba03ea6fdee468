package faults

import (
	"context"
	"fmt"
	"slices"

	"github.com/covary/covary"
	"github.com/covary/covary/internal/rng"
	"github.com/covary/covary/locate"
	"github.com/covary/covary/model"
	"github.com/covary/covary/solver"
)

// score holds sums over trials.
type score struct {
	trials, tests, first float64
	planted, found       float64
	claimed, wrong       float64
}

// subject is a model and its first suite.
type subject struct {
	model  *model.Model
	rows   []model.Row
	varied []int // parameters with more than one value in the suite
	oracle *solver.Oracle
}

func (b *benchmark) measure(ctx context.Context, path string, random rng.Rand) error {
	m, err := covary.Load(path, covary.LoadOptions{})
	if err != nil {
		return err
	}
	suite, err := covary.Generate(ctx, m, covary.Options{Strength: b.Strength})
	if err != nil {
		return err
	}
	s := &subject{model: m, rows: suite.Rows}
	if s.oracle, err = solver.New(ctx, m, solver.Options{}); err != nil {
		return err
	}
	for p := range m.Params {
		if slices.ContainsFunc(s.rows, func(row model.Row) bool { return row[p] != s.rows[0][p] }) {
			s.varied = append(s.varied, p)
		}
	}
	for _, k := range b.kinds {
		for range b.Trials {
			causes := s.plant(k, &random)
			if causes == nil {
				break
			}
			for _, method := range b.Methods {
				var result score
				if err := s.try(ctx, causes, b.Budget, locate.Options{Method: method, Strength: b.Strength}, &result); err != nil {
					return err
				}
				b.record(cell{k, method}, result)
			}
		}
	}
	return nil
}

// plant takes each cause from a row of the suite that holds no other, so that
// the suite shows them all. It returns nil when the model is too small for that.
func (s *subject) plant(k kind, random *rng.Rand) []model.Tuple {
	for range 1000 {
		var causes []model.Tuple
		var sources []model.Row
		for range k.causes {
			row := s.rows[random.Intn(len(s.rows))]
			rng.Shuffle(random, s.varied)
			var cause model.Tuple
			for _, p := range s.varied[:min(k.smallest+random.Intn(k.largest-k.smallest+1), len(s.varied))] {
				cause = append(cause, model.Setting{Param: p, Value: int(row[p])})
			}
			causes, sources = append(causes, cause), append(sources, row)
		}
		masked := func(row model.Row) bool {
			return slices.ContainsFunc(causes[slices.IndexFunc(causes, row.Holds)+1:], row.Holds)
		}
		if !slices.ContainsFunc(sources, masked) {
			return causes
		}
	}
	return nil
}

func (s *subject) try(ctx context.Context, causes []model.Tuple, budget int, opts locate.Options, sum *score) error {
	result := func(row model.Row) locate.Result {
		if slices.ContainsFunc(causes, row.Holds) {
			return locate.Fail
		}
		return locate.Pass
	}
	var tests []locate.Test
	for _, row := range s.rows {
		tests = append(tests, locate.Test{Row: row, Result: result(row)})
	}
	a, err := covary.Narrow(ctx, s.model, tests, budget, func(row model.Row) (locate.Result, error) {
		if broken := s.model.Broken(row); broken >= 0 {
			return 0, fmt.Errorf("%s asked for a test that breaks %s", opts.Method, s.model.Quote(s.model.Constraints[broken]))
		}
		sum.tests++
		return result(row), nil
	}, opts)
	if err != nil {
		return err
	}
	// A finding is right when exactly the same valid tests hold it as hold a planted cause.
	planted := func(found locate.Suspect) int {
		return slices.IndexFunc(causes, func(c model.Tuple) bool { return s.forces(c, found.Combination) && s.forces(found.Combination, c) })
	}
	sum.trials++
	sum.planted += float64(len(causes))
	if len(a.Suspects) > 0 && planted(a.Suspects[0]) >= 0 {
		sum.first++
	}
	found := map[int]bool{}
	for _, claim := range a.Causes() {
		sum.claimed++
		if i := planted(claim); i >= 0 {
			found[i] = true
		} else {
			sum.wrong++
		}
	}
	sum.found += float64(len(found))
	return s.oracle.Err()
}

// forces reports whether every valid row that holds t also holds u.
func (s *subject) forces(t, u model.Tuple) bool {
	for _, wanted := range u {
		for v := range s.model.Params[wanted.Param].Values {
			other := model.Setting{Param: wanted.Param, Value: v}
			if v != wanted.Value && s.oracle.Possible(append(slices.Clip(t), other)) {
				return false
			}
		}
	}
	return true
}
