package runner

import "runtime"

// Quote writes an argument for a POSIX shell or, on Windows, for PowerShell.
func Quote(argument string) string {
	if runtime.GOOS == "windows" {
		return quotePowerShell(argument)
	}
	return quotePOSIX(argument)
}
