package uvl

import (
	"maps"
	"slices"
	"strings"

	"github.com/covary/covary/internal/text"
	"github.com/covary/covary/lang/expr"
	"github.com/covary/covary/model"
)

// binder looks up the names of one constraint, for one choice of instances.
type binder struct {
	*reader
	module   *module
	pos      model.Pos
	choice   choice
	guarded  bool          // the choice has an instance that is not the first
	repeated []*feature    // those that the names lie at or under
	values   []*typedValue // read so far
	selects  bool          // something other than a typed feature's value was read
	visited  int           // nodes
}

// constrain adds the constraints of a module. One that names a repeated feature
// holds for its first instance as written, and for each further one that is selected.
func (r *reader) constrain(m *module) error {
	if m.feature == nil {
		r.Warn(m.pos, "%s has no effect, because %s.%s is not in the tree", m.path, m.alias, m.root.name)
		return nil
	}
	for _, c := range m.constraints {
		b := binder{reader: r, module: m, pos: m.src.Pos(c.Offset)}
		written := expr.OneLine(c.Span)
		for more := true; more; more = b.choice.next(b.repeated) {
			if err := b.state(&c.formula, written); err != nil {
				return err
			}
		}
	}
	return nil
}

func (b *binder) state(formula *expr.Node, written string) error {
	var guards []*model.Expr
	var copies []string
	for _, f := range b.repeated {
		if b.choice[f] > 0 {
			p := b.choice.instance(f).param
			guards, copies = append(guards, b.Selected(p)), append(copies, b.Model.Params[p].Name)
		}
	}
	if b.guarded = guards != nil; b.guarded {
		written += " (for " + strings.Join(copies, ", ") + ")"
		const overhead = 10 // a constraint takes the memory of several terms
		if err := b.expand(b.visited+overhead+len(written)/8, b.pos); err != nil {
			return err
		}
	}
	b.values, b.selects, b.visited = nil, false, 0
	e, err := b.condition(formula, holding|needed)
	if err != nil {
		return err
	}
	// A constraint on one value alone bounds that value; it does not ask for the feature.
	if only := slices.Compact(b.values); len(only) == 1 && !b.selects && only[0].optional {
		guards = append(guards, b.Selected(only[0].owner.param))
	}
	if guards != nil {
		e = b.Call(model.OpImplies, allOf(guards), e)
	}
	b.Model.Constraints = append(b.Model.Constraints, model.Constraint{Expr: e, Text: written, Pos: b.pos})
	return nil
}

// outcomes says which outcomes of a condition can help its constraint to hold.
type outcomes uint8

const (
	holding outcomes = 1 << iota
	failing
	needed // the constraint fails whenever the condition does
)

// ofArgument returns those for argument i of a logical operator.
func (o outcomes) ofArgument(n *expr.Node, i int) outcomes {
	switch {
	case n.Op == model.OpAnd:
		return o
	case n.Op == model.OpIff:
		return holding | failing
	case n.Op == model.OpNot, n.Op == model.OpImplies && i == 0:
		return o&holding<<1 | o&failing>>1
	}
	return o &^ needed
}

func (b *binder) condition(n *expr.Node, wanted outcomes) (*model.Expr, error) {
	b.visited++
	switch n.Op {
	case expr.Name, expr.Quoted:
		return b.flag(n)
	case model.OpNot:
		e, err := b.condition(&n.Args[0], wanted.ofArgument(n, 0))
		if err != nil {
			return nil, err
		}
		return b.Not(e), nil
	case model.OpAnd, model.OpOr, model.OpImplies, model.OpIff:
		args := make([]*model.Expr, 0, 4)
		for i := range n.Args {
			arg, err := b.condition(&n.Args[i], wanted.ofArgument(n, i))
			if err != nil {
				return nil, err
			}
			args = append(args, arg)
		}
		return b.Call(n.Op, args...), nil
	case model.OpEq, model.OpNe, model.OpLt, model.OpLe, model.OpGt, model.OpGe:
		return b.compare(n, wanted)
	}
	return nil, b.errorf(n, "expected a feature or a comparison, found a value")
}

// flag binds a name that stands as a condition.
func (b *binder) flag(n *expr.Node) (*model.Expr, error) {
	b.selects = true
	if truth, ok := b.truth(n); ok {
		return expr.Constant(truth), nil
	}
	in, attribute, err := b.reference(n)
	switch {
	case err != nil:
		return nil, err
	case attribute == nil:
		return b.Selected(in.param), nil
	}
	if attribute.Atom != nil && attribute.Atom.Op == expr.Name {
		if truth, ok := expr.Truth(attribute.Atom.Text); ok {
			return b.Call(model.OpAnd, b.Selected(in.param), expr.Constant(truth)), nil
		}
	}
	return nil, b.errorf(n, "%q is not true or false, so compare it with a value", n.Text)
}

// truth reads true and false, unless a feature has the name.
func (b *binder) truth(n *expr.Node) (truth, ok bool) {
	truth, ok = expr.Truth(n.Text)
	return truth, ok && n.Op == expr.Name && b.lookUp(n.Text) == nil
}

// reference resolves "Feature" or "Feature.attribute".
func (b *binder) reference(n *expr.Node) (*instance, *value, error) {
	if in := b.lookUp(n.Text); in != nil {
		return in, nil, nil
	}
	for dot := strings.LastIndexByte(n.Text, '.'); dot > 0; dot = strings.LastIndexByte(n.Text[:dot], '.') {
		in, key := b.lookUp(n.Text[:dot]), n.Text[dot+1:]
		switch {
		case in == nil:
			continue
		case in.attributes[key] != nil:
			return in, in.attributes[key], nil
		case b.attributes[key]:
			// As in sum, a feature that lacks an attribute of its siblings adds nothing.
			if !b.guarded {
				b.Warn(b.module.src.Pos(n.Offset), "%q has no attribute %q, which counts as 0", in.name, key)
			}
			return in, &value{Atom: &expr.Atom{Op: expr.Number, Text: "0"}}, nil
		}
		return nil, nil, b.noAttribute(n, key)
	}
	return nil, nil, b.Unknown(b.module.prefix+n.Text, b.module.src.Pos(n.Offset))
}

// lookUp returns the chosen instance of the feature with this name, or nil.
func (b *binder) lookUp(name string) *instance {
	f := b.features[b.module.prefix+name]
	if f == nil {
		return nil
	}
	return b.choose(f)
}

// choose returns the chosen instance of f, and notes which choices there are to make.
func (b *binder) choose(f *feature) *instance {
	for _, repeated := range f.repeats {
		if _, known := b.choice[repeated]; !known {
			if b.choice == nil {
				b.choice = choice{}
			}
			b.choice[repeated], b.repeated = 0, append(b.repeated, repeated)
		}
	}
	return b.choice.instance(f)
}

func (b *binder) noAttribute(n *expr.Node, key string) error {
	d := b.errorf(n, "no feature has the attribute %q", key)
	d.Hint = text.DidYouMean(key, slices.Sorted(maps.Keys(b.attributes)))
	return d
}

func (b *binder) errorf(n *expr.Node, format string, args ...any) *model.Diagnostic {
	return b.module.src.Errorf(n.Offset, format, args...)
}

func allOf(conditions []*model.Expr) *model.Expr {
	if len(conditions) == 1 {
		return conditions[0]
	}
	return model.Call(model.OpAnd, conditions...)
}
