package bound

import (
	"cmp"
	"math"
	"slices"

	"github.com/covary/covary/gen/space"
	"github.com/covary/covary/model"
)

// factor is a set of symbols of which a row holds at most one: a column, or the features of an alternative group.
type factor struct {
	symbols []space.Symbol
	held    []space.Symbol // by row, or None; filled on first use
}

// factors returns the goal's largest factors first. No two share a column.
func factors(s *space.Space, g space.Goal) (all []factor) {
	taken := make([]bool, len(s.Columns))
	for _, symbols := range alternatives(s, g) {
		symbols = slices.DeleteFunc(symbols, func(x space.Symbol) bool { return taken[s.Symbols[x].Column] })
		if len(symbols) > 2 {
			for _, x := range symbols {
				taken[s.Symbols[x].Column] = true
			}
			all = append(all, factor{symbols: symbols})
		}
	}
	for _, c := range g.Columns {
		var f factor
		for x := s.Columns[c].First; x < s.Columns[c].End && !taken[c]; x++ {
			if g.Members.Has(int(x)) {
				f.symbols = append(f.symbols, x)
			}
		}
		if len(f.symbols) > 0 {
			all = append(all, f)
		}
	}
	slices.SortStableFunc(all, func(a, b factor) int { return len(b.symbols) - len(a.symbols) })
	return all
}

// alternatives finds, for each alternative group of the feature tree, many features
// at or below its members that exclude each other. The largest sets come first.
func alternatives(s *space.Space, g space.Goal) (sets [][]space.Symbol) {
	widest := map[int][]space.Symbol{} // by feature: the largest such set below it
	for _, group := range slices.Backward(s.Model.Groups) {
		var set []space.Symbol
		for _, child := range group.Children {
			below := widest[child]
			if x := s.SymbolOf(child, model.True); len(below) == 0 && x != space.None && g.Members.Has(int(x)) {
				below = []space.Symbol{x}
			}
			if group.Kind == model.AlternativeGroup {
				set = append(set, below...)
			} else if len(below) > len(set) {
				set = below
			}
		}
		if len(set) > len(widest[group.Parent]) {
			widest[group.Parent] = set
		}
		if group.Kind == model.AlternativeGroup && len(set) > 2 {
			sets = append(sets, set)
		}
	}
	slices.SortStableFunc(sets, func(a, b []space.Symbol) int { return cmp.Compare(len(b), len(a)) })
	sets = sets[:min(len(sets), 4*g.Strength)]
	// The tree only suggests; the proof is that propagation found each two in conflict.
	for i, set := range sets {
		sets[i] = nil
		for _, x := range set {
			if s.Conflicts[x] != nil && !slices.ContainsFunc(sets[i], func(y space.Symbol) bool { return !s.Conflicts[x].Has(int(y)) }) {
				sets[i] = append(sets[i], x)
			}
		}
	}
	return sets
}

func (f *factor) in(s *space.Space, rows []space.Row) []space.Symbol {
	if f.held != nil {
		return f.held
	}
	f.held = slices.Repeat([]space.Symbol{space.None}, len(rows))
	for r, row := range rows {
		for i := 0; i < len(f.symbols); {
			column := s.Symbols[f.symbols[i]].Column
			x := s.SymbolIn(row.Values, int(column))
			for ; i < len(f.symbols) && s.Symbols[f.symbols[i]].Column == column; i++ {
				if f.symbols[i] == x {
					f.held[r] = x
				}
			}
		}
	}
	return f.held
}

// product finds the t factors with most possible tuples, since each of those needs a row of its own.
type product struct {
	*space.Space
	rows     []space.Row
	strength int
	work     int64 // left
	chosen   []*factor
	seen     map[uint64]struct{}
	best     []space.Symbol // the most tuples so far, one after another
}

func (p *product) choose(from []factor, size float64) {
	missing := p.strength - len(p.chosen)
	if missing == 0 {
		p.count()
		return
	}
	for i := 0; i+missing <= len(from); i++ {
		n, most := float64(len(from[i].symbols)), len(p.best)/p.strength
		if p.work < 0 || size*math.Pow(n, float64(missing)) < float64(most)+0.5 {
			return
		}
		p.chosen = append(p.chosen, &from[i])
		p.choose(from[i+1:], size*n)
		p.chosen = p.chosen[:len(p.chosen)-1]
	}
}

// count tells tuples apart by key. A collision could only make the bound lower.
func (p *product) count() {
	clear(p.seen)
	var distinct []space.Symbol
	for r := range p.rows {
		at := len(distinct)
		for _, f := range p.chosen {
			distinct = append(distinct, f.in(p.Space, p.rows)[r])
		}
		before := len(p.seen)
		if !slices.Contains(distinct[at:], space.None) {
			p.seen[space.Key(distinct[at:])] = struct{}{}
		}
		if len(p.seen) == before {
			distinct = distinct[:at]
		}
	}
	if p.work -= 30 * int64(len(p.rows)); len(distinct) > len(p.best) {
		p.best = distinct
	}
}
