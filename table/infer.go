package table

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/covary/covary/internal/text"
	"github.com/covary/covary/model"
)

// InferOptions says what the data cannot.
type InferOptions struct {
	Ignore  []string      // columns that are no parameter
	Classes []model.Param // for the columns of these names
}

const noHeaderHint = "if the first row is a test, give --no-header"

// Infer reads the remaining rows, and makes a model in which each column is a
// parameter with the values that occur in it. Cells in no class are Unknown.
func (r *Reader) Infer(ctx context.Context, opts InferOptions) (*Bound, *Sheet, error) {
	sheet := r.Record()
	for {
		if _, err := r.Next(); err == io.EOF {
			break
		} else if err := cmp.Or(err, ctx.Err()); err != nil {
			return nil, nil, err
		}
	}
	b := &Bound{Model: &model.Model{}, Places: sheet.places, Notes: r.Notes, header: r.HeaderPos}
	columns, err := b.declare(sheet, opts)
	if err != nil {
		return nil, nil, err
	}
	if len(columns) == 0 {
		return nil, nil, model.Errorf(r.HeaderPos, "there is no model, and no value to make one from")
	}
	if len(columns) > 1 && !slices.ContainsFunc(columns, func(c *sheetColumn) bool { return !slices.Contains(c.texts, c.name) }) {
		b.Notes = append(b.Notes, model.Diagnostic{Pos: r.HeaderPos, Message: "every column's name is also one of its values", Hint: noHeaderHint})
	}
	b.fill(columns)
	return b, sheet, nil
}

// declare adds the parameters, and returns the column of each.
func (b *Bound) declare(sheet *Sheet, opts InferOptions) ([]*sheetColumn, error) {
	names, known := make([]string, len(sheet.columns)), newSpellings(len(sheet.columns))
	for i, c := range sheet.columns {
		names[i] = strings.TrimSpace(c.name)
		if _, twice := known.exact[names[i]]; twice && names[i] != "" {
			return nil, &model.Diagnostic{Pos: b.header, Message: fmt.Sprintf("two columns are named %q", names[i]), Hint: noHeaderHint}
		}
		known.add(names[i], i)
	}
	ignored, classes := make([]bool, len(names)), make([]*model.Param, len(names))
	for n, name := range slices.Concat(Suite{Model: &model.Model{Params: opts.Classes}}.names(), opts.Ignore) {
		i, ok := known.find(name)
		switch {
		case !ok:
			return nil, &model.Diagnostic{Pos: b.header, Message: fmt.Sprintf("there is no column %q", name), Hint: text.DidYouMean(name, names)}
		case n >= len(opts.Classes):
			ignored[i] = true
		case classes[i] != nil:
			return nil, model.Errorf(opts.Classes[n].Pos, "%s already has classes", name)
		default:
			classes[i] = &opts.Classes[n]
		}
	}
	var columns []*sheetColumn
	var left []string
	for i, c := range sheet.columns {
		var p model.Param
		switch empty := !slices.ContainsFunc(c.texts, func(cell string) bool { return !IsFree(cell) }); {
		case names[i] == "" && empty:
			continue
		case ignored[i], names[i] == "", empty && classes[i] == nil:
			left = append(left, cmp.Or(names[i], fmt.Sprint("column ", i+1)))
			continue
		case classes[i] != nil:
			p = *classes[i]
		default:
			p = b.domain(c)
		}
		if p.Name, p.Pos = names[i], b.header; len(p.Values) > model.MaxValues {
			return nil, model.Limitf(b.header, "%s has more than %d values; leave it out with --ignore, or give it --classes", p.Name, model.MaxValues)
		}
		b.Model.Params, columns = append(b.Model.Params, p), append(columns, c)
	}
	if left != nil {
		b.Notes = append(b.Notes, *model.Errorf(b.header, "ignored by request, or for want of a name or a value: %s", some(left)))
	}
	return columns, nil
}

// domain returns a parameter with the column's values, in an order that does not depend on the rows'.
func (b *Bound) domain(c *sheetColumn) model.Param {
	var texts []string
	spelt, merged := map[string]string{}, false
	for _, cell := range c.texts {
		cell = strings.TrimSpace(cell)
		switch first, met := spelt[text.Fold(cell)]; {
		case IsFree(cell):
		case !met:
			spelt[text.Fold(cell)], texts = cell, append(texts, cell)
		case first != cell && !merged:
			merged = true
			b.Notes = append(b.Notes, model.Diagnostic{
				Pos: b.header, Message: fmt.Sprintf("%q and %q are taken for one value of %s", first, cell, c.name), Hint: "a model can keep them apart",
			})
		}
	}
	if len(texts) == 2 && spelt["true"] != "" && spelt["false"] != "" {
		return model.Param{Kind: model.Bool, Values: model.BoolValues()}
	}
	const many = 20
	if len(texts) >= many && len(texts) == len(c.codes) {
		b.Notes = append(b.Notes, model.Diagnostic{
			Pos: b.header, Message: c.name + " has another value in every row", Hint: "leave a label out with --ignore, and give a quantity --classes",
		})
	}
	p := model.Param{Values: make([]model.Value, len(texts))}
	if kindOf(texts) == model.Int {
		p.Kind = model.Int
	}
	for v, cell := range texts {
		if p.Values[v].Text = cell; p.Kind == model.Int {
			p.Values[v].Int, _ = plainInteger(cell)
		}
	}
	slices.SortFunc(p.Values, func(a, b model.Value) int { return cmp.Or(cmp.Compare(a.Int, b.Int), strings.Compare(a.Text, b.Text)) })
	return p
}

// fill makes the rows.
func (b *Bound) fill(columns []*sheetColumn) {
	matcher, store := NewMatcher(b.Model), make(model.Row, len(b.Places)*len(columns))
	b.Rows = make([]model.Row, len(b.Places))
	for r := range b.Rows {
		b.Rows[r] = store[r*len(columns):][:len(columns):len(columns)]
	}
	for p, c := range columns {
		values := model.FreeRow(len(c.texts))
		for code, cell := range c.texts {
			if v, ok := matcher.Value(p, cell); ok {
				values[code] = uint16(v)
			}
		}
		for r, code := range c.codes {
			if store[r*len(columns)+p] = values[code]; values[code] == model.Free && !IsFree(c.texts[code]) {
				b.Unknown = append(b.Unknown, UnknownCell{Row: r, Param: p, Text: c.texts[code]})
			}
		}
	}
	slices.SortStableFunc(b.Unknown, func(a, b UnknownCell) int { return a.Row - b.Row })
}

// Statement returns a line above the header as it was typed, without the quotes and
// empty cells that a spreadsheet adds. It is empty for a comment.
func (l Line) Statement() string {
	line := strings.TrimSpace(strings.TrimRight(l.Text, ",;\t "))
	if inner, quoted := strings.CutPrefix(line, `"`); quoted && strings.HasSuffix(inner, `"`) {
		if inner = inner[:len(inner)-1]; !strings.Contains(strings.ReplaceAll(inner, `""`, ""), `"`) {
			line = strings.TrimSpace(strings.ReplaceAll(inner, `""`, `"`))
		}
	}
	if strings.HasPrefix(line, "#") {
		return ""
	}
	return line
}
