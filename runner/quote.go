package runner

import (
	"runtime"
	"strings"
)

// Quote writes an argument for a POSIX shell or, on Windows, for PowerShell.
func Quote(argument string) string {
	if runtime.GOOS == "windows" {
		return quotePowerShell(argument)
	}
	return quotePOSIX(argument)
}

func quotePOSIX(s string) string {
	special := func(r rune) bool { return isPunctuation(r) && !strings.ContainsRune("-+=./:,@%", r) }
	if s != "" && !strings.ContainsFunc(s, special) {
		return s
	}
	return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'"
}

// quotePowerShell doubles typographic quotes too, since PowerShell takes them for plain ones.
func quotePowerShell(s string) string {
	return "'" + strings.NewReplacer("'", "''", "‘", "‘‘", "’", "’’", "‚", "‚‚", "‛", "‛‛").Replace(s) + "'"
}
