//go:build !linux

package memory

import sysmem "github.com/pbnjay/memory"

func systemLimit() float64 {
	if total := sysmem.TotalMemory(); total > 0 {
		return float64(total)
	}
	return 1 << 62
}
