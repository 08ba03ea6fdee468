package web

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/covary/covary"
	"github.com/covary/covary/examples"
)

const script = "<script>alert(1)</script>"

// TestPage is one sitting at the workbench, since a browser takes long to start.
func TestPage(t *testing.T) {
	path := writeFile(t, "shop.txt", shop)
	b := openTab(t, start(t, path).URL())
	for _, step := range []struct {
		name string
		run  func(*tab)
	}{
		{"save", func(b *tab) { saveAndConflict(b, path) }},
		{"break and mend", breakAndMend},
		{"form", editInForm},
		{"try it", tryValues},
		{"generate and locate", generateAndLocate},
		{"import and extend", importAndExtend},
		{"large table", scrollLargeTable},
		{"components", generateStructure},
	} {
		if !t.Run(step.name, func(t *testing.T) { step.run(&tab{t, b.ctx, b.downloads}) }) {
			return
		}
	}
}

func saveAndConflict(b *tab, path string) {
	b.retype("#text", "cash", "coins")
	b.do(chromedp.Reload())
	b.see("#saved", "unsaved")
	b.click("#save", "")
	b.until("the save", func() bool { return readFile(b.T, path) == strings.Replace(shop, "cash", "coins", 1) })

	b.retype("#text", "coins", "notes")
	b.must(os.WriteFile(path, []byte(shop), 0o666))
	b.click("#save", "")
	b.see("#question", "has changed on disk")
	b.click("#answers button", "Cancel")
	if readFile(b.T, path) != shop || !strings.Contains(b.modelText(), "notes") {
		b.Error("a refused save must leave both the file and the edit")
	}
}

func breakAndMend(b *tab) {
	b.click("#open", "")
	b.click("#answers button", "checkout.txt")
	b.click("#answers button", "Discard")
	b.retype("#text", "quantity > 10", "quantty > 10")
	b.see("#findings", `did you mean "quantity"?`)
	b.see("#marks .error u", "quantty")
	b.retype("#text", "quantty > 10", "quantity > 100")
	b.see("#status", "There are warnings")
	b.retype("#text", "> 100", "> 10")
	b.see("#status", "No errors")
}

func editInForm(b *tab) {
	b.click("#as-form", "")
	b.retype("#form input", "Japan", script+", =1+1")
	b.click("#form button", "Add a constraint")
	b.see("#form select", "device")
	b.press("country\t\t=1\tmember\t\ttrue\t\r")
	b.see("#form input", `country = "=1+1" => member = true`)
	b.click("#form button", "Add a parameter")
	b.see("#form input", "parameter1")
	b.press("\t\t\t\t\r") // on to its button Remove
	b.until("the removal", func() bool { return !strings.Contains(b.modelText(), "parameter1") })
	b.click("#form button", "Add a relation")
	b.see(".ticks", "device")
	b.press(" \t \t ")
	b.click("#form button.primary", "Add")
	b.see("#form input", "R1")
	b.click("#as-text", "")
	example, err := examples.Models.ReadFile("checkout.txt")
	b.must(err)
	want := strings.Replace(string(example), "Japan", script+", =1+1", 1) + `country = "=1+1" => member = true` +
		"\n\n[Relation]\nR1 : (device, browser, country, 3)\n"
	if got := b.modelText(); got != want {
		b.Errorf("the form must change its own lines and no other; the text is:\n%s", got)
	}
	b.click("#tab-model", "")
	b.press(kb.ArrowRight)
	b.see("#report-body td", script)
}

func tryValues(b *tab) {
	b.click("#tab-try", "")
	b.click(".choice button", "Apple Pay")
	b.click(".choice button.out", "Firefox")
	b.see("#why", "browser = Firefox is ruled out")
	b.see("#why code", `payment = "Apple Pay" => browser = "Safari"`)
	b.see(".choice button:not(.out)", script)
}

// verified reads a download, and checks that it is a complete suite for the page's model.
func verified(b *tab, path string) (*covary.Model, []covary.Row) {
	m, err := covary.Parse("model", []byte(b.modelText()), covary.LoadOptions{})
	b.must(err)
	suite, err := covary.LoadSuite(b.Context(), m, path)
	b.must(err)
	verdict, err := covary.Verify(b.Context(), m, suite.Rows, covary.VerifyOptions{})
	b.must(err)
	if !verdict.OK() {
		b.Fatalf("the download is not a complete suite: %+v", verdict)
	}
	return m, suite.Rows
}

