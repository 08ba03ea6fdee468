package count

import (
	"container/heap"
	"slices"
)

// longestClique is the longest list whose variables are all linked to each other
// in the graph. Those of a longer one are only linked to its first, which keeps the graph small.
const longestClique = 1000

// order returns the open variables in the order to decide them: the reverse of
// a minimum-degree elimination of the graph that links variables of one clause.
// Variables that are left when the steps reach limit come first.
func (f *formula) order(limit int64) []int32 {
	graph := f.graph(limit)
	// Among equals, and along chains, the variable with the fewest levels below it
	// goes first. That halves a chain at each decision instead of shortening it by one.
	levels := make([]int32, len(graph))
	entry := func(v int32) int64 {
		return int64(min(max(len(graph[v]), 2), 1<<20))<<42 | int64(min(levels[v], 1<<10-1))<<32 | int64(v)
	}
	var queue byDegree
	for v := int32(1); int(v) < len(graph); v++ {
		if f.open(v) {
			queue = append(queue, entry(v))
		}
	}
	heap.Init(&queue)
	var order, merged []int32
	gone := make([]bool, len(graph))
	for len(queue) > 0 {
		least := heap.Pop(&queue).(int64)
		v := int32(least)
		if gone[v] || least != entry(v) {
			continue
		}
		gone[v], order = true, append(order, v)
		if f.steps > limit {
			continue
		}
		for _, u := range graph[v] {
			merged = union(merged[:0], graph[u], graph[v], u, v)
			f.steps += int64(len(merged) + 20)
			graph[u] = append(graph[u][:0], merged...)
			levels[u] = max(levels[u], levels[v]+1)
			heap.Push(&queue, entry(u))
		}
		graph[v] = nil
	}
	slices.Reverse(order)
	return order
}

// graph returns each open variable's neighbours, ascending.
func (f *formula) graph(limit int64) [][]int32 {
	graph := make([][]int32, len(f.of))
	met := make([]int32, len(f.of))
	for v := int32(1); int(v) < len(graph); v++ {
		met[v] = v
		link := func(u int32) {
			if met[u] != v && f.open(u) {
				met[u], graph[v] = v, append(graph[v], u)
			}
		}
		for _, u := range f.of[v].neighbours {
			link(u)
		}
		for _, i := range f.of[v].lists {
			lits := f.lists[i].lits
			if len(lits) > longestClique && lits[0].Var() != int(v) {
				lits = lits[:1]
			}
			if f.steps += int64(len(lits)); f.steps > limit {
				return graph
			}
			for _, l := range lits {
				link(int32(l.Var()))
			}
		}
		slices.Sort(graph[v])
	}
	return graph
}

// union merges two ascending lists into out, leaving out x and y.
func union(out, a, b []int32, x, y int32) []int32 {
	for len(a) > 0 || len(b) > 0 {
		var next int32
		switch {
		case len(b) == 0 || len(a) > 0 && a[0] < b[0]:
			next, a = a[0], a[1:]
		case len(a) == 0 || b[0] < a[0]:
			next, b = b[0], b[1:]
		default:
			next, a, b = a[0], a[1:], b[1:]
		}
		if next != x && next != y {
			out = append(out, next)
		}
	}
	return out
}

// byDegree is a heap of entries.
type byDegree []int64

func (h byDegree) Len() int           { return len(h) }
func (h byDegree) Less(i, j int) bool { return h[i] < h[j] }
func (h byDegree) Swap(i, j int)      { h[i], h[j] = h[j], h[i] }
func (h *byDegree) Push(x any)        { *h = append(*h, x.(int64)) }

func (h *byDegree) Pop() any {
	last := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return last
}
