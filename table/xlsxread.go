package table

import (
	"archive/zip"
	"bytes"
	"io"
	"strconv"

	"github.com/thedatashed/xlsxreader"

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

func (r *Reader) openWorkbook(stream io.Reader) (*xlsxreader.XlsxFile, error) {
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
	for _, part := range archive.File {
		// A cell that refers to a string takes more than 16 bytes.
		if err := checkPart(part, int(model.MaxWorkbookBytes-room)/16+1<<20); err != nil {
			return nil, unreadable(r.Name, err)
		}
	}
	book, err := xlsxreader.NewReaderZip(archive)
	if err != nil {
		return nil, model.Errorf(r.HeaderPos, "this archive is not an xlsx workbook: %v", err)
	}
	return book, nil
}

func (r *Reader) sheetRows(book *xlsxreader.XlsxFile, name string) source {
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
			cells = append(cells, shown(cell))
		}
		return record{cells: cells, pos: pos}, nil
	}
}

// shown returns a cell as a spreadsheet shows it: 0.1 is stored as 0.10000000000000001.
func shown(cell xlsxreader.Cell) string {
	switch cell.Type {
	case xlsxreader.TypeBoolean:
		return strconv.FormatBool(cell.Value == "1" || cell.Value == "true")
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
