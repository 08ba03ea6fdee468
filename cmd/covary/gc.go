package main

import (
	"os"
	"runtime"
	"runtime/debug"
)

// delayFirstCollection lets the heap reach 32 MB, not 4, before it is first
// collected. Most runs end before that, and early collections would be a large
// part of their time. Afterwards Go's usual pace keeps memory down.
func delayFirstCollection() {
	if os.Getenv("GOGC") != "" {
		return
	}
	usual := debug.SetGCPercent(800)
	runtime.AddCleanup(new([32]byte), func(percent int) { debug.SetGCPercent(percent) }, usual)
}
