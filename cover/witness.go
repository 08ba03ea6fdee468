package cover

import (
	"math/bits"
	"slices"

	"github.com/covary/covary/internal/bitset"
	"github.com/covary/covary/internal/rng"
	"github.com/covary/covary/model"
	"github.com/covary/covary/solver"
)

// witnesses are valid rows that a worker makes once it has put many questions to the
// oracle. A small suite of a large model lacks millions of tuples, and these rows show
// most of them possible, a word at a time.
type witnesses struct {
	shown     []bitset.Set // the symbols of each
	bands     [][]uint64   // for each 64 of them, by symbol: those that hold it
	questions int          // since the last was made
	doubtful  bitset.Set
	draft     solver.Witness // the last, which the next is made from
	rand      rng.Rand
}

const (
	mostWitnesses = 2048
	mostShown     = 1 << 27 // bits in them all, which take 32 MB
	// Looking through the witnesses costs about as much as this many questions.
	fewQuestions = 8
)

// A value that does not fit at once is left to another witness.
var witnessBudget = solver.Budget{Conflicts: 2, Flips: 1 << 12}

// doubts returns the fan's missing symbols, less those that a witness holds with the prefix.
func (k *walker) doubts(oracle *solver.Oracle) bitset.Set {
	if k.fan.Missing.Count() < fewQuestions {
		return k.fan.Missing
	}
	k.doubtful = append(k.doubtful[:0], k.fan.Missing...)
	for band := range k.bands {
		k.dispel(band)
	}
	// A witness costs about a question for every other parameter.
	left, most := k.doubtful.Count(), min(mostWitnesses, mostShown/len(k.settings))
	for helped := true; helped && k.questions+left > len(k.params)/2 && len(k.shown) < most; k.questions = 0 {
		before := left
		k.addWitness(oracle)
		left = k.doubtful.Count()
		helped = 4*left <= 3*before
	}
	k.questions += left
	return k.doubtful
}

// dispel takes out of the doubtful symbols those that a band's witnesses hold with the
// prefix: witness by witness while many are left, and else symbol by symbol.
func (k *walker) dispel(band int) {
	holders := k.bands[band]
	holding := ^uint64(0) >> max(64*(band+1)-len(k.shown), 0)
	for _, symbol := range k.prefix {
		holding &= holders[symbol]
	}
	if holding != 0 && 4*k.doubtful.Count() < bits.OnesCount64(holding)*len(k.doubtful) {
		for symbol := range k.doubtful.All() {
			if holders[symbol]&holding != 0 {
				k.doubtful.Remove(symbol)
			}
		}
		return
	}
	for ; holding != 0; holding &= holding - 1 {
		for w, word := range k.shown[64*band+bits.TrailingZeros64(holding)] {
			k.doubtful[w] &^= word
		}
	}
}

// addWitness makes a row that holds the prefix, as many doubtful symbols as fit, and otherwise
// random values. Symbols are doubtful for being rare, so it also serves many later prefixes.
func (k *walker) addWitness(oracle *solver.Oracle) {
	if k.draft == nil {
		k.draft = oracle.NewWitness()
	}
	k.draft.Unpin()
	lit := make([]solver.Lit, 1)
	for _, s := range slices.Concat(k.given, k.fan.Prefix) {
		if lit[0] = oracle.Lit(s); !oracle.Force(k.draft, lit) {
			return
		}
		k.draft.Pin(lit[0])
	}
	want := func(s model.Setting) {
		if lit[0] = oracle.Lit(s); oracle.Try(k.draft, lit, witnessBudget) {
			k.draft.Pin(lit[0])
		}
	}
	doubts := slices.Collect(k.doubtful.All())
	rng.Shuffle(&k.rand, doubts)
	for _, symbol := range doubts {
		want(k.settings[symbol])
	}
	for i := range k.params {
		if k.size(i) > 0 {
			want(k.settings[k.first[i]+k.rand.Intn(k.size(i))])
		}
	}
	k.keepDraft(oracle)
}

func (k *walker) keepDraft(oracle *solver.Oracle) {
	n, symbols := len(k.shown), make(bitset.Set, k.width())
	if n%64 == 0 {
		k.bands = append(k.bands, make([]uint64, len(k.settings)))
	}
	for symbol, s := range k.settings {
		if k.draft.Holds(oracle.Lit(s)) {
			symbols.Add(symbol)
			k.bands[n/64][symbol] |= 1 << (n % 64)
			k.doubtful.Remove(symbol)
		}
	}
	k.shown = append(k.shown, symbols)
}
