package cover

import (
	"context"
	"errors"
	"sync"

	"github.com/covary/covary/internal/parallel"
	"github.com/covary/covary/model"
	"github.com/covary/covary/solver"
)

// oracles gives each worker an oracle for one model. None is built until it is
// needed, which for a complete suite it often is not.
type oracles struct {
	model *model.Model
	mu    sync.Mutex
	base  *solver.Oracle
	err   error
	forks []*solver.Oracle
}

func newOracles(m *model.Model, jobs int) *oracles {
	return &oracles{model: m, forks: make([]*solver.Oracle, parallel.Workers(jobs))}
}

func (o *oracles) constrained() bool { return len(o.model.Constraints) > 0 }

func (o *oracles) of(ctx context.Context, worker int) (*solver.Oracle, error) {
	if o.forks[worker] != nil {
		return o.forks[worker], nil
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.base == nil && o.err == nil {
		o.base, o.err = solver.New(ctx, o.model, solver.Options{})
	}
	if o.err != nil {
		return nil, o.err
	}
	o.forks[worker] = o.base.Fork()
	return o.forks[worker], nil
}

// complete asks whether each row with free cells can be completed without a further invalid value.
func (c *checked) complete(ctx context.Context) error {
	var partial []int
	for r := range c.rows {
		if c.partial[r] && c.verdicts[r] == sound && len(c.model.Constraints) > 0 {
			partial = append(partial, r)
		}
	}
	mentions := sync.OnceValue(func() [][]int {
		params := make([][]int, len(c.model.Constraints))
		for i := range params {
			params[i] = c.model.Constraints[i].Expr.Params()
		}
		return params
	})
	return parallel.For(ctx, c.jobs, len(partial), func(worker, task int) error {
		row, source := c.rows[partial[task]], c.positive
		if c.invalidValues(row) > 0 {
			source = c.negative
		}
		oracle, err := source.of(ctx, worker)
		if _, void := errors.AsType[*model.VoidError](err); !void {
			if err != nil {
				return err
			}
			if possible := oracle.Possible(row.Settings()); possible || oracle.Err() != nil {
				return oracle.Err()
			}
		}
		c.verdicts[partial[task]] = blame(c.model, row, mentions())
		return nil
	})
}

// blame returns the first constraint that the row's filled cells break, or NoCompletion.
func blame(m *model.Model, row model.Row, mentions [][]int) int32 {
next:
	for i, params := range mentions {
		for _, p := range params {
			if row[p] == model.Free {
				continue next
			}
		}
		if !m.Meets(&m.Constraints[i], row) {
			return int32(i)
		}
	}
	return NoCompletion
}
