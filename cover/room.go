package cover

import (
	"github.com/covary/covary/internal/memory"
	"github.com/covary/covary/internal/parallel"
	"github.com/covary/covary/model"
)

const lowerStrength = "lower the strength or cover fewer parameters"

// checkRoom refuses a space that is past the limits, or whose tables would not fit in memory.
func (a *alphabet) checkRoom(rows, strength, jobs int) error {
	if a.tuples(strength) > model.MaxTuples {
		return model.Limitf(model.Pos{}, "there are more than %d combinations to check; %s", int64(model.MaxTuples), lowerStrength)
	}
	if 8*float64(rows)*float64(a.width()) > model.MaxIndexBytes {
		return model.Limitf(model.Pos{}, "checking %d rows of %d values needs too much memory; cover fewer parameters", rows, len(a.settings))
	}
	return memory.Check(a.bytes(rows, strength, jobs), lowerStrength)
}

// bytes estimates the memory of a space and its walkers, apart from the nodes of their levels.
func (a *alphabet) bytes(rows, strength, jobs int) float64 {
	set := 8 * float64(a.width())
	index := set * float64(rows+blockRows)
	if strength <= 2 {
		return 2 * index // by rows and by columns
	}
	largest := 0
	for i := strength - 2; i < len(a.params)-1; i++ { // those that can end a prefix
		largest = max(largest, a.size(i))
	}
	walker := 2*set*float64(largest) + 4*float64(strength*rows)
	return 3*index + 2*float64(rows)*float64(len(a.params)) + walker*float64(a.walkers(strength, jobs))
}

// walkers returns how many workers a walk can keep busy.
func (a *alphabet) walkers(strength, jobs int) int {
	return min(parallel.Workers(jobs), len(a.params)-strength+1)
}

// tuples counts the tuples of a strength, possible or not.
func (a *alphabet) tuples(strength int) float64 {
	counts := make([]float64, strength+1)
	counts[0] = 1
	for i := range a.params {
		for t := strength; t > 0; t-- {
			counts[t] += counts[t-1] * float64(a.size(i))
		}
	}
	return counts[strength]
}
