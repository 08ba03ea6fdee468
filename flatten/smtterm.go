package flatten

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/covary/covary/model"
)

// signs spells each operator for integers and for bit vectors.
var signs = [...][2]string{
	model.OpNot: {"not", "not"}, model.OpImplies: {"=>", "=>"}, model.OpIff: {"=", "="},
	model.OpEq: {"=", "="}, model.OpNe: {"distinct", "distinct"},
	model.OpLt: {"<", "bvslt"}, model.OpLe: {"<=", "bvsle"}, model.OpGt: {">", "bvsgt"}, model.OpGe: {">=", "bvsge"},
	model.OpNeg: {"-", "bvneg"}, model.OpAdd: {"+", "bvadd"}, model.OpSub: {"-", "bvsub"}, model.OpMul: {"*", "bvmul"},
	model.OpDiv: {"quotient", "bvsdiv"}, model.OpMod: {"remainder", "bvsrem"},
}

func (s *SMT) sign(op model.Op) string { return signs[op][min(s.width, 1)] }

// call appends a function applied to arguments.
func call[T any](out []byte, function string, args []T, write func([]byte, T) []byte) []byte {
	out = append(append(out, '('), function...)
	for _, a := range args {
		out = write(append(out, ' '), a)
	}
	return append(out, ')')
}

// list is call for an associative function, which SMT-LIB applies only to two arguments or more.
func list[T any](out []byte, function, neutral string, args []T, write func([]byte, T) []byte) []byte {
	switch len(args) {
	case 0:
		return append(out, neutral...)
	case 1:
		return write(out, args[0])
	}
	return call(out, function, args, write)
}

func (s *SMT) constant(n int64) string {
	switch {
	case s.width > 0:
		return fmt.Sprintf("(_ bv%d %d)", uint64(n)&(1<<s.width-1), s.width)
	case n < 0:
		return fmt.Sprintf("(- %d)", uint64(-n))
	}
	return strconv.FormatInt(n, 10)
}

func (s *SMT) is(out []byte, param, value int) []byte {
	code := int64(value)
	switch {
	case s.m.Params[param].Kind == model.Bool && value == model.True:
		return append(out, s.name(param)...)
	case s.m.Params[param].Kind == model.Bool:
		return fmt.Appendf(out, "(not %s)", s.name(param))
	case s.direct[param]:
		code = s.m.Params[param].Values[value].Int
	}
	return fmt.Appendf(out, "(= %s %s)", s.name(param), s.constant(code))
}

// condition appends e to out, and to the script the definitions that it needs.
func (s *SMT) condition(out []byte, e *model.Expr) []byte {
	switch e.Op {
	case model.OpTrue, model.OpFalse:
		return strconv.AppendBool(out, e.Op == model.OpTrue)
	case model.OpIs:
		return s.is(out, int(e.Param), int(e.Int))
	case model.OpAnd:
		return list(out, "and", "true", e.Args, s.condition)
	case model.OpOr:
		return list(out, "or", "false", e.Args, s.condition)
	case model.OpNot, model.OpImplies, model.OpIff:
		return call(out, s.sign(e.Op), e.Args, s.condition)
	}
	start, outer := len(out), len(s.lapses)
	if out = call(out, s.sign(e.Op), e.Args, s.number); len(s.lapses) == outer {
		return out
	}
	junction, form := "(and ", " (not %s)"
	if e.Op == model.OpNe {
		junction, form = "(or ", " %s"
	}
	out = slices.Insert(out, start, []byte(junction)...)
	for _, lapse := range s.lapses[outer:] {
		out = fmt.Appendf(out, form, lapse)
	}
	s.lapses = s.lapses[:outer]
	return append(out, ')')
}

func (s *SMT) number(out []byte, e *model.Expr) []byte {
	switch e.Op {
	case model.OpInt:
		return append(out, s.constant(e.Int)...)
	case model.OpParam:
		return s.valueOf(out, int(e.Param))
	case model.OpCount:
		return list(out, s.sign(model.OpAdd), s.constant(0), e.Args, func(out []byte, a *model.Expr) []byte {
			return fmt.Appendf(s.condition(append(out, "(ite "...), a), " %s %s)", s.constant(1), s.constant(0))
		})
	case model.OpDiv, model.OpMod:
		if divisor := e.Args[1]; divisor.Op != model.OpInt || divisor.Int == 0 {
			// The divisor is named, since its test for zero would repeat it.
			term := s.number(nil, divisor)
			s.named++
			name := "divisor" + strconv.Itoa(s.named)
			s.script = fmt.Appendf(s.script, "(define-fun %s () %s %s)\n", name, s.sort, term)
			s.lapses = append(s.lapses, fmt.Sprintf("(= %s %s)", name, s.constant(0)))
			return fmt.Appendf(s.number(fmt.Appendf(out, "(%s ", s.sign(e.Op)), e.Args[0]), " %s)", name)
		}
	}
	return call(out, s.sign(e.Op), e.Args, s.number)
}

func (s *SMT) valueOf(out []byte, param int) []byte {
	if s.direct[param] {
		return append(out, s.name(param)...)
	}
	for v, value := range s.m.Params[param].Values {
		if value.Number() == model.NaN {
			s.lapses = append(s.lapses, string(s.is(nil, param, v)))
		}
	}
	return append(out, "number_"+s.name(param)...)
}
