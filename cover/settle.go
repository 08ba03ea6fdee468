package cover

import (
	"slices"

	"github.com/covary/covary/internal/bitset"
	"github.com/covary/covary/model"
	"github.com/covary/covary/solver"
)

// settle drops the impossible among the tuples that no row holds, and visits the fan.
func (k *walker) settle() error {
	if k.oracles.constrained() && !isEmpty(k.fan.Missing) {
		uncovered := k.fan.Missing
		if k.learn {
			uncovered = slices.Clone(uncovered)
		}
		if err := k.ask(); err != nil {
			return err
		}
		if k.learn {
			k.note(uncovered)
		}
	}
	if k.visit != nil && !k.visit(&k.fan) {
		return errStop
	}
	return nil
}

func (k *walker) ask() error {
	oracle, err := k.oracles.of(k.ctx, k.fan.Worker)
	if err != nil {
		return err
	}
	// Every part of these tuples is possible, so one with an unconstrained value is too.
	for _, s := range k.fan.Prefix {
		if !oracle.Constrained(s.Param) {
			return nil
		}
	}
	if len(k.prefix) == 1 {
		k.propagate(oracle)
	}
	k.query = append(append(append(k.query[:0], k.given...), k.fan.Prefix...), model.Setting{})
	for symbol := range k.doubts(oracle).All() {
		last := k.settings[symbol]
		if k.query[len(k.query)-1] = last; !oracle.Live(last) || oracle.Constrained(last.Param) && !oracle.Possible(k.query) {
			k.drop(symbol)
			k.refuted++
		}
	}
	return oracle.Err()
}

// propagate drops the pairs that propagation rules out. It does not work alike in both
// directions, so if it leaves many to the oracle, it is also run from every later symbol.
func (k *walker) propagate(oracle *solver.Oracle) {
	own := k.prefix[0]
	k.eachExcluded(oracle, own, k.drop)
	if k.refuted < len(k.settings)/8 {
		return
	}
	k.findRivals.Do(func() {
		k.rivals = make([]bitset.Sparse, len(k.settings))
		for later := 0; later < len(k.settings) && oracle.Err() == nil; later++ {
			k.eachExcluded(oracle, later, func(symbol int) {
				if symbol < later {
					k.rivals[symbol] = k.rivals[symbol].With(later)
				}
			})
		}
	})
	remove(k.fan.Possible, k.rivals[own])
	remove(k.fan.Missing, k.rivals[own])
}

// eachExcluded calls visit with the symbols that propagation rules out beside one.
func (k *walker) eachExcluded(oracle *solver.Oracle, symbol int, visit func(symbol int)) {
	if !k.root.possible.Has(symbol) {
		return
	}
	for _, s := range oracle.Excludes(k.settings[symbol]) {
		if i := int(k.place[s.Param]); i >= 0 {
			if other := k.symbol(i, uint16(s.Value)); other < len(k.settings) {
				visit(other)
			}
		}
	}
}

func (k *walker) drop(symbol int) {
	k.fan.Missing.Remove(symbol)
	k.fan.Possible.Remove(symbol)
}

// note keeps for later walks the uncovered tuples that proved impossible.
func (k *walker) note(uncovered bitset.Set) {
	var banned bitset.Sparse
	for i, word := range uncovered {
		if word &^= k.fan.Possible[i]; word != 0 {
			banned = append(banned, bitset.Word{At: i, Bits: word})
		}
	}
	if banned != nil {
		k.lessons = append(k.lessons, lesson{slices.Clone(k.prefix), banned})
	}
}
