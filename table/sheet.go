package table

import (
	"slices"
	"strconv"
	"strings"

	"github.com/covary/covary/model"
)

// Sheet is a suite's cells just as they were written, with no model.
type Sheet struct {
	columns []*sheetColumn
	places  []model.Pos // of each row
}

// sheetColumn keeps each text once.
type sheetColumn struct {
	name  string
	texts []string
	codes []uint32 // by row, in texts
	index map[string]uint32
}

// perCode is the bytes that a cell takes in a growing list of codes.
const perCode = 8

// add returns an estimate of the bytes that the cell takes.
func (c *sheetColumn) add(cell string) (size int) {
	code, known := c.index[cell]
	if !known {
		cell = strings.Clone(cell)
		code, c.texts = uint32(len(c.texts)), append(c.texts, cell)
		c.index[cell], size = code, 3*perText+len(cell)
	}
	c.codes = append(c.codes, code)
	return size + perCode
}

// Width returns the number of columns, those that Infer left out of the model included.
func (s *Sheet) Width() int { return len(s.columns) }

// Record returns a sheet that gets a copy of each row that is read from now on.
func (r *Reader) Record() *Sheet {
	s, next := &Sheet{}, r.source
	s.widen(r.Header)
	r.source = func() (record, error) {
		row, err := next()
		if err != nil || r.skips(row) {
			return row, err
		}
		if err := r.hold(perCode * (len(r.Header) - len(s.columns)) * len(s.places)); err != nil {
			return row, err
		}
		s.widen(r.Header)
		return row, r.hold(s.add(row.pos, row.cells))
	}
	return s
}

// widen adds the columns that the sheet lacks, empty so far.
func (s *Sheet) widen(header []string) {
	for _, name := range header[len(s.columns):] {
		c := &sheetColumn{name: name, index: map[string]uint32{}}
		for range s.places {
			c.add("")
		}
		s.columns = append(s.columns, c)
	}
}

func (s *Sheet) add(pos model.Pos, cells []string) (size int) {
	for i, c := range s.columns {
		if i < len(cells) {
			size += c.add(cells[i])
		} else {
			size += c.add("")
		}
	}
	s.places = append(s.places, pos)
	return size
}

// Suite returns some of the rows, for writing in a format. Cells keep their text and
// columns their order. Where the format has types, columns of integers or booleans get theirs.
func (s *Sheet) Suite(rows []int, format Format) Suite {
	suite := Suite{Model: &model.Model{}, Rows: make([]model.Row, len(rows))}
	var cells [][]uint16 // by parameter and code
	for _, c := range s.columns {
		if suite.Extra == nil && len(c.texts) <= model.MaxValues {
			p, values := c.param(format != CSV && format != TSV)
			suite.Model.Params, cells = append(suite.Model.Params, p), append(cells, values)
			continue
		}
		extra := Column{c.name, make([]string, len(rows))}
		for i, r := range rows {
			extra.Cells[i] = c.texts[c.codes[r]]
		}
		suite.Extra = append(suite.Extra, extra)
	}
	store := make(model.Row, len(rows)*len(cells))
	for i := range rows {
		suite.Rows[i] = store[i*len(cells):][:len(cells):len(cells)]
	}
	for p, values := range cells {
		codes := s.columns[p].codes
		for i, r := range rows {
			store[i*len(cells)+p] = values[codes[r]]
		}
	}
	return suite
}

// param returns a parameter that can hold the column, and the value for each of its texts.
func (c *sheetColumn) param(typed bool) (model.Param, []uint16) {
	p, values := model.Param{Name: c.name}, make([]uint16, len(c.texts))
	if typed {
		p.Kind = kindOf(slices.DeleteFunc(slices.Clone(c.texts), IsFree))
	}
	for code, text := range c.texts {
		switch {
		case p.Kind != model.Enum && IsFree(text):
			values[code] = model.Free
		case p.Kind == model.Bool:
			truth, _ := boolean(text)
			values[code], p.Values = uint16(truth), model.BoolValues()
		default:
			n, _ := plainInteger(text)
			values[code], p.Values = uint16(len(p.Values)), append(p.Values, model.Value{Text: text, Int: n})
		}
	}
	return p, values
}

// kindOf returns the type that holds the texts without changing any.
func kindOf(texts []string) model.Kind {
	integers, truths := len(texts) > 0, len(texts) > 0
	for _, text := range texts {
		_, isInteger := plainInteger(text)
		integers, truths = integers && isInteger, truths && (text == "true" || text == "false")
	}
	switch {
	case integers:
		return model.Int
	case truths:
		return model.Bool
	}
	return model.Enum
}

func plainInteger(text string) (int64, bool) {
	n, err := strconv.ParseInt(text, 10, 64)
	if err != nil || n == model.NaN || text != strconv.FormatInt(n, 10) {
		return 0, false
	}
	return n, true
}
