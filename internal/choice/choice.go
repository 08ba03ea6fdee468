// Package choice reads a constant by its name, for types that serve as flags.
package choice

import (
	"errors"
	"slices"
	"strings"
)

// Set stores the position of name among two or more lower-case names, in any letter case.
func Set[T ~int | ~uint8](to *T, names []string, name string) error {
	at, last := slices.Index(names, strings.ToLower(name)), len(names)-1
	if at < 0 {
		return errors.New("want " + strings.Join(names[:last], ", ") + " or " + names[last])
	}
	*to = T(at)
	return nil
}
