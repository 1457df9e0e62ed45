// Package browsertest drives a page in real Chromium, for tests.
package browsertest

import (
	"context"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// patience is generous, as it only ends a test that would otherwise hang.
const patience = 2 * time.Minute

// A Page is a tab of its own browser. Its methods end the test on any error.
type Page struct {
	t   testing.TB
	ctx context.Context
}

// Open shows an address in a 1280x800 window until the test ends. The test fails if the page throws or logs
// an error, which a blocked or failed request does too.
//
// With no browser installed it skips the test, or fails it if TRIGON_REQUIRE_ALL is 1.
func Open(t testing.TB, address string) *Page {
	t.Helper()
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(findBrowser(t)),
		chromedp.NoSandbox, // CI containers have none to offer, and the pages are our own.
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"),
		chromedp.Flag("no-proxy-server", true),
	)
	ctx, stopTimer := context.WithTimeout(context.Background(), patience)
	ctx, stopBrowser := chromedp.NewExecAllocator(ctx, options...)
	ctx, closeTab := chromedp.NewContext(ctx)

	messages, listened := chromedp.Console(ctx), make(chan struct{})
	go func() {
		defer close(listened)
		for message, err := range messages {
			if err != nil {
				return
			}
			if message.IsException() || message.Type == chromedp.ConsoleError {
				t.Errorf("the page reports: %s", message)
			}
		}
	}()
	t.Cleanup(func() {
		closeTab()
		stopBrowser()
		stopTimer()
		<-listened
	})
	page := &Page{t, ctx}
	page.Do(chromedp.EmulateViewport(1280, 800), chromedp.Navigate(address))
	return page
}

func findBrowser(t testing.TB) string {
	t.Helper()
	for _, name := range []string{
		"chromium", "chromium-browser", "google-chrome", "chrome",
		"/Applications/Chromium.app/Contents/MacOS/Chromium",
		"/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
		`C:\Program Files\Google\Chrome\Application\chrome.exe`,
	} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	const advice = "this test needs Chromium or Chrome on the PATH (on Debian: apt-get install chromium)"
	if os.Getenv("TRIGON_REQUIRE_ALL") == "1" {
		t.Fatal(advice)
	}
	t.Skip(advice)
	return ""
}

// FileURL is the address of a file with an absolute path.
func FileURL(path string) string {
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String()
}

// Do performs actions in order.
func (p *Page) Do(actions ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	Run(p, chromedp.Steps(actions...))
}

// Press types keys, which may be those of package kb. As on a real keyboard, and unlike with
// chromedp.KeyEvent, a page that cancels a key also cancels its character.
func (p *Page) Press(keys string) {
	p.t.Helper()
	for _, key := range keys {
		events := kb.Encode(key) // Down, the character if there is one, and up.
		down, up := events[0], events[len(events)-1]
		down.Text = events[1].Text
		for _, event := range []*input.DispatchKeyEventParams{down, up} {
			if _, err := chromedp.Call(p.ctx, input.DispatchKeyEvent, *event); err != nil {
				p.t.Fatal(err)
			}
		}
	}
}

// Run performs an action that has a result.
func Run[T any](p *Page, action chromedp.Action[T]) T {
	p.t.Helper()
	result, err := chromedp.Run(p.ctx, action)
	if err != nil {
		p.t.Fatal(err)
	}
	return result
}

// Eval returns the value of a JavaScript expression, or what it resolves to.
func Eval[T any](p *Page, expression string) T {
	p.t.Helper()
	return Run(p, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
}

// WaitFor returns once a JavaScript expression is true.
func (p *Page) WaitFor(condition string) {
	p.t.Helper()
	if err := chromedp.Do(p.ctx, chromedp.Poll[chromedp.Void](condition)); err != nil {
		p.t.Fatalf("waiting for %s: %v", condition, err)
	}
}

// Screenshot saves NAME.png among the test's artifacts, which go test -artifacts keeps.
func (p *Page) Screenshot(name string) {
	p.t.Helper()
	picture := Run(p, chromedp.CaptureScreenshot())
	if err := os.WriteFile(filepath.Join(p.t.ArtifactDir(), name+".png"), picture, 0o666); err != nil {
		p.t.Fatal(err)
	}
}
