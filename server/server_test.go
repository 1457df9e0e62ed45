package server

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image/color"
	"io"
	"log/slog"
	"mime"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/trigon/trigon/server/internal/load"
	"github.com/trigon/trigon/thumbnail"
)

func TestPicturesAreTheLibrarys(t *testing.T) {
	f := start(t, Config{})
	for query, mediaType := range map[string]string{
		"": "image/png", "size=64x48&view=front&background=%23123456": "image/png",
		"size=32&format=jpg&azimuth=-30": "image/jpeg", "size=32&format=webp&mode=normals": "image/webp",
		"size=16&turntable=3": "image/png", "size=32&views=front,top": "image/png", "size=32&mode=depth": "image/png",
	} {
		// The type is the one that curl --data-binary sends.
		f.post("/render?"+query, ring, "Content-Type", "application/x-www-form-urlencoded").isPictureOf(ring, query).has("Content-Type", mediaType)
	}
	f.post("/render?size=32&orthographic", ring).isPictureOf(ring, "size=32&orthographic=true")
	f.post("/render?size=32", load.Gzip(ring), "Content-Encoding", "gzip").isPictureOf(ring, "size=32")
	f.do(t.Context(), http.MethodPost, "/render?size=32", io.MultiReader(bytes.NewReader(ring))).isPictureOf(ring, "size=32") // chunked
}

func TestInfo(t *testing.T) {
	f := start(t, Config{Models: write(t, t.TempDir(), "ring.stl", string(ring))})
	for _, r := range []reply{f.post("/info", ring), f.get("/info/ring.stl")} {
		var info thumbnail.Info
		check(t, json.Unmarshal(r.is(http.StatusOK).has("Content-Type", "application/json").body, &info))
		if info.Format != "STL" || info.Triangles != int64(len(ring)/50-1) {
			t.Errorf("the ring is %+v", info)
		}
	}
}

func TestSideFiles(t *testing.T) {
	f := start(t, Config{})
	files := []string{"a/skins/Red.png", plain(red, 2), "a/square.mtl", skin(`skins\red.PNG`), "a/square.obj", square}
	f.postForm("/render?size=16", files...).shows(red).has("Render-Model", "a/square.obj")
	f.post("/render?size=16", zipped(files...)).shows(red)
	f.postForm("/render?size=16", "all.zip", string(zipped(files...))).shows(red)
	// A browser's file dialog gives no folders.
	f.postForm("/render?size=16", "square.obj", square, "square.mtl", skin("skins/b.png"), "b.png", plain(blue, 2), "unused=", "").shows(blue)

	f.postForm("/render?size=16", append(files, "._a.glb", "x", "ring.stl", string(ring))...).has("Render-Model", "a/square.obj")
	f.postForm("/render?size=16", append(files, "model=ring", string(ring))...).isPictureOf(ring, "size=16")
	if warning := f.postForm("/render?size=16", files[2:]...).is(http.StatusOK).header.Get("Render-Warning"); !strings.Contains(warning, "red.PNG") {
		t.Errorf("the warning of a missing texture is %q", warning)
	}
}

func TestUploadsReadNothingElse(t *testing.T) {
	models := write(t, t.TempDir(), "red.png", plain(red, 2))
	t.Chdir(models)
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a model made the server connect") }))
	defer other.Close()
	f := start(t, Config{Models: models, Settings: thumbnail.Settings{Root: models}})
	local := filepath.Join(models, "red.png")
	for _, texture := range []string{"red.png", local, "file://" + local, "../" + filepath.Base(models) + "/red.png", other.URL + "/red.png"} {
		files := []string{"square.obj", square, "square.mtl", skin(texture)}
		f.postForm("/render?size=16", files...).shows(color.NRGBA{})
		f.post("/render?size=16", zipped(files...)).shows(color.NRGBA{})
	}
}

func TestUploadsLeaveNothingOnDisk(t *testing.T) {
	temporary := t.TempDir()
	t.Setenv("TMPDIR", temporary)
	f := start(t, Config{})
	long := append(bytes.Repeat([]byte("# a comment\n"), 2<<20), square...) // more than the loader unpacks in memory
	f.postForm("/render?size=16", "long.obj.gz", string(load.Gzip(long))).is(http.StatusOK)
	if left, _ := os.ReadDir(temporary); len(left) > 0 {
		t.Errorf("left on disk: %v", left)
	}
}

