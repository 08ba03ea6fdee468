package algebraic

// field is GF(q). An element is a number below q whose digits in base p are the
// coefficients of a polynomial, so 0 and 1 are the field's own.
type field struct {
	p, q int
	exp  []uint16 // powers of a generator, twice over so that logs add without a remainder
	log  []uint16
}

// primeOf returns p when q is a power of the prime p, else 0.
func primeOf(q int) int {
	if q < 2 {
		return 0
	}
	for p := 2; p*p <= q; p++ {
		if q%p == 0 {
			for q%p == 0 {
				q /= p
			}
			if q == 1 {
				return p
			}
			return 0
		}
	}
	return q
}

// fieldOrder returns the least prime power that is v or more.
func fieldOrder(v int) int {
	for primeOf(v) == 0 {
		v++
	}
	return v
}

// newField tries each rule x^n = tail until the powers of x reach every nonzero element.
func newField(q int) *field {
	f := &field{p: primeOf(q), q: q, exp: make([]uint16, 2*(q-1)), log: make([]uint16, q)}
	top := q / f.p
	for tail := 1; ; tail++ {
		x, order := 1, 0
		for order < q-1 && (order == 0 || x > 1) {
			f.exp[order], f.exp[order+q-1], f.log[x] = uint16(x), uint16(x), uint16(order)
			x = f.addScaled(x%top*f.p, x/top, tail)
			order++
		}
		if x == 1 && order == q-1 {
			return f
		}
	}
}

// addScaled returns a + n*b for a whole number n.
func (f *field) addScaled(a, n, b int) int {
	sum := 0
	for unit := 1; unit < f.q; unit *= f.p {
		sum += (a + n*b) % f.p * unit
		a, b = a/f.p, b/f.p
	}
	return sum
}

func (f *field) add(a, b uint16) uint16 {
	switch f.p {
	case 2:
		return a ^ b
	case f.q:
		sum := int(a) + int(b)
		if sum >= f.q {
			sum -= f.q
		}
		return uint16(sum)
	}
	return uint16(f.addScaled(int(a), 1, int(b)))
}

func (f *field) neg(a uint16) uint16 { return f.mul(a, uint16(f.p-1)) }

func (f *field) sub(a, b uint16) uint16 { return f.add(a, f.neg(b)) }

func (f *field) mul(a, b uint16) uint16 {
	if a == 0 || b == 0 {
		return 0
	}
	return f.exp[int(f.log[a])+int(f.log[b])]
}

// inv returns 1/a for a nonzero a.
func (f *field) inv(a uint16) uint16 { return f.exp[f.q-1-int(f.log[a])] }
