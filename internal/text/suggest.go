package text

import (
	"strconv"
	"strings"
)

// Suggest returns the candidate that name is most likely a misspelling of, or
// "" if none is close. Letter case counts for nothing, and ties go to the first.
func Suggest(name string, candidates []string) string {
	const longest = 200 // keeps the quadratic comparison cheap
	typed := []rune(strings.ToLower(name))
	if len(typed) > longest {
		return ""
	}
	best, limit := "", min((len(typed)+1)/3, 3)
	for _, c := range candidates {
		meant := []rune(strings.ToLower(c))
		if max(len(meant)-len(typed), len(typed)-len(meant)) > limit {
			continue
		}
		if d := distance(typed, meant); d <= limit {
			best, limit = c, d-1
		}
	}
	return best
}

// DidYouMean words Suggest's answer as a diagnostic's hint; it is "" if there is none.
func DidYouMean(name string, candidates []string) string {
	if likely := Suggest(name, candidates); likely != "" {
		return "did you mean " + strconv.Quote(likely) + "?"
	}
	return ""
}

// distance counts the insertions, deletions, changes and swaps of neighbours that turn a into b.
func distance(a, b []rune) int {
	n := len(b) + 1
	cells := make([]int, 3*n)
	older, old, row := cells[:n], cells[n:2*n], cells[2*n:]
	for j := range row {
		row[j] = j
	}
	for i := range a {
		older, old, row = old, row, older
		row[0] = i + 1
		for j := range b {
			change := old[j]
			if a[i] != b[j] {
				change++
			}
			row[j+1] = min(change, old[j+1]+1, row[j]+1)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
	}
	return row[len(b)]
}
