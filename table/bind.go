package table

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/covary/covary/internal/text"
	"github.com/covary/covary/model"
)

// Bound is a suite as it was read.
type Bound struct {
	Suite              // Extra holds the named columns that are no parameter
	Places []model.Pos // of each row
	Absent []int       // parameters that have no column; their cells are Free
	// Unknown lists the cells that are no value of their parameter, and were left Free.
	Unknown []UnknownCell
	Notes   []model.Diagnostic // on lines that were passed over; see also Warnings

	header model.Pos
}

// UnknownCell is a cell that is no value of its parameter.
type UnknownCell = model.UnknownCell

// BindOptions says how strictly to bind.
type BindOptions struct {
	KeepUnknown bool // an unknown value is listed, not an error
}

// Load reads the suite in a file or folder as rows of m.
func Load(ctx context.Context, path string, m *model.Model, opts BindOptions) (*Bound, error) {
	r, err := Open(path, ReadOptions{Model: m})
	if err != nil {
		return nil, err
	}
	defer r.Close()
	return r.Bind(ctx, opts)
}

// Read reads the suite in a stream as rows of m. The name appears in messages.
func Read(ctx context.Context, name string, stream io.Reader, m *model.Model, opts BindOptions) (*Bound, error) {
	r, err := NewReader(name, stream, ReadOptions{Model: m})
	if err != nil {
		return nil, err
	}
	defer r.Close()
	return r.Bind(ctx, opts)
}

// Bind reads the remaining rows as rows of the reader's model, matching columns by name.
func (r *Reader) Bind(ctx context.Context, opts BindOptions) (*Bound, error) {
	m := r.opts.Model
	if m == nil {
		return nil, errors.New("table: Bind needs ReadOptions.Model")
	}
	b := binder{Reader: r, BindOptions: opts, bound: &Bound{Model: m, header: r.HeaderPos}, taken: make([]bool, len(m.Params)), named: map[string]bool{}}
	if err := b.addColumns(); err != nil {
		return nil, err
	}
	blank := model.FreeRow(len(m.Params))
	var store model.Row // rows share large allocations
	for {
		cells, err := r.Next()
		if err == io.EOF {
			return b.finish(), nil
		}
		if err = cmp.Or(err, ctx.Err(), b.addColumns()); err != nil {
			return nil, err
		}
		if len(store)+len(blank) > cap(store) {
			store = make(model.Row, 0, max(len(blank), min(2*cap(store), 1<<21)))
		}
		store = append(store, blank...)
		if err := b.addRow(slices.Clip(store[len(store)-len(blank):]), cells); err != nil {
			return nil, err
		}
	}
}

// perText is the bytes that a text in a growing list takes beside its own.
const perText = 50

type binder struct {
	*Reader
	BindOptions
	bound   *Bound
	targets []target        // of each column
	taken   []bool          // by parameter
	named   map[string]bool // the columns
}

// target is where a column goes: to a parameter, to an extra column or, if both are -1, nowhere.
type target struct {
	param, extra int32
	boolean      bool
	spelt        map[string]uint16 // the cells met so far
}

// addColumns finds the targets of the columns that are new.
func (b *binder) addColumns() error {
	added := b.Header[len(b.targets):]
	if len(added) == 0 {
		return nil
	}
	for _, name := range added {
		b.named[name] = true
	}
	for _, name := range added {
		t := target{param: -1, extra: -1}
		p, ok := b.matcher.Param(name)
		params := b.bound.Model.Params
		// A column "result" is not the parameter "Result" when that has one of its own.
		if ok && name != params[p].Name && b.named[params[p].Name] {
			ok = false
		}
		switch {
		case ok && b.taken[p]:
			return model.Errorf(b.HeaderPos, "two columns are named %q", params[p].Name)
		case ok:
			b.taken[p], t.param, t.boolean = true, int32(p), params[p].Kind == model.Bool
		case strings.TrimSpace(name) != "":
			t.extra = int32(len(b.bound.Extra))
			b.bound.Extra = append(b.bound.Extra, Column{strings.TrimSpace(name), make([]string, len(b.bound.Rows))})
			if err := b.hold(perText * len(b.bound.Rows)); err != nil {
				return err
			}
		}
		b.targets = append(b.targets, t)
	}
	if slices.ContainsFunc(b.targets, func(t target) bool { return t.param >= 0 }) {
		return nil
	}
	return &model.Diagnostic{
		Pos: b.HeaderPos, Message: "no column is named after a parameter of the model",
		Hint: "the first row must name the columns, such as " + b.bound.Model.Params[0].Name,
	}
}

