package shrink

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/covary/covary/gen/ipog"
	"github.com/covary/covary/gen/space"
	"github.com/covary/covary/internal/duo"
	"github.com/covary/covary/internal/modeltest"
	"github.com/covary/covary/model"
	"github.com/covary/covary/solver"
)

func built(t *testing.T, m *model.Model, strength int) (*space.Space, []space.Row) {
	oracle, err := solver.New(t.Context(), m, solver.Options{})
	if err != nil {
		return nil, nil
	}
	s := space.New(m, oracle, modeltest.Everything(m, strength))
	rows, err := ipog.Build(t.Context(), s, ipog.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return s, rows
}

// holdersOf lists each tuple's rows in the obvious way.
func holdersOf(w *search) (holders map[uint64][]int, tuples map[uint64][]symbol) {
	holders, tuples = map[uint64][]int{}, map[uint64][]symbol{}
	var extend func(r int, tuple []symbol, cells []cell)
	extend = func(r int, tuple []symbol, cells []cell) {
		if k := space.Key(tuple); len(tuple) == w.longest {
			holders[k], tuples[k] = append(holders[k], r), slices.Clone(tuple)
			return
		}
		for i, c := range cells {
			extend(r, append(tuple, c.symbol), cells[i+1:])
		}
	}
	for r, row := range w.rows {
		extend(r, nil, row.cells)
	}
	return holders, tuples
}

func checkLedger(t *testing.T, name string, w *search, possible int) {
	holders, tuples := holdersOf(w)
	if len(holders)+len(w.uncovered) != possible {
		t.Fatalf("%s: %d covered and %d listed as uncovered, of %d", name, len(holders), len(w.uncovered), possible)
	}
	losses := map[[2]int]int32{}
	for k, rows := range holders {
		for _, x := range tuples[k] {
			if len(rows) == 1 {
				losses[[2]int{rows[0], int(w.Symbols[x].Column)}] += 1 + w.extra(k)
			}
		}
	}
	for r, row := range w.rows {
		for c, cell := range row.cells {
			if want := losses[[2]int{r, c}]; cell.loss != want {
				t.Fatalf("%s: row %d, column %d has loss %d, want %d", name, r, c, cell.loss, want)
			}
		}
	}
}

func booleans(n int) *model.Model {
	m := &model.Model{}
	for p := range n {
		m.Params = append(m.Params, model.Param{Name: fmt.Sprint(p), Kind: model.Bool, Values: model.BoolValues()})
	}
	return m
}

func TestLedgerAgreesWithRecounting(t *testing.T) {
	for seed := range 200 {
		s, rows := built(t, modeltest.Random(seed), 1+seed%4)
		if s == nil || len(s.Goals) == 0 {
			continue
		}
		w := newSearch(s, rows, uint64(seed))
		w.audit(func() bool { return true })
		all, _ := holdersOf(w)
		for round := range 3 {
			if round == 2 {
				w.forget(func() bool { return false })
			}
			w.run(30_000, 1, func() bool { return false })
			checkLedger(t, fmt.Sprint("seed ", seed), w, len(all))
		}
	}
}

func TestSharedScansGiveTheSameSuite(t *testing.T) {
	var suites [2][]model.Row
	for i := range suites {
		s, rows := built(t, booleans(150), 3)
		pair := duo.New(1 + i)
		k := New(s, rows, 1e9, Options{Pair: pair, Stop: func() bool { return false }})
		k.Run(30e6, 1)
		if pair.Close(); len(k.searches) != 1 || k.Rows() >= len(rows) {
			t.Fatalf("%d searches took %d rows to %d", len(k.searches), len(rows), k.Rows())
		}
		for _, row := range k.Best() {
			suites[i] = append(suites[i], row.Values)
		}
	}
	if !slices.EqualFunc(suites[0], suites[1], slices.Equal) {
		t.Error("two threads give other rows")
	}
}

func TestFitCoversTheMostWeight(t *testing.T) {
	m := booleans(5)
	for p := range m.Params {
		m.Params[p].Values[p%2].Weight = 5
	}
	s, rows := built(t, m, 2)
	fitted := Fit(s, rows, 1, 1e6, Options{Stop: func() bool { return false }})
	if want := (model.Row{0, 1, 0, 1, 0}); len(fitted) != 1 || !slices.Equal(fitted[0].Values, want) {
		t.Errorf("got %v, want the heavy values %v", fitted, want)
	}
	s, rows = built(t, booleans(3), 2)
	var values []model.Row
	for _, row := range Fit(s, rows, 3, 1e6, Options{Stop: func() bool { return false }}) {
		values = append(values, row.Values)
	}
	if covered := slices.Collect(maps.Keys(modeltest.Tuples(s.Model, values, modeltest.Everything(s.Model, 2)))); len(covered) != 9 {
		t.Errorf("three rows cover %v, not nine pairs", covered)
	}
}
