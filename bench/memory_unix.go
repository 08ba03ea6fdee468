//go:build unix

package main

import (
	"os"
	"runtime"
	"syscall"
)

// peakMegabytes returns a finished process's peak resident size. Linux counts
// from before the exec, so the figure is never below bench's own few megabytes.
func peakMegabytes(state *os.ProcessState) float64 {
	peak := float64(state.SysUsage().(*syscall.Rusage).Maxrss)
	if runtime.GOOS == "darwin" { // in bytes; elsewhere in kilobytes
		return peak / (1 << 20)
	}
	return peak / (1 << 10)
}
