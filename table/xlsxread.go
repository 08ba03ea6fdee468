package table

import (
	"archive/zip"
	"bytes"
	"io"
	"path"
	"strconv"
	"strings"
	"time"

	"github.com/thedatashed/xlsxreader"

	"github.com/covary/covary/internal/memory"
	"github.com/covary/covary/internal/text"
	"github.com/covary/covary/model"
)

// readWorkbook reads the sheet with the best header: with a model, the first that names most parameters.
func (r *Reader) readWorkbook(stream io.Reader) error {
	book, err := r.openWorkbook(stream)
	if err != nil {
		return err
	}
	var best source
	chosen, bestScore, tables := "", 0, 0
	for _, name := range book.Sheets {
		next := r.sheetRows(book, name)
		records, err := peek(next)
		at, score := r.findHeader(records)
		if at < 0 && err != nil && err != io.EOF {
			return err
		} else if at < 0 {
			continue
		}
		if tables++; best == nil || score > max(bestScore, model.MaxParams) {
			best, chosen, bestScore = replay(records, err, next), name, score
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

type workbook struct {
	*xlsxreader.XlsxFile
	from1904 bool
}

func (r *Reader) openWorkbook(stream io.Reader) (*workbook, error) {
	data, err := text.ReadAll(r.Name, stream)
	if err != nil {
		return nil, unreadable(r.Name, err)
	}
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, unreadable(r.Name, err)
	}
	room := uint64(model.MaxWorkbookBytes)
	for _, part := range archive.File {
		if part.UncompressedSize64 > room {
			return nil, model.Limitf(r.HeaderPos, "the workbook unpacks to more than %d MiB; save it as CSV", model.MaxWorkbookBytes>>20)
		}
		room -= part.UncompressedSize64
	}
	unpacked := int(model.MaxWorkbookBytes - room)
	// A cell that refers to a string takes more than 16 bytes.
	in := inspection{mostStrings: unpacked/16 + 1<<20}
	for _, part := range archive.File {
		if path.Base(part.Name) == "sharedStrings.xml" {
			if err := memory.Check(4*float64(part.UncompressedSize64), "save the sheet as CSV"); err != nil {
				return nil, err
			}
		}
		if err := in.part(part); err == errUnusual {
			return nil, &model.Diagnostic{Pos: r.HeaderPos, Message: err.Error(), Hint: "open it in a spreadsheet program, and save it again"}
		} else if err != nil {
			return nil, unreadable(r.Name, err)
		}
	}
	file, err := xlsxreader.NewReaderZip(archive)
	if err != nil {
		return nil, &model.Diagnostic{Pos: r.HeaderPos, Message: "this archive is not an xlsx workbook", Hint: "save it as xlsx or CSV, or unpack it"}
	}
	return &workbook{file, in.from1904}, nil
}

func (r *Reader) sheetRows(book *workbook, name string) source {
	rows := book.ReadRows(name)
	r.closers = append(r.closers, func() error {
		go func() { // the sender ends only at the end of the sheet
			for range rows {
			}
		}()
		return nil
	})
	var cells []string
	return func() (record, error) {
		row, more := <-rows
		pos := model.Pos{File: r.Name, Line: int32(row.Index)}
		switch {
		case !more:
			return record{}, io.EOF
		case row.Error != nil:
			return record{}, model.Errorf(pos, "cannot read this row of the sheet %q: %v", name, row.Error)
		}
		cells = cells[:0]
		for _, cell := range row.Cells {
			if len(cell.Column) > len("XFD") {
				return record{}, model.Errorf(pos, "a workbook has no column %s", cell.Column)
			}
			for len(cells) < cell.ColumnIndex() {
				cells = append(cells, "")
			}
			cells = append(cells, book.shown(cell))
		}
		return record{cells: cells, pos: pos}, nil
	}
}

// shown returns a cell as a spreadsheet shows it: 0.1 is stored as 0.10000000000000001.
func (b *workbook) shown(cell xlsxreader.Cell) string {
	switch cell.Type {
	case xlsxreader.TypeBoolean:
		return strconv.FormatBool(cell.Value == "1" || cell.Value == "true")
	case xlsxreader.TypeDateTime:
		for _, layout := range [...]string{time.DateOnly, time.RFC3339} {
			if at, err := time.Parse(layout, cell.Value); err == nil {
				return b.moment(at)
			}
		}
	case xlsxreader.TypeNumerical:
		if _, err := strconv.ParseInt(cell.Value, 10, 64); err == nil {
			break
		}
		if x, err := strconv.ParseFloat(cell.Value, 64); err == nil {
			return strconv.FormatFloat(x, 'f', -1, 64)
		}
	}
	return unescapeSheetText(cell.Value)
}

// moment mends a date or time as the library gives it: cut down to the second, and counted from 1900.
func (b *workbook) moment(at time.Time) string {
	if at.Second() == 59 {
		at = at.Add(time.Second)
	}
	if at.Year() < 1900 {
		return strings.TrimSuffix(at.Format(time.TimeOnly), ":00")
	}
	if b.from1904 {
		at = at.AddDate(0, 0, 1462)
	}
	return strings.TrimSuffix(at.Format(time.RFC3339), "T00:00:00Z")
}
