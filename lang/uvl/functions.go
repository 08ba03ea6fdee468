package uvl

import (
	"math/big"
	"slices"
	"strings"

	"github.com/covary/covary/internal/text"
	"github.com/covary/covary/lang/expr"
	"github.com/covary/covary/model"
)

func (b *binder) function(n *expr.Node) (*term, error) {
	name, names := strings.ToLower(n.Text), []string{"sum", "avg", "len", "floor", "ceil"}
	switch {
	case !slices.Contains(names, name):
		d := b.errorf(n, "unknown function %q", n.Text)
		d.Hint = text.DidYouMean(n.Text, names)
		return nil, d
	case len(n.Args) == 0:
		return nil, b.errorf(n, "%s needs an argument", name)
	case name == "sum" || name == "avg":
		sum, count, err := b.aggregate(n)
		if err != nil || name == "sum" {
			return sum, err
		}
		return apply(model.OpDiv, sum, count), nil
	case len(n.Args) > 1:
		return nil, b.errorf(n, "%s takes one argument", name)
	case name == "len":
		return b.length(&n.Args[0])
	}
	t, err := b.number(&n.Args[0])
	switch {
	case err != nil:
		return nil, err
	case name == "ceil":
		return negated(floor(negated(t))), nil
	}
	return floor(t), nil
}

func floor(t *term) *term {
	return &term{op: opFloor, args: [2]*term{t}, readsValue: t.readsValue, factors: t.factors + 1}
}

func (b *binder) length(n *expr.Node) (*term, error) {
	t, err := b.operand(n)
	switch {
	case err != nil:
		return nil, err
	case !t.isText():
		return nil, b.errorf(n, "len takes text, and this is a number")
	case t.op == opText:
		t.typed.measured = true
		return &term{op: opLength, typed: t.typed, readsValue: true}, nil
	}
	length := &term{op: opConstant, number: lengthOf(t.text), owners: t.owners}
	if t.owners != nil {
		length.op = opWeighted
	}
	return length, nil
}

// aggregate binds the arguments of sum or avg: an attribute, with or without
// the feature whose subtree it is limited to, or else a list of numbers.
func (b *binder) aggregate(n *expr.Node) (sum, count *term, err error) {
	key, root := b.attributeAndRoot(n.Args)
	if key == nil {
		terms, err := b.numbers(n.Args)
		if last := &n.Args[len(n.Args)-1]; err != nil && last.Op == expr.Name && b.lookUp(last.Text) == nil {
			err = b.noAttribute(last, last.Text)
		}
		if err != nil {
			return nil, nil, err
		}
		return total(terms), constant(len(terms)), nil
	}
	top := b.top
	if root != nil {
		if top = b.lookUp(root.Text); top == nil {
			return nil, nil, b.Unknown(b.module.prefix+root.Text, b.module.src.Pos(root.Offset))
		}
	} else if b.module.importer != nil {
		top = b.choose(b.module.feature)
	}
	return b.addUp(top, key)
}

func isName(n *expr.Node) bool { return n.Op == expr.Name || n.Op == expr.Quoted }

// attributeAndRoot takes the two in either order, for files have both.
func (b *binder) attributeAndRoot(args []expr.Node) (key, root *expr.Node) {
	isKey := func(n *expr.Node) bool { return isName(n) && b.attributes[n.Text] }
	switch {
	case len(args) == 1 && isKey(&args[0]):
		return &args[0], nil
	case len(args) == 2 && isName(&args[0]) && isKey(&args[1]):
		return &args[1], &args[0]
	case len(args) == 2 && isName(&args[1]) && isKey(&args[0]):
		return &args[0], &args[1]
	}
	return nil, nil
}

// addUp sums an attribute over the selected features at and under top, and counts those that have it.
func (b *binder) addUp(top *instance, key *expr.Node) (sum, count *term, err error) {
	b.selects = true
	count = &term{op: opWeighted, number: big.NewRat(1, 1)}
	var terms []*term
	byWeight := map[string]*term{}
	visited := 0
	top.walk(func(in *instance) {
		v := in.attributes[key.Text]
		if visited++; v == nil || err != nil {
			return
		}
		var t *term
		if t, err = b.attribute(in, v, key); err != nil {
			return
		}
		if t.isText() {
			err = b.errorf(key, "cannot add up %q: it is text for %q, on line %d", key.Text, in.name, in.pos.Line)
			return
		}
		count.owners = append(count.owners, t.owners...)
		if same := byWeight[t.number.String()]; same != nil {
			same.owners = append(same.owners, t.owners...)
		} else {
			byWeight[t.number.String()], terms = t, append(terms, t)
		}
	})
	if err == nil {
		err = b.expand(len(count.owners)+visited/16, b.pos)
	}
	return total(terms), count, err
}
