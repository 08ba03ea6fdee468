// Package featuretree builds the model of a product line for the readers of
// feature formats: boolean features, their groups, and the rules that the tree implies.
package featuretree

import (
	"slices"
	"strings"

	"github.com/covary/covary/internal/text"
	"github.com/covary/covary/model"
)

// Builder collects a model. Real models have a million literals, so it keeps
// one node for each and takes other nodes from slabs.
type Builder struct {
	Model    *model.Model
	index    map[string]int
	values   []model.Value // shared by all features
	literals []*model.Expr // deselected, then selected, for each parameter
	nodes    slab[model.Expr]
	args     slab[*model.Expr]
}

// New returns a Builder with room for about this many features and constraints.
func New(features, constraints int) *Builder {
	features = min(features, model.MaxParams)
	return &Builder{
		Model: &model.Model{
			Params:      make([]model.Param, 0, features),
			Constraints: make([]model.Constraint, 0, constraints),
		},
		index:    make(map[string]int, features),
		values:   model.BoolValues(),
		literals: make([]*model.Expr, 0, 2*features),
	}
}

// Add declares a boolean feature and returns its position.
func (b *Builder) Add(name string, abstract bool, pos model.Pos) (int, error) {
	return b.AddParam(model.Param{Name: name, Kind: model.Bool, Values: b.values, Abstract: abstract, Pos: pos})
}

// AddParam declares a parameter of any kind and returns its position.
func (b *Builder) AddParam(param model.Param) (int, error) {
	p := len(b.Model.Params)
	if p == model.MaxParams {
		return 0, model.Limitf(param.Pos, "the model has more than %d features; split it, or lower its cardinalities", model.MaxParams)
	}
	if strings.TrimSpace(param.Name) == "" {
		return 0, model.Errorf(param.Pos, "this feature has no name")
	}
	if first, taken := b.index[param.Name]; taken {
		return 0, model.Errorf(param.Pos, "the feature %q is already declared on line %d", param.Name, b.Model.Params[first].Pos.Line)
	}
	param.Name = strings.Clone(param.Name) // or it would keep the whole file in memory
	b.index[param.Name] = p
	b.Model.Params = append(b.Model.Params, param)
	pair := b.nodes.take(2)
	for v := range pair {
		pair[v] = model.Expr{Op: model.OpIs, Param: int32(p), Int: int64(v)}
		b.literals = append(b.literals, &pair[v])
	}
	return p, nil
}

// Find returns the position of the feature with this name.
func (b *Builder) Find(name string) (int, bool) {
	p, ok := b.index[name]
	return p, ok
}

// Unknown returns the fault of naming a feature that is not declared.
func (b *Builder) Unknown(name string, pos model.Pos) error {
	names := make([]string, len(b.Model.Params))
	for p := range names {
		names[p] = b.Model.Params[p].Name
	}
	return &model.Diagnostic{Pos: pos, Message: `no feature is named "` + name + `"`, Hint: text.DidYouMean(name, names)}
}

// Selected says that a feature is selected.
func (b *Builder) Selected(p int) *model.Expr { return b.literals[2*p+model.True] }

// Deselected says that a feature is not selected.
func (b *Builder) Deselected(p int) *model.Expr { return b.literals[2*p+model.False] }

// Not negates a condition, by its opposite literal where it is one.
func (b *Builder) Not(e *model.Expr) *model.Expr {
	if e.Op == model.OpIs && e == b.Selected(int(e.Param)) {
		return b.Deselected(int(e.Param))
	}
	return b.Call(model.OpNot, e)
}

// Call applies an operator to a copy of args.
func (b *Builder) Call(op model.Op, args ...*model.Expr) *model.Expr {
	e := &b.nodes.take(1)[0]
	e.Op, e.Args = op, b.args.take(len(args))
	copy(e.Args, args)
	return e
}

// Require adds a constraint.
func (b *Builder) Require(e *model.Expr, origin model.Origin, pos model.Pos) {
	b.Model.Constraints = append(b.Model.Constraints, model.Constraint{Expr: e, Pos: pos, Origin: origin})
}

// Warn adds a warning.
func (b *Builder) Warn(pos model.Pos, format string, args ...any) {
	b.Model.Warnings = append(b.Model.Warnings, *model.Errorf(pos, format, args...))
}

// Finish returns the model. Its slices have no spare room, which copies of it would share.
func (b *Builder) Finish() *model.Model {
	b.Model.Params, b.Model.Constraints = slices.Clip(b.Model.Params), slices.Clip(b.Model.Constraints)
	return b.Model
}

// slab hands out small slices of blocks that grow with the model.
type slab[T any] struct {
	free  []T
	block int
}

func (s *slab[T]) take(n int) []T {
	if n > len(s.free) {
		s.block = min(2*s.block+64, 1<<14)
		s.free = make([]T, max(n, s.block))
	}
	taken := s.free[:n:n]
	s.free = s.free[n:]
	return taken
}
