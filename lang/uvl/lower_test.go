package uvl

import (
	"math/big"
	"testing"

	"github.com/covary/covary/internal/boundary"
	"github.com/covary/covary/internal/modeltest"
	"github.com/covary/covary/internal/rng"
	"github.com/covary/covary/model"
)

// The columns are R, A, B, N, N.value, X and X.value.
const arithmeticFeatures = "A {w 2.5}\nB {w -4}\nInteger N {values [-3, 0, 2]}\nReal X {values [-0.5, 1.25]}"

// formula is a random term, and its exact value on a row: nil where it has none.
type formula struct {
	text  string
	value func(model.Row) *big.Rat
}

func leaf(r *rng.Rand) formula {
	sum := func(row model.Row) *big.Rat { return big.NewRat(5*int64(row[1])-8*int64(row[2]), 2) }
	leaves := []formula{
		{"0", func(model.Row) *big.Rat { return new(big.Rat) }},
		{"-1.5", func(model.Row) *big.Rat { return big.NewRat(-3, 2) }},
		{"2", func(model.Row) *big.Rat { return big.NewRat(2, 1) }},
		{"B.w", func(row model.Row) *big.Rat { return big.NewRat(-4*int64(row[2]), 1) }},
		{"sum(w)", sum},
		{"avg(w)", func(row model.Row) *big.Rat { return calculate('/', sum(row), big.NewRat(int64(row[1]+row[2]), 1)) }},
		{"N", func(row model.Row) *big.Rat { return []*big.Rat{big.NewRat(-3, 1), {}, big.NewRat(2, 1), nil}[row[4]] }},
		{"X", func(row model.Row) *big.Rat { return []*big.Rat{big.NewRat(-1, 2), big.NewRat(5, 4), nil}[row[6]] }},
	}
	return leaves[r.Intn(len(leaves))]
}

func calculate(op byte, a, b *big.Rat) *big.Rat {
	z := new(big.Rat)
	switch {
	case a == nil || b == nil || op == '/' && b.Sign() == 0:
		return nil
	case op == '+':
		return z.Add(a, b)
	case op == '-':
		return z.Sub(a, b)
	case op == '*':
		return z.Mul(a, b)
	case op == '/':
		return z.Quo(a, b)
	case op == 'f':
		return boundary.Floor(a)
	}
	return z.Neg(boundary.Floor(z.Neg(a)))
}

func randomFormula(r *rng.Rand, depth int) formula {
	if depth == 0 {
		return leaf(r)
	}
	op := "+-*//fc"[r.Intn(7)]
	a, b := randomFormula(r, depth-1), randomFormula(r, r.Intn(depth))
	text := "(" + a.text + " " + string(op) + " " + b.text + ")"
	if name, ok := map[byte]string{'f': "floor", 'c': "ceil"}[op]; ok {
		text, b = name+"("+a.text+")", a
	}
	return formula{text, func(row model.Row) *big.Rat { return calculate(op, a.value(row), b.value(row)) }}
}

func TestArithmeticIsExact(t *testing.T) {
	rows := modeltest.ValidRows(read.Must(t, optional(arithmeticFeatures)))
	for seed := range 2000 {
		r := rng.Rand(seed)
		left, right, op := randomFormula(&r, r.Intn(4)), randomFormula(&r, r.Intn(2)), r.Intn(6)
		written := left.text + []string{" == ", " != ", " < ", " <= ", " > ", " >= "}[op] + right.text
		m := read.Must(t, optional(arithmeticFeatures, "R & "+written))
		for _, row := range rows {
			want := op == 1
			if a, b := left.value(row), right.value(row); a != nil && b != nil {
				want = model.Compare(model.OpEq+model.Op(op), int64(a.Cmp(b)), 0)
			}
			if got := m.Broken(row) < 0; got != want {
				t.Fatalf("%s is %t for %s", written, got, m.Describe(row.Settings()))
			}
		}
	}
}
