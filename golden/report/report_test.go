package report_test

import (
	"fmt"
	"image"
	"image/color"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/trigon/trigon/golden"
	"github.com/trigon/trigon/golden/report"
	"github.com/trigon/trigon/internal/browsertest"
)

const markup = `</script></title><img src=x onerror="window.ran=1"><!--<script>'&amp; {{title}} /*script*/` + "\u2028模型"

func ball(spot color.NRGBA) *image.NRGBA {
	img := image.NewNRGBA(image.Rect(0, 0, 64, 48))
	for i := range 64 * 48 {
		if x, y := i%64, i/64; (x-32)*(x-32)+(y-24)*(y-24) < 400 {
			img.SetNRGBA(x, y, color.NRGBA{uint8(4 * x), uint8(5 * y), 160, 255})
		}
	}
	img.SetNRGBA(40, 20, spot)
	return img
}

// writeReport has a pass, a missing golden and 500 failures, in the reverse of their order on the page.
func writeReport(t *testing.T) (path string) {
	result, err := golden.Compare(ball(color.NRGBA{255, 255, 0, 255}), ball(color.NRGBA{10, 20, 30, 200}))
	if err != nil {
		t.Fatal(err)
	}
	entries := []report.Entry{
		{Name: "a pass", Status: report.Passed},
		{Name: markup, Status: report.Missing, Summary: markup, Notes: []string{markup}, Got: ball(color.NRGBA{})},
	}
	for i := 500; i > 0; i-- {
		entries = append(entries, result.Entry(fmt.Sprint("case ", i)))
	}
	path = filepath.Join(t.TempDir(), "report.html")
	file, err := os.Create(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	writer := report.NewWriter(file, markup)
	for _, entry := range entries {
		if err := writer.Add(entry); err != nil {
			t.Fatal(err)
		}
	}
	return path
}

type viewer struct {
	*browsertest.Page
	t *testing.T
}

func (v viewer) texts(selector string) []string {
	return browsertest.Eval[[]string](v.Page, fmt.Sprintf(`[...document.querySelectorAll(%q)].map((e) => e.textContent)`, selector))
}

func (v viewer) expect(selector string, want ...string) {
	v.t.Helper()
	if got := v.texts(selector); !slices.Equal(got, want) {
		v.t.Errorf("%s shows %q, want %q", selector, got, want)
	}
}

func (v viewer) waitForCase(name string) {
	v.t.Helper()
	v.WaitFor(fmt.Sprintf(`document.getElementById("name").textContent === %q`, name))
}

// middleIs is a condition on the colour in the middle of the first pane, clear of the pixel's numbers.
func middleIs(rgb string) string {
	return fmt.Sprintf(`((c) => c.getContext("2d").getImageData(c.width / 2 + 24, c.height / 2 + 26, 1, 1).data.slice(0, 3).join())(document.querySelector("canvas")) === %q`, rgb)
}

func TestReportInABrowser(t *testing.T) {
	v := viewer{browsertest.Open(t, browsertest.FileURL(writeReport(t))), t}
	v.waitForCase("case 1")
	v.expect("#totals", "500 failed · 1 missing · 1 passed")
	v.expect("#list :is(:nth-child(2), :nth-child(n+500))", "case 2", "case 500", markup, "a pass")
	v.expect("figcaption", "Expected  64×48", "Actual  64×48", "Difference  64×48")
	v.Screenshot("side-by-side")

	checkViews(v)
	checkNavigation(v)

	v.expect("title, h1, #name, #summary, #notes li", markup, markup, markup, markup, markup)
	if !browsertest.Eval[bool](v.Page, `!window.ran && document.images.length === 0 && performance.getEntriesByType("resource").length === 0`) {
		t.Error("a name became markup, or the page fetched something")
	}
	v.Screenshot("markup")
}

func checkViews(v viewer) {
	const expected, red = "255,255,0", "255,0,0"
	v.Press("c")
	v.WaitFor(middleIs(expected))
	middle := browsertest.Eval[[2]float64](v.Page, `((r) => [r.x + r.width / 2, r.y + r.height / 2])(document.querySelector("canvas").getBoundingClientRect())`)
	v.Do(chromedp.MouseEvent("mouseMoved", middle[0], middle[1]))
	v.expect("#values", "40,20   Expected 255 255 0 255   Actual 10 20 30 200")
	v.Screenshot("pixel-values")

	v.Press("4")
	v.WaitFor(middleIs(red))
	v.Press("2")
	v.WaitFor("!(" + middleIs(expected) + ")")
	v.Screenshot("slider")
	v.Press(strings.Repeat(kb.ArrowRight, 2))
	v.WaitFor(middleIs(expected))
	v.Press("3")
	v.WaitFor("!(" + middleIs(expected) + ")")
	v.WaitFor(middleIs(expected))
}

func checkNavigation(v viewer) {
	v.Press(kb.ArrowDown + kb.PageDown)
	v.waitForCase("case 12")
	v.Press("/case 499" + kb.Enter)
	v.waitForCase("case 499")
	v.expect("#list :not([hidden])", "case 499")
	v.Press("/" + strings.Repeat(kb.Backspace, 8) + kb.Enter + kb.End)
	v.waitForCase("a pass")
	v.expect("figcaption")
	v.Press(kb.ArrowUp)
	v.waitForCase(markup)
	v.expect("figcaption", "Actual  64×48")
}
