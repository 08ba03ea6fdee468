// Package memory refuses jobs that the machine has no room for.
package memory

import (
	"math"
	"runtime/debug"

	"github.com/covary/covary/model"
)

// Any machine that runs Covary has this much, so small jobs ask the system nothing.
const surelyThere = 64 << 20

// Room returns the bytes that the machine, the process's limits and GOMEMLIMIT allow.
func Room() float64 { return math.Min(systemLimit(), float64(debug.SetMemoryLimit(-1))) }

// Check returns a LimitError, ending in advice, if a job needs more bytes than there is Room for.
func Check(bytes float64, advice string) error {
	if bytes <= surelyThere {
		return nil
	}
	if room := Room(); bytes > room {
		return model.Limitf(model.Pos{}, "this needs at least %.2f GB of memory, and there is room for %.2f; %s", bytes/1e9, room/1e9, advice)
	}
	return nil
}
