package featuretree

import (
	"strconv"

	"github.com/covary/covary/model"
)

// ParseBounds reads the two ends of a cardinality; the upper one may be "*".
func ParseBounds(lower, upper string, pos model.Pos) (least, most int, err error) {
	if upper == "*" {
		upper = strconv.Itoa(Unbounded)
	}
	var ends [2]int
	for i, written := range [...]string{lower, upper} {
		n, err := strconv.ParseUint(written, 10, 31)
		if err != nil {
			return 0, 0, model.Errorf(pos, "expected a count from 0 to %d in this cardinality, found %q", Unbounded, written)
		}
		ends[i] = int(n)
	}
	if ends[0] > ends[1] {
		return 0, 0, model.Errorf(pos, "this cardinality asks for at least %d but at most %d", ends[0], ends[1])
	}
	return ends[0], ends[1], nil
}
