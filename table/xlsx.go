package table

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/klauspost/compress/flate"

	"github.com/covary/covary/model"
)

const (
	openXML   = "http://schemas.openxmlformats.org/"
	sheetML   = openXML + "spreadsheetml/2006/main"
	relation  = openXML + "officeDocument/2006/relationships"
	sheetType = "application/vnd.openxmlformats-officedocument.spreadsheetml."
)

// packageParts returns the name and content of each part of a workbook except its one sheet.
func packageParts(sheetName string) [][2]string {
	return [][2]string{
		{"[Content_Types].xml", `<Types xmlns="` + openXML + `package/2006/content-types">` +
			`<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>` +
			`<Default Extension="xml" ContentType="application/xml"/>` +
			`<Override PartName="/xl/workbook.xml" ContentType="` + sheetType + `sheet.main+xml"/>` +
			`<Override PartName="/xl/styles.xml" ContentType="` + sheetType + `styles+xml"/>` +
			`<Override PartName="/xl/worksheets/sheet1.xml" ContentType="` + sheetType + `worksheet+xml"/></Types>`},
		{"_rels/.rels", `<Relationships xmlns="` + openXML + `package/2006/relationships">` +
			`<Relationship Id="rId1" Type="` + relation + `/officeDocument" Target="xl/workbook.xml"/></Relationships>`},
		{"xl/workbook.xml", `<workbook xmlns="` + sheetML + `" xmlns:r="` + relation + `">` +
			`<sheets><sheet name="` + string(appendXML(nil, sheetName)) + `" sheetId="1" r:id="rId1"/></sheets></workbook>`},
		{"xl/_rels/workbook.xml.rels", `<Relationships xmlns="` + openXML + `package/2006/relationships">` +
			`<Relationship Id="rId1" Type="` + relation + `/worksheet" Target="worksheets/sheet1.xml"/>` +
			`<Relationship Id="rId2" Type="` + relation + `/styles" Target="styles.xml"/></Relationships>`},
		// Style 1 is the format Text, in which a cell stays text even when it is edited.
		{"xl/styles.xml", `<styleSheet xmlns="` + sheetML + `"><fonts count="1"><font><sz val="11"/><name val="Calibri"/></font></fonts>` +
			`<fills count="2"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>` +
			`<borders count="1"><border/></borders><cellStyleXfs count="1"><xf/></cellStyleXfs>` +
			`<cellXfs count="2"><xf/><xf numFmtId="49" applyNumberFormat="1"/></cellXfs></styleSheet>`},
	}
}

// writeWorkbook writes one sheet. Like ACTS, it can put a heading above the rows and number them.
func writeWorkbook(w io.Writer, s Suite, likeACTS bool) error {
	z := zip.NewWriter(w)
	z.RegisterCompressor(zip.Deflate, func(w io.Writer) (io.WriteCloser, error) { return flate.NewWriter(w, flate.BestSpeed) })
	name := "Tests"
	if likeACTS {
		name = sheetName(s.Model.Name + "-Test Set")
	}
	for _, part := range packageParts(name) {
		f, err := z.Create(part[0])
		if err == nil {
			_, err = io.WriteString(f, xml.Header+part[1])
		}
		if err != nil {
			return err
		}
	}
	f, err := z.Create("xl/worksheets/sheet1.xml")
	if err == nil {
		err = sheet(s, likeACTS).write(f, s)
	}
	if err != nil {
		return err
	}
	return z.Close()
}

// sheetName keeps to the characters and length that Excel allows.
func sheetName(name string) string {
	allowed := []rune(strings.Map(func(c rune) rune {
		if c < ' ' || c > 0xFFFD || strings.ContainsRune(`\/?*[]:'`, c) {
			return '_'
		}
		return c
	}, name))
	return string(allowed[max(len(allowed)-31, 0):])
}

// sheet gives no cell an address: each follows the one before, so that all can be rendered ahead.
func sheet(s Suite, likeACTS bool) layout {
	l := plain(s, func(b []byte, _ int, text string) []byte {
		b = append(b, `<c s="1" t="inlineStr"><is><t xml:space="preserve">`...)
		return append(appendXML(b, escapeSheetText(text)), "</t></is></c>"...)
	})
	l.value = func(b []byte, at model.Setting, name string) []byte {
		if s.Model.Params[at.Param].Kind == model.Bool {
			return fmt.Appendf(b, `<c t="b"><v>%d</v></c>`, at.Value)
		} else if number, ok := literal(s.Model, at, name); ok {
			return fmt.Appendf(b, "<c><v>%s</v></c>", number)
		}
		return l.extra(b, at.Param, name)
	}
	l.end, l.tail = "</row>", "</sheetData></worksheet>"
	head, above := []byte(xml.Header+`<worksheet xmlns="`+sheetML+`"><sheetData>`), 0
	open := func(b []byte, row int) []byte { return fmt.Appendf(b, `<row r="%d">`, row) }
	if likeACTS {
		for line := range strings.Lines(actsHeading(s, "'*'")) {
			above++
			head = append(l.extra(open(head, above), 0, strings.TrimSuffix(line, "\n")), l.end...)
		}
	}
	if head = open(head, above+1); likeACTS {
		head = l.extra(head, 0, actsNumberColumn)
	}
	l.head = string(head) + l.header(s)
	l.begin = func(b []byte, row int) []byte {
		if b = open(b, above+2+row); likeACTS {
			b = fmt.Appendf(b, "<c><v>%d</v></c>", row+1)
		}
		return b
	}
	return l
}

func appendXML(b []byte, text string) []byte {
	buffer := bytes.NewBuffer(b)
	xml.EscapeText(buffer, []byte(text)) // a Buffer takes everything
	return buffer.Bytes()
}

// escapeSheetText writes as _xHHHH_ what XML cannot hold, and the start of anything that looks so.
func escapeSheetText(text string) string {
	var b strings.Builder
	for i, c := range text {
		if _, looksEscaped := escapeAt(text[i:]); looksEscaped || c < ' ' && c != '\t' && c != '\n' || c == 0xFFFE || c == 0xFFFF {
			fmt.Fprintf(&b, "_x%04X_", c)
		} else {
			b.WriteRune(c)
		}
	}
	return b.String()
}

const escapeLength = len("_x000D_")

func escapeAt(text string) (rune, bool) {
	if len(text) < escapeLength || text[:2] != "_x" || text[escapeLength-1] != '_' {
		return 0, false
	}
	code, err := strconv.ParseUint(text[2:escapeLength-1], 16, 16)
	return rune(code), err == nil
}

func unescapeSheetText(text string) string {
	if !strings.Contains(text, "_x") {
		return text
	}
	var b strings.Builder
	for text != "" {
		if c, ok := escapeAt(text); ok {
			b.WriteRune(c)
			text = text[escapeLength:]
		} else {
			b.WriteByte(text[0])
			text = text[1:]
		}
	}
	return b.String()
}
