package table

import (
	"archive/zip"
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"

	"github.com/covary/covary/internal/memory"
	"github.com/covary/covary/internal/text"
	"github.com/covary/covary/internal/xmltree"
	"github.com/covary/covary/model"
)

// workbook is an xlsx archive, with what the cells of its sheets refer to.
type workbook struct {
	parts    map[string]*zip.File
	sheets   []worksheet
	strings  []string
	dates    []bool // by style: it shows a number as a date or time
	from1904 bool   // days count from that year, as on old Macs
}

type worksheet struct{ name, part string }

// openWorkbook reads all but the sheets.
func openWorkbook(name string, stream io.Reader) (*workbook, error) {
	data, err := text.ReadAll(name, stream)
	if err != nil {
		return nil, err
	}
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, err
	}
	book, room := &workbook{parts: map[string]*zip.File{}}, uint64(model.MaxWorkbookBytes)
	for _, part := range archive.File {
		if part.UncompressedSize64 > room {
			return nil, model.Limitf(model.Pos{}, "the workbook unpacks to more than %d MiB; save it as CSV", model.MaxWorkbookBytes>>20)
		}
		room -= part.UncompressedSize64
		book.parts[strings.ToLower(part.Name)] = part
	}
	if book.parts["xl/workbook.xml"] == nil {
		return nil, errNoWorkbook
	}
	return book, book.readIndex()
}

var errNoWorkbook = errors.New("this archive is not an xlsx workbook")

// open unpacks a part, of which the caller may keep swell times the size.
func (b *workbook) open(name string, swell float64) (io.Reader, error) {
	part := b.parts[strings.ToLower(name)]
	if part == nil {
		return nil, fmt.Errorf("it has no part %q", name)
	}
	if err := memory.Check(swell*float64(part.UncompressedSize64), "save the sheet as CSV"); err != nil {
		return nil, err
	}
	return part.Open() // the archive is in memory, so there is nothing to close
}

// unmarshal reads one of the small parts.
func (b *workbook) unmarshal(name string, into any) error {
	content, err := b.open(name, 10)
	if err != nil {
		return err
	}
	return xml.NewDecoder(content).Decode(into)
}

// readIndex finds the sheets, and reads the strings and styles.
func (b *workbook) readIndex() error {
	var index struct {
		Properties struct {
			From1904 bool `xml:"date1904,attr"`
		} `xml:"workbookPr"`
		Sheets []struct {
			Name string `xml:"name,attr"`
			ID   string `xml:"id,attr"`
		} `xml:"sheets>sheet"`
	}
	var links struct {
		Relationship []struct {
			ID     string `xml:"Id,attr"`
			Type   string `xml:",attr"`
			Target string `xml:",attr"`
		}
	}
	err := cmp.Or(b.unmarshal("xl/workbook.xml", &index), b.unmarshal("xl/_rels/workbook.xml.rels", &links))
	parts, stringsPart, stylesPart := map[string]string{}, "xl/sharedStrings.xml", "xl/styles.xml"
	for _, link := range links.Relationship {
		part, absolute := strings.CutPrefix(link.Target, "/")
		if !absolute {
			part = path.Join("xl", part)
		}
		switch path.Base(link.Type) {
		case "worksheet":
			parts[link.ID] = part
		case "sharedStrings":
			stringsPart = part
		case "styles":
			stylesPart = part
		}
	}
	for _, s := range index.Sheets {
		if part, ok := parts[s.ID]; ok { // a chart is none
			b.sheets = append(b.sheets, worksheet{s.Name, part})
			delete(parts, s.ID)
		}
	}
	b.from1904 = index.Properties.From1904
	if err == nil && b.parts[strings.ToLower(stringsPart)] != nil {
		err = b.readStrings(stringsPart)
	}
	if err == nil && b.parts[strings.ToLower(stylesPart)] != nil {
		err = b.readStyles(stylesPart)
	}
	return err
}

func (b *workbook) readStrings(part string) error {
	content, err := b.open(part, 4)
	if err != nil {
		return err
	}
	d := xmltree.NewStream(content)
	d.Child()
	for enter(d, "si") {
		b.strings = append(b.strings, richText(d))
	}
	return d.Close()
}

func (b *workbook) readStyles(part string) error {
	type format struct {
		ID   int    `xml:"numFmtId,attr"`
		Code string `xml:"formatCode,attr"`
	}
	var styles struct {
		Custom []format `xml:"numFmts>numFmt"`
		Cells  []format `xml:"cellXfs>xf"`
	}
	err := b.unmarshal(part, &styles)
	isDate := map[int]bool{14: true, 15: true, 16: true, 17: true, 18: true, 19: true, 20: true, 21: true, 22: true} // built in
	for _, f := range styles.Custom {
		isDate[f.ID] = isDateCode(f.Code)
	}
	for _, f := range styles.Cells {
		b.dates = append(b.dates, isDate[f.ID])
	}
	return err
}

// isDateCode looks for a part of a date or time in a number format, outside its quotes, brackets and escapes.
func isDateCode(code string) bool {
	for code = strings.ToLower(code); code != ""; {
		switch first, rest := code[0], code[1:]; {
		case strings.IndexByte("dmhys", first) >= 0:
			return true
		case first == '"':
			_, code, _ = strings.Cut(rest, `"`)
		case first == '[':
			_, code, _ = strings.Cut(rest, "]")
		case first == '\\' && rest != "":
			code = rest[1:]
		default:
			code = rest
		}
	}
	return false
}
