package uvl

import (
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/covary/covary/internal/boundary"
	"github.com/covary/covary/lang/expr"
	"github.com/covary/covary/model"
)

// typedValue is the value of an Integer, Real or String feature: a parameter
// of its own, beside the boolean that says whether the feature is selected.
type typedValue struct {
	owner     *instance
	index     int // among all typed values
	param     int
	optional  bool       // its feature may be deselected
	listed    bool       // the model gives its values
	measured  bool       // some constraint reads its length
	numbers   []*big.Rat // its values, or their lengths
	texts     []string
	witnesses int            // how many of the last values need no coverage
	positions map[string]int // in texts
}

const absent = model.NotApplicableText

func (r *reader) declareValue(in *instance, always bool) (err error) {
	feature := r.Model.Params[in.param]
	param := model.Param{Name: feature.Name + ".value", Abstract: feature.Abstract, Pos: in.pos}
	if in.kind == integer {
		param.Kind = model.Int
	}
	v := &typedValue{owner: in, index: len(r.typed), optional: !always, positions: map[string]int{}}
	if v.param, err = r.AddParam(param); err != nil {
		return err
	}
	in.typed, r.typed = v, append(r.typed, v)
	list := in.attributes["values"]
	if v.listed = list != nil; !v.listed {
		return nil
	}
	if len(list.List) == 0 {
		return model.Errorf(in.pos, "the values of %q must be a list that is not empty, such as {values [1, 2]}", in.name)
	}
	if err := r.expand(len(list.List), in.pos); err != nil {
		return err
	}
	for _, item := range list.List {
		if err := v.list(item.Atom); err != nil {
			return err
		}
	}
	return nil
}

// list adds a value that the model gives.
func (v *typedValue) list(a *expr.Atom) error {
	in := v.owner
	if a == nil {
		return model.Errorf(in.pos, "the values of %q hold another list", in.name)
	}
	written := a.Text
	if in.kind == textual {
		if v.addText(written) {
			return nil
		}
		return model.Errorf(in.pos, "the value '%s' of %q is listed twice", written, in.name)
	}
	t, err := literal(a, in.pos)
	switch {
	case err != nil:
		return err
	case a.Op != expr.Number || in.kind == integer && !t.number.IsInt():
		return model.Errorf(in.pos, "%q is not a value for the %s feature %q", written, kindNames[in.kind], in.name)
	case !v.addNumber(t.number):
		return model.Errorf(in.pos, "the value %s of %q is listed twice", written, in.name)
	}
	return nil
}

// add reports whether the value is new.
func (v *typedValue) add(text string, number *big.Rat) bool {
	if _, repeated := v.positions[text]; repeated {
		return false
	}
	v.positions[text] = len(v.texts)
	v.texts, v.numbers = append(v.texts, text), append(v.numbers, number)
	return true
}

func (v *typedValue) addText(s string) bool { return v.add(s, lengthOf(s)) }

func (v *typedValue) addNumber(x *big.Rat) bool {
	if places, exact := x.FloatPrec(); exact {
		return v.add(x.FloatString(places), x)
	}
	return v.add(x.String(), x)
}

func lengthOf(s string) *big.Rat { return big.NewRat(int64(utf8.RuneCountInString(s)), 1) }

// chooseValues gives every typed feature its values.
func (r *reader) chooseValues() error {
	if r.typed == nil {
		return nil
	}
	variables := make([]boundary.Variable, len(r.typed))
	for i, v := range r.typed {
		variables[i] = boundary.Variable{Whole: v.owner.kind != decimal, Listed: v.numbers}
	}
	pools := r.pools()
	edges, err := r.edges(pools)
	if err != nil {
		return err
	}
	samples := boundary.Values(variables, edges)
	completed, err := r.witnesses(pools, samples)
	if err != nil {
		return err
	}
	for _, p := range pools {
		if err := r.fill(p, completed); err != nil {
			return err
		}
	}
	var partial []*instance
	for i, v := range r.typed {
		if !v.listed && v.owner.kind != textual {
			for _, x := range slices.Concat(samples[i].Values, completed[i].Witnesses) {
				v.addNumber(x)
			}
			v.witnesses = len(completed[i].Witnesses)
		}
		if !v.listed && completed[i].Incomplete && v.owner == v.owner.instances[0] {
			partial = append(partial, v.owner)
		}
		if err := r.publish(v); err != nil {
			return err
		}
	}
	if partial != nil {
		subject := strconv.Quote(partial[0].name)
		if len(partial) > 1 {
			subject += fmt.Sprintf(" and %d more", len(partial)-1)
		}
		r.Warn(partial[0].pos, "the values drawn for %s may miss cases that the constraints allow; list them with {values [...]}", subject)
	}
	return nil
}

// publish puts the values in the model.
func (r *reader) publish(v *typedValue) error {
	param := &r.Model.Params[v.param]
	param.Drawn = !v.listed
	for i, s := range v.texts {
		// These would read as an open cell, or as the feature being left out.
		if s == "" || strings.EqualFold(s, absent) || s == "*" {
			s = "'" + s + "'"
		}
		value := model.Value{Text: s}
		if i >= len(v.texts)-v.witnesses {
			value.Role = model.Witness
		}
		if param.Kind == model.Int {
			if n := v.numbers[i].Num(); !n.IsInt64() || n.Int64() == model.NaN {
				return model.Errorf(param.Pos, "the value %s of %q does not fit in 64 bits", s, v.owner.name)
			}
			value.Int = v.numbers[i].Num().Int64()
		}
		param.Values = append(param.Values, value)
	}
	if v.optional {
		r.Model.Constraints = append(r.Model.Constraints, model.Constraint{
			Expr:   model.Call(model.OpIff, r.Deselected(v.owner.param), model.Is(v.param, len(param.Values))),
			Text:   r.Model.Params[v.owner.param].Name + " has a value exactly when it is selected",
			Pos:    param.Pos,
			Origin: model.Implicit,
		})
		param.Values = append(param.Values, model.Value{Text: absent, Role: model.NotApplicable})
	}
	return nil
}
