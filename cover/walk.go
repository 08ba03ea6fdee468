package cover

import (
	"context"
	"errors"
	"math/bits"

	"github.com/covary/covary/internal/bitset"
	"github.com/covary/covary/model"
)

// errStop ends a walk whose visitor has seen enough.
var errStop = errors.New("stop")

// walker is one worker's state in a walk.
type walker struct {
	*Space
	ctx   context.Context
	visit func(*Fan) bool
	learn bool

	fan     Fan
	prefix  []int // fan.Prefix as symbols
	root    node
	gains   []int64
	lessons []lesson
	query   model.Tuple
	refuted int // tuples that only the oracle's search found impossible
	*witnesses

	spans  []span  // for pairs
	levels []level // for higher strengths
	seen   []uint64
	sets   []uint64
	values []int

	crowds     []*crowd
	crowdsUsed int
}

// node is a possible tuple that is shorter than the walk's strength.
type node struct {
	parent   *node
	symbol   int
	rows     []int32    // that hold it
	possible bitset.Set // of the later symbols, has those that make no known impossible tuple with it
	rules    []*rule    // reached by its parts
	crowd    *crowd     // made when first needed
}

// lesson is a fan's impossible tuples.
type lesson struct {
	prefix []int
	banned bitset.Sparse
}

func newWalker(ctx context.Context, s *Space, w Walk, worker int, learn bool) *walker {
	k := &walker{Space: s, ctx: ctx, visit: w.Visit, learn: learn, prefix: make([]int, w.Strength-1), witnesses: &s.shows[worker]}
	k.fan = Fan{worker, make(model.Tuple, w.Strength-1), make(bitset.Set, s.width()), make(bitset.Set, s.width())}
	k.root = node{possible: make(bitset.Set, s.width()), rules: []*rule{&s.forbidden}}
	k.root.possible.Fill(len(s.settings))
	remove(k.root.possible, s.forbidden.banned)
	if w.Gains != nil {
		k.gains = make([]int64, len(s.suite))
	}
	return k
}

// from walks the tuples that start with the i-th parameter; at strength 1, all of them.
func (k *walker) from(i int) error {
	switch len(k.prefix) {
	case 0:
		return k.singles()
	case 1:
		return k.pairs(i)
	}
	return k.higher(i)
}

func (k *walker) singles() error {
	copy(k.fan.Possible, k.root.possible)
	copy(k.fan.Missing, k.root.possible)
	for r := range k.suite {
		k.strike(r, 0)
	}
	return k.settle()
}

// strike takes a row's symbols out of the missing ones, from a word on.
func (k *walker) strike(r, from int) {
	missing := k.fan.Missing[from:]
	row := k.row(r)[from:][:len(missing)]
	if k.gains != nil {
		for i, word := range row {
			k.gains[r] += int64(bits.OnesCount64(missing[i] & word))
		}
	}
	for i, word := range row {
		missing[i] &^= word
	}
}

// narrow makes set the symbols that may follow the node and a symbol of the i-th parameter.
func (k *walker) narrow(set bitset.Set, n *node, i, symbol int) {
	later := k.first[i+1]
	clear(set[:later>>6])
	copy(set[later>>6:], n.possible[later>>6:])
	set[later>>6] &^= 1<<(later&63) - 1
	for _, r := range n.rules {
		if next := r.next[symbol]; next != nil {
			remove(set, next.banned)
		}
	}
}

func (k *walker) setPrefix(position, symbol int) {
	k.prefix[position], k.fan.Prefix[position] = symbol, k.settings[symbol]
}

func isEmpty(set bitset.Set) bool {
	var members uint64
	for _, word := range set {
		members |= word
	}
	return members == 0
}
