package memory

import (
	"fmt"
	"math"
	"os"
	"runtime"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

func systemLimit() float64 {
	limit := math.Inf(1)
	var info unix.Sysinfo_t
	if unix.Sysinfo(&info) == nil {
		limit = float64(info.Totalram) * float64(info.Unit)
	}
	var address unix.Rlimit
	if unix.Getrlimit(unix.RLIMIT_AS, &address) == nil && address.Cur != unix.RLIM_INFINITY {
		// The heap is never compacted, so growing tables leave gaps in its addresses.
		limit = min(limit, max((float64(address.Cur)-reserved())*2/3, surelyThere))
	}
	// A container's limit; the file holds "max" when there is none.
	text, _ := os.ReadFile("/sys/fs/cgroup/memory.max")
	if bytes, err := strconv.ParseFloat(strings.TrimSpace(string(text)), 64); err == nil {
		limit = min(limit, bytes)
	}
	return limit
}

// reserved returns the address space that the process holds outside Go's heap: well
// over a gigabyte, and more with each thread if the program is linked with the C library.
func reserved() float64 {
	var pages float64
	text, _ := os.ReadFile("/proc/self/statm")
	fmt.Sscan(string(text), &pages)
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return max(pages*float64(os.Getpagesize())-float64(stats.HeapSys), 0)
}
