package lint

import (
	"slices"

	"github.com/covary/covary/model"
)

// A probe asks whether a row can meet a condition that is drawn from a constraint.
type probe struct {
	constraint int32
	condition  *model.Expr
	divisor    *model.Expr // set if the condition says that this is zero where it matters
}

func findProbes(m *model.Model) (probes []probe) {
	for i, c := range m.Constraints {
		if c.Origin != model.Stated {
			continue
		}
		antecedents(c.Expr, func(condition *model.Expr) { probes = append(probes, probe{int32(i), condition, nil}) })
		if !divides(c.Expr) {
			continue
		}
		divisors(c.Expr, nil, func(divisor *model.Expr, guards []*model.Expr) {
			zero := model.Call(model.OpEq, divisor, model.Number(0))
			probes = append(probes, probe{int32(i), model.Call(model.OpAnd, append(slices.Clone(guards), zero)...), divisor})
		})
	}
	return probes
}

// antecedents visits the conditions of the implications that e demands.
// "a => false" is a way to forbid a, so it is passed over.
func antecedents(e *model.Expr, visit func(*model.Expr)) {
	switch {
	case e.Op == model.OpAnd:
		for _, arg := range e.Args {
			antecedents(arg, visit)
		}
	case e.Op == model.OpImplies && e.Args[1].Op != model.OpFalse:
		visit(e.Args[0])
	}
}

// mayDivideByZero reports whether e itself is a division by anything but a constant other than zero.
func mayDivideByZero(e *model.Expr) bool {
	if e.Op != model.OpDiv && e.Op != model.OpMod {
		return false
	}
	n, isConstant := constant(e.Args[1])
	return !isConstant || n == 0
}

func divides(e *model.Expr) bool { return mayDivideByZero(e) || slices.ContainsFunc(e.Args, divides) }

// divisors visits each divisor with the conditions under which its value matters:
// in "y != 0 => x / y > 1" it matters only when y != 0.
func divisors(e *model.Expr, guards []*model.Expr, visit func(divisor *model.Expr, guards []*model.Expr)) {
	if mayDivideByZero(e) {
		visit(e.Args[1], guards)
	}
	var dividing []*model.Expr
	for i, arg := range e.Args {
		switch {
		case divides(arg):
			dividing = append(dividing, arg)
		case e.Op == model.OpAnd, e.Op == model.OpImplies && i == 0:
			guards = append(slices.Clip(guards), arg)
		case e.Op == model.OpOr, e.Op == model.OpImplies:
			guards = append(slices.Clip(guards), model.Not(arg))
		}
	}
	for _, arg := range dividing {
		divisors(arg, guards, visit)
	}
}

// probe reports the conditions that cannot hold, and the divisors that can be zero.
func (l *linter) probe(probes []probe) {
	// A division by zero usually breaks its own constraint, which would hide it.
	undivided := slices.Clone(l.anyTest)
	for _, p := range probes {
		if p.divisor != nil {
			undivided.set(p.constraint, false)
		}
	}
	type division struct {
		constraint int32
		divisor    uint64
	}
	reported := map[division]bool{}
	for i, p := range probes {
		ways, pos := l.prover.ways(l.firstProbe+int32(i)), l.m.Constraints[p.constraint].Pos
		if p.divisor == nil {
			if minimal, never := l.prove(l.anyTest, ways...); never {
				f := newFinding(Vacuous, l.quote(p.constraint), "the condition "+l.m.Format(p.condition)+" never holds", pos)
				f.Because = l.reasons(minimal)
				l.add(f)
			}
			continue
		}
		key := division{p.constraint, fingerprint(p.divisor)}
		for _, q := range ways {
			if reported[key] {
				break
			}
			if result, _ := l.ask(q, undivided); result == satisfied {
				reported[key] = true
				l.add(l.zeroDivisor(p, l.example()))
			}
		}
	}
}

func (l *linter) zeroDivisor(p probe, row model.Row) Finding {
	message := "the divisor " + l.m.Format(p.divisor) + " is zero"
	if when := cellsOf(row, p.condition.Params()); len(when) > 0 {
		message += " when " + l.m.Describe(when)
	}
	return newFinding(DivisionByZero, l.quote(p.constraint), message+"; its comparison is then false, unless that is !=", l.m.Constraints[p.constraint].Pos)
}

// cellsOf returns a row's values for some parameters, in declared order.
func cellsOf(row model.Row, params []int) model.Tuple {
	tuple := make(model.Tuple, len(params))
	for i, p := range slices.Sorted(slices.Values(params)) {
		tuple[i] = model.Setting{Param: p, Value: int(row[p])}
	}
	return tuple
}
