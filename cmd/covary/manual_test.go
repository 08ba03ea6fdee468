package main

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/covary/covary"
	"github.com/covary/covary/lang"
)

const repository = "../.."

// TestManual tries what the pages show, each page in a folder that starts with
// examples/ and the files of testdata/manual. The words after a fence say how:
//
//	sh         each command that calls covary must end with status 0 or 1
//	console    each "$" command must print what follows it; a line "..." stands for any
//	           lines, and "$ cat FILE" makes the file. -update rewrites stale output.
//	acts, pict, uvl or another model format
//	           the model must read without a warning; xml is any XML format
//	text, go, json, yaml
//	           nothing
//
// A second word is a file to save the block as, or "untested" for commands that need
// a corpus, take long or do not end.
func TestManual(t *testing.T) {
	pages, _ := filepath.Glob(repository + "/docs/*.md")
	top, _ := filepath.Glob(repository + "/*.md")
	if len(pages) == 0 {
		t.Fatal("there are no pages")
	}
	for _, path := range append(pages, top...) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			p := newPage(t)
			content := readPage(t, path)
			checkLinks(t, path, content)
			if tried := regexp.MustCompile("(?ms)^```.*?^```$").ReplaceAllStringFunc(content, p.try); tried != content {
				save(t, "", path, tried)
			}
		})
	}
}

func readPage(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(content), "\r\n", "\n")
}

func checkLinks(t *testing.T, path, content string) {
	for _, link := range regexp.MustCompile(`\]\(([\w./-]+)[#)]`).FindAllStringSubmatch(content, -1) {
		if _, err := os.Stat(filepath.Join(filepath.Dir(path), link[1])); err != nil {
			t.Errorf("the link to %s leads nowhere", link[1])
		}
	}
}

type page struct {
	*testing.T
	folder string
}

func newPage(t *testing.T) *page {
	p := &page{T: t, folder: t.TempDir()}
	if err := cmp.Or(os.CopyFS(p.folder, os.DirFS("testdata/manual")), os.CopyFS(p.folder+"/examples", os.DirFS(repository+"/examples"))); err != nil {
		t.Fatal(err)
	}
	save(t, p.folder, "go.mod", "module manual\n\ngo 1.27\n") // so that a page can build an example
	return p
}

// try checks a fenced block, and returns it as it should be.
func (p *page) try(block string) string {
	fence, body, _ := strings.Cut(strings.TrimSuffix(block, "```"), "\n")
	kind, file, _ := strings.Cut(strings.TrimPrefix(fence, "```"), " ")
	if file == "untested" {
		return block
	} else if file != "" {
		save(p.T, p.folder, file, body)
	}
	switch {
	case kind == "sh":
		p.script(body)
	case kind == "console":
		return fence + "\n" + p.transcript(body) + "```"
	case kind == "xml":
		p.model("", body)
	case slices.Contains(lang.Formats(), kind):
		p.model(kind, body)
	case !slices.Contains([]string{"text", "go", "json", "yaml"}, kind):
		p.Errorf("the fence must say sh, console, a model format or text:\n%s", block)
	}
	return block
}

func (p *page) script(body string) {
	for line := range strings.Lines(strings.ReplaceAll(body, "\\\n", "")) {
		if strings.HasPrefix(line, "covary serve") {
			p.Errorf("%sdoes not end, so its fence must say untested", line)
		} else if strings.HasPrefix(line, "covary ") || strings.Contains(line, "| covary ") {
			if said, status := shell(p.T, p.folder, line); status > exitNo {
				p.Errorf("%sexit status %d: %s", line, status, said)
			}
		}
	}
}

func (p *page) transcript(body string) (fresh string) {
	for _, step := range strings.Split("\n"+strings.TrimSuffix(body, "\n"), "\n$ ")[1:] {
		command, shown, _ := strings.Cut(step+"\n", "\n")
		if name, ok := strings.CutPrefix(command, "cat "); ok {
			if _, err := os.Stat(filepath.Join(p.folder, name)); err != nil {
				save(p.T, p.folder, name, shown)
			}
		}
		said, status := shell(p.T, p.folder, command)
		pattern := strings.ReplaceAll("\n"+regexp.QuoteMeta(shown), "\n"+`\.\.\.`+"\n", `\n(?s:.*)`)
		switch {
		case shown == "" && status == exitDone, regexp.MustCompile(`\A` + pattern + `\z`).MatchString("\n" + said):
		case *update && !strings.Contains(shown, "...\n"):
			shown = said
		default:
			p.Errorf("$ %s\nprints:\n%sand the page shows:\n%s", command, said, shown)
		}
		fresh += "$ " + command + "\n" + shown
	}
	return fresh
}

func (p *page) model(format, body string) {
	m, err := covary.Parse("model", []byte(body), covary.LoadOptions{From: format, Classes: true, Open: func(name string) ([]byte, error) {
		return os.ReadFile(filepath.Join(p.folder, name))
	}})
	if err != nil {
		p.Errorf("%v\nin:\n%s", err, body)
	} else if len(m.Warnings) > 0 {
		p.Errorf("%v\nin:\n%s", &m.Warnings[0], body)
	}
}
