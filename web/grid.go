package web

import (
	"context"
	"fmt"
	"unicode/utf8"

	"github.com/covary/covary"
	"github.com/covary/covary/report"
)

// suiteInfo is all that the page needs of a suite but its cells.
type suiteInfo struct {
	ID       string    `json:"id"`
	Rows     int       `json:"rows"`
	Old      int       `json:"old"`
	Nested   bool      `json:"nested"`
	Columns  []column  `json:"columns"`
	Summary  string    `json:"summary"`
	Warnings []problem `json:"warnings"`
	Chart    string    `json:"chart"`
	Results  results   `json:"results"`
}

type column struct {
	Name  string `json:"name"`
	Width int    `json:"width"` // in characters
}

// The most characters that a column shows.
const (
	widestColumn = 36
	nestedColumn = 200 // for whole tests
)

func (c *column) fit(cell string, widest int) {
	if c.Width < widest {
		c.Width = min(max(c.Width, utf8.RuneCountInString(cell)), widest)
	}
}

func (s *Server) shelve(held *suite, marks results) *suiteInfo {
	s.suites.put(held)
	return held.info(marks)
}

func (s *suite) info(marks results) *suiteInfo {
	info := &suiteInfo{ID: s.id, Rows: len(s.Rows), Old: s.old, Nested: s.nested, Summary: s.summary, Warnings: problemsOf(s.warnings), Chart: s.chart, Results: marks}
	for _, p := range s.Model.Params {
		c := column{Name: p.Name}
		c.fit(p.Name, widestColumn)
		for _, v := range p.Values {
			c.fit(v.Text, widestColumn)
		}
		info.Columns = append(info.Columns, c)
	}
	widest := widestColumn
	if s.nested {
		widest = nestedColumn
	}
	for _, extra := range s.Extra {
		c := column{Name: extra.Name}
		c.fit(extra.Name, widest)
		for _, cell := range extra.Cells {
			c.fit(cell, widest)
		}
		info.Columns = append(info.Columns, c)
	}
	return info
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
			case c >= len(params) && held.nested:
				cells[i][j] = report.Shorten(held.Extra[0].Cells[r], nestedColumn)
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
