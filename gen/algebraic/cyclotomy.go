package algebraic

// cyclotomy is a matrix whose cell (r, c) is the logarithm of r-c in GF(q) modulo
// v, where v divides q-1 (Colbourn). Such matrices cover every strength once q is
// large enough, and often long before, so each is tested.
type cyclotomy struct {
	f         *field
	v         int
	shifts    int // 1, or v for a copy of the matrix with each amount added
	constants int // constant rows, from the highest symbol down
}

func (m cyclotomy) rows() int { return m.shifts*m.f.q + m.constants }

func (m cyclotomy) cell(r, c int) uint16 {
	q := m.f.q
	if r >= m.shifts*q {
		return uint16(m.v - 1 - (r - m.shifts*q))
	}
	return uint16((int(m.f.log[m.f.sub(uint16(r%q), uint16(c))]) + r/q) % m.v)
}

// maxCyclotomy bounds q: the test takes at least q^(t-1) steps.
const maxCyclotomy = 1 << 12

// cyclotomic returns the smallest cyclotomic array under the given size that the budget can prove.
func cyclotomic(s shape, under int, b *budget) array {
	if s.t < 3 {
		return nil
	}
	var best cyclotomy
	for _, form := range [][2]int{{s.v, s.v}, {s.v, 0}, {1, s.v - 1}, {1, 0}} {
		for q := fieldOrder(s.k); form[0]*q+form[1] < under && q < maxCyclotomy && b.above(0); q = fieldOrder(q + 1) {
			m := cyclotomy{v: s.v, shifts: form[0], constants: form[1]}
			tuples := times(choose(q-2, s.t-2), power(s.v, s.t))
			if tuples/m.shifts > b.left/2 {
				break
			}
			// Were the matrix random, it would miss about this many tuples, each in t(t-1) places.
			missed := float64(tuples/m.shifts) * chance(1-1/float64(power(s.v, s.t)), m.shifts*q)
			if q%s.v != 1 || missed > float64(200*s.t*s.t) {
				continue
			}
			if m.f = newField(q); m.covers(s.t, b) {
				best, under = m, m.rows()
			}
		}
	}
	if best.f == nil {
		return nil
	}
	return tabulate(best.rows(), s.k, best.cell)
}

// covers reports whether the matrix has strength t. The maps x -> ax+b with a a
// v-th power only permute its rows, so the first two columns of a set can be
// taken as 0 and one element of each class. With shifts, the first symbol can be 0.
func (m cyclotomy) covers(t int, b *budget) bool {
	q, v, words := m.f.q, m.v, ceilDiv(m.rows(), 64)
	// holds[c] has, for each symbol, the set of rows with that symbol in column c.
	holds := make([][]uint64, q)
	column := func(c int) []uint64 {
		if holds[c] == nil {
			holds[c] = make([]uint64, v*words)
			for r := range m.rows() {
				holds[c][int(m.cell(r, c))*words+r/64] |= 1 << (r % 64)
			}
			b.spend(15 * m.rows())
		}
		return holds[c]
	}
	// classes[n] has the set of rows for each tuple on the first n+1 columns.
	classes := make([][]uint64, t-1)
	classes[0] = column(0)[:v/m.shifts*words]
	split := func(n, c int) {
		classes[n] = classes[n][:0]
		for i := 0; i < len(classes[n-1]); i += words {
			for symbol := column(c); len(symbol) > 0; symbol = symbol[words:] {
				for w, rows := range classes[n-1][i : i+words] {
					classes[n] = append(classes[n], rows&symbol[w])
				}
			}
		}
		b.spend(len(classes[n]))
	}
	var extend func(n, below, second int) bool
	extend = func(n, below, second int) bool {
		for c := 1; c < below; c++ {
			if c == second {
				continue
			}
			if n == t-1 {
				if b.spend(2 * v * len(classes[n-1]) / words); !allMeet(classes[n-1], column(c), words) {
					return false
				}
			} else if split(n, c); !b.above(0) || !extend(n+1, c, second) {
				return false
			}
		}
		return true
	}
	for _, second := range m.f.exp[:v] {
		if split(1, int(second)); !extend(2, q, int(second)) {
			return false
		}
	}
	return true
}

// allMeet reports whether each set of one list shares a member with each of the other.
func allMeet(these, those []uint64, words int) bool {
	for i := 0; i < len(these); i += words {
		for j := 0; j < len(those); j += words {
			w := 0
			for these[i+w]&those[j+w] == 0 {
				if w++; w == words {
					return false
				}
			}
		}
	}
	return true
}
