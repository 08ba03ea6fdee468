package cover

import (
	"math/bits"
	"slices"
	"unsafe"

	"github.com/covary/covary/internal/memory"
	"github.com/covary/covary/model"
)

// level holds the possible tuples of some parameters. They share out the rows,
// so each row is looked at once for each choice of parameters, however many
// values those have.
type level struct {
	nodes []node
	rows  []int32
	sets  []uint64
	rules []*rule
	ends  []int32
}

// arrange lays the suite out so that the inner loop reads two short arrays.
func (s *Space) arrange() {
	n := len(s.suite)
	s.planes, s.cells = make([]uint64, s.width()*n), make([]uint16, len(s.params)*n)
	for r, row := range s.suite {
		for w, word := range s.row(r) {
			s.planes[w*n+r] = word
		}
		for i, p := range s.params {
			s.cells[i*n+r] = uint16(min(s.symbol(i, row[p]), s.first[i+1]) - s.first[i])
		}
	}
}

// cellsOf returns the i-th parameter's cells and its number of values, which in a cell means none.
func (s *Space) cellsOf(i int) ([]uint16, int) {
	return s.cells[i*len(s.suite):][:len(s.suite)], s.size(i)
}

// higher walks the tuples of three or more values that start with the i-th parameter.
func (k *walker) higher(i int) error {
	if k.levels == nil {
		k.levels = make([]level, len(k.prefix)-1)
		k.root.rows = make([]int32, len(k.suite))
		for r := range k.root.rows {
			k.root.rows[r] = int32(r)
		}
	}
	return k.descend([]node{k.root}, 0, i)
}

// descend extends tuples of depth values by the i-th parameter, and then in every later way.
func (k *walker) descend(parents []node, depth, i int) error {
	if depth == len(k.levels) {
		for n := range parents {
			if err := k.fans(&parents[n], i); err != nil {
				return err
			}
			if n%64 == 63 && k.ctx.Err() != nil {
				return k.ctx.Err()
			}
		}
		return nil
	}
	l := &k.levels[depth]
	k.crowdsUsed = 0 // only nodes of the last level have one
	if err := k.reset(l, parents, depth, i); err != nil {
		return err
	}
	for n := range parents {
		k.split(l, &parents[n], i)
	}
	for next := i + 1; next+len(k.prefix)-depth <= len(k.params); next++ {
		if err := k.ctx.Err(); err != nil {
			return err
		}
		if err := k.descend(l.nodes, depth+1, next); err != nil {
			return err
		}
	}
	return nil
}

// reset empties a level, and makes room in it for the parents' children by the i-th parameter.
func (k *walker) reset(l *level, parents []node, depth, i int) error {
	l.nodes, l.rows, l.sets, l.rules = l.nodes[:0], l.rows[:0], l.sets[:0], l.rules[:0]
	if len(parents)*k.size(i) <= cap(l.nodes) {
		return nil
	}
	children := 0
	for n := range parents {
		for symbol := k.first[i]; symbol < k.first[i+1] && children <= model.MaxPrefixes; symbol++ {
			if parents[n].possible.Has(symbol) {
				children++
			}
		}
	}
	if children > model.MaxPrefixes {
		return model.Limitf(model.Pos{}, "%d parameters have more than %d combinations; lower the strength", depth+1, model.MaxPrefixes)
	}
	if children <= cap(l.nodes) {
		return nil
	}
	each := int(unsafe.Sizeof(node{}))
	if k.forbidden.next != nil {
		each += 8 * k.width()
	}
	strength := len(k.prefix) + 1
	// Twice, since the collector lets the heap double.
	if err := memory.Check(k.bytes(len(k.suite), strength, k.jobs)+float64(2*children*each*k.walkers(strength, k.jobs)), lowerStrength); err != nil {
		return err
	}
	if l.nodes = make([]node, 0, children); k.forbidden.next != nil {
		l.sets = make([]uint64, 0, children*k.width())
	}
	return nil
}

// extend lengthens *s by n elements of any content, and returns those.
func extend[T any](s *[]T, n int) []T {
	*s = slices.Grow(*s, n)[:len(*s)+n]
	return (*s)[len(*s)-n:]
}

