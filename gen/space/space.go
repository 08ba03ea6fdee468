// Package space is a model as the builders see it: only the parameters and
// values that make a difference to coverage, numbered for bit sets.
package space

import (
	"cmp"
	"slices"

	"github.com/covary/covary/internal/bitset"
	"github.com/covary/covary/internal/rng"
	"github.com/covary/covary/model"
	"github.com/covary/covary/solver"
)

// Symbol numbers one live value of one column.
type Symbol = int32

// None stands for no symbol or no column.
const None = -1

// Space holds the columns to cover. A parameter has no column if no goal names
// it, if it has one live value, or if an earlier column's value decides it:
// covering the rest at the same strength then covers it too.
type Space struct {
	Model   *model.Model
	Oracle  *solver.Oracle
	Columns []Column     // in the order of growth
	Symbols []SymbolInfo // column by column
	Goals   []Goal
	// Conflicts holds, for each symbol, symbols of other columns that no valid row
	// has beside it; nil if there are none. A few conflicts may be missing.
	Conflicts []bitset.Set

	symbolOf [][]Symbol // by parameter and value
	ofLit    []Symbol
}

// Column is a parameter to cover.
type Column struct {
	Param       int
	First, End  Symbol
	Constrained bool
}

// Size returns the number of the column's symbols.
func (c Column) Size() int { return int(c.End - c.First) }

// SymbolInfo describes a symbol.
type SymbolInfo struct {
	Column   int32
	Lit      solver.Lit
	Opposite Symbol // the other symbol of a column that has two, or None
	Value    uint16
	Owed     bool // its tuples need coverage
}

// Goal asks for every possible tuple of Strength of its symbols.
type Goal struct {
	Columns  []int32 // ascending
	Members  bitset.Set
	Strength int
}

// Row is a complete valid row.
type Row struct {
	Values  model.Row
	Witness solver.Witness // nil when no constraint links two parameters
	Fixed   model.Row      // the cells that the user asked for, or nil
}

// New prepares a model for covering goals.
func New(m *model.Model, o *solver.Oracle, goals []model.Goal) *Space {
	s := &Space{Model: m, Oracle: o, symbolOf: make([][]Symbol, len(m.Params))}
	wanted := make([]bool, len(m.Params))
	for _, g := range goals {
		for _, p := range g.Params {
			wanted[p] = true
		}
	}
	s.ofLit = slices.Repeat([]Symbol{None}, o.Literals())
	var candidates []candidate
	for p := range m.Params {
		if values := s.Live(p); wanted[p] && len(values) > 1 {
			candidates = append(candidates, candidate{param: p, values: values})
		}
	}
	candidates = s.probe(candidates)
	s.number(candidates, goals)
	s.fillConflicts(candidates)
	s.mapGoals(goals)
	return s
}

// Live returns the values of a parameter that some valid row holds.
func (s *Space) Live(param int) []uint16 {
	live := make([]uint16, 0, len(s.Model.Params[param].Values))
	for v := range cap(live) {
		if s.Oracle.Live(model.Setting{Param: param, Value: v}) {
			live = append(live, uint16(v))
		}
	}
	return live
}

// SymbolOf returns the symbol that a row holds exactly when it has this setting, or None.
func (s *Space) SymbolOf(param, value int) Symbol {
	if s.symbolOf[param] == nil {
		return None
	}
	return s.symbolOf[param][value]
}

// SymbolIn returns the symbol that a complete row holds in a column.
func (s *Space) SymbolIn(values model.Row, column int) Symbol {
	p := s.Columns[column].Param
	return s.symbolOf[p][values[p]]
}

// SymbolOfLit returns the symbol whose literal this is, or None.
func (s *Space) SymbolOfLit(l solver.Lit) Symbol { return s.ofLit[l] }

// ColumnOf returns a symbol's column.
func (s *Space) ColumnOf(x Symbol) *Column { return &s.Columns[s.Symbols[x].Column] }

// Constrained reports whether a symbol's column shares a constraint with another parameter.
func (s *Space) Constrained(x Symbol) bool { return s.ColumnOf(x).Constrained }

// Lits appends the literals of those symbols that the oracle needs to hear about.
func (s *Space) Lits(to []solver.Lit, symbols []Symbol) []solver.Lit {
	for _, x := range symbols {
		if s.Constrained(x) {
			to = append(to, s.Symbols[x].Lit)
		}
	}
	return to
}

