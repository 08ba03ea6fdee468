package flatten_test

import (
	"fmt"
	"testing"

	"github.com/covary/covary/flatten"
	"github.com/covary/covary/internal/rng"
	"github.com/covary/covary/model"
)

// Few weights make a decision diagram, and many large ones a network of adders.
func TestWeightedSums(t *testing.T) {
	for seed := range 36 {
		r := rng.Rand(seed)
		features, largest := []int{6, 30}[seed/6%2], []int{5, 1_000_000}[seed/6%2]
		m := &model.Model{}
		sum, row := model.Number(0), make(model.Row, features)
		for p := range features {
			m.Params = append(m.Params, model.Param{Name: fmt.Sprint("f", p), Kind: model.Bool, Values: model.BoolValues()})
			weight := model.Number(int64(r.Intn(2*largest) - largest))
			sum = model.Call(model.OpAdd, sum, model.Call(model.OpMul, model.Call(model.OpCount, model.Is(p, model.True)), weight))
			row[p] = uint16(r.Intn(2))
		}
		bound := model.Number(m.Eval(sum, row) + int64(seed/12-1))
		m = m.With(model.Constraint{Expr: model.Call(model.OpEq+model.Op(seed%6), sum, bound)})
		f, err := flatten.Exact(m)
		if err != nil || f.Clauses.Len() > 20_000 {
			t.Fatalf("seed %d: error %v, or too many clauses", seed, err)
		}
		for range 4 {
			if got, twice := accepts(f.Plain(), row); got != (m.Broken(row) < 0) || twice {
				t.Fatalf("seed %d, row %v: accepted %v, twice %v", seed, row, got, twice)
			}
			row[r.Intn(features)] ^= 1
		}
	}
}
