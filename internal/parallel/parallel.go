// Package parallel shares numbered tasks among goroutines.
package parallel

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
)

// Workers returns jobs or, if that is not positive, one for each core.
func Workers(jobs int) int {
	if jobs > 0 {
		return jobs
	}
	return runtime.GOMAXPROCS(0)
}

// For runs tasks 0 to n-1, starting them in order, on up to Workers(jobs)
// goroutines, the caller's among them. Once a task fails or ctx is done no more
// start, and the result is the error of the lowest task that failed. A task's
// panic is raised again in the caller.
func For(ctx context.Context, jobs, n int, run func(worker, task int) error) error {
	var (
		next   atomic.Int64
		mu     sync.Mutex
		lowest = n
		first  error
		fault  any
	)
	work := func(worker int) {
		defer func() {
			if r := recover(); r != nil {
				next.Store(int64(n))
				mu.Lock()
				defer mu.Unlock()
				fault = r
			}
		}()
		for task := int(next.Add(1) - 1); task < n; task = int(next.Add(1) - 1) {
			err := ctx.Err()
			if err == nil {
				err = run(worker, task)
			}
			if err != nil {
				next.Store(int64(n))
				mu.Lock()
				if task < lowest {
					lowest, first = task, err
				}
				mu.Unlock()
			}
		}
	}
	var others sync.WaitGroup
	for worker := 1; worker < min(Workers(jobs), n); worker++ {
		others.Go(func() { work(worker) })
	}
	work(0)
	others.Wait()
	if fault != nil {
		panic(fault)
	}
	return first
}