// InConflict reports whether two symbols of different columns are known never to share a valid row.
func (s *Space) InConflict(x, y Symbol) bool {
	return s.Conflicts[x] != nil && s.Conflicts[x].Has(int(y))
}

// AddConflict records that two symbols of different columns never share a valid row.
func (s *Space) AddConflict(x, y Symbol) {
	for _, pair := range [2][2]Symbol{{x, y}, {y, x}} {
		if s.Conflicts[pair[0]] == nil {
			s.Conflicts[pair[0]] = bitset.New(len(s.Symbols))
		}
		s.Conflicts[pair[0]].Add(int(pair[1]))
	}
}

// Key is a hash of a tuple, the same for any order of its symbols.
func Key(tuple []Symbol) (k uint64) {
	for _, x := range tuple {
		k += rng.Mix(uint64(x) + 1)
	}
	return k
}

// Ban adds to a set of all symbols those that are known not to fit beside x.
func (s *Space) Ban(set bitset.Set, x Symbol) {
	for w, word := range s.Conflicts[x] {
		set[w] |= word
	}
	c := s.ColumnOf(x)
	for y := c.First; y < c.End; y++ {
		if y != x {
			set.Add(int(y))
		}
	}
}

// Exclude removes from a set, which may end early, the symbols that are known not to fit beside x.
func (s *Space) Exclude(set bitset.Set, x Symbol) {
	if conflicts := s.Conflicts[x]; conflicts != nil {
		for w := range set {
			set[w] &^= conflicts[w]
		}
	}
	c := s.ColumnOf(x)
	for y := c.First; y < c.End && int(y) < 64*len(set); y++ {
		if y != x {
			set.Remove(int(y))
		}
	}
}

// Linked reports whether any constraint links two parameters, so that rows need witnesses.
func (s *Space) Linked() bool {
	for p := range s.Model.Params {
		if s.Oracle.Constrained(p) {
			return true
		}
	}
	return false
}

// Decode copies the constrained parameters' values from a row's witness.
func (s *Space) Decode(row Row) {
	for p := range row.Values {
		if s.Oracle.Constrained(p) {
			row.Values[p] = uint16(s.Oracle.Value(row.Witness, p))
		}
	}
}

func (s *Space) mapGoals(goals []model.Goal) {
	for _, g := range goals {
		goal, allOwed, params := Goal{Members: bitset.New(len(s.Symbols))}, true, 0
		for _, p := range g.Params {
			if s.symbolOf[p] != nil || s.owed(p, s.Live(p)[0]) {
				params++
			}
			for _, x := range s.symbolOf[p] {
				if x == None {
					continue
				}
				goal.Columns = append(goal.Columns, s.Symbols[x].Column)
				if allOwed = allOwed && s.Symbols[x].Owed; s.Symbols[x].Owed {
					goal.Members.Add(int(x))
				}
			}
		}
		slices.Sort(goal.Columns)
		goal.Columns = slices.Compact(goal.Columns)
		if params < g.Strength { // too few parameters ever have a value that is owed
			continue
		}
		// A tuple with parameters that have no column is a shorter tuple of columns. It
		// lies within a full one, unless the only values to extend it with are not owed.
		shortest := min(g.Strength, len(goal.Columns))
		if !allOwed {
			shortest = min(shortest, g.Strength-(params-len(goal.Columns)))
		}
		for goal.Strength = min(g.Strength, len(goal.Columns)); goal.Strength >= max(shortest, 1); goal.Strength-- {
			s.Goals = append(s.Goals, goal)
		}
	}
	s.dropSubsumedGoals()
}

func (s *Space) dropSubsumedGoals() {
	slices.SortStableFunc(s.Goals, func(a, b Goal) int {
		return cmp.Or(b.Strength-a.Strength, len(b.Columns)-len(a.Columns))
	})
	allOwed := !slices.ContainsFunc(s.Symbols, func(x SymbolInfo) bool { return !x.Owed })
	var kept []Goal
	for _, g := range s.Goals {
		subsumes := func(h Goal) bool {
			for w := range g.Members {
				if g.Members[w]&^h.Members[w] != 0 {
					return false
				}
			}
			return allOwed || h.Strength == g.Strength
		}
		if !slices.ContainsFunc(kept, subsumes) {
			kept = append(kept, g)
		}
	}
	s.Goals = kept
}
