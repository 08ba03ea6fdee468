package web

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/covary/covary"
)

const folder = `[Component: folder]
hidden (boolean)
[Child]
folder : 0..1
files (file) : 0..*
[Constraint]
hidden => files > 0

[Component: file]
kind (enum) : [text], image
size (int) : 0, 4096
`

// composed returns the suite of folder as the Go API makes it.
func composed(t *testing.T, opts covary.ComposeOptions) string {
	m, err := covary.Parse("folder.txt", []byte(folder), covary.LoadOptions{})
	if err != nil {
		t.Fatal(err)
	}
	c, err := covary.Compose(t.Context(), m, opts)
	if err != nil {
		t.Fatal(err)
	}
	var written strings.Builder
	if err := c.Write(&written); err != nil {
		t.Fatal(err)
	}
	return written.String()
}

func TestWholeInputs(t *testing.T) {
	c, d := start(t, ""), document{Name: "folder.txt", Text: folder}
	if got := call[lintAnswer](c, "lint", d).Components; !slices.Equal(got, []string{"folder", "file"}) {
		t.Errorf("components %q", got)
	}
	for chosen, opts := range map[scope]covary.ComposeOptions{
		{}:                               {},
		{Unit: "file"}:                   {Unit: "file"},
		{TWay: true, Loops: "edge-pair"}: {Integration: covary.TWay, Loops: covary.EdgePair},
	} {
		made := call[event](c, "generate", generateRequest{Model: d, Effort: "normal", Scope: chosen}).Suite
		_, file := c.post("download", downloadRequest{markedSuite{Suite: made.ID}, "json"})
		if want := composed(t, opts); string(file) != want {
			t.Errorf("%+v: got %s, want %s", chosen, file, want)
		}
		last := call[string](c, "test", testRequest{made.ID, made.Rows - 1})
		if !strings.HasSuffix(string(file), strings.Join(strings.Fields(last), "")+"\n]\n") {
			t.Errorf("%+v: the last test is %s", chosen, last)
		}
	}
}

func TestImportOfWholeInputs(t *testing.T) {
	c, d := start(t, ""), document{Name: "folder.txt", Text: folder}
	file := upload{"own.json", []byte(`[{"hidden": true, "files": [{"kind": "text", "size": 0}, {"kind": "image", "size": 0}]}]`)}
	whole := call[suiteInfo](c, "import", importRequest{Model: d, File: file})
	if _, page := c.post("coverage", coverageRequest{d, whole.ID, []int{2, 3}}); !strings.Contains(string(page), "<td>file<td>2<td>0<td>2<td>50%") {
		t.Errorf("two of a file's four pairs are covered, and the page is %s", page)
	}
	if status, _ := c.post("locate", locateRequest{markedSuite: markedSuite{whole.ID, "f"}}); status != http.StatusUnprocessableEntity {
		t.Errorf("locating among whole inputs: status %d", status)
	}
	files := call[suiteInfo](c, "import", importRequest{d, file, scope{Component: "file"}})
	extended := call[event](c, "generate", generateRequest{Model: d, Effort: "fast", Extend: &markedSuite{Suite: files.ID}})
	if s := extended.Suite; s == nil || s.Old != 2 || s.Rows != 4 {
		t.Errorf("extending the files gave %+v, %+v", s, extended.Problem)
	}
}

func TestNextTestsGetTheirSubstitutions(t *testing.T) {
	c := start(t, "")
	d := document{Name: "m", Text: "[Parameter]\na (int) : 1..3\nb (int) : 1..3\nc (int) : 1..3\n[Substitution]\nsame : str(a)\n"}
	made := call[event](c, "generate", generateRequest{Model: d, Effort: "fast"}).Suite
	marks := results("f" + strings.Repeat("p", made.Rows-1))
	longer := call[locateAnswer](c, "locate", locateRequest{markedSuite{made.ID, marks}, true}).Suite
	if added := call[[][]string](c, "cells", window{longer.ID, made.Rows, 0, 1, 4})[0]; added[3] != added[0] {
		t.Errorf("the added row is %q", added)
	}
}
