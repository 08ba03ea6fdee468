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
	for _, part := range append(packageParts("tests"),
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
