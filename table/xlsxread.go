package table

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/covary/covary/internal/xmltree"
	"github.com/covary/covary/model"
)

// readWorkbook reads the sheet with the best header: with a model, the first that names most parameters.
func (r *Reader) readWorkbook(stream io.Reader) error {
	book, err := openWorkbook(r.Name, stream)
	if err == errNoWorkbook {
		return &model.Diagnostic{Pos: r.HeaderPos, Message: err.Error(), Hint: "save it as xlsx or CSV, or unpack it"}
	} else if err != nil {
		return r.damaged(err)
	}
	var best source
	chosen, bestScore, tables := "", 0, 0
	for _, sheet := range book.sheets {
		content, err := book.open(sheet.part, 0)
		if err != nil {
			return r.damaged(err)
		}
		next := r.sheetRows(book, xmltree.NewStream(content))
		records, err := peek(next)
		at, score := r.findHeader(records)
		if at < 0 && err != nil && err != io.EOF {
			return err
		} else if at < 0 {
			continue
		}
		if tables++; best == nil || score > max(bestScore, model.MaxParams) {
			best, chosen, bestScore = replay(records, err, next), sheet.name, score
		}
	}
	if best == nil {
		return model.Errorf(r.HeaderPos, "the workbook is empty")
	}
	if tables > 1 {
		r.Notes = append(r.Notes, *model.Errorf(r.HeaderPos, "of %d sheets, only %q was read", tables, chosen))
	}
	r.ragged = true
	return r.start(best)
}

// damaged drops a fault's place in the XML, which means nothing to a workbook's user.
func (r *Reader) damaged(err error) error {
	if d, ok := errors.AsType[*model.Diagnostic](err); ok {
		err = errors.New(d.Message)
	} else if limit, ok := errors.AsType[*model.LimitError](err); ok {
		limit.Pos = model.Pos{File: r.Name}
	}
	return unreadable(r.Name, err)
}

// sheetRows returns the rows that have a cell with a value.
func (r *Reader) sheetRows(book *workbook, d *xmltree.Decoder) source {
	_, hasRoot := d.Child()
	if !hasRoot {
		d.Failf(0, "a sheet has no content")
	}
	inRows, pos := enter(d, "sheetData"), model.Pos{File: r.Name}
	inRoot := inRows
	var cells []string
	return func() (record, error) {
		for inRows = inRows && enter(d, "row"); inRows; inRows = enter(d, "row") {
			number, _ := d.Attr("r")
			line, _ := strconv.ParseInt(number.Value, 10, 32)
			pos.Line = max(pos.Line+1, int32(line))
			if cells = book.row(d, cells[:0]); len(cells) > 0 && d.Err() == nil {
				return record{cells: cells, pos: pos}, nil
			}
		}
		if inRoot {
			d.Skip()
			inRoot = false
		}
		if err := d.Close(); err != nil { // which also tests the checksum
			return record{}, r.damaged(err)
		}
		return record{}, io.EOF
	}
}

// row appends the cells of the row just entered. One without an address follows the one before.
func (b *workbook) row(d *xmltree.Decoder, cells []string) []string {
	for column := 0; enter(d, "c"); column++ {
		if address, ok := d.Attr("r"); ok {
			column = columnOf(address.Value)
		}
		if column < len(cells) || column >= model.MaxSheetColumns {
			d.Failf(0, "a cell is out of its place")
		} else if cell, filled := b.cell(d); cell != "" || filled && column == 0 { // a test may be all empty texts
			cells = append(append(cells, make([]string, column-len(cells))...), cell)
		}
	}
	return cells
}

// columnOf returns the column of an address such as AB12, from 0.
func columnOf(address string) int {
	column := 0
	for i := 0; i < len(address) && address[i] >= 'A' && column <= model.MaxSheetColumns; i++ {
		column = 26*column + int(address[i]&31)
	}
	return column - 1
}

// cell reads the cell just entered, as a spreadsheet shows it.
func (b *workbook) cell(d *xmltree.Decoder) (value string, filled bool) {
	kind, _ := d.Attr("t")
	style, _ := d.Attr("s")
	for tag, ok := d.Child(); ok; tag, ok = d.Child() {
		switch localName(tag) {
		case "v":
			value, filled = unescapeSheetText(d.Text()), true
		case "is":
			value, filled = richText(d), true
		default:
			d.Skip()
		}
	}
	switch {
	case value == "":
	case kind.Value == "b":
		value = strconv.FormatBool(value == "1" || value == "true")
	case kind.Value == "s":
		n, err := strconv.Atoi(value)
		if err != nil || n < 0 || n >= len(b.strings) {
			d.Fail(fmt.Errorf("a cell refers to string number %.20s", value))
			return "", false
		}
		value = b.strings[n]
	case cmp.Or(kind.Value, "n") == "n":
		value = b.number(value, style.Value)
	}
	return value, filled
}

// number undoes the way that numbers are stored: 0.1 as 0.10000000000000001, and a date as a count of days.
func (b *workbook) number(stored, style string) string {
	n, _ := strconv.ParseUint(cmp.Or(style, "0"), 10, 31)
	isDate := int(n) < len(b.dates) && b.dates[n]
	if !isDate && !strings.ContainsAny(stored, ".eE") {
		return stored
	}
	x, err := strconv.ParseFloat(stored, 64)
	const lastDay = 2_958_466 // of the year 9999
	switch {
	case err != nil:
		return stored
	case !isDate || !(0 <= x && x < lastDay):
		return strconv.FormatFloat(x, 'f', -1, 64)
	}
	epoch := time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC)
	if b.from1904 {
		epoch = time.Date(1904, 1, 1, 0, 0, 0, 0, time.UTC)
	}
	switch at := time.Unix(epoch.Unix()+int64(math.Round(x*24*60*60)), 0).UTC(); {
	case x < 1:
		return strings.TrimSuffix(at.Format(time.TimeOnly), ":00")
	case x == math.Trunc(x):
		return at.Format(time.DateOnly)
	default:
		return at.Format(time.RFC3339)
	}
}

// richText joins the runs of the string just entered, without its guides to pronunciation.
func richText(d *xmltree.Decoder) string {
	var whole strings.Builder
	for depth := 1; depth > 0; {
		switch tag, ok := d.Child(); {
		case !ok:
			depth--
		case localName(tag) == "t":
			whole.WriteString(unescapeSheetText(d.Text()))
		case localName(tag) == "r":
			depth++
		default:
			d.Skip()
		}
	}
	return whole.String()
}

// enter goes into the next child with this name, or else leaves the current element.
func enter(d *xmltree.Decoder, name string) bool {
	for {
		tag, ok := d.Child()
		if !ok || localName(tag) == name {
			return ok
		}
		d.Skip()
	}
}

func localName(tag xmltree.Tag) string { return tag.Name[strings.IndexByte(tag.Name, ':')+1:] }
