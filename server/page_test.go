package server

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/trigon/trigon/internal/browsertest"
	"github.com/trigon/trigon/server/internal/load"
)

// A tab is the page, in a browser.
type tab struct {
	*browsertest.Page
	t *testing.T
}

// openPage mounts the server under a prefix, as an application would. Chromium
// reports every failed request as an error, so the page gets each problem's status from a header.
func openPage(t *testing.T, config Config) tab {
	s := newServer(t, config)
	mounted := httptest.NewServer(http.StripPrefix("/thumbnails", http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.ServeHTTP(quietWriter{w}, r)
	})))
	t.Cleanup(mounted.Close)
	p := tab{browsertest.Open(t, mounted.URL+"/thumbnails/"), t}
	p.WaitFor(`document.querySelector("[name=size]") !== null`)
	p.run(`const plainFetch = fetch;
		window.fetch = async (...args) => {
			const response = await plainFetch(...args);
			return new Response(response.body, {headers: response.headers, status: Number(response.headers.get("True-Status"))});
		}`)
	return p
}

type quietWriter struct{ http.ResponseWriter }

func (w quietWriter) WriteHeader(status int) {
	w.Header().Set("True-Status", fmt.Sprint(status))
	w.ResponseWriter.WriteHeader(http.StatusOK)
}

func (p tab) run(script string) { browsertest.Eval[bool](p.Page, "{"+script+"}; true") }

func (p tab) settle() { p.WaitFor(`document.getElementById("stage").ariaBusy === "false"`) }

func (p tab) text(selector string) string {
	return browsertest.Eval[string](p.Page, fmt.Sprintf(`(e => e.checkVisibility() ? e.textContent : "")(document.querySelector(%q))`, selector))
}

func (p tab) expect(selector, want string) {
	p.t.Helper()
	if got := p.text(selector); !strings.Contains(got, want) || want == "" && got != "" {
		p.t.Errorf("%s says %q, want %q", selector, got, want)
	}
}

// drop lets go of one file over the page.
func (p tab) drop(name string, content []byte) {
	arguments, _ := json.Marshal([]any{name, content})
	p.run(fmt.Sprintf(`const [name, content] = %s, dataTransfer = new DataTransfer();
		dataTransfer.items.add(new File([Uint8Array.from(atob(content), c => c.charCodeAt(0))], name));
		document.getElementById("stage").ariaBusy = true;
		document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true, cancelable: true}))`, arguments))
	p.settle()
}

// dropFolder does so with a folder on disk, as a file manager would.
func (p tab) dropFolder(path string) {
	data := &input.DragData{Items: []*input.DragDataItem{}, Files: []string{path}, DragOperationsMask: 1}
	for _, step := range []input.DispatchDragEventType{input.DispatchDragEventTypeDragEnter, input.DispatchDragEventTypeDragOver, input.DispatchDragEventTypeDrop} {
		p.Do(chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
			_, err := chromedp.Call(ctx, input.DispatchDragEvent, input.DispatchDragEventParams{Type: step, X: 500, Y: 400, Data: data})
			return err
		}))
	}
}

func (p tab) set(name, value string) {
	p.run(fmt.Sprintf(`const input = document.querySelector("[name=%s]");
		input.value = %q;
		input.dispatchEvent(new Event("change", {bubbles: true}))`, name, value))
	p.settle()
}

// download returns the file behind the link. The page's policy forbids fetching it, so it is caught as it is made.
func (p tab) download() reply {
	file, err := base64.StdEncoding.DecodeString(browsertest.Eval[string](p.Page, `new Promise(done => {
		const reader = new FileReader();
		reader.onload = () => done(reader.result.split(",")[1]);
		reader.readAsDataURL(blobs[document.getElementById("download").href]);
	})`))
	check(p.t, err)
	return reply{t: p.t, status: http.StatusOK, body: file}
}

func (p tab) catchDownloads() {
	p.run(`const create = URL.createObjectURL;
		window.blobs = {};
		URL.createObjectURL = blob => { const url = create(blob); blobs[url] = blob; return url; }`)
}

const twoCameras = `{"asset": {"version": "2.0"}, "scenes": [{"nodes": [0, 1, 2]}],
	"nodes": [{"mesh": 0}, {"camera": 0, "name": "main"}, {"camera": 1}],
	"cameras": [{"name": "main", "type": "perspective", "perspective": {"yfov": 1, "znear": 1}}, {"type": "perspective", "perspective": {"yfov": 1, "znear": 1}}],
	"meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
	"accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}], "bufferViews": [{"buffer": 0, "byteLength": 36}],
	"buffers": [{"byteLength": 36, "uri": "data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA"}]}`

