package function

import (
	"go.starlark.net/starlark"

	"github.com/covary/covary/lang/expr"
	"github.com/covary/covary/model"
)

// absent stands for "does not apply" while a parameter still gains values, since that one must come last.
const absent = -1

// Evaluator gives the parameters of one model the values that functions return.
type Evaluator struct {
	program *Program
	model   *model.Model
	domains []domain // by parameter
}

// domain is a parameter's values as functions see them.
type domain struct {
	values   []starlark.Value
	position map[string]int // by text
	untyped  bool           // its kind follows from its values
	optional bool           // some combination gives it no value
}

// NewEvaluator returns an evaluator for m, whose parameters must all be declared.
func (p *Program) NewEvaluator(m *model.Model) *Evaluator {
	return &Evaluator{program: p, model: m, domains: make([]domain, len(m.Params))}
}

// domain catches up with the values that the reader has listed.
func (e *Evaluator) domain(p int) *domain {
	d, param := &e.domains[p], &e.model.Params[p]
	if d.position == nil {
		d.position = map[string]int{}
	}
	for v := len(d.values); v < len(param.Values); v++ {
		value := starlark.Value(starlark.String(param.Values[v].Text))
		switch {
		case param.Values[v].Role == model.NotApplicable:
			value = starlark.None
		case param.IsTruth(v):
			value = starlark.Bool(v == model.True)
		case param.Kind == model.Int:
			value = starlark.MakeInt64(param.Values[v].Int)
			d.position[value.String()] = v
		case d.untyped && number(param.Values[v].Text) != nil:
			value = number(param.Values[v].Text)
		}
		d.values, d.position[param.Values[v].Text] = append(d.values, value), v
	}
	return d
}

// Untyped says that an Enum was declared with no type: its numbers reach functions
// as numbers, and it becomes an Int or a Bool if its values allow.
func (e *Evaluator) Untyped(p int) { e.domains[p].untyped = true }

// Add returns the position of the value with this text, which it adds if need be.
func (e *Evaluator) Add(p int, value string) (int, error) {
	if v, ok := e.domain(p).position[value]; ok {
		return v, nil
	}
	param := &e.model.Params[p]
	if len(param.Values) >= model.MaxValues {
		return 0, model.Limitf(param.Pos, "%q has more than %d values; a result that needs no coverage can be a substitution", param.Name, model.MaxValues)
	}
	param.Values = append(param.Values, model.Value{Text: value})
	return len(param.Values) - 1, nil
}

// addResult is Add for what a function returned. It reports false for a result of the wrong type.
func (e *Evaluator) addResult(p int, result starlark.Value, written string) (v int, fits bool, err error) {
	d, param := e.domain(p), &e.model.Params[p]
	if _, isTruth := result.(starlark.Bool); isTruth && d.untyped && len(param.Values) == 0 {
		param.Values, d.values = model.BoolValues(), []starlark.Value{starlark.False, starlark.True}
		d.position["false"], d.position["true"] = model.False, model.True
	}
	if v, known := d.position[written]; known {
		return v, true, nil
	}
	n, whole := expr.Integer(written)
	if param.Kind == model.Bool || param.Kind == model.Int && (!whole || result.Type() != "int") {
		return 0, false, nil
	}
	if v, err = e.Add(p, written); err == nil && param.Kind == model.Int {
		param.Values[v].Int = n
	}
	if err == nil && d.untyped {
		d.values, d.position[written] = append(d.values, result), v
	}
	return v, true, err
}

// Finish settles the type of a parameter that has all its values.
func (e *Evaluator) Finish(p int) error {
	d, param := e.domain(p), &e.model.Params[p]
	if len(param.Values) == 0 {
		return model.Errorf(param.Pos, "%q has no value: its functions return none, whatever their arguments", param.Name)
	}
	if d.untyped {
		integers := true
		for v, value := range d.values {
			_, fits := expr.Integer(param.Values[v].Text)
			integers = integers && fits && value.Type() == "int"
		}
		switch {
		case integers:
			param.Kind = model.Int
			for v := range param.Values {
				param.Values[v].Int, _ = expr.Integer(param.Values[v].Text)
			}
		case len(d.values) == 2 && param.Values[model.True].Int == 1:
			param.Kind = model.Bool
		case len(d.values) > 2:
			param.Values[model.True].Int = 0 // it may have begun as a boolean
		}
	}
	if d.optional {
		return param.AllowInapplicable()
	}
	return nil
}

// Seal makes an Enum of each boolean that has gained a third value. Until then
// constraints may use it as a condition.
func Seal(m *model.Model) {
	for p := range m.Params {
		if param := &m.Params[p]; param.Kind == model.Bool && len(param.Values) > 2 {
			param.Kind, param.Written = model.Enum, nil
		}
	}
}
