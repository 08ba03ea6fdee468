package web

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
)

// patience bounds each wait. It is spent only by a test that fails.
const patience = 90 * time.Second

// tab drives a page as a user does: by the mouse and the keyboard.
type tab struct {
	*testing.T
	ctx       context.Context
	downloads string
}

func findBrowser(t *testing.T) string {
	for _, name := range []string{os.Getenv("COVARY_BROWSER"), "chromium", "chromium-browser", "google-chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	t.Skip("no browser: put chromium on PATH, or name one in COVARY_BROWSER")
	return ""
}

// openTab starts a headless browser. An exception or a dialog from the page fails the test.
func openTab(t *testing.T, url string) *tab {
	// chromedp turns the sandbox off only for root, as whom Chromium will not start with it.
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(findBrowser(t)), chromedp.StartTimeout(patience),
		chromedp.DisableGPU, chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true))
	b := &tab{T: t, downloads: t.TempDir()}
	ctx, closeBrowser := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(closeBrowser)
	var closeTab context.CancelFunc
	b.ctx, closeTab = chromedp.NewContext(ctx, chromedp.WithListener(func(event any) {
		switch e := event.(type) {
		case *runtime.EventExceptionThrown:
			details, _ := json.Marshal(e.ExceptionDetails)
			t.Errorf("exception in the page: %s", details)
		case *cdppage.EventJavascriptDialogOpening:
			if e.Type != cdppage.DialogTypeBeforeunload {
				t.Errorf("the page ran a script that says %q", e.Message)
			}
			go chromedp.Call(b.ctx, cdppage.HandleJavaScriptDialog, cdppage.HandleJavaScriptDialogParams{Accept: true})
		}
	}))
	t.Cleanup(closeTab)
	b.must(chromedp.Do(b.ctx, chromedp.EmulateViewport(1280, 720)))
	_, err := chromedp.CallBrowser(b.ctx, cdpbrowser.SetDownloadBehavior, cdpbrowser.SetDownloadBehaviorParams{Behavior: "allow", DownloadPath: b.downloads})
	b.must(err)
	b.do(chromedp.Navigate(url))
	return b
}

func (b *tab) must(err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

func (b *tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	b.must(chromedp.Do(ctx, steps...))
}

// eval gives the value of a script, in which each %s stands for a string.
func eval[T any](b *tab, script string, texts ...string) T {
	b.Helper()
	args := make([]any, len(texts))
	for i, text := range texts {
		args[i], _ = json.Marshal(text)
	}
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](fmt.Sprintf(script, args...), chromedp.EvalAwaitPromise))
	b.must(err)
	return value
}

func (b *tab) until(what string, holds func() bool) {
	b.Helper()
	for start := time.Now(); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Since(start) > patience {
			b.Fatalf("waited in vain for %s; the page shows:\n%s", what, eval[string](b, "document.body.innerText"))
		}
	}
}

const findScript = `[...document.querySelectorAll(%s)].find(e => e.checkVisibility() && !e.closest("[inert], [aria-busy=true]") && (e.innerText || e.value || "").includes(%s))`

// see waits until an element in view matches the selector and holds the text.
func (b *tab) see(selector, text string) {
	b.Helper()
	b.until(selector+" with "+text, func() bool { return eval[bool](b, "!!"+findScript, selector, text) })
}

func (b *tab) click(selector, text string) {
	b.Helper()
	var at []float64
	b.until(selector+" with "+text, func() bool {
		at = eval[[]float64](b, `(e => {
			e?.scrollIntoView({block: "nearest"});
			const box = e?.getBoundingClientRect();
			return box ? [box.x + box.width / 2, box.y + box.height / 2] : [];
		})(`+findScript+")", selector, text)
		return len(at) == 2
	})
	b.do(chromedp.MouseClickXY(at[0], at[1]))
}

func (b *tab) press(keys string) {
	b.Helper()
	b.do(chromedp.KeyEvent(keys))
}

// retype selects the first occurrence of old in a field, and types over it.
func (b *tab) retype(selector, old, typed string) {
	b.Helper()
	b.see(selector, old)
	eval[bool](b, `((e, old) => {
		e.focus();
		e.setSelectionRange(e.value.indexOf(old), e.value.indexOf(old) + old.length);
		return true;
	})(`+findScript+", %s)", selector, old, old)
	b.press(typed)
}

func (b *tab) modelText() string { return eval[string](b, `document.getElementById("text").value`) }

// download presses the button, and returns the path of the file once it is whole.
func (b *tab) download() (path string) {
	b.Helper()
	before, _ := filepath.Glob(filepath.Join(b.downloads, "*"))
	for _, old := range before {
		b.must(os.Remove(old))
	}
	b.click("#download", "")
	b.until("the download", func() bool {
		if paths, _ := filepath.Glob(filepath.Join(b.downloads, "*-tests.*")); len(paths) == 1 && !strings.HasSuffix(paths[0], ".crdownload") {
			path = paths[0]
		}
		return path != ""
	})
	return path
}