func generateAndLocate(b *tab) {
	b.click("#tab-tests", "")
	b.click("#generate", "")
	b.see("[role=gridcell]", script)
	b.see("[role=gridcell]", "=1+1")
	m, rows := verified(b, b.download())
	cause, err := covary.ParseTuple(m, "browser=Firefox", "country="+script)
	b.must(err)
	for marked, round := 0, 0; ; round++ {
		eval[bool](b, `document.getElementById("table").focus() ?? true`)
		for _, row := range rows[marked:] {
			b.press(map[bool]string{false: "p", true: "f"}[row.Holds(cause)])
		}
		b.see("#failures", fmt.Sprintf("of %d tests failed", len(rows)))
		if !eval[bool](b, `!!document.getElementById("add-next")`) || round == 10 {
			break
		}
		b.click("#add-next", "")
		b.until("the next tests", func() bool { return eval[int](b, `+document.getElementById("table").ariaRowCount`) > len(rows)+1 })
		marked = len(rows)
		_, rows = verified(b, b.download())
	}
	b.see(".suspects .cause", m.Describe(cause))
	b.do(chromedp.Reload())
	b.see(".suspects .cause", m.Describe(cause))
}

func importAndExtend(b *tab) {
	lines := strings.SplitAfter(readFile(b.T, b.download()), "\n")
	b.click("#tab-coverage", "")
	b.drop("old.csv", strings.Join(lines[:6], ""))
	b.see("#coverage-body h2", "Missing 2-way combinations")
	b.see("#coverage-body td", script)
	b.click("#coverage-extend", "")
	b.see("#summary", "of them new")
	extended := b.download()
	verified(b, extended)
	if !strings.HasPrefix(readFile(b.T, extended), strings.Join(lines[:6], "")) {
		b.Error("the imported rows must stay first, with their results")
	}
}

func (b *tab) drop(name, content string) {
	eval[bool](b, `{
		const dataTransfer = new DataTransfer();
		dataTransfer.items.add(new File([%s], %s));
		document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true, cancelable: true}));
	}`, content, name)
}

func scrollLargeTable(b *tab) {
	b.click("#tab-model", "")
	b.drop("large.txt", "a (int) : 1..250\nb (int) : 1001..1200\n")
	b.click("#answers button", "Discard")
	b.see("#name", "large.txt")
	b.click("#tab-tests", "")
	b.click("#generate", "")
	b.see("#summary", "50000 rows")
	b.click("[role=gridcell]", "1")
	b.press(kb.End)
	b.see(`[data-row="49999"] [aria-colindex="3"]`, "1")
	if n := eval[int](b, `document.querySelectorAll("[role=row]").length`); n > 50 {
		b.Errorf("%d rows are drawn, and fewer than 50 are in view", n)
	}
}

func generateStructure(b *tab) {
	// As on a busy machine, no frame is drawn between the long suite, scrolled to its end, and the next.
	eval[bool](b, `window.held = [], window.realFrame = requestAnimationFrame, requestAnimationFrame = draw => held.push(draw), true`)
	b.click("#tab-model", "")
	b.drop("folder.txt", folder)
	b.see("#name", "folder.txt")
	b.click("#tab-tests", "")
	b.see("#scope", "whole inputs")
	b.click("#generate", "")
	b.see("#summary", "covering 2 components")
	tops := eval[[]float64](b, `requestAnimationFrame = realFrame, held.forEach(draw => draw()), (top => {
		const first = top();
		return new Promise(done => requestAnimationFrame(() => done([first, top()])));
	})(() => document.querySelector('[data-row="1"]').getBoundingClientRect().top)`)
	if tops[0] != tops[1] {
		b.Errorf("a row jumps from %v to %v after the first frame", tops[0], tops[1])
	}
	b.click(`[data-row="1"] [role=gridcell]`, "")
	b.see("#tree", "Test 2")
	if want := composed(b.T, covary.ComposeOptions{}); readFile(b.T, b.download()) != want {
		b.Errorf("the download is not %s", want)
	}
	eval[bool](b, `document.getElementById("scope").focus() ?? true`)
	b.press(kb.End)
	b.click("#generate", "")
	b.see("[role=columnheader]", "kind")
	b.see("#results", "Mark each row")
}
