package web

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/covary/covary"
	"github.com/covary/covary/internal/text"
	"github.com/covary/covary/model"
	"github.com/covary/covary/table"
)

// suite is tests that were generated or imported. It never changes once it is on the shelf.
type suite struct {
	*table.Bound
	id         string
	modelBytes int    // the length of its model's text
	imported   upload // kept because its cells may be values of a later model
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
	const perRow, perModelByte = 48, 20 // a slice and a place; a rough size for the parsed model
	return len(s.Rows)*(2*len(s.Model.Params)+perRow) + perModelByte*s.modelBytes + len(s.imported.Data)
}

func (u upload) bind(ctx context.Context, m *covary.Model) (*table.Bound, error) {
	return table.Read(ctx, u.Name, bytes.NewReader(u.Data), m, table.BindOptions{KeepUnknown: true})
}

// reread returns a suite as a file, and the model as it now is to read that against.
func (s *Server) reread(id string, d document) (upload, *covary.Model, error) {
	held, err := s.suites.get(id)
	if err != nil {
		return upload{}, nil, err
	}
	m, err := s.parseFlat(d)
	if err != nil || held.imported.Data != nil {
		return held.imported, m, err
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
}

func (s *Server) importTests(ctx context.Context, in importRequest) (*suiteInfo, error) {
	m, err := s.parseFlat(in.Model)
	if err != nil {
		return nil, err
	}
	bound, err := in.File.bind(ctx, m)
	if err != nil {
		return nil, err
	}
	results, err := takeResults(bound)
	if err != nil {
		return nil, err
	}
	held := &suite{Bound: bound, modelBytes: len(in.Model.Text), imported: in.File, old: len(bound.Rows), warnings: bound.Warnings(covary.NewColumn)}
	held.summary = text.Counted(len(bound.Rows), "row") + " from " + in.File.Name
	if d := unknownCell(bound); d != nil {
		held.warnings = append(held.warnings, *d)
	}
	return s.shelve(held, results), nil
}

// suiteInfo is all that the page needs of a suite but its cells.
type suiteInfo struct {
	ID       string    `json:"id"`
	Rows     int       `json:"rows"`
	Old      int       `json:"old"`
	Columns  []column  `json:"columns"`
	Summary  string    `json:"summary"`
	Warnings []problem `json:"warnings"`
	Chart    string    `json:"chart"`
	Results  results   `json:"results"`
}

type column struct {
	Name  string `json:"name"`
	Width int    `json:"width"` // of its longest cell, in characters
}

func (s *Server) shelve(held *suite, marks results) *suiteInfo {
	s.suites.put(held)
	return held.info(marks)
}

func (s *suite) info(marks results) *suiteInfo {
	info := &suiteInfo{ID: s.id, Rows: len(s.Rows), Old: s.old, Summary: s.summary, Warnings: problemsOf(s.warnings), Chart: s.chart, Results: marks}
	for _, p := range s.Model.Params {
		c := column{Name: p.Name}
		for _, v := range p.Values {
			c.Width = max(c.Width, utf8.RuneCountInString(v.Text))
		}
		info.Columns = append(info.Columns, c)
	}
	for _, extra := range s.Extra {
		c := column{Name: extra.Name}
		for _, cell := range extra.Cells {
			c.Width = max(c.Width, utf8.RuneCountInString(cell))
		}
		info.Columns = append(info.Columns, c)
	}
	return info
}

// markedSuite names a suite, and gives the results that the user has entered for it.
type markedSuite struct {
	Suite   string
	Results results
}

func (s *Server) describeSuite(_ context.Context, in markedSuite) (*suiteInfo, error) {
	held, err := s.suites.get(in.Suite)
	if err != nil {
		return nil, err
	}
	return held.info(in.Results), nil
}

// window is a part of a suite's table. What lies past the table's edge is left out.
type window struct {
	Suite         string
	Row, Column   int
	Rows, Columns uint8
}

func (s *Server) cells(_ context.Context, w window) ([][]string, error) {
	held, err := s.suites.get(w.Suite)
	if err != nil {
		return nil, err
	}
	params := held.Model.Params
	width := len(params) + len(held.Extra)
	if w.Row < 0 || w.Row >= len(held.Rows) || w.Column < 0 || w.Column >= width {
		return nil, fmt.Errorf("the suite has no cell in row %d, column %d", w.Row+1, w.Column+1)
	}
	cells := make([][]string, min(int(w.Rows), len(held.Rows)-w.Row))
	for i := range cells {
		cells[i] = make([]string, min(int(w.Columns), width-w.Column))
		for j := range cells[i] {
			switch r, c := w.Row+i, w.Column+j; {
			case c >= len(params):
				cells[i][j] = held.Extra[c-len(params)].Cells[r]
			case held.Rows[r][c] == covary.Free:
				cells[i][j] = "*"
			default:
				cells[i][j] = params[c].Values[held.Rows[r][c]].Text
			}
		}
	}
	for _, u := range held.Unknown {
		if i, j := u.Row-w.Row, u.Param-w.Column; i >= 0 && i < len(cells) && j >= 0 && j < len(cells[i]) {
			cells[i][j] = u.Text
		}
	}
	return cells, nil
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
