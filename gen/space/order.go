package space

import (
	"cmp"
	"slices"

	"github.com/covary/covary/model"
)

// number makes the columns and symbols, hardest first: the parameters of the
// strongest goals, then those with most values, then those with most conflicts.
func (s *Space) number(candidates []candidate, goals []model.Goal) {
	strength, conflicts := make([]int, len(s.Model.Params)), make([]int, len(s.Model.Params))
	for _, g := range goals {
		for _, p := range g.Params {
			strength[p] = max(strength[p], g.Strength)
		}
	}
	for _, c := range candidates {
		for _, implied := range c.implied {
			if s.Oracle.Constrained(c.param) {
				conflicts[c.param] = max(conflicts[c.param], 1+len(implied))
			}
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int {
		return cmp.Or(strength[b.param]-strength[a.param], len(b.values)-len(a.values), conflicts[b.param]-conflicts[a.param])
	})
	for _, c := range candidates {
		s.addColumn(c)
	}
}

func (s *Space) addColumn(c candidate) {
	first := Symbol(len(s.Symbols))
	s.symbolOf[c.param] = s.noSymbols(c.param)
	for i, v := range c.values {
		info := SymbolInfo{Column: int32(len(s.Columns)), Lit: s.lit(c.param, v), Opposite: None, Value: v, Owed: s.owed(c.param, v)}
		if len(c.values) == 2 {
			info.Opposite = first + Symbol(1-i)
		}
		s.Symbols = append(s.Symbols, info)
		s.symbolOf[c.param][v], s.ofLit[info.Lit] = first+Symbol(i), first+Symbol(i)
	}
	s.Columns = append(s.Columns, Column{c.param, first, Symbol(len(s.Symbols)), s.Oracle.Constrained(c.param)})
	for _, t := range c.twins {
		s.symbolOf[t.param] = s.noSymbols(t.param)
		for i, v := range t.values {
			s.symbolOf[t.param][v] = first + Symbol(i)
		}
	}
}
