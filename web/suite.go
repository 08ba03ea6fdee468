package web

import (
	"bytes"
	"context"
	"io"
	"slices"
	"strings"

	"github.com/covary/covary"
	"github.com/covary/covary/compose"
	"github.com/covary/covary/internal/text"
	"github.com/covary/covary/model"
	"github.com/covary/covary/table"
)

// suite is tests that were generated or imported. It never changes once it is on the shelf.
type suite struct {
	*table.Bound
	id         string
	modelBytes int    // the length of its model's text
	file       upload // as imported, since its cells may be values of a later model; or as downloaded, if nested
	nested     bool   // its tests are whole inputs of a model with components
	component  string // else the component that they are rows of, if any
	old        int    // the rows before those that were added to it
	summary    string
	warnings   []covary.Diagnostic
	chart      string // of the run that made it
}

// newSuite holds rows that no file gave.
func newSuite(rows table.Suite, modelBytes int) *suite {
	return &suite{Bound: &table.Bound{Suite: rows, Places: make([]model.Pos, len(rows.Rows))}, modelBytes: modelBytes}
}

func (s *suite) bytes() int {
	const perRow, perCell, perModelByte = 56, 16, 20 // a slice and a place; a string; a rough size for the parsed model
	n := len(s.Rows)*(2*len(s.Model.Params)+perRow+perCell*len(s.Extra)) + perModelByte*s.modelBytes + len(s.file.Data)
	if s.Extra != nil || s.Unknown != nil {
		n += len(s.file.Data) // the most that their texts can take
	}
	return n
}

func (u upload) bind(ctx context.Context, m *covary.Model) (*table.Bound, error) {
	return table.Read(ctx, u.Name, bytes.NewReader(u.Data), m, table.BindOptions{KeepUnknown: true})
}

// reread returns a suite as a file, and the model as it now is to read that against.
func (s *Server) reread(held *suite, d document) (upload, *covary.Model, error) {
	m, err := s.parse(d)
	if err == nil {
		m, err = narrow(m, held.component)
	}
	switch {
	case err != nil:
		return upload{}, nil, err
	case held.nested != (m.Components != nil):
		return upload{}, nil, &covary.Diagnostic{Message: "these tests are of another model: only one of the two has components", Hint: "generate or import new ones"}
	case held.file.Data != nil:
		return held.file, m, nil
	}
	var csv bytes.Buffer
	err = table.Write(&csv, table.CSV, held.Suite)
	return upload{"tests", csv.Bytes()}, m, err
}

// unknownCell reports the first cell that is no value of the model, or is nil.
func unknownCell(b *table.Bound) *covary.Diagnostic {
	if len(b.Unknown) == 0 {
		return nil
	}
	cell := b.Unknown[0]
	d := table.NewMatcher(b.Model).UnknownValue(b.Places[cell.Row], cell.Param, cell.Text)
	d.Hint = strings.TrimSpace(d.Hint + "\nAdd the value to the model and press Extend, or tick Repair to have Extend replace it.")
	return d
}

type importRequest struct {
	Model document
	File  upload
	Scope scope
}

func (s *Server) importTests(ctx context.Context, in importRequest) (*suiteInfo, error) {
	m, err := s.parse(in.Model)
	if err != nil {
		return nil, err
	}
	if m.Components != nil && in.Scope.Component == "" {
		held, err := importNested(m, in)
		if err != nil {
			return nil, err
		}
		held.summary = text.Counted(len(held.Rows), "test") + " from " + in.File.Name
		return s.shelve(held, ""), nil
	}
	held, err := importRows(ctx, m, in)
	if err != nil {
		return nil, err
	}
	results, err := takeResults(held.Bound)
	if err != nil {
		return nil, err
	}
	held.old, held.warnings = len(held.Rows), held.Warnings(covary.NewColumn)
	held.summary = text.Counted(len(held.Rows), "row") + " from " + in.File.Name
	if d := unknownCell(held.Bound); d != nil {
		held.warnings = append(held.warnings, *d)
	}
	return s.shelve(held, results), nil
}

// importRows reads a flat suite, or all the elements of one component in a nested one.
func importRows(ctx context.Context, whole *covary.Model, in importRequest) (*suite, error) {
	m, err := narrow(whole, in.Scope.Component)
	if err != nil {
		return nil, err
	}
	held := &suite{modelBytes: len(in.Model.Text), component: in.Scope.Component}
	if m != whole && compose.IsNested(in.File.Data) {
		held.Bound, err = covary.ReadComponentSuite(ctx, whole, m, in.File.Name, in.File.Data, table.BindOptions{})
		return held, err
	}
	held.file = in.File
	held.Bound, err = in.File.bind(ctx, m)
	return held, err
}

// markedSuite names a suite, and gives the results that the user has entered for it.
type markedSuite struct {
	Suite   string
	Results results
}

type downloadRequest struct {
	markedSuite
	Format string
}

func (s *Server) download(ctx context.Context, in downloadRequest, w io.Writer) error {
	held, err := s.suites.get(in.Suite)
	if err != nil {
		return err
	}
	if held.nested {
		_, err := w.Write(held.file.Data)
		return err
	}
	format, err := table.Choose(in.Format, "")
	if err != nil {
		return err
	}
	if d := unknownCell(held.Bound); d != nil {
		return d
	}
	out := held.Suite
	if in.Results.any() {
		out.Extra = append(slices.Clip(out.Extra), in.Results.column(out))
	}
	if format.IsFolder() {
		return table.WriteZip(ctx, w, format, out)
	}
	return table.Write(w, format, out)
}
