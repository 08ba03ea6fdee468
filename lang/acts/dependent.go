package acts

import (
	"slices"
	"strings"

	"github.com/covary/covary/internal/text"
	"github.com/covary/covary/lang/expr"
	"github.com/covary/covary/lang/function"
	"github.com/covary/covary/model"
)

// dependents is what the file says of values that depend on other parameters.
type dependents struct {
	functions   *function.Program // nil if the file has none
	computed    []computed
	conditional map[int]text.Span // each parameter's condition
	columns     []text.Span       // the lines of [Substitution]

	evaluator *function.Evaluator
	tables    []*function.Table
}

// computed is a parameter with calls among its values.
type computed struct {
	param int
	typed bool
	items []item
}

func (b block) isFunctions() bool { return b.word == "Function" }

// program compiles the sections of Starlark. It returns nil for a file without
// functions, in which a value such as f(2) is only text.
func program(src *text.Source, blocks []block) (*function.Program, error) {
	if !slices.ContainsFunc(blocks, func(b block) bool { return b.isFunctions() || b.word == "Substitution" }) {
		return nil, nil
	}
	var parts []text.Span
	for _, b := range blocks {
		if b.isFunctions() && len(b.lines) > 0 {
			start := strings.LastIndexByte(src.Text[:b.lines[0].Offset], '\n') + 1
			parts = append(parts, text.Span{Text: src.Text[start:b.lines[len(b.lines)-1].End()], Offset: start})
		}
	}
	return function.Compile(src, parts)
}

func (r *reader) isCall(it item) bool {
	return r.functions != nil && !it.quoted && function.CallLength(it.Text) > 0
}

// declareComputed keeps a parameter's place until the others are known.
func (r *reader) declareComputed(p model.Param, typed bool, items []item) error {
	r.computed = append(r.computed, computed{len(r.Model.Params), typed, slices.Clone(items)})
	p.Values = model.BoolValues()
	return r.Declare(p)
}

// cutName splits "name : rest". The name may stand in backquotes.
func (r *reader) cutName(line text.Span, form string) (name, rest text.Span, err error) {
	from := 0
	if line.Text[0] == '`' {
		from = strings.IndexByte(line.Text[1:], '`') + 1
	}
	colon := strings.IndexByte(line.Text[from:], ':')
	if colon < 0 {
		return name, rest, r.hinted(line.Offset, form, "this line has no colon")
	}
	unquoted := item{Span: line.Slice(0, from+colon)}
	unquoted.strip('`', '`')
	return unquoted.Span, line.From(from + colon + 1), nil
}

func (r *reader) conditions(lines []text.Span) error {
	if r.conditional == nil {
		r.conditional = map[int]text.Span{}
	}
	for _, line := range lines {
		name, condition, err := r.cutName(line, `a parameter and when it applies are written as: cipher : protocol = "https"`)
		if err != nil {
			return err
		}
		p, err := r.Param(name)
		if err != nil {
			return err
		}
		if _, again := r.conditional[p]; again {
			return r.hinted(line.Offset, "join them with && or ||", "%q already has a condition", name.Text)
		}
		if r.structure.counts(p) {
			return r.hinted(line.Offset, "allow 0 of them, and say when in a constraint", "a child cannot have a condition")
		}
		r.conditional[p] = condition
	}
	return nil
}

func (r *reader) substitutions(lines []text.Span) error {
	r.columns = append(r.columns, lines...)
	return nil
}

// compute completes the lists of values, with the results of functions and with "does not apply".
func (r *reader) compute() error {
	m := r.Model
	if r.functions == nil && r.conditional == nil {
		return nil
	}
	block := function.Block{Fixed: make([][]int, len(m.Params)), Calls: make([][]*function.Call, len(m.Params))}
	if r.functions != nil {
		r.evaluator = r.functions.NewEvaluator(m)
	}
	for _, c := range r.computed {
		if err := r.listSources(c, block); err != nil {
			return err
		}
	}
	allowAbsence := func(p int) error {
		if _, ok := r.conditional[p]; ok {
			return m.Params[p].AllowInapplicable()
		}
		return nil
	}
	for p := range m.Params {
		if block.Calls[p] != nil {
			continue
		}
		if err := allowAbsence(p); err != nil {
			return err
		}
	}
	if r.computed == nil {
		return nil
	}
	var err error
	r.tables, err = r.evaluator.Tabulate(block, func(p int) error {
		param := &m.Params[p]
		if v := expr.Repeated(param, expr.Rules{}); v >= 0 && param.Kind == model.Enum {
			return model.Errorf(param.Pos, "%q gets the value %q twice (letter case does not count)", param.Name, param.Values[v].Text)
		}
		if err := r.evaluator.Finish(p); err != nil {
			return err
		}
		return allowAbsence(p)
	})
	return err
}