func TestProblems(t *testing.T) {
	f := start(t, Config{Settings: thumbnail.Settings{MaxFileSize: 1 << 20, MaxTriangles: 1000}})
	for query, cause := range map[string]string{
		"colour=red": `no parameter "colour"`, "size=big": "size must be", "view=top&view=front": "more than once",
		"background=": "%23", "size=%zz": "cannot be read", "eye=1,2,3&view=top": "excludes", "size=8000": "smaller size",
		"root=/": `no parameter "root"`, "environment=a.hdr": "no parameter", "max-triangles=9999": "no parameter", "output=a.png": "no parameter",
		"camera=" + strings.Repeat("a", maxQueryBytes): "longer than",
	} {
		f.post("/render?"+query, ring).isProblem(http.StatusBadRequest, cause)
	}
	f.post("/info?size=32", ring).isProblem(http.StatusBadRequest, `no parameter "size"`)
	f.post("/render", nil).isProblem(http.StatusBadRequest, "no model")
	f.postForm("/render").isProblem(http.StatusBadRequest, "no file")
	f.postForm("/render", "ring.stl", string(ring), "size=", "32").isProblem(http.StatusBadRequest, "options go in the query")
	f.postForm("/render", "a.png", "1", "a.png", "2").isProblem(http.StatusBadRequest, "twice")
	f.postForm("/render", "a", "1", "a/b", "2").isProblem(http.StatusBadRequest, "twice")
	f.postForm("/render", strings.Repeat("n", 300), "1").isProblem(http.StatusBadRequest, "name is longer")
	body, contentType := form("ring.stl", string(ring), "b.png", "1")
	for _, length := range []int{10, len(body) / 2, len(body) - 10} {
		f.post("/render", body[:length], "Content-Type", contentType).isProblem(http.StatusBadRequest, "cannot be read")
	}

	f.post("/render", make([]byte, 1<<20+1)).isProblem(http.StatusRequestEntityTooLarge, "1048576 bytes")
	f.do(t.Context(), http.MethodPost, "/render", io.MultiReader(bytes.NewReader(make([]byte, 2<<20)))).isProblem(http.StatusRequestEntityTooLarge, "1048576 bytes")
	f.post("/render", load.Ring(2000, 3)).isProblem(http.StatusRequestEntityTooLarge, "1000 triangles")
	var many []string
	for i := range maxFiles + 1 {
		many = append(many, fmt.Sprint(i), "")
	}
	f.postForm("/render", many...).isProblem(http.StatusRequestEntityTooLarge, "1000 files")

	f.post("/render", []byte("just some words")).isProblem(http.StatusUnsupportedMediaType, "format is unknown")
	f.post("/render", ring[:len(ring)/2], "Content-Disposition", `attachment; filename="part.stl"`).isProblem(http.StatusUnprocessableEntity, "part.stl: the file is cut off")
	f.post("/render?camera=main", ring).isProblem(http.StatusUnprocessableEntity, "no camera")
	f.get("/render").isProblem(http.StatusMethodNotAllowed, "takes POST").has("Allow", "POST")
	f.get("/render/ring.stl").isProblem(http.StatusNotFound, "--models")
	f.get("/nothing").isProblem(http.StatusNotFound, "nothing at")
}

func TestNamesStayText(t *testing.T) {
	var log bytes.Buffer
	f := start(t, Config{Log: slog.New(slog.NewJSONHandler(&log, nil))})
	const name = "<b>\"ü\", 100%\r\nSet-Cookie: a\x1b[2J.obj"
	r := f.postForm("/render?size=16", name, square).is(http.StatusOK).has("Set-Cookie", "")
	if got, err := url.PathUnescape(r.header.Get("Render-Model")); got != name {
		t.Errorf("Render-Model is %q: %v", got, err)
	}
	if _, params, err := mime.ParseMediaType(r.header.Get("Content-Disposition")); params["filename"] != name+".png" {
		t.Errorf("the file name is %q: %v", params, err)
	}
	if header := fmt.Sprint(r.header); strings.ContainsFunc(header, func(r rune) bool { return r < ' ' || r > '~' }) {
		t.Errorf("the headers are not printable ASCII: %q", header)
	}
	f.stop()
	var record struct {
		Model, Cache string
		Status       int
	}
	for line := range strings.Lines(log.String()) {
		check(t, json.Unmarshal([]byte(line), &record))
	}
	if record.Model != name || record.Status != http.StatusOK || record.Cache != "miss" {
		t.Errorf("the log has %+v", record)
	}
}

func TestMetrics(t *testing.T) {
	s := newServer(t, Config{})
	send := func(method, target string, body []byte) string {
		recorder := httptest.NewRecorder()
		s.ServeHTTP(recorder, httptest.NewRequest(method, target, bytes.NewReader(body)))
		return recorder.Body.String()
	}
	for _, body := range [][]byte{ring, ring, ring, nil} {
		send(http.MethodPost, "/render?size=16", body)
	}
	text := send(http.MethodGet, "/metrics", nil)
	for _, want := range []string{
		`render_requests_total{route="render",status="200"} 3`, `render_requests_total{route="render",status="400"} 1`,
		`render_cache_lookups_total{result="hit"} 2`, `render_job_duration_seconds_count{lane="small"} 1`,
		`render_request_duration_seconds_bucket{route="render",le="+Inf"} 4`, `render_jobs_running{lane="small"} 0`,
	} {
		if !strings.Contains(text, want+"\n") {
			t.Errorf("the metrics lack %s:\n%s", want, text)
		}
	}
}

func TestConfigErrors(t *testing.T) {
	for want, config := range map[string]Config{
		"at least 128MiB":    {Memory: 1 << 20},
		"at most half":       {Cache: 2 << 30},
		"cannot be negative": {Queue: -1},
		"exclude each other": {Token: "a", NoAuth: true},
		"cannot be opened":   {Models: filepath.Join(t.TempDir(), "missing")},
		"reads no other":     {Models: t.TempDir(), Settings: thumbnail.Settings{Root: t.TempDir()}},
		"raise memory":       {Settings: thumbnail.Settings{MaxFileSize: 1 << 30}},
	} {
		if _, err := New(config); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("the error is %v, want %q", err, want)
		}
	}
}

func FuzzRequest(f *testing.F) {
	body, contentType := form("a/square.obj", square, "a/square.mtl", skin("r.png"), "r.png", plain(red, 1))
	f.Add("scene=0&time=1", contentType, body)
	f.Add("", "", load.Ring(18, 1))
	s := newServer(f, Config{Memory: leastMemory})
	f.Fuzz(func(t *testing.T, query, contentType string, body []byte) {
		request, recorder := httptest.NewRequest(http.MethodPost, "/info", bytes.NewReader(body)), httptest.NewRecorder()
		request.URL.RawQuery = query
		request.Header.Set("Content-Type", contentType)
		s.ServeHTTP(recorder, request)
		if recorder.Code == http.StatusInternalServerError || !json.Valid(recorder.Body.Bytes()) {
			t.Errorf("status %d: %s", recorder.Code, recorder.Body)
		}
	})
}
