package flatten

import (
	"fmt"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"github.com/covary/covary/model"
)

// SMTLIB writes m, unflattened, as an SMT-LIB 2 script over integers that has
// exactly one solution for each valid row.
func SMTLIB(m *model.Model) (string, error) {
	if err := m.CheckOverflow(); err != nil {
		return "", err
	}
	s := newSMT(m, 0)
	s.script = append(s.script, "(set-option :produce-models true)\n(set-logic ALL)\n"...)
	if s.uses(model.OpDiv, model.OpMod) {
		s.script = append(s.script, truncation...)
	}
	for p := range m.Params {
		s.describe(p)
		s.declare(p)
	}
	for _, c := range m.Constraints {
		formula := s.condition(nil, c.Expr)
		s.script = fmt.Appendf(s.script, "(assert %s)", formula)
		if c.Pos.Line > 0 {
			s.script = fmt.Appendf(s.script, " ; line %d", c.Pos.Line)
		}
		s.script = append(s.script, '\n')
	}
	return string(s.script) + "(check-sat)\n", nil
}

// SMT-LIB's own div and mod are Euclidean.
const truncation = `(define-fun quotient ((a Int) (b Int)) Int (ite (>= a 0) (div a b) (- (div (- a) b))))
(define-fun remainder ((a Int) (b Int)) Int (ite (>= a 0) (mod a b) (- (mod (- a) b))))
`

// SMT is a model in SMT-LIB terms, for a solver that is asked many questions.
type SMT struct {
	m      *model.Model
	width  int // of every bit vector; zero for integers
	sort   string
	direct []bool // by parameter: its constant holds the value's number, not its position
	script []byte
	named  int      // divisors that have a definition
	lapses []string // conditions under which the comparison being written has no number
}

// BitVectors states m in the logic QF_BV, with vectors so wide that no comparison
// sees an overflow. Unlike non-linear integer arithmetic, that logic is decidable.
// Constraint i binds only while Switch(i) is true. m must have passed CheckOverflow.
func BitVectors(m *model.Model) *SMT {
	var widest uint64
	fit := func(e *model.Expr) {
		lo, hi, _ := m.Range(e)
		widest |= uint64(max(-lo, hi))
	}
	for p := range m.Params {
		widest |= uint64(len(m.Params[p].Values))
		fit(model.ValueOf(p))
	}
	for _, c := range m.Constraints {
		c.Expr.Walk(func(e *model.Expr) {
			// Sums and products may wrap on the way, as long as these operands do not.
			if e.IsComparison() || e.Op == model.OpDiv || e.Op == model.OpMod {
				fit(e.Args[0])
				fit(e.Args[1])
			}
		})
	}
	s := newSMT(m, min(bits.Len64(widest)+1, 64))
	for p := range m.Params {
		s.declare(p)
	}
	for i, c := range m.Constraints {
		formula := s.condition(nil, c.Expr)
		s.script = fmt.Appendf(s.script, "(declare-const %[1]s Bool)\n(assert (=> %[1]s %s))\n", s.Switch(i), formula)
	}
	return s
}

// Script returns the declarations and assertions.
func (s *SMT) Script() string { return string(s.script) }

// Switch names the boolean that makes a constraint bind.
func (s *SMT) Switch(constraint int) string { return "on" + strconv.Itoa(constraint) }

// Among returns the condition that a parameter holds one of some values.
func (s *SMT) Among(param int, values []int) string {
	return string(list(nil, "or", "false", values, func(out []byte, v int) []byte { return s.is(out, param, v) }))
}

func newSMT(m *model.Model, width int) *SMT {
	s := &SMT{m: m, width: width, sort: "Int", direct: make([]bool, len(m.Params))}
	if width > 0 {
		s.sort = fmt.Sprintf("(_ BitVec %d)", width)
	}
	for p, param := range m.Params {
		if param.Kind == model.Int {
			numbers := s.numbers(p)
			s.direct[p] = numbers[0] != model.NaN && len(slices.Compact(numbers)) == len(param.Values)
		}
	}
	return s
}

func (s *SMT) uses(ops ...model.Op) (found bool) {
	for _, c := range s.m.Constraints {
		c.Expr.Walk(func(e *model.Expr) { found = found || slices.Contains(ops, e.Op) })
	}
	return found
}

// numbers returns a parameter's numbers in ascending order.
func (s *SMT) numbers(param int) []int64 {
	values := s.m.Params[param].Values
	numbers := make([]int64, len(values))
	for v := range values {
		numbers[v] = values[v].Number()
	}
	slices.Sort(numbers)
	return numbers
}

// name starts with the position, so that no name of the user's can clash with another or with a keyword.
func (s *SMT) name(param int) string {
	return "p" + strconv.Itoa(param+1) + "_" + strings.Map(func(r rune) rune {
		if '0' <= r && r <= '9' || 'a' <= r|' ' && r|' ' <= 'z' {
			return r
		}
		return '_'
	}, s.m.Params[param].Name)
}

// describe writes a comment that leads from a constant back to the model.
func (s *SMT) describe(p int) {
	param := &s.m.Params[p]
	s.script = fmt.Appendf(s.script, "; %q", param.Name)
	if param.Kind != model.Bool && !s.direct[p] {
		for v := range param.Values {
			s.script = fmt.Appendf(s.script, " %d=%q", v, param.Values[v].Text)
		}
	}
	s.script = append(s.script, '\n')
}

func (s *SMT) declare(p int) {
	param, name := &s.m.Params[p], s.name(p)
	if param.Kind == model.Bool {
		s.script = fmt.Appendf(s.script, "(declare-const %s Bool)\n", name)
		return
	}
	runs := [][2]int64{{0, int64(len(param.Values) - 1)}}
	if s.direct[p] {
		runs = nil
		for _, n := range s.numbers(p) {
			if last := len(runs) - 1; last >= 0 && runs[last][1]+1 == n {
				runs[last][1] = n
			} else {
				runs = append(runs, [2]int64{n, n})
			}
		}
	}
	s.script = fmt.Appendf(s.script, "(declare-const %s %s)\n(assert ", name, s.sort)
	s.script = list(s.script, "or", "false", runs, func(out []byte, run [2]int64) []byte {
		if run[0] == run[1] {
			return fmt.Appendf(out, "(= %s %s)", name, s.constant(run[0]))
		}
		return fmt.Appendf(out, "(and (%[1]s %[2]s %[3]s) (%[1]s %[3]s %[4]s))", s.sign(model.OpLe), s.constant(run[0]), name, s.constant(run[1]))
	})
	s.script = append(s.script, ")\n"...)
	if param.Kind == model.Int && !s.direct[p] {
		s.script = fmt.Appendf(s.script, "(define-fun number_%s () %s ", name, s.sort)
		for v := range param.Values {
			s.script = fmt.Appendf(s.script, "(ite %s %s ", s.is(nil, p, v), s.constant(param.Values[v].Int))
		}
		s.script = append(s.script, s.constant(0)+strings.Repeat(")", len(param.Values))+")\n"...)
	}
}
