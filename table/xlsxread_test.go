package table

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/covary/covary/model"
)

// workbookOf packs a sheet with a table of strings. Style 1 is a date, and 2 a number of days.
func workbookOf(t testing.TB, sheet, sharedStrings string) io.Reader {
	var b bytes.Buffer
	z := zip.NewWriter(&b)
	for _, part := range append(packageParts("tests")[:4],
		[2]string{"xl/media/image1.png", "\x89PNG<"},
		[2]string{"xl/styles.xml", `<styleSheet><numFmts><numFmt numFmtId="164" formatCode="[Red]0 &quot;days&quot;"/></numFmts>` +
			`<cellXfs><xf/><xf numFmtId="14"/><xf numFmtId="164"/></cellXfs></styleSheet>`},
		[2]string{"xl/sharedStrings.xml", `<sst count="99999999999">` + sharedStrings + `</sst>`},
		[2]string{"xl/worksheets/sheet1.xml", sheet},
	) {
		w, err := z.CreateHeader(&zip.FileHeader{Name: part[0]})
		if err != nil {
			t.Fatal(err)
		}
		io.WriteString(w, part[1])
	}
	if err := z.Close(); err != nil {
		t.Fatal(err)
	}
	return &b
}

const (
	sheetStart   = `<worksheet><cols><col min="1"/></cols><sheetData><row r="1"><c r="A1" t="s"><v>0</v></c><c t="s"><v>1</v></c></row>`
	sheetEnd     = `</sheetData><pageMargins top="1"/></worksheet>`
	sheetStrings = `<si><t>qty</t></si><si><r><rPr><b/></rPr><t>p</t></r><r><t>ay</t></r><rPh><t>guide</t></rPh></si>`
)

// cellsAsStored gives the XML of a row's cells, and what they show.
var cellsAsStored = map[string][]string{
	`<c t="inlineStr"><is><r><t>gift </t></r><r><t>voucher</t></r></is></c>`: {"gift voucher", ""},
	`<c s="1"/><c><v>7</v></c>`:                                                  {"", "7"},
	`<c r="B3" t="b"><v>1</v></c><c r="D3" s="1"/>`:                              {"", "true"},
	`<c><v>0.10000000000000001</v></c><c s="2"><v>1E3</v></c>`:                   {"0.1", "1000"},
	`<c s="1"><v>45293</v></c><c s="1"><v>0.39583333333333331</v></c>`:           {"2024-01-02", "09:30"},
	`<c s="1" t="str"><f>A1</f><v>a &amp; b_x000A_</v></c><c><f>1+1</f><v/></c>`: {"a & b\n", ""},
	`<x:c t="inlineStr"><x:is><x:t><![CDATA[<b>]]></x:t></x:is></x:c>`:           {"<b>", ""},
}

func TestWorkbookCellsReadAsTheyShow(t *testing.T) {
	for cells, want := range cellsAsStored {
		// So many rows that the XML is read in several pieces.
		const rows = 2000
		sheet := sheetStart + `<row r="2"/>` + strings.Repeat("<row>"+cells+"<!-- <row> --></row>", rows) + sheetEnd
		r, err := NewReader("tests", workbookOf(t, sheet, sheetStrings), ReadOptions{})
		if err != nil || !slices.Equal(r.Header, []string{"qty", "pay"}) {
			t.Fatalf("%s: got %+v (%v)", cells, r, err)
		}
		for i := range int32(rows) {
			if got, err := r.Next(); err != nil || !slices.Equal(got, want) || r.Pos().Line != 3+i {
				t.Fatalf("%s: got %q at %v (%v), want %q", cells, got, r.Pos(), err, want)
			}
		}
		if _, err := r.Next(); err != io.EOF {
			t.Errorf("%s: the sheet ends with %v", cells, err)
		}
	}
}

func TestDamagedWorkbooksAreRefused(t *testing.T) {
	row := func(cells string) string { return sheetStart + "<row>" + cells + "</row>" + sheetEnd }
	for _, sheet := range []string{
		row(`<c t="s"><v>-1</v></c>`),
		row(`<c t="s"><v>2</v></c>`),
		row(`<c r="B2"><v>1</v></c><c r="A2"><v>1</v></c>`),
		row(`<c r="ZZZZZZZZZZZZZZZ2"><v>1</v></c>`),
		row("<c><v>\x00</v></c>"),
		sheetStart + "<row><c><v>1</v></c>",
		sheetStart + "</sheetData>",
		"",
	} {
		_, err := Read(t.Context(), "tests", workbookOf(t, sheet, sheetStrings), shop(), BindOptions{})
		if _, ok := errors.AsType[*model.Diagnostic](err); !ok || !strings.Contains(err.Error(), "damaged") {
			t.Errorf("%q: got %v", sheet, err)
		}
	}
}

// FuzzSheet reaches the XML, which an archive's checksums hide from FuzzRead.
func FuzzSheet(f *testing.F) {
	for cells := range cellsAsStored {
		f.Add(sheetStart+"<row>"+cells+"</row>"+sheetEnd, sheetStrings)
	}
	f.Fuzz(func(t *testing.T, sheet, sharedStrings string) {
		r, err := NewReader("tests", workbookOf(t, sheet, sharedStrings), ReadOptions{})
		for err == nil {
			var cells []string
			if cells, err = r.Next(); err == nil && len(cells) != len(r.Header) {
				t.Fatalf("%q under %q", cells, r.Header)
			}
		}
	})
}
