package uvl

import (
	"context"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/covary/covary/internal/boundary"
	"github.com/covary/covary/internal/witness"
	"github.com/covary/covary/model"
)

// translation puts the comparisons of typed features in the terms of package witness.
// The typed values come first among its variables; a String feature stands for its length.
type translation struct {
	vars        []witness.Variable
	comparisons []witness.Comparison
	sums        map[string]int // by key, the variables that stand for terms of attributes
}

// witnesses returns a variable for each typed value, with the values that its sample lacks.
func (r *reader) witnesses(pools []*pool, samples []boundary.Sample) ([]witness.Variable, error) {
	x := translation{sums: map[string]int{}}
	for i, v := range r.typed {
		x.vars = append(x.vars, witness.Variable{Whole: v.owner.kind != decimal, Closed: v.listed, Values: samples[i].Values, Pinned: samples[i].Own})
	}
	for _, p := range pools {
		for _, v := range p.members {
			if !v.measured || v.listed {
				continue
			}
			length := &x.vars[v.index]
			length.Values = boundary.Sorted(slices.Concat(length.Values, p.named.numbers))
			length.Pinned = boundary.Sorted(slices.Concat(length.Pinned, p.named.numbers))
			x.comparisons = append(x.comparisons, witness.Comparison{
				Op: model.OpGe, Left: variable(v.index), Right: x.term(constant(0)), Required: true, Pos: v.owner.pos,
			})
		}
	}
	for _, c := range r.comparisons {
		// Of texts, only lengths matter here: equal ones are equally long, and those of different lengths differ.
		isText := c.left.isText()
		if c.values == nil || isText && slices.ContainsFunc(c.values, func(v *typedValue) bool { return !v.measured }) {
			continue
		}
		x.comparisons = append(x.comparisons, witness.Comparison{
			Op: c.op, Left: x.term(c.left), Right: x.term(c.right), Pos: c.pos,
			Required: c.binding && !isText, Holds: c.wanted&holding != 0, Fails: c.wanted&failing != 0,
		})
	}
	err := witness.Complete(context.Background(), x.vars, x.comparisons)
	return x.vars, err
}

func variable(v int) *witness.Term { return &witness.Term{Op: model.OpParam, Var: v} }

func (x *translation) term(t *term) *witness.Term {
	switch t.op {
	case opConstant:
		return &witness.Term{Op: model.OpInt, Number: t.number}
	case opLiteral:
		return &witness.Term{Op: model.OpInt, Number: lengthOf(t.text)}
	case opValue, opLength, opText:
		return variable(t.typed.index)
	}
	if !t.readsValue && t.hasAttributes() {
		return x.sum(t)
	} else if t.op == opFloor {
		return &witness.Term{Op: witness.OpFloor, Args: []*witness.Term{x.term(t.args[0])}}
	}
	return &witness.Term{Op: t.op, Args: []*witness.Term{x.term(t.args[0]), x.term(t.args[1])}}
}

// sum makes a term of constants and attributes a variable, with each value that some selection gives it.
func (x *translation) sum(t *term) *witness.Term {
	var key strings.Builder
	t.writeKey(&key)
	if v, known := x.sums[key.String()]; known {
		return variable(v)
	}
	list := func() (values []*big.Rat) {
		for _, f := range (&expansion{exact: true}).forms(t) {
			value, _ := f.over.Value()
			values = append(values, value)
		}
		return values
	}
	x.sums[key.String()], x.vars = len(x.vars), append(x.vars, witness.Variable{Closed: true, List: list})
	return variable(len(x.vars) - 1)
}

func (t *term) hasAttributes() bool {
	return t != nil && (t.op == opWeighted || t.args[0].hasAttributes() || t.args[1].hasAttributes())
}

// writeKey writes what is the same for equal terms only.
func (t *term) writeKey(key *strings.Builder) {
	fmt.Fprint(key, "(", t.op, t.number)
	for _, owner := range t.owners {
		fmt.Fprint(key, " ", owner.Param)
	}
	for _, a := range t.args {
		if a != nil {
			a.writeKey(key)
		}
	}
	key.WriteString(")")
}
