package solver

import (
	"cmp"
	"maps"
	"math/bits"
	"slices"

	"github.com/covary/covary/flatten"
)

// scale is an inequality laid out like a witness, so that weighing a row takes a
// step for each word, and for each value in it that weighs anything.
type scale struct {
	*inequality
	words   []scaleWord
	escapes []Lit
	order   map[int][]int // by parameter: its values, heaviest first

	heaviestFirst []load // all values that weigh anything
}

type scaleWord struct {
	at                 int
	positive, negative uint64    // the value bits of the variables whose literal of that sign has a weight
	weights            [32]int64 // of that literal
}

func newScale(q *inequality, cnf *flatten.CNF) *scale {
	s := &scale{inequality: q, order: map[int][]int{}}
	for _, e := range q.escapes {
		l := cnf.Values[e.Param][e.Value]
		if !e.holds {
			l = l.Not()
		}
		s.escapes = append(s.escapes, l)
	}
	for _, p := range slices.Sorted(maps.Keys(q.weights)) {
		weights := q.weights[p]
		s.order[p] = positions(len(weights))
		slices.SortStableFunc(s.order[p], func(v, w int) int { return cmp.Compare(weights[w], weights[v]) })
		for v, l := range cnf.Values[p] {
			if weights[v] == 0 {
				continue
			}
			s.heaviestFirst = append(s.heaviestFirst, load{l, weights[v]})
			if len(s.words) == 0 || s.words[len(s.words)-1].at != int(l>>6) {
				s.words = append(s.words, scaleWord{at: int(l >> 6)})
			}
			w := &s.words[len(s.words)-1]
			if w.weights[l&63>>1] = weights[v]; l.Negative() {
				w.negative |= 1 << (l & 62)
			} else {
				w.positive |= 1 << (l & 62)
			}
		}
	}
	slices.SortStableFunc(s.heaviestFirst, func(a, b load) int { return cmp.Compare(b.weight, a.weight) })
	return s
}

// load is a value and its weight.
type load struct {
	lit    Lit
	weight int64
}

// weigh returns by how much a row is over the limit, and how much of its weight
// may change. It lists the values that make up the latter in o.loads.
func (o *Oracle) weigh(row Witness, s *scale) (excess, loose int64) {
	if slices.ContainsFunc(s.escapes, row.Holds) {
		return 0, 0
	}
	excess, o.loads = -s.limit, o.loads[:0]
	for i := range s.words {
		w := &s.words[i]
		word := row[w.at]
		for held := word&w.positive | ^word&w.negative; held != 0; held &= held - 1 {
			bit := bits.TrailingZeros64(held)
			weight := w.weights[bit>>1&31]
			if excess += weight; word>>bit&2 == 0 {
				if l := Lit(w.at<<6 | bit | int(^word>>bit&1)); !o.settled[l] {
					loose, o.loads = loose+weight, append(o.loads, load{l, weight})
				}
			}
			o.ticks++
		}
	}
	o.steps, o.ticks = o.steps-1, o.ticks+int64(4+len(s.words))
	return excess, loose
}

// TooHeavy visits the values that a row's pins leave no room for, in the inequalities
// that weigh a parameter.
func (o *Oracle) TooHeavy(row Witness, param int, visit func(Lit)) {
	if o.opaque == nil {
		return
	}
	available := func(l Lit) bool { return o.available(row, l) }
	for _, i := range o.opaque.mentions[param] {
		s := o.opaque.rules[i].scale
		if s == nil || slices.ContainsFunc(s.escapes, available) {
			continue
		}
		excess, loose := o.weigh(row, s)
		for _, value := range s.heaviestFirst {
			if o.ticks++; value.weight <= loose-excess {
				break
			} else if !row.Holds(value.lit) && available(value.lit) {
				visit(value.lit)
			}
		}
	}
}

// lighten is mend for a row that was just found too heavy. It branches on the values
// of one parameter, from the heaviest that is light enough, and then on the escapes.
func (o *Oracle) lighten(row Witness, known int, s *scale, excess, loose int64) answer {
	result := no
	if loose >= excess {
		picked := o.pickLoad(excess)
		p := o.setting[picked.lit].Param
		weights, order := s.weights[p], s.order[p]
		first, _ := slices.BinarySearchFunc(order, max(picked.weight-excess, 0), func(v int, most int64) int { return cmp.Compare(most, weights[v]) })
		for i := 0; i < len(order) && result != yes && o.steps >= 0; i++ {
			v := order[(first+i)%len(order)]
			if i >= len(order)-first { // the heavier ones, lightest first
				v = order[len(order)-1-i]
			}
			if lits := o.cnf.Values[p][v : v+1]; weights[v] <= loose-excess && o.available(row, lits[0]) {
				result = max(result, o.descend(row, known, lits))
			}
		}
	}
	for i := 0; i < len(s.escapes) && result != yes; i++ {
		if o.available(row, s.escapes[i]) {
			result = max(result, o.descend(row, known, s.escapes[i:i+1]))
		}
	}
	if result != yes && o.steps < 0 {
		return unknown
	}
	return result
}

// pickLoad chooses, from a few, the value that sheds most of the excess for its cost.
func (o *Oracle) pickLoad(excess int64) (best load) {
	var most float64
	for i, shift := 0, o.rand.Intn(len(o.loads)); i < min(len(o.loads), mostScanned); i++ {
		l := o.loads[(i+shift)%len(o.loads)]
		worth := float64(min(l.weight, excess))
		if o.limits.Cost != nil {
			worth /= float64(1 + max(o.limits.Cost(l.lit.Not()), 0))
		}
		if o.ticks += 2; worth > most {
			best, most = l, worth
		}
	}
	return best
}
