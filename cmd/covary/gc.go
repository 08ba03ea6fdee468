package main

import (
	"os"
	"runtime"
	"runtime/debug"

	"github.com/covary/covary/internal/memory"
)

// delayFirstCollection lets the heap reach 32 MB, not 4, before it is first
// collected. Most runs end before that, and early collections would be a large
// part of their time. Afterwards Go's usual pace keeps memory down, and quickens
// before garbage could take the process past its limits.
func delayFirstCollection() {
	if os.Getenv("GOGC") != "" {
		return
	}
	usual := debug.SetGCPercent(800)
	runtime.AddCleanup(new([32]byte), func(percent int) {
		debug.SetGCPercent(percent)
		if os.Getenv("GOMEMLIMIT") == "" {
			debug.SetMemoryLimit(int64(0.85 * memory.Room()))
		}
	}, usual)
}
