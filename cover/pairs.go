package cover

import (
	"math/bits"
	"slices"
)

// span is the part of a column that holds rows, with a copy of its first word.
type span struct {
	from, to int32
	head     uint64
}

// pairs walks the pairs that start with the i-th parameter.
func (k *walker) pairs(i int) error {
	for symbol := k.first[i]; symbol < k.first[i+1]; symbol++ {
		if !k.root.possible.Has(symbol) {
			continue
		}
		k.setPrefix(0, symbol)
		k.narrow(k.fan.Possible, &k.root, i, symbol)
		copy(k.fan.Missing, k.fan.Possible)
		if !k.strikeRows(symbol, k.first[i+1]>>6) {
			k.strikeColumns(symbol)
		}
		if err := k.settle(); err != nil {
			return err
		}
	}
	return nil
}

// strikeRows strikes out the rows that hold a symbol. It gives up, and reports
// false, when comparing columns promises to be quicker: a feature that is off in
// most rows meets each rare one at the first row that holds it.
func (k *walker) strikeRows(symbol, from int) bool {
	column := k.column(symbol)
	total := column.Count()
	perColumn := 16 + k.height*(len(k.suite)-total)/(4*len(k.suite)+1)
	done, look := 0, 16
	for r := range column.All() {
		k.strike(r, from)
		if done++; done < look {
			continue
		}
		look *= 2
		missing := k.fan.Missing[from:]
		if left := missing.Count(); left*perColumn < (total-done)*len(missing) {
			return left == 0
		}
	}
	return true
}

// strikeColumns strikes out each missing symbol that shares a row with the given one.
func (k *walker) strikeColumns(symbol int) {
	if k.spans == nil {
		k.measureSpans()
	}
	own := k.column(symbol)
	for other := range k.fan.Missing.All() {
		span := k.spans[other]
		w, both := span.from, own[span.from]&span.head
		for column := k.column(other); both == 0 && w+1 < span.to; {
			w++
			both = own[w] & column[w]
		}
		if both != 0 {
			k.fan.Missing.Remove(other)
			if k.gains != nil {
				k.gains[64*int(w)+bits.TrailingZeros64(both)]++
			}
		}
	}
}

func (k *walker) measureSpans() {
	k.spans = make([]span, len(k.settings))
	for symbol := range k.spans {
		column := k.column(symbol)
		if from := slices.IndexFunc(column, func(word uint64) bool { return word != 0 }); from >= 0 {
			to := len(column)
			for column[to-1] == 0 {
				to--
			}
			k.spans[symbol] = span{int32(from), int32(to), column[from]}
		}
	}
}
