package shrink

import (
	"maps"
	"math"

	"github.com/covary/covary/gen/space"
	"github.com/covary/covary/internal/bitset"
)

// weights says how much each tuple matters: its worth to the user, plus what the
// search has added because the tuple proved hard to cover.
type weights struct {
	shares []float64        // by symbol: its value's weight over the greatest; nil when all tuples are worth 1
	raised map[uint64]int32 // by key; should two tuples share a key, they only share a weight
	raises int
	filter bitset.Set // has a bit for each raised key, and so spares most look-ups
}

const filterBits = 1 << 18

// greatestWorth is what a tuple of the heaviest values is worth. Losses are sums of these in 32 bits.
const greatestWorth = 256

// valueShares returns nil unless the model weighs its values.
func valueShares(s *space.Space) []float64 {
	shares, least, most := make([]float64, len(s.Symbols)), math.Inf(1), 0.0
	for x, info := range s.Symbols {
		if shares[x] = s.Model.Params[s.Columns[info.Column].Param].Values[info.Value].Weight; shares[x] == 0 {
			shares[x] = 1
		}
		least, most = min(least, shares[x]), max(most, shares[x])
	}
	if least >= most {
		return nil
	}
	for x := range shares {
		shares[x] /= most
	}
	return shares
}

func (w *weights) worth(tuple []symbol) int32 {
	if w.shares == nil {
		return 1
	}
	// Each factor is rounded, so that the order of the symbols cannot change the result.
	product := int64(1)
	for _, x := range tuple[:min(len(tuple), 7)] {
		product *= int64(math.Ceil(w.shares[x] * greatestWorth))
	}
	return int32(max(product>>(8*(min(len(tuple), 7)-1)), 1))
}

func (w *weights) extra(key uint64) int32 {
	if !w.filter.Has(int(key % filterBits)) {
		return 0
	}
	return w.raised[key]
}

func (w *weights) raise(g *gap) {
	w.raised[g.key]++
	w.raises++
	w.filter.Add(int(g.key % filterBits))
	g.weight = g.worth + w.raised[g.key]
}

func (w *weights) copyFrom(from *weights) {
	w.raised, w.raises = maps.Clone(from.raised), from.raises
	copy(w.filter, from.filter)
}
