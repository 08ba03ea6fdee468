package table

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/covary/covary/model"
)

// workbookOf packs a sheet, of which the header is given, and a table of strings.
func workbookOf(t *testing.T, rest, count string) io.Reader {
	var b bytes.Buffer
	z := zip.NewWriter(&b)
	for _, part := range append(packageParts("tests")[:4],
		[2]string{"xl/styles.xml", `<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="14"/></cellXfs></styleSheet>`},
		[2]string{"xl/media/image1.png", "\x89PNG<"},
		[2]string{"xl/sharedStrings.xml", `<sst count="` + count + `"><si><t>qty</t></si></sst>`},
		[2]string{"xl/worksheets/sheet1.xml", `<worksheet><sheetData><row r="1"><c r="A1" t="s"><v>0</v></c></row>` + rest},
	) {
		w, err := z.Create(part[0])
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

func TestDamagedWorkbooksAreRefused(t *testing.T) {
	row := func(cell string) string { return `<row r="2"><c r="A2"` + cell + `</c></row></sheetData></worksheet>` }
	sound := row(`><v>-1</v>`)
	if got, err := Read(t.Context(), "tests", workbookOf(t, sound, "1"), shop(), BindOptions{}); err != nil || len(got.Rows) != 1 || got.Rows[0][1] != 2 {
		t.Fatalf("got %+v (%v)", got, err)
	}
	for _, c := range [][2]string{
		{row(` t="s"><v>-1</v>`), "1"},
		{row(` t="s"><v>&#45;1</v>`), "1"},
		{row(` t="s"><v><![CDATA[-1]]></v>`), "1"},
		{sound, "-1"},
		{sound, "99999999999"},
		{"", "1"},
	} {
		_, err := Read(t.Context(), "tests", workbookOf(t, c[0], c[1]), shop(), BindOptions{})
		if _, ok := errors.AsType[*model.Diagnostic](err); !ok || !strings.Contains(err.Error(), "damaged") {
			t.Errorf("%q: got %v", c, err)
		}
	}
}

func TestWorkbookCellsReadAsTheyShowOrNotAtAll(t *testing.T) {
	for cell, want := range map[string]string{
		`<c r="A2"><v>0.10000000000000001</v></c>`:                                      "0.1",
		`<c r="A2" s="1"><v>45293</v></c>`:                                              "2024-01-02",
		`<c r="A2" s="1"><v>0.39583333333333331</v></c>`:                                "09:30",
		`<c r="A2" t="b"><v>1</v></c>`:                                                  "true",
		`<c s="1"/><c><v>7</v></c>`:                                                     "save it again",
		`<c r="A2" t="inlineStr"><is><r><t>gift </t></r><r><t>voucher</t></r></is></c>`: "save it again",
	} {
		var got []string
		r, err := NewReader("tests", workbookOf(t, `<row r="2">`+cell+`</row></sheetData></worksheet>`, "1"), ReadOptions{})
		if err == nil {
			got, err = r.Next()
			r.Close()
		}
		if err != nil && !strings.HasSuffix(err.Error(), want) || err == nil && got[0] != want {
			t.Errorf("%s: got %q (%v), want %s", cell, got, err, want)
		}
	}
}
