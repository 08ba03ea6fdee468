package memory

import (
	"math"
	"os"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// runtimeReserve is the address space that Go's runtime claims and does not fill.
const runtimeReserve = 1 << 30

func systemLimit() float64 {
	limit := math.Inf(1)
	var info unix.Sysinfo_t
	if unix.Sysinfo(&info) == nil {
		limit = float64(info.Totalram) * float64(info.Unit)
	}
	var address unix.Rlimit
	if unix.Getrlimit(unix.RLIMIT_AS, &address) == nil {
		limit = min(limit, max(float64(address.Cur)-runtimeReserve, surelyThere))
	}
	// A container's limit; the file holds "max" when there is none.
	text, _ := os.ReadFile("/sys/fs/cgroup/memory.max")
	if bytes, err := strconv.ParseFloat(strings.TrimSpace(string(text)), 64); err == nil {
		limit = min(limit, bytes)
	}
	return limit
}
