package table

import (
	"strconv"
	"strings"

	"github.com/covary/covary/model"
)

// Shard is one of Count parts of a suite; Index counts from 1. The zero Shard is the whole.
type Shard struct{ Index, Count int }

// ParseShard reads "i/n".
func ParseShard(text string) (Shard, error) {
	before, after, _ := strings.Cut(text, "/")
	index, err1 := strconv.Atoi(before)
	count, err2 := strconv.Atoi(after)
	if err1 != nil || err2 != nil || index < 1 || index > count {
		return Shard{}, model.Errorf(model.Pos{}, "a shard is written i/n, with i from 1 to n, as in 2/4")
	}
	return Shard{index, count}, nil
}

// Shard deals the rows out in turn, so that each part starts with the suite's
// most valuable rows, and returns one part.
func (s Suite) Shard(part Shard) Suite {
	if part.Count < 2 {
		return s
	}
	s.Rows = deal(s.Rows, part)
	extra := make([]Column, len(s.Extra))
	for i, column := range s.Extra {
		extra[i] = Column{column.Name, deal(column.Cells, part)}
	}
	s.Extra = extra
	return s
}

func deal[T any](all []T, part Shard) (own []T) {
	for i, item := range all {
		if i%part.Count == part.Index-1 {
			own = append(own, item)
		}
	}
	return own
}