func (b *binder) addRow(row model.Row, cells []string) error {
	targets, kept := b.targets[:len(cells)], 0
	for column, cell := range cells {
		switch t := &targets[column]; {
		case t.boolean && cell == "false":
			row[t.param] = model.False
		case t.boolean && cell == "true":
			row[t.param] = model.True
		case t.param >= 0:
			value, known := t.spelt[cell]
			if !known {
				var err error
				if value, err = b.learn(t, cell, column); err != nil {
					return err
				}
			}
			row[t.param] = value
		case t.extra >= 0:
			extra := &b.bound.Extra[t.extra]
			extra.Cells = append(extra.Cells, strings.Clone(cell))
			kept += perText + len(cell)
		}
	}
	b.bound.Rows, b.bound.Places = append(b.bound.Rows, row), append(b.bound.Places, b.Pos())
	return b.hold(kept)
}

func (b *binder) learn(t *target, cell string, column int) (uint16, error) {
	p := int(t.param)
	value, ok := b.matcher.Value(p, cell)
	switch {
	case ok:
	case IsFree(cell), isOpen(&b.bound.Model.Params[p], strings.TrimSpace(cell)):
		value = model.Free
	case b.KeepUnknown:
		b.bound.Unknown = append(b.bound.Unknown, UnknownCell{Row: len(b.bound.Rows), Param: p, Text: strings.Clone(cell)})
		return model.Free, b.hold(3*perText + len(cell))
	default:
		return 0, b.Place(b.matcher.UnknownValue(b.Pos(), p, cell), column)
	}
	if t.spelt == nil {
		t.spelt = map[string]uint16{}
	}
	if len(t.spelt) < 2*model.MaxValues { // raw numbers in classes may all differ
		t.spelt[strings.Clone(cell)] = uint16(value)
	}
	return uint16(value), nil
}

// IsFree reports whether a cell is * or empty.
func IsFree(cell string) bool {
	cell = strings.TrimSpace(cell)
	return cell == "" || cell == "*"
}

func (b *binder) finish() *Bound {
	for p, taken := range b.taken {
		if !taken && len(b.Header) > 0 {
			b.bound.Absent = append(b.bound.Absent, p)
		}
	}
	b.bound.Notes = b.Notes
	return b.bound
}

// Warnings returns Notes, then a line on the extra columns other than the expected
// ones, and one on the parameters that have no column, abstract and output ones aside.
func (b *Bound) Warnings(expected ...string) []model.Diagnostic {
	var ignored, absent []string
	expected = slices.Concat(expected, b.Model.Substitutions.Columns())
	for _, column := range b.Extra {
		if !slices.ContainsFunc(expected, func(name string) bool { return strings.EqualFold(name, column.Name) }) {
			ignored = append(ignored, column.Name)
		}
	}
	for _, p := range b.Absent {
		if param := &b.Model.Params[p]; !param.Abstract && !param.Output {
			absent = append(absent, param.Name)
		}
	}
	warnings := slices.Clone(b.Notes)
	if ignored != nil {
		d := model.Errorf(b.header, "ignored, because the model has no such parameter: %s", some(ignored))
		d.Hint = text.DidYouMean(ignored[0], absent)
		warnings = append(warnings, *d)
	}
	if absent != nil {
		warnings = append(warnings, *model.Errorf(b.header, "there is no column for %s", some(absent)))
	}
	return warnings
}

func some(names []string) string {
	const shown = 8
	if len(names) > shown {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:shown], ", "), len(names)-shown)
	}
	return strings.Join(names, ", ")
}
