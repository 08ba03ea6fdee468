package cover

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"testing"

	"github.com/covary/covary/internal/modeltest"
	"github.com/covary/covary/internal/rng"
	"github.com/covary/covary/model"
)

// eachSet calls visit with every choice of strength parameters out of n.
func eachSet(n, strength int, set []int, visit func(set []int)) {
	if len(set) == strength {
		visit(set)
		return
	}
	for p := slices.Max(append([]int{-1}, set...)) + 1; p < n; p++ {
		eachSet(n, strength, append(set, p), visit)
	}
}

// bruteCoverage measures rows, of which only the positive count. If valid is nil, every tuple is possible.
func bruteCoverage(m *model.Model, valid, rows []model.Row, positive []int, strength int) *Coverage {
	c := &Coverage{Strength: strength, Minimum: 1, Gains: make([]int64, len(rows)), ByParam: make([]Count, len(m.Params))}
	eachSet(len(m.Params), strength, nil, func(set []int) {
		size := 1
		for _, p := range set {
			size *= len(m.Params[p].Values)
		}
		isNew := func(seen []bool, row model.Row) bool {
			at := 0
			for _, p := range set {
				if row[p] == model.Free || m.Params[p].Values[row[p]].Role != model.Valid {
					return false
				}
				at = at*len(m.Params[p].Values) + int(row[p])
			}
			defer func() { seen[at] = true }()
			return !seen[at]
		}
		count, possible, covered := Count{}, make([]bool, size), make([]bool, size)
		for _, row := range valid {
			if isNew(possible, row) {
				count.Possible++
			}
		}
		if valid == nil {
			count.Possible = int64(size)
		}
		count.Missing = count.Possible
		for _, r := range positive {
			if isNew(covered, rows[r]) {
				count.Missing--
				c.Gains[r]++
			}
		}
		c.add(count)
		c.Minimum = min(c.Minimum, count.Total())
		for _, p := range set {
			c.ByParam[p].add(count)
		}
		for level := 0; level <= Levels && count.Possible > 0 && count.Covered()*Levels >= int64(level)*count.Possible; level++ {
			c.Reaching[level]++
		}
	})
	return c
}