func TestPage(t *testing.T) {
	t.Parallel()
	p := openPage(t, Config{Token: "secret"})
	p.catchDownloads()
	p.Screenshot("empty")
	model := load.Ring(5000, 7)

	p.drop("my ring.stl", model)
	p.expect("#error", "token")
	p.Press("secret" + kb.Enter)
	p.WaitFor(`document.getElementById("summary").textContent !== ""`)
	p.expect("#error", "")
	p.expect("#summary", "my ring.stl · STL · 5,000 triangles")
	p.download().isPictureOf(model, "")

	// A drag goes on from the view on show.
	p.set("view", "iso")
	p.Do(chromedp.DragAndDropXY(500, 400, 440, 420, 4))
	p.settle()
	p.expect("#command", "--azimuth=75 --elevation=45")
	p.Press(kb.ArrowRight + "+")
	p.settle()
	p.set("color", "#d9822b")
	p.Do(chromedp.Click("[name=orthographic]"))
	p.settle()
	p.download().isPictureOf(model, "azimuth=60&elevation=45&zoom=1.25&orthographic=true&color=%23d9822b")
	const command = `render 'my ring.stl' -o 'my ring.stl.png' --azimuth=60 --elevation=45 --orthographic --zoom=1.25 --color='#d9822b'`
	p.expect("#command", command)
	p.run(`navigator.clipboard.writeText = async text => { window.copied = text; }`)
	p.Do(chromedp.Click("#copy"))
	p.WaitFor(fmt.Sprintf("window.copied === %q", command))
	if selected := browsertest.Eval[string](p.Page, `getSelection().toString()`); selected != command { // what Ctrl+C would take
		t.Errorf("the selection is %q", selected)
	}
	p.Screenshot("model")

	p.set("size", "64")
	for _, up := range []string{"x", "y", "z", "-x", "-y", "-z"} {
		p.set("up", up)
		p.set("view", "iso")
		p.run(`document.getElementById("stage").focus()`)
		p.Press(kb.ArrowLeft)
		p.settle()
		p.expect("#command", "--azimuth=60 --elevation=35")
	}
	p.set("size", "huge")
	p.expect("#error", "size must be")
	p.expect("label:has([aria-invalid=true])", "size")
	p.Do(chromedp.Click("#reset"))
	p.settle()
	p.expect("#error", "")

	dir := write(t, t.TempDir(), "square.obj", square, "square.mtl", skin("a.png"), "a.png", plain(blue, 2))
	p.Do(chromedp.SetUploadFiles("#files", []string{filepath.Join(dir, "a.png"), filepath.Join(dir, "square.mtl"), filepath.Join(dir, "square.obj")}))
	p.WaitFor(`document.getElementById("summary").textContent.startsWith("square.obj")`)
	p.download().shows(blue)

	p.dropFolder(filepath.Join(write(t, t.TempDir(), "toy/square.obj", square, "toy/square.mtl", skin("skins/a.png"), "toy/skins/a.png", plain(green, 2)), "toy"))
	p.WaitFor(`document.getElementById("summary").textContent.startsWith("toy/square.obj")`)
	p.download().shows(green)

	p.drop("cameras.gltf", []byte(twoCameras))
	if got := browsertest.Eval[string](p.Page, `[...document.querySelector("[name=camera]").list.options].map(o => o.value).join()`); got != "main,1" {
		t.Errorf("the cameras on offer are %q", got)
	}

	const hostile = `<img src=x id=injected>'$(id)'.obj`
	p.drop(hostile, []byte("mtllib <img id=injected>,ü.mtl\n"+square))
	p.expect("#summary", hostile)
	p.expect("#warnings", "<img id=injected>,ü.mtl")
	p.expect("#command", `render '<img src=x id=injected>'\''$(id)'\''.obj' -o`)
	p.Screenshot("warnings")
	p.drop(hostile, []byte("words"))
	p.expect("#error", hostile)
	p.expect("#download", "")
	if browsertest.Eval[bool](p.Page, `document.getElementById("injected") !== null`) {
		t.Error("a name became HTML")
	}
}

func TestPageOfAnotherOriginIsRefused(t *testing.T) {
	t.Parallel()
	s := newServer(t, Config{Models: write(t, t.TempDir(), "ring.stl", string(ring))})
	var refusals atomic.Int64
	target := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		recorder := httptest.NewRecorder() // the browser gets a blank, lest it report the refusal as an error
		if s.ServeHTTP(recorder, r); recorder.Code == http.StatusForbidden {
			refusals.Add(1)
		}
	}))
	defer target.Close()
	other := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<!doctype html>") }))
	defer other.Close()
	browsertest.Eval[bool](browsertest.Open(t, other.URL), fmt.Sprintf(`Promise.all([
		fetch("%s/render/ring.stl", {mode: "no-cors"}),
		fetch("%[1]s/render", {mode: "no-cors", method: "POST", body: "solid"}),
	]).then(() => true)`, target.URL))
	if refusals.Load() != 2 {
		t.Errorf("%d of 2 requests were refused", refusals.Load())
	}
}
