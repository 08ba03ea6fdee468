package web

import (
	"archive/zip"
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/covary/covary"
	"github.com/covary/covary/model"
	"github.com/covary/covary/table"
)

const shop = `[Parameter]
-- how the customer pays
pay (enum) : card, cash, voucher
member (boolean) : true, false
quantity (int) : 1, 2, 50

[Constraint]
pay = "voucher" => member
`

func writeFile(t *testing.T, name, content string) string {
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

func readFile(t *testing.T, path string) string {
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// client calls a running server as the page does.
type client struct {
	*Server
	t *testing.T
}

func start(t *testing.T, path string) client {
	s, err := Listen(Options{Path: path})
	if err != nil {
		t.Fatal(err)
	}
	done := make(chan error)
	go func() { done <- s.Serve(t.Context()) }()
	t.Cleanup(func() {
		if err := <-done; err != nil {
			t.Error(err)
		}
	})
	return client{s, t}
}

func (c client) request(name string, in any) *http.Request {
	body, _ := json.Marshal(in)
	r, _ := http.NewRequestWithContext(c.t.Context(), "POST", "http://"+c.listener.Addr().String()+"/api/"+name, bytes.NewReader(body))
	r.Header.Set("Authorization", "Bearer "+c.token)
	return r
}

func (c client) send(r *http.Request) *http.Response {
	response, err := http.DefaultClient.Do(r)
	if err != nil {
		c.t.Fatal(err)
	}
	c.t.Cleanup(func() { response.Body.Close() })
	return response
}

func (c client) post(name string, in any) (status int, body []byte) {
	response := c.send(c.request(name, in))
	body, err := io.ReadAll(response.Body)
	if err != nil {
		c.t.Fatal(err)
	}
	return response.StatusCode, body
}

// call returns the last line of an answer that must not be an error.
func call[Out any](c client, name string, in any) (out Out) {
	c.t.Helper()
	status, body := c.post(name, in)
	lines := bytes.Split(bytes.TrimSpace(body), []byte("\n"))
	if err := json.Unmarshal(lines[len(lines)-1], &out); err != nil || status != http.StatusOK {
		c.t.Fatalf("%s: status %d: %s", name, status, body)
	}
	return out
}

func TestGuards(t *testing.T) {
	c := start(t, "")
	for name, test := range map[string]struct {
		change func(*http.Request)
		want   int
	}{
		"own page":     {func(r *http.Request) { r.Header.Set("Origin", "http://"+r.Host) }, http.StatusOK},
		"localhost":    {func(r *http.Request) { r.Host = "localhost:" + c.port }, http.StatusOK},
		"no token":     {func(r *http.Request) { r.Header.Del("Authorization") }, http.StatusUnauthorized},
		"wrong token":  {func(r *http.Request) { r.Header.Set("Authorization", "Bearer X") }, http.StatusUnauthorized},
		"GET":          {func(r *http.Request) { r.Method = "GET" }, http.StatusMethodNotAllowed},
		"other origin": {func(r *http.Request) { r.Header.Set("Origin", "http://other.test") }, http.StatusForbidden},
		"other name":   {func(r *http.Request) { r.Host = "other.test:" + c.port }, http.StatusForbidden},
		"too large": {func(r *http.Request) {
			r.Header.Set("Expect", "100-continue")
			r.ContentLength = model.MaxRequestBytes + 1
		}, http.StatusRequestEntityTooLarge},
	} {
		r := c.request("start", nothing{})
		test.change(r)
		if got := c.send(r).StatusCode; got != test.want {
			t.Errorf("%s: status %d, want %d", name, got, test.want)
		}
	}
	if address := c.listener.Addr().String(); !strings.HasPrefix(address, "127.0.0.1:") {
		t.Errorf("listens on %s", address)
	}
}

func TestSaveKeepsEncoding(t *testing.T) {
	for name, encode := range map[string]func(string) string{
		"plain":      func(s string) string { return s },
		"mark, CRLF": func(s string) string { return "\xef\xbb\xbf" + strings.ReplaceAll(s, "\n", "\r\n") },
		"UTF-16, CRLF": func(s string) string {
			return "\xff\xfe" + strings.Join(strings.Split(strings.ReplaceAll(s, "\n", "\r\n"), ""), "\x00") + "\x00"
		},
	} {
		path := writeFile(t, "shop.txt", encode(shop))
		c := start(t, path)
		d := *call[startAnswer](c, "start", nothing{}).File
		for range 2 {
			d.Text += "quantity < 50\n"
			d.Version = call[string](c, "save", d)
		}
		if got := readFile(t, path); got != encode(shop+"quantity < 50\nquantity < 50\n") {
			t.Errorf("%s: saved %q", name, got)
		}
	}
}

func TestOnlyTheGivenFile(t *testing.T) {
	path := writeFile(t, "shop.txt", shop)
	c := start(t, path)
	d := *call[startAnswer](c, "start", nothing{}).File
	other := filepath.Join(filepath.Dir(path), "other.txt")
	call[string](c, "save", document{Name: other, Text: shop, Version: d.Version})
	if _, err := os.Stat(other); err == nil {
		t.Error("the page chose the file to write")
	}
	if status, _ := c.post("save", document{Name: "shop.txt", Text: "x"}); status == http.StatusOK || readFile(t, path) != shop {
		t.Error("another model was saved over the file")
	}

	const whole, part = "imports\n  part\nfeatures\n  Root\n    optional\n      part.Part\n", "features\n  Part\n"
	os.WriteFile(filepath.Join(filepath.Dir(path), "part.uvl"), []byte(part), 0o666)
	call[[]param](c, "params", document{Text: whole, Version: d.Version})
	call[[]param](c, "params", document{Name: "whole.uvl", Text: whole, Beside: map[string]string{"part.uvl": part}})
	if status, _ := c.post("params", document{Name: path, Text: whole}); status == http.StatusOK {
		t.Error("a pasted model read from the disk")
	}
	if _, err := c.file.open("../" + filepath.Base(filepath.Dir(path)) + "/part.uvl"); err == nil {
		t.Error("an import left the model's folder")
	}
}

// endless starts a run that cannot reach its bound, and returns once it is shrinking.
func endless(ctx context.Context, c client) (document, *bufio.Scanner) {
	d := document{Name: "m"}
	for p := range 12 {
		d.Text += fmt.Sprintf("p%d (int) : 1..6\n", p)
	}
	lines := bufio.NewScanner(c.send(c.request("generate", generateRequest{Job: "j", Model: d, Effort: "endless"}).WithContext(ctx)).Body)
	for lines.Scan() && !strings.Contains(lines.Text(), `"shrinking":true`) {
	}
	return d, lines
}

func TestStopKeepsTheBest(t *testing.T) {
	c := start(t, "")
	d, lines := endless(t.Context(), c)
	call[bool](c, "stop", "j")
	var last event
	for lines.Scan() {
		json.Unmarshal(lines.Bytes(), &last)
	}
	if last.Suite == nil {
		t.Fatalf("no suite: %+v", last.Problem)
	}
	_, page := c.post("coverage", coverageRequest{d, last.Suite.ID, []int{2}})
	if !bytes.Contains(page, []byte("<b>100%</b>2-way")) {
		t.Errorf("the suite is not complete:\n%s", page)
	}
}

func TestClosingThePageCancels(t *testing.T) {
	c := start(t, "")
	ctx, closePage := context.WithCancel(t.Context())
	endless(ctx, c)
	closePage()
	for start := time.Now(); time.Since(start) < patience; time.Sleep(time.Millisecond) {
		if _, running := c.jobs.Load("j"); !running {
			return
		}
	}
	t.Error("the job goes on")
}

func TestEveryDownloadFormat(t *testing.T) {
	c, d := start(t, ""), document{Name: "m", Text: "a (boolean)\nb (boolean)\nc (boolean)\n"}
	m, _ := c.parse(d)
	info := call[event](c, "generate", generateRequest{Model: d, Effort: "fast"}).Suite
	for _, format := range table.Formats() {
		status, body := c.post("download", downloadRequest{markedSuite{Suite: info.ID}, format})
		if status != http.StatusOK {
			t.Fatalf("%s: %s", format, body)
		}
		path := writeFile(t, "tests", string(body))
		if table.Format(format).IsFolder() {
			archive, err := zip.NewReader(bytes.NewReader(body), int64(len(body)))
			if path = t.TempDir(); err != nil || os.CopyFS(path, archive) != nil {
				t.Fatalf("%s: no archive: %v", format, err)
			}
		}
		held, _ := c.suites.get(info.ID)
		if back, err := covary.LoadSuite(t.Context(), m, path); err != nil || !slices.EqualFunc(back.Rows, held.Rows, slices.Equal) {
			t.Errorf("%s does not read back: %v", format, err)
		}
	}
}

func TestRepairDropsTheResultsOfChangedRows(t *testing.T) {
	c, d := start(t, ""), document{Name: "shop.txt", Text: shop}
	file := upload{"old.csv", []byte("Result;pay;member;quantity\r\nPassed;card;true;1\r\nfail;cheque;true;2\r\n;cash;true;2\r\nflaky;cash;false;1\r\n")}
	old := call[suiteInfo](c, "import", importRequest{Model: d, File: file})
	if cells := call[[][]string](c, "cells", window{old.ID, 1, 0, 1, 9}); old.Results != "pf-k" || !slices.Equal(cells[0], []string{"cheque", "true", "2"}) {
		t.Errorf("imported results %q, and the second row %q", old.Results, cells)
	}
	extend := generateRequest{Model: d, Effort: "fast", Extend: &markedSuite{old.ID, "pfpk"}}
	if p := call[event](c, "generate", extend).Problem; p == nil || p.Line != 3 {
		t.Errorf("without repair: %+v", p)
	}
	extend.Repair = true
	if got := call[event](c, "generate", extend).Suite; got == nil || got.Results != "p-pk" || got.Old != 4 {
		t.Errorf("with repair: %+v", got)
	}
}

func TestShelfDropsTheLeastRecentlyUsed(t *testing.T) {
	suites := make([]*suite, 3)
	for i := range suites {
		suites[i] = newSuite(table.Suite{Model: &covary.Model{}}, 1)
	}
	sh := shelf{room: 2 * suites[0].bytes()}
	sh.put(suites[0])
	sh.put(suites[1])
	sh.get(suites[0].id)
	sh.put(suites[2])
	for i, want := range []error{nil, errGone, nil} {
		if _, err := sh.get(suites[i].id); err != want {
			t.Errorf("suite %d: %v, want %v", i, err, want)
		}
	}
}

func TestShelfShrinksWithTheMemory(t *testing.T) {
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(256 << 20))
	if room := shelfRoom(); room != 32<<20 {
		t.Errorf("room for %d bytes", room)
	}
}

func TestQuickLintSaysWhenToAskAgain(t *testing.T) {
	c, d := start(t, ""), document{Name: "m", Text: "[Parameter]\na (int) : 1..900\nb (int) : 1..900\n[Constraint]\na + b <= 900"}
	quick, thorough := call[lintAnswer](c, "lint", d), call[lintAnswer](c, "lint", lintRequest{d, true})
	if !quick.Unfinished || thorough.Unfinished || !bytes.Contains(thorough.Report, []byte(`"exact":true`)) {
		t.Errorf("quick: %v; thorough: %s", quick.Unfinished, thorough.Report)
	}
}

func TestExamples(t *testing.T) {
	c := start(t, "")
	for _, d := range call[startAnswer](c, "start", nothing{}).Examples {
		if _, findings := c.post("lint", d); !bytes.Contains(findings, []byte(`"findings"`)) {
			t.Errorf("%s: %s", d.Name, findings)
		}
		call[map[int][]int](c, "try", partialTest{Model: d})
		made := call[event](c, "generate", generateRequest{Model: d, Effort: "fast"}).Suite
		again := call[event](c, "generate", generateRequest{Model: d, Effort: "fast", Extend: &markedSuite{Suite: made.ID}})
		if again.Suite == nil || again.Suite.Rows != made.Rows {
			t.Errorf("%s: extending a complete suite gave %+v, %+v", d.Name, again.Suite, again.Problem)
		}
	}
}
