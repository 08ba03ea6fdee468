package boundary

import (
	"encoding/binary"
	"maps"
	"math/big"
	"slices"
	"strconv"
	"strings"
)

// Poly is a polynomial with exact coefficients, none of them zero. It is never changed once made.
type Poly map[monomial]*big.Rat

// monomial lists the variables of a product in ascending order, four bytes each; "" is the constant term.
type monomial string

func (m monomial) variables() []int {
	vars := make([]int, len(m)/4)
	for i := range vars {
		vars[i] = int(binary.BigEndian.Uint32([]byte(m[4*i:])))
	}
	return vars
}

func product(vars ...int) monomial {
	slices.Sort(vars)
	var key []byte
	for _, v := range vars {
		key = binary.BigEndian.AppendUint32(key, uint32(v))
	}
	return monomial(key)
}

// Constant returns the polynomial c.
func Constant(c *big.Rat) Poly {
	p := Poly{}
	p.add("", c)
	return p
}

// Var returns the polynomial that is variable v.
func Var(v int) Poly { return Poly{product(v): big.NewRat(1, 1)} }

func (p Poly) add(m monomial, c *big.Rat) {
	if old := p[m]; old != nil {
		c = new(big.Rat).Add(old, c)
	}
	if p[m] = c; c.Sign() == 0 {
		delete(p, m)
	}
}

// Plus returns p + sign × q.
func (p Poly) Plus(sign int64, q Poly) Poly {
	sum, factor := Poly{}, big.NewRat(sign, 1)
	maps.Copy(sum, p)
	for m, c := range q {
		sum.add(m, new(big.Rat).Mul(factor, c))
	}
	return sum
}

// Times returns p × q.
func (p Poly) Times(q Poly) Poly {
	result := Poly{}
	for m, c := range p {
		for n, d := range q {
			result.add(product(append(m.variables(), n.variables()...)...), new(big.Rat).Mul(c, d))
		}
	}
	return result
}

// Value returns the constant term, and whether there is no other.
func (p Poly) Value() (c *big.Rat, constant bool) {
	if c = p[""]; c != nil {
		return c, len(p) == 1
	}
	return new(big.Rat), len(p) == 0
}

// Degree returns the most variables in one term.
func (p Poly) Degree() int {
	most := 0
	for m := range p {
		most = max(most, len(m)/4)
	}
	return most
}

// Key is the same for equal polynomials only.
func (p Poly) Key() string {
	var b strings.Builder
	for _, m := range slices.Sorted(maps.Keys(p)) {
		b.WriteString(strconv.Quote(string(m)) + p[m].RatString())
	}
	return b.String()
}

// variables returns those that occur, ascending.
func (p Poly) variables() []int {
	var vars []int
	for m := range p {
		vars = append(vars, m.variables()...)
	}
	slices.Sort(vars)
	return slices.Compact(vars)
}

// in returns the coefficients of p as a polynomial in v alone, lowest power
// first, the other variables having their values at a point.
func (p Poly) in(v int, at *point) []*big.Rat {
	var coefficients []*big.Rat
	for m, c := range p {
		term, power := new(big.Rat).Set(c), 0
		for _, u := range m.variables() {
			if u == v {
				power++
			} else {
				term.Mul(term, at.value(u))
			}
		}
		for len(coefficients) <= power {
			coefficients = append(coefficients, new(big.Rat))
		}
		coefficients[power].Add(coefficients[power], term)
	}
	for len(coefficients) > 0 && coefficients[len(coefficients)-1].Sign() == 0 {
		coefficients = coefficients[:len(coefficients)-1]
	}
	return coefficients
}

func signAt(coefficients []*big.Rat, x *big.Rat) int {
	sum := new(big.Rat)
	for _, c := range slices.Backward(coefficients) {
		sum.Add(sum.Mul(sum, x), c)
	}
	return sum.Sign()
}

// roots solves up to the second degree. An irrational root is approximated.
func roots(c []*big.Rat) []*big.Rat {
	quotient := func(a, b *big.Rat) *big.Rat { return new(big.Rat).Quo(a, b) }
	switch len(c) {
	case 2:
		return []*big.Rat{quotient(new(big.Rat).Neg(c[0]), c[1])}
	case 3:
		middle := quotient(c[1], new(big.Rat).Mul(c[2], big.NewRat(-2, 1)))
		square := new(big.Rat).Mul(middle, middle)
		if square.Sub(square, quotient(c[0], c[2])).Sign() < 0 {
			return nil
		}
		// √(n/d) = √(n·d·s²)/(d·s), to three places more than d gives.
		scale := new(big.Int).Mul(square.Denom(), big.NewInt(1000))
		n := new(big.Int).Mul(square.Num(), big.NewInt(1000))
		reach := new(big.Rat).SetFrac(n.Sqrt(n.Mul(n, scale)), scale)
		return []*big.Rat{new(big.Rat).Sub(middle, reach), new(big.Rat).Add(middle, reach)}
	}
	return nil
}

// Floor returns the greatest integer that is not above x.
func Floor(x *big.Rat) *big.Rat { return new(big.Rat).SetInt(new(big.Int).Div(x.Num(), x.Denom())) }
