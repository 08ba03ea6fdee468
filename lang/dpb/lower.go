package dpb

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/covary/covary/internal/text"
	"github.com/covary/covary/lang/expr"
	"github.com/covary/covary/lang/function"
	"github.com/covary/covary/model"
)

// partitionColumn names the parameter that a file with several partitions gains.
const partitionColumn = "partition"

type reader struct {
	*expr.Scope
	outline
	program   *function.Program
	evaluator *function.Evaluator
	factors   []int    // by parameter: the position of its line in a block
	filled    []int    // likewise for the substitutions
	names     []string // of the substitutions
}

// product is a block with its values looked up.
type product struct {
	function.Block
	tables []*function.Table
}

func lower(src *text.Source, o outline, program *function.Program) (*model.Model, error) {
	m := &model.Model{Name: o.head[0].Text}
	r := &reader{Scope: expr.NewScope(src, m, expr.Rules{ExactValues: true}), outline: o, program: program}
	if err := cmp.Or(r.declareFactors(), r.declarePartitions()); err != nil {
		return nil, err
	}
	r.evaluator = program.NewEvaluator(m)
	for p := range r.factors {
		m.Params[p].Values = nil
		r.evaluator.Untyped(p)
	}
	products := make([]product, len(o.blocks))
	for i, b := range o.blocks {
		var err error
		if products[i], err = r.product(b); err != nil {
			return nil, err
		}
	}
	for p := range r.factors {
		if err := r.evaluator.Finish(p); err != nil {
			return nil, err
		}
	}
	function.Seal(m)
	if err := r.constrain(products); err != nil {
		return nil, err
	}
	return m, r.substitutions()
}

func (r *reader) declareFactors() error {
	seen := map[string]bool{}
	for i, line := range r.head[1:] {
		name, first := strings.TrimPrefix(line.Text, "$"), r.blocks[0].lines[i]
		if seen[name] {
			return r.Source.Errorf(line.Offset, "two factors are named %q", name)
		}
		seen[name] = true
		for _, b := range r.blocks {
			if other := b.lines[i]; (isSubstitution(first) || isSubstitution(other)) && other.Text != first.Text {
				return r.Source.Errorf(other.Offset, "%q is filled by a substitution, so every block must have the same line for it", name)
			}
		}
		if isSubstitution(first) {
			r.filled, r.names = append(r.filled, i), append(r.names, name)
			continue
		}
		// The values are a stand-in until the blocks are read.
		if err := r.Declare(model.Param{Name: name, Values: model.BoolValues(), Pos: r.Source.Pos(line.Offset)}); err != nil {
			return err
		}
		r.factors = append(r.factors, i)
	}
	return nil
}

// declarePartitions names each partition by the word that follows its # at once, or else by its number.
func (r *reader) declarePartitions() error {
	partitions := r.partitions()
	if len(partitions) == 1 {
		return nil
	}
	p := model.Param{Name: partitionColumn, Partition: true, Pos: r.Source.Pos(r.blocks[partitions[1][0]].mark.Offset)}
	if r.Find(p.Name) >= 0 || slices.Contains(r.names, p.Name) {
		return model.Errorf(p.Pos, "several partitions need the column %q, so no factor can have that name", p.Name)
	}
	for i, blocks := range partitions {
		label := r.blocks[blocks[0]].mark.Text[1:] + " "
		p.Values = append(p.Values, model.Value{Text: cmp.Or(label[:strings.IndexFunc(label, unicode.IsSpace)], strconv.Itoa(i+1))})
	}
	if v := expr.Repeated(&p, r.Rules); v >= 0 {
		return r.Source.Errorf(r.blocks[partitions[v][0]].mark.Offset, "two partitions are named %q", p.Values[v].Text)
	}
	return r.Declare(p)
}