func checkMeasures(t *testing.T, name string, m *model.Model, valid, rows []model.Row, strengths []int, jobs int) {
	t.Helper()
	req := Request{Params: modeltest.Everything(m, 1)[0].Params, Strengths: strengths, Examples: 7, Jobs: jobs}
	var pairs Count
	req.Pairs = func(first int, later []Count) {
		if first+1+len(later) != len(m.Params) {
			t.Errorf("%s: parameter %d has %d later ones", name, first, len(later))
		}
		for _, count := range later {
			pairs.add(count)
		}
	}
	got, err := Measure(t.Context(), m, rows, req)
	if err != nil {
		t.Fatal(name, err)
	}
	if want := bruteCoverage(m, valid, rows, got.Positive, 2).Count; pairs != want {
		t.Errorf("%s: the pairs add up to %v, want %v", name, pairs, want)
	}
	streamed, first := map[int]int64{}, map[int][]model.Tuple{}
	err = Missing(t.Context(), m, rows, req, func(tuple model.Tuple) error {
		if streamed[len(tuple)]++; len(first[len(tuple)]) < req.Examples {
			first[len(tuple)] = append(first[len(tuple)], slices.Clone(tuple))
			if slices.ContainsFunc(got.Positive, func(r int) bool { return rows[r].Holds(tuple) }) {
				return fmt.Errorf("%s is not missing", m.Describe(tuple))
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(name, err)
	}
	for i, strength := range strengths {
		want := bruteCoverage(m, valid, rows, got.Positive, strength)
		if want.Examples = first[strength]; !reflect.DeepEqual(got.Strengths[i], want) || streamed[strength] != want.Missing {
			t.Fatalf("%s, t=%d: streamed %d\n got %v\nwant %v", name, strength, streamed[strength], got.Strengths[i], want)
		}
	}
}

func TestMeasuresMatchBruteForce(t *testing.T) {
	for seed := range 300 {
		r := rng.Rand(seed)
		m := randomModel(seed, &r)
		valid, rows := modeltest.ValidRows(m.Positive()), sample(modeltest.AllRows(m), r.Intn(40), &r)
		strengths := []int{1, 2, 3, 4}[:min(4, len(m.Params))]
		if len(valid) > 0 {
			checkMeasures(t, fmt.Sprint("seed ", seed), m, valid, rows, strengths[r.Intn(len(strengths)):], 1+seed%3)
			continue
		}
		_, err := Measure(t.Context(), m, rows, Request{Params: []int{0, 1}, Strengths: []int{2}})
		if _, void := errors.AsType[*model.VoidError](err); !void {
			t.Errorf("seed %d: got %v for a void model", seed, err)
		}
	}
}

// The measures within each value of the last parameter add up to those of the models narrowed to each.
func TestMeasuresWithinValuesAddUp(t *testing.T) {
	for seed := range 150 {
		r, m := rng.Rand(seed), modeltest.Random(seed)
		valid, last := modeltest.ValidRows(m), len(m.Params)-1
		if len(valid) == 0 {
			continue
		}
		rows := sample(valid, r.Intn(12), &r)
		req := Request{Params: modeltest.Everything(m, 1)[0].Params[:last], Strengths: []int{1 + r.Intn(min(last, 3))}, Examples: 1 << 20, Jobs: 2}
		var want Count
		var wantReaching [Levels + 1]int64
		within := req
		for v := range m.Params[last].Values {
			within.Within = append(within.Within, model.Setting{Param: last, Value: v})
			own := slices.DeleteFunc(slices.Clone(rows), func(row model.Row) bool { return int(row[last]) != v })
			part, err := Measure(t.Context(), m.With(model.Constraint{Expr: model.Is(last, v)}), own, req)
			if _, void := errors.AsType[*model.VoidError](err); void {
				continue
			} else if err != nil {
				t.Fatal(seed, err)
			}
			want.add(part.Strengths[0].Count)
			for level, sets := range part.Strengths[0].Reaching {
				wantReaching[level] += sets
			}
		}
		got, err := Measure(t.Context(), m, rows, within)
		if err != nil {
			t.Fatal(seed, err)
		}
		if c := got.Strengths[0]; c.Count != want || c.Reaching != wantReaching || int64(len(c.Examples)) != want.Missing {
			t.Fatalf("seed %d: got %v with %d examples, want %v", seed, c.Count, len(c.Examples), want)
		}
	}
}

// Many rows with rare values reach the search by columns, and wide parameters cross words.
func TestMeasuresOfSkewedSuites(t *testing.T) {
	for seed := range 6 {
		r, m := rng.Rand(seed), &model.Model{}
		for p := range 11 {
			param := model.Param{Name: "p" + strconv.Itoa(p), Values: make([]model.Value, []int{1, 2, 2, 3, 5, 2}[r.Intn(6)])}
			if p == 3+seed {
				param.Values = make([]model.Value, 70)
			}
			m.Params = append(m.Params, param)
		}
		rows := make([]model.Row, 300+r.Intn(2500))
		for i := range rows {
			rows[i] = make(model.Row, len(m.Params))
			for p := range m.Params {
				if r.Intn(1<<(p*5%9)) == 0 {
					rows[i][p] = uint16(r.Intn(len(m.Params[p].Values)+1) - 1) // sometimes Free
				}
			}
		}
		checkMeasures(t, fmt.Sprint("seed ", seed), m, nil, rows, []int{2, 3, 4}, 1+seed%3)
	}
}

// With few rows of many parameters, most tuples are shown possible by witnesses.
func TestMeasuresOfSparseSuites(t *testing.T) {
	const n = 13
	for seed := range 4 {
		r, m := rng.Rand(seed), &model.Model{}
		for p := range n {
			m.Params = append(m.Params, model.Param{Name: "p" + strconv.Itoa(p), Kind: model.Bool, Values: model.BoolValues()})
			clause := model.Call(model.OpOr, model.Is(p, model.False), model.Is(r.Intn(n), r.Intn(2)))
			if p%2 == 0 {
				clause.Args = append(clause.Args, model.Is(r.Intn(n), r.Intn(2)))
			}
			m.Constraints = append(m.Constraints, model.Constraint{Expr: clause})
		}
		valid := modeltest.ValidRows(m)
		checkMeasures(t, fmt.Sprint("seed ", seed), m, valid, sample(valid, seed, &r), []int{2, 3}, 1)
	}
}
