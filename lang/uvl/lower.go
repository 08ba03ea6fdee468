package uvl

import (
	"cmp"
	"math/big"
	"slices"

	"github.com/covary/covary/internal/boundary"
	"github.com/covary/covary/internal/text"
	"github.com/covary/covary/lang/expr"
	"github.com/covary/covary/model"
)

// fraction is the exact number scale × over / under. Engines know only
// integers, so over and under are integer expressions; nil stands for 1.
type fraction struct {
	scale       *big.Rat
	over, under *model.Expr
}

// lowering turns one comparison of exact numbers into one of integers.
type lowering struct {
	*reader
	pos     model.Pos
	fixed   map[*typedValue]int // the value in hand of each Real and String feature
	defined []*model.Expr       // that no divisor is zero
	sizes   map[*model.Expr]int // written out as trees, which is how engines walk them
	err     error
}

// lower fills a comparison's slot. It is false where it reads the value of a
// deselected feature or divides by zero; != is always the negation of ==.
func (r *reader) lower(c *comparison) error {
	op := c.op
	if op == model.OpNe {
		op = model.OpEq
	}
	l := lowering{reader: r, pos: c.pos, fixed: map[*typedValue]int{}, sizes: map[*model.Expr]int{}}
	var e *model.Expr
	if c.left.isText() {
		e = l.sameText(c.left, c.right)
	} else {
		e = l.cases(op, c, c.values)
	}
	if c.op == model.OpNe {
		e = model.Not(e)
	}
	*c.slot = *e
	return l.err
}

// cases tries the values of Real and String features one by one, for only Integer features are numbers to the engines.
func (l *lowering) cases(op model.Op, c *comparison, open []*typedValue) *model.Expr {
	if len(open) == 0 {
		l.defined = nil
		clear(l.sizes)
		e := l.compare(op, l.fraction(c.left), l.fraction(c.right))
		e = l.all(append(l.defined, e)...)
		l.fail(l.expand(1+l.sizes[e], l.pos))
		return e
	}
	v := open[0]
	if v.owner.kind == integer {
		e := l.cases(op, c, open[1:])
		if v.optional {
			e = l.all(l.Selected(v.owner.param), e)
		}
		return e
	}
	var choices []*model.Expr
	for i := 0; i < len(v.numbers) && l.err == nil; i++ {
		l.fixed[v] = i
		if e := l.cases(op, c, open[1:]); e.Op != model.OpFalse {
			choices = append(choices, l.all(model.Is(v.param, i), e))
		}
	}
	return expr.AnyOf(choices)
}

func (l *lowering) sameText(a, b *term) *model.Expr {
	switch {
	case a.op == opLiteral && b.op == opLiteral:
		return l.all(slices.Concat(a.owners, b.owners, []*model.Expr{expr.Constant(a.text == b.text)})...)
	case a.op == opLiteral:
		return l.sameText(b, a)
	case b.op == opLiteral:
		i, ok := a.typed.positions[b.text]
		if !ok && b.owners == nil {
			d := model.Errorf(l.pos, "'%s' is not among the values listed for %q", b.text, a.typed.owner.name)
			d.Hint = text.DidYouMean(b.text, a.typed.texts)
			l.fail(d)
		}
		return l.all(slices.Concat(b.owners, []*model.Expr{expr.Constant(ok), model.Is(a.typed.param, i)})...)
	}
	l.fail(l.expand(3*len(a.typed.texts), l.pos))
	var choices []*model.Expr
	for i, s := range a.typed.texts {
		if j, ok := b.typed.positions[s]; ok {
			choices = append(choices, l.all(model.Is(a.typed.param, i), model.Is(b.typed.param, j)))
		}
	}
	return expr.AnyOf(choices)
}

func (l *lowering) fraction(t *term) fraction {
	switch t.op {
	case opConstant:
		return fraction{scale: t.number}
	case opWeighted:
		return fraction{scale: t.number, over: l.call(model.OpCount, t.owners...)}
	case opValue, opLength:
		if i, ok := l.fixed[t.typed]; ok {
			return fraction{scale: t.typed.numbers[i]}
		}
		return fraction{scale: big.NewRat(1, 1), over: model.ValueOf(t.typed.param)}
	case opFloor:
		return l.floor(l.fraction(t.args[0]))
	}
	a, b := l.fraction(t.args[0]), l.fraction(t.args[1])
	switch t.op {
	case model.OpSub:
		b.scale = new(big.Rat).Neg(b.scale)
		fallthrough
	case model.OpAdd:
		return l.add(a, b)
	case model.OpDiv:
		if b.scale.Sign() == 0 {
			l.defined = append(l.defined, expr.Constant(false))
			return b
		}
		if b.over != nil {
			l.defined = append(l.defined, l.call(model.OpNe, b.over, model.Number(0)))
		}
		b = fraction{new(big.Rat).Inv(b.scale), b.under, b.over}
	}
	return fraction{new(big.Rat).Mul(a.scale, b.scale), l.times(a.over, b.over), l.times(a.under, b.under)}
}

