// Package duo splits very short jobs over two cores.
//
// Starting a goroutine on another core takes tens of microseconds, which is as
// long as the jobs are. A Pair's helper therefore spins between jobs, and sleeps
// only when none has come for a while.
package duo

import (
	"runtime"
	"sync/atomic"
)

// Pair is a goroutine and its helper. The nil Pair does both halves of a job itself.
type Pair struct {
	job   func(half int)
	state atomic.Int32
	wake  chan struct{}
	fault any // what the helper's half panicked with
}

const (
	idle = iota
	offered
	taken
)

// spinsBeforeSleep is roughly 200 microseconds.
const spinsBeforeSleep = 400_000

// New returns a Pair, or nil if there are fewer than two threads to use. Close releases it.
func New(jobs int) *Pair {
	if min(jobs, runtime.GOMAXPROCS(0)) < 2 {
		return nil
	}
	return &Pair{}
}

// Close lets the helper end.
func (p *Pair) Close() {
	if p != nil && p.wake != nil {
		close(p.wake)
	}
}

// Both runs job(0) and job(1), at the same time if the helper is ready. It never
// waits for a helper that has not started, so a busy machine costs little.
func (p *Pair) Both(job func(half int)) {
	if p == nil {
		job(0)
		job(1)
		return
	}
	if p.wake == nil {
		p.wake = make(chan struct{}, 1)
		go p.help()
	}
	p.job = job
	p.state.Store(offered)
	select {
	case p.wake <- struct{}{}:
	default:
	}
	job(0)
	if p.state.CompareAndSwap(offered, idle) {
		job(1)
		return
	}
	for spins := 1; p.state.Load() != idle; spins++ {
		if spins%spinsBeforeSleep == 0 {
			runtime.Gosched()
		}
	}
	if p.fault != nil {
		panic(p.fault)
	}
}

func (p *Pair) help() {
	for range p.wake {
		for spins := 0; spins < spinsBeforeSleep; spins++ {
			if p.state.Load() == offered && p.state.CompareAndSwap(offered, taken) {
				p.work()
				spins = 0
			}
		}
	}
}

func (p *Pair) work() {
	defer func() {
		p.fault = recover()
		p.state.Store(idle)
	}()
	p.job(1)
}