// split adds to the level the parent's children by the i-th parameter, sorting its rows among them.
func (k *walker) split(l *level, parent *node, i int) {
	cells, size := k.cellsOf(i)
	l.ends = l.ends[:0]
	ends := extend(&l.ends, size+2)
	clear(ends)
	for _, r := range parent.rows {
		ends[int(cells[r])+1]++
	}
	for v := range size {
		ends[v+1] += ends[v]
	}
	rows := extend(&l.rows, len(parent.rows))
	for _, r := range parent.rows {
		rows[ends[cells[r]]] = r
		ends[cells[r]]++
	}
	from := int32(0)
	for v, to := range ends[:size] {
		if symbol := k.first[i] + v; parent.possible.Has(symbol) {
			child := node{parent: parent, symbol: symbol, rows: rows[from:to], possible: parent.possible, rules: parent.rules}
			if k.forbidden.next != nil {
				k.applyRules(l, &child, i)
			}
			l.nodes = append(l.nodes, child)
		}
		from = to
	}
}

// applyRules gives a child by the i-th parameter its own possible symbols and rules, in place of its parent's.
func (k *walker) applyRules(l *level, child *node, i int) {
	child.possible = extend(&l.sets, k.width())
	k.narrow(child.possible, child.parent, i, child.symbol)
	start := len(l.rules)
	l.rules = append(l.rules, child.rules...)
	for _, r := range child.rules {
		if next := r.next[child.symbol]; next != nil && next.next != nil {
			l.rules = append(l.rules, next)
		}
	}
	child.rules = l.rules[start:]
}

// fans visits the node with each value of the i-th parameter as a prefix.
func (k *walker) fans(n *node, i int) error {
	cells, size := k.cellsOf(i)
	width := k.width()
	k.sets, k.seen, k.values = k.sets[:0], k.seen[:0], k.values[:0]
	sets := extend(&k.sets, 2*size*width)
	possible, missing := sets[:size*width], sets[size*width:]
	for v := range size {
		if symbol := k.first[i] + v; n.possible.Has(symbol) {
			k.narrow(possible[v*width:][:width], n, i, symbol)
			k.values = append(k.values, v)
		} else {
			clear(possible[v*width:][:width])
		}
	}
	copy(missing, possible)
	open := extend(&k.seen, size+1)
	open[size] = 0
	from, head := k.first[i+1]>>6, n.rows
	if k.crowded(n) {
		head = head[:min(len(head), 16*size)]
	}
	for w := from; w < width; w++ {
		for v := range size {
			open[v] = missing[v*width+w]
		}
		strikeWord(open, head, cells, k.planes[w*len(cells):][:len(cells)], k.gains)
		for v := range size {
			missing[v*width+w] = open[v]
		}
	}
	last := len(k.prefix) - 1
	for position, up := last-1, n; position >= 0; position, up = position-1, up.parent {
		k.setPrefix(position, up.symbol)
	}
	for _, v := range k.values {
		k.setPrefix(last, k.first[i]+v)
		k.fan.Possible, k.fan.Missing = possible[v*width:][:width], missing[v*width:][:width]
		if rest := k.fan.Missing[from:]; len(head) < len(n.rows) && !isEmpty(rest) {
			k.strikeCrowd(k.crowdOf(n), k.first[i]+v, rest, from, int(n.rows[len(head)]>>6))
		}
		if err := k.settle(); err != nil {
			return err
		}
	}
	return nil
}

// strikeWord takes each row's word of symbols out of those that are open for its
// cell. In a large suite the first few rows leave nothing.
func strikeWord(open []uint64, rows []int32, cells []uint16, plane []uint64, gains []int64) {
	plane = plane[:len(cells)]
	for len(rows) > 0 && !isEmpty(open) {
		some := rows[:min(len(rows), 8*len(open))]
		rows = rows[len(some):]
		if gains != nil {
			for _, r := range some {
				gains[r] += int64(bits.OnesCount64(open[cells[r]] & plane[r]))
				open[cells[r]] &^= plane[r]
			}
			continue
		}
		for _, r := range some {
			open[cells[r]] &^= plane[r]
		}
	}
}