func (f fraction) isConstant() bool { return f.over == nil && f.under == nil }

func (l *lowering) add(a, b fraction) fraction {
	switch {
	case a.isConstant() && b.isConstant():
		return fraction{scale: new(big.Rat).Add(a.scale, b.scale)}
	case a.scale.Sign() == 0:
		return b
	case b.scale.Sign() == 0:
		return a
	}
	unit, x, y := l.align(a, b)
	return fraction{unit, l.call(model.OpAdd, x, y), l.times(a.under, b.under)}
}

// align writes a and b as x and y times a positive unit, over the product of their divisors.
func (l *lowering) align(a, b fraction) (unit *big.Rat, x, y *model.Expr) {
	p, q := new(big.Int).Mul(a.scale.Num(), b.scale.Denom()), new(big.Int).Mul(b.scale.Num(), a.scale.Denom())
	common := new(big.Int).GCD(nil, nil, p, q)
	if common.Sign() == 0 {
		common.SetInt64(1)
	}
	unit = new(big.Rat).SetFrac(common, new(big.Int).Mul(a.scale.Denom(), b.scale.Denom()))
	return unit, l.scaled(p.Quo(p, common), l.times(a.over, b.under)), l.scaled(q.Quo(q, common), l.times(b.over, a.under))
}

func (l *lowering) compare(op model.Op, a, b fraction) *model.Expr {
	if a.isConstant() && b.isConstant() {
		return expr.Constant(model.Compare(op, int64(a.scale.Cmp(b.scale)), 0))
	}
	_, x, y := l.align(a, b)
	under := l.times(a.under, b.under)
	if op == model.OpEq || under == nil || l.neverNegative(under) {
		return l.call(op, x, y)
	}
	// Multiplying by a negative divisor turns the comparison round.
	negative := l.call(model.OpLt, under, model.Number(0))
	return l.call(model.OpOr, l.all(negative, l.call(op, y, x)), l.all(l.call(model.OpNot, negative), l.call(op, x, y)))
}

func (l *lowering) floor(f fraction) fraction {
	switch {
	case f.isConstant():
		return fraction{scale: boundary.Floor(f.scale)}
	case f.under == nil && f.scale.IsInt():
		return f
	}
	n, d := l.scaled(f.scale.Num(), f.over), l.scaled(f.scale.Denom(), f.under)
	if !l.neverNegative(n) || !l.neverNegative(d) {
		// Division truncates, so first take off the remainder that has the divisor's sign.
		n = l.call(model.OpSub, n, l.call(model.OpMod, l.call(model.OpAdd, l.call(model.OpMod, n, d), d), d))
	}
	return fraction{scale: big.NewRat(1, 1), over: l.call(model.OpDiv, n, d)}
}

func (l *lowering) neverNegative(e *model.Expr) bool {
	lo, _, ok := l.Model.Range(e)
	return ok && lo >= 0
}

// scaled returns k × e.
func (l *lowering) scaled(k *big.Int, e *model.Expr) *model.Expr {
	if !k.IsInt64() {
		l.fail(model.Errorf(l.pos, "exact arithmetic in this constraint needs more than 64 bits; use smaller numbers or fewer decimals"))
	}
	switch n := k.Int64(); {
	case e == nil || n == 0:
		return model.Number(n)
	case n == 1:
		return e
	default:
		return l.call(model.OpMul, e, model.Number(n))
	}
}

func (l *lowering) times(a, b *model.Expr) *model.Expr {
	if a == nil || b == nil {
		return cmp.Or(a, b)
	}
	return l.call(model.OpMul, a, b)
}

// all is a conjunction without constants in it.
func (l *lowering) all(conditions ...*model.Expr) *model.Expr {
	conditions = slices.DeleteFunc(conditions, func(e *model.Expr) bool { return e.Op == model.OpTrue })
	switch {
	case slices.ContainsFunc(conditions, func(e *model.Expr) bool { return e.Op == model.OpFalse }):
		return expr.Constant(false)
	case len(conditions) == 0:
		return expr.Constant(true)
	case len(conditions) == 1:
		return conditions[0]
	}
	return l.call(model.OpAnd, conditions...)
}

// call applies an operator, unless the result would be too large to walk.
func (l *lowering) call(op model.Op, args ...*model.Expr) *model.Expr {
	size := len(args)
	for _, a := range args {
		size += l.sizes[a]
	}
	if size > model.MaxExpansion {
		l.fail(l.expand(size, l.pos))
	}
	if l.err != nil {
		return model.Number(0)
	}
	e := model.Call(op, args...)
	l.sizes[e] = size
	return e
}

func (l *lowering) fail(err error) { l.err = cmp.Or(l.err, err) }
