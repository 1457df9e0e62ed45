package server

import (
	"image/color"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/trigon/trigon/thumbnail"
)

func TestFolderAlone(t *testing.T) {
	top := write(t, t.TempDir(), "outside.stl", string(ring), "red.png", plain(red, 2),
		"models/a b/ü.stl", string(ring), "models/square.obj", square, "models/square.mtl", skin("link.png"))
	models := filepath.Join(top, "models")
	for link, target := range map[string]string{"link.stl": "../outside.stl", "link.png": "../red.png", "up": "..", "inside.stl": "a b/ü.stl"} {
		if err := os.Symlink(target, filepath.Join(models, link)); err != nil {
			t.Skip(err)
		}
	}
	f := start(t, Config{Models: models})
	tag := f.get("/render/a%20b/%C3%BC.stl?size=32").isPictureOf(ring, "size=32").header.Get("Etag")
	f.get("/render/inside.stl?size=32", "If-None-Match", tag).is(http.StatusNotModified)
	f.do(t.Context(), http.MethodHead, "/render/inside.stl?size=32", nil).is(http.StatusOK).has("Etag", tag)
	for _, path := range []string{"", "a%20b", "missing.stl", "%2e%2e/outside.stl", "..%2foutside.stl", "..%5coutside.stl", "link.stl", "up/outside.stl", "%2f" + top[1:] + "/outside.stl", "a%00"} {
		f.get("/render/"+path).isProblem(http.StatusNotFound, "no model")
	}
	f.get("/render/square.obj?size=16").shows(color.NRGBA{})
}

func TestRootWidensSideFiles(t *testing.T) {
	models := write(t, t.TempDir(), "shared/red.png", plain(red, 2), "a/square.obj", square, "a/square.mtl", skin("../shared/red.png"))
	start(t, Config{Models: models}).get("/render/a/square.obj?size=16").shows(color.NRGBA{})
	start(t, Config{Models: models, Settings: thumbnail.Settings{Root: models}}).get("/render/a/square.obj?size=16").shows(red)
}

func TestFileRemovedWhileItsJobWaits(t *testing.T) {
	models := write(t, t.TempDir(), "ring.stl", string(ring))
	f := start(t, Config{Models: models})
	free, result := f.occupy(f.small), make(chan reply, 1)
	go func() { result <- f.get("/render/ring.stl") }()
	f.awaitJobs("it waits", &f.small.waiting, 1)
	check(t, os.Remove(filepath.Join(models, "ring.stl")))
	free()
	(<-result).isProblem(http.StatusNotFound, "no model")
}

func TestNoStalePictures(t *testing.T) {
	t.Parallel()
	models := write(t, t.TempDir(), "square.obj", square, "square.mtl", skin("a.png"))
	s := newServer(t, Config{Models: models})
	s.settleTime = 200 * time.Millisecond
	f := serve(t, s)
	expect := func(want color.NRGBA) {
		t.Helper()
		f.get("/render/square.obj?size=16").shows(want).has("Render-Cache", "miss")
		f.get("/render/square.obj?size=16").shows(want).has("Render-Cache", "hit")
	}
	// As cp -p does, with a file of the same length.
	replace := func(name, content string) {
		path := filepath.Join(models, name)
		before, err := os.Stat(path)
		check(t, err)
		write(t, models, name, content)
		check(t, os.Chtimes(path, before.ModTime(), before.ModTime()))
	}

	expect(color.NRGBA{})
	write(t, models, "textures/A.PNG", plain(red, 2)) // found only by searching
	expect(red)
	replace("textures/A.PNG", plain(green, 2))
	expect(green)
	write(t, models, "a.png", plain(blue, 2)) // a better match
	expect(blue)

	time.Sleep(s.settleTime) // from now on, digests are remembered
	f.get("/render/square.obj?size=16").has("Render-Cache", "hit")
	replace("a.png", plain(red, 2))
	time.Sleep(s.settleTime) // so that only the time of change gives it away
	expect(red)
	replace("square.mtl", skin("b.png"))
	expect(color.NRGBA{})
	replace("square.obj", strings.Replace(square, "v 1 1 0", "v 2 1 0", 1))
	tag := f.get("/render/square.obj?size=16").has("Render-Cache", "miss").header.Get("Etag")
	check(t, os.Remove(filepath.Join(models, "square.obj")))
	f.get("/render/square.obj?size=16", "If-None-Match", tag).is(http.StatusNotFound)
}