// argument looks up $name.
func (r *reader) argument(name text.Span) (int, error) {
	if !strings.HasPrefix(name.Text, "$") {
		return 0, r.Source.Errorf(name.Offset, "expected $factor, a number or text in quotes, found %q", name.Text)
	}
	if name = name.From(1); slices.Contains(r.names, name.Text) || name.Text == partitionColumn && r.Find(name.Text) >= len(r.factors) {
		return 0, r.Source.Errorf(name.Offset, "%q has no value yet when this function is called", name.Text)
	}
	return r.Param(name)
}

func (r *reader) product(b block) (pr product, err error) {
	n := len(r.Model.Params)
	pr.Fixed, pr.Calls = make([][]int, n), make([][]*function.Call, n)
	for p, line := range r.factors {
		entries, err := words(r.Source, b.lines[line])
		if err != nil {
			return pr, err
		}
		for _, word := range entries {
			if err := r.addEntry(pr.Block, p, word); err != nil {
				return pr, err
			}
		}
		slices.Sort(pr.Fixed[p])
		pr.Fixed[p] = slices.Compact(pr.Fixed[p])
	}
	pr.tables, err = r.evaluator.Tabulate(pr.Block, nil)
	return pr, err
}

// addEntry takes a word for a call if the file has functions, or if it mentions a factor.
func (r *reader) addEntry(b function.Block, p int, word text.Span) error {
	if isSubstitution(word) {
		return r.Source.Errorf(word.Offset, "a substitution must be alone on its line")
	}
	if function.CallLength(word.Text) > 0 && (r.code != nil || strings.Contains(word.Text, "$")) {
		call, err := r.program.Parse(word, r.argument)
		b.Calls[p] = append(b.Calls[p], call)
		return err
	}
	value := word.Text
	if value[0] == '"' && value[len(value)-1] == '"' {
		value = value[1 : len(value)-1]
	}
	v, err := r.evaluator.Add(p, value)
	b.Fixed[p] = append(b.Fixed[p], v)
	return err
}

// constrain says that a row lies in some block of its partition.
func (r *reader) constrain(products []product) error {
	m, partitions := r.Model, r.partitions()
	for i, blocks := range partitions {
		var choices []*model.Expr
		for _, b := range blocks {
			inside, err := r.inside(products[b])
			if err != nil {
				return err
			}
			choices = append(choices, inside)
		}
		e, mark := expr.AnyOf(choices), r.blocks[blocks[0]].mark
		if len(choices) == 1 && len(e.Args) == 0 {
			continue
		}
		if len(partitions) > 1 {
			e = model.Call(model.OpImplies, model.Is(len(r.factors), i), e)
		}
		m.Constraints = append(m.Constraints, model.Constraint{Expr: e, Text: "a row lies in a block of " + mark.Text, Pos: r.Source.Pos(mark.Offset)})
	}
	return nil
}

func (r *reader) inside(pr product) (*model.Expr, error) {
	var conditions []*model.Expr
	for p := range r.factors {
		if pr.Calls[p] == nil && len(pr.Fixed[p]) < len(r.Model.Params[p].Values) {
			conditions = append(conditions, function.Among(r.Model, p, pr.Fixed[p]))
		}
	}
	for _, t := range pr.tables {
		if err := t.Failure(r.Model, conditions); err != nil {
			return nil, err
		}
		conditions = append(conditions, t.Condition(r.Model))
	}
	if conditions == nil {
		return expr.Constant(true), nil
	}
	return model.Call(model.OpAnd, conditions...), nil
}

func (r *reader) substitutions() (err error) {
	if r.filled == nil {
		return nil
	}
	column := func(name text.Span) (int, error) {
		if i := slices.Index(r.names, strings.TrimPrefix(name.Text, "$")); i >= 0 {
			return len(r.Model.Params) + i, nil
		}
		return r.argument(name)
	}
	calls := make([]*function.Call, len(r.filled))
	for i, line := range r.filled {
		if calls[i], err = r.program.Parse(r.blocks[0].lines[line].From(1), column); err != nil {
			return err
		}
	}
	r.Model.Substitutions, err = r.evaluator.Substitutions(r.names, calls)
	return err
}
