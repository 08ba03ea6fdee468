package cover

import (
	"math/bits"

	"github.com/covary/covary/model"
)

// No choice of parameters has more than model.MaxTuples prefixes.
const tallyDigits = 43

// digit holds one binary digit of two counts for each of 64 symbols.
type digit struct{ possible, missing uint64 }

// tally is one worker's counts. Fans whose prefixes have the same parameters come
// in a run. Their sets are added as binary numbers, a word for each digit, so a
// set of parameters costs a few population counts however many tuples it has.
type tally struct {
	*Space
	prefix []int                // the parameters of the run
	next   int                  // the position in params after the last of them
	fans   uint                 // in the run so far
	counts [][tallyDigits]digit // by word of symbols
	sets   []Count              // by position of the last parameter
	pairs  func(first int, later []Count)

	all      Count
	byParam  []Count // by position
	at       [Levels + 1]int64
	minimum  float64
	examples []model.Tuple
	wanted   int // further examples
}

func newTally(s *Space, examples int) *tally {
	return &tally{
		Space: s, counts: make([][tallyDigits]digit, s.width()),
		sets: make([]Count, len(s.params)), byParam: make([]Count, len(s.params)), minimum: 1, wanted: examples,
	}
}

func (t *tally) visit(f *Fan) {
	if !t.continues(f.Prefix) {
		t.endRun()
		t.prefix = t.prefix[:0]
		for _, s := range f.Prefix {
			t.prefix, t.next = append(t.prefix, s.Param), int(t.place[s.Param])+1
		}
	}
	t.fans++
	digits := bits.Len(t.fans)
	for w := t.first[t.next] >> 6; w < len(t.counts); w++ {
		possible, missing, count := f.Possible[w], f.Missing[w], t.counts[w][:digits]
		for i := range count {
			d := &count[i]
			d.possible, possible = d.possible^possible, d.possible&possible
			d.missing, missing = d.missing^missing, d.missing&missing
		}
	}
	if t.wanted > 0 && !isEmpty(f.Missing) {
		t.keepExamples(f)
	}
}

func (t *tally) continues(prefix model.Tuple) bool {
	for i, p := range t.prefix {
		if prefix[i].Param != p {
			return false
		}
	}
	return t.fans > 0
}

func (t *tally) keepExamples(f *Fan) {
	for symbol := range f.Missing.All() {
		t.examples = append(t.examples, t.tuple(nil, f, symbol))
		if t.wanted--; t.wanted == 0 {
			return
		}
	}
}

// endRun scores the sets that add a later parameter to the run's.
func (t *tally) endRun() {
	if t.fans == 0 {
		return
	}
	digits := bits.Len(t.fans)
	var run Count
	for i := t.next; i < len(t.params); i++ {
		set := t.sum(t.first[i], t.first[i+1], digits)
		t.sets[i] = set
		t.byParam[i].add(set)
		run.add(set)
		if set.Missing > 0 {
			t.at[set.Covered()*Levels/set.Possible]++
			if share := set.Total(); share < t.minimum {
				t.minimum = share
			}
		} else if set.Possible > 0 {
			t.at[Levels]++
		}
	}
	t.all.add(run)
	for _, p := range t.prefix {
		t.byParam[t.place[p]].add(run)
	}
	if t.pairs != nil {
		t.pairs(t.next-1, t.sets[t.next:])
	}
	for w := t.first[t.next] >> 6; w < len(t.counts); w++ {
		clear(t.counts[w][:digits])
	}
	t.fans = 0
}

// sum adds up the counts of the symbols from and up to to.
func (t *tally) sum(from, to, digits int) (c Count) {
	for from < to {
		end := min(to, from|63+1)
		mask := ^uint64(0) >> ((from - end) & 63) << (from & 63)
		for i, d := range t.counts[from>>6][:digits] {
			c.Possible += int64(bits.OnesCount64(d.possible&mask)) << (i & 63)
			c.Missing += int64(bits.OnesCount64(d.missing&mask)) << (i & 63)
		}
		from = end
	}
	return c
}

// addTo ends the tally. It leaves the examples out.
func (t *tally) addTo(c *Coverage) {
	t.endRun()
	c.add(t.all)
	c.Minimum = min(c.Minimum, t.minimum)
	for i, p := range t.params {
		c.ByParam[p].add(t.byParam[i])
	}
	var reaching int64
	for level := Levels; level >= 0; level-- {
		reaching += t.at[level]
		c.Reaching[level] += reaching
	}
}
