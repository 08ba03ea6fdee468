package cover

import (
	"slices"

	"github.com/covary/covary/internal/bitset"
	"github.com/covary/covary/internal/rng"
	"github.com/covary/covary/model"
	"github.com/covary/covary/solver"
)

// witnesses are random valid rows that a walker makes once it has put many
// questions to the oracle. A small suite of a large model lacks millions of
// tuples, and these rows show most of them possible, a word at a time.
type witnesses struct {
	shown     []bitset.Set // the symbols of each
	questions int          // since the last was made
	doubtful  bitset.Set
	rand      rng.Rand
}

const (
	mostWitnesses = 256
	// Making one costs about a question for each parameter, and is done this many times less often.
	witnessThrift = 8
	// Looking through the witnesses costs about as much as this many questions.
	fewQuestions = 8
)

// doubts returns the fan's missing symbols, less those that a witness holds with the prefix.
func (k *walker) doubts(oracle *solver.Oracle) bitset.Set {
	if k.fan.Missing.Count() < fewQuestions {
		return k.fan.Missing
	}
	for ; len(k.shown) < mostWitnesses && k.questions > witnessThrift*len(k.place); k.questions -= witnessThrift * len(k.place) {
		k.addWitness(oracle)
	}
	k.doubtful = append(k.doubtful[:0], k.fan.Missing...)
	for _, row := range k.shown {
		if slices.ContainsFunc(k.prefix, func(symbol int) bool { return !row.Has(symbol) }) {
			continue
		}
		for w, word := range row {
			k.doubtful[w] &^= word
		}
	}
	k.questions += k.doubtful.Count()
	return k.doubtful
}

func (k *walker) addWitness(oracle *solver.Oracle) {
	params := k.oracles.model.Params
	near := make(model.Row, len(params))
	for p := range near {
		near[p] = uint16(k.rand.Intn(len(params[p].Values)))
	}
	if row, ok := oracle.Complete(slices.Concat(k.given, k.fan.Prefix), near); ok {
		symbols := make(bitset.Set, k.width())
		k.encode(symbols, row)
		k.shown = append(k.shown, symbols)
	}
}
