package text

import "fmt"

// Counted writes a number with a noun whose plural adds an s: "1 row", "2 rows".
func Counted[N int | int64](n N, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