// listSources gives a computed parameter its fixed values, and reads its calls.
func (r *reader) listSources(c computed, block function.Block) error {
	p := &r.Model.Params[c.param]
	var fixed []item
	for _, it := range c.items {
		if !r.isCall(it) {
			fixed = append(fixed, it)
			continue
		}
		if it.base || it.invalid {
			return r.Source.Errorf(it.Offset, "a call cannot be a base choice or an invalid value")
		}
		call, err := r.functions.Parse(it.Span, r.Param)
		if err != nil {
			return err
		}
		block.Calls[c.param] = append(block.Calls[c.param], call)
	}
	if p.Kind == model.Bool {
		if fixed != nil {
			return r.hinted(fixed[0].Offset, "let the function return a list", "a computed boolean cannot have fixed values too")
		}
		return nil
	}
	if !c.typed && len(fixed) > 0 && slices.ContainsFunc(fixed, func(it item) bool { return strings.Contains(it.Text, "..") }) && infer(fixed) == model.Int {
		p.Kind = model.Int
	} else if !c.typed {
		r.evaluator.Untyped(c.param)
	}
	err := r.fillValues(p, fixed)
	for v := range p.Values {
		if p.Values[v].Role == model.Valid {
			block.Fixed[c.param] = append(block.Fixed[c.param], v)
		}
	}
	return err
}

// finishDependents adds the constraints that conditions and tables stand for, and reads the substitutions.
func (r *reader) finishDependents() error {
	if r.functions == nil && r.conditional == nil {
		return nil
	}
	m := r.Model
	applies := make([]*model.Expr, len(m.Params))
	for p := range m.Params {
		if written, ok := r.conditional[p]; ok {
			var err error
			if applies[p], err = r.condition(written); err != nil {
				return err
			}
			if slices.Contains(applies[p].Params(), p) {
				return r.Source.Errorf(written.Offset, "the condition of %q cannot depend on %[1]q itself", m.Params[p].Name)
			}
			r.requireCondition(p, applies[p], written)
		}
	}
	for _, t := range r.tables {
		m.Constraints = append(m.Constraints, t.Constraint(m, applies[t.Param]))
	}
	var facts []*model.Expr
	for _, c := range m.Constraints {
		facts = append(facts, c.Expr)
	}
	for _, t := range r.tables {
		known := facts
		if applies[t.Param] != nil {
			known = append(known, applies[t.Param])
		}
		if err := t.Failure(m, known); err != nil {
			return err
		}
	}
	function.Seal(m)
	return r.readColumns()
}

func (r *reader) requireCondition(p int, applies *model.Expr, written text.Span) {
	param, op := &r.Model.Params[p], model.OpIff
	if slices.ContainsFunc(r.computed, func(c computed) bool { return c.param == p }) {
		op = model.OpImplies // its table says the rest
	}
	e := model.Call(op, model.Not(applies), model.Is(p, param.Inapplicable()))
	r.Model.Constraints = append(r.Model.Constraints, model.Constraint{
		Expr: e, Text: param.Name + " applies when " + written.Text, Pos: r.Source.Pos(written.Offset), Origin: model.Implicit,
	})
}

// readColumns reads the lines of [Substitution], whose calls may refer to each other's columns.
func (r *reader) readColumns() (err error) {
	if r.columns == nil {
		return nil
	}
	names, written := make([]string, len(r.columns)), make([]text.Span, len(r.columns))
	for i, line := range r.columns {
		var name text.Span
		if name, written[i], err = r.cutName(line, "a substitution is written as: expected : total(price, qty)"); err != nil {
			return err
		}
		if r.Find(name.Text) >= 0 || slices.Contains(names, name.Text) {
			return r.Source.Errorf(line.Offset, "a substitution needs a name of its own, not %q", name.Text)
		}
		names[i] = name.Text
	}
	column := func(name text.Span) (int, error) {
		if i := slices.Index(names, name.Text); i >= 0 {
			return len(r.Model.Params) + i, nil
		}
		return r.Param(name)
	}
	calls := make([]*function.Call, len(names))
	for i := range calls {
		if calls[i], err = r.functions.Parse(written[i], column); err != nil {
			return err
		}
	}
	r.Model.Substitutions, err = r.evaluator.Substitutions(names, calls)
	return err
}
