package locate

import (
	"cmp"
	"math"
	"slices"
)

// best keeps the items of lowest cost out of a long stream; of equals, the earlier.
type best[T any] struct {
	limit int
	bar   float64 // an item must cost less to get in
	items []costed[T]
	added int
}

type costed[T any] struct {
	cost float64
	item T
	turn int
}

func newBest[T any](limit int) *best[T] { return &best[T]{limit: limit, bar: math.Inf(1)} }

// add takes an item whose cost is below the bar.
func (b *best[T]) add(cost float64, item T) {
	b.added++
	if b.items = append(b.items, costed[T]{cost, item, b.added}); len(b.items)/2 >= b.limit {
		b.sorted()
	}
}

func (b *best[T]) sorted() []costed[T] {
	slices.SortFunc(b.items, func(x, y costed[T]) int {
		if x.cost != y.cost {
			return cmp.Compare(x.cost, y.cost)
		}
		return x.turn - y.turn
	})
	if len(b.items) >= b.limit {
		b.items = b.items[:b.limit]
		b.bar = b.items[b.limit-1].cost
	}
	return b.items
}

func (b *best[T]) ranked() []T {
	var items []T
	for _, c := range b.sorted() {
		items = append(items, c.item)
	}
	return items
}
