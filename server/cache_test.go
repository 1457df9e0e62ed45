package server

import (
	"context"
	"errors"
	"net/http"
	"path/filepath"
	"testing"
	"testing/synctest"

	"github.com/trigon/trigon/server/internal/load"
	"github.com/trigon/trigon/thumbnail"
)

func TestCacheFollowsContentAndOptions(t *testing.T) {
	f := start(t, Config{})
	tag := f.post("/render?size=32&format=jpeg", ring).has("Render-Cache", "miss").header.Get("Etag")
	f.post("/render?format=JPG&size=32x32&zoom=1.0", ring).has("Render-Cache", "hit").has("Etag", tag)
	f.post("/render?size=32&format=jpeg", ring, "If-None-Match", `"other", W/`+tag).is(http.StatusNotModified).has("Etag", tag)
	f.post("/render?size=33&format=jpeg", ring, "If-None-Match", tag).is(http.StatusOK).has("Render-Cache", "miss")
	f.post("/render?size=32&format=jpeg", load.Ring(400, 4), "If-None-Match", tag).is(http.StatusOK).has("Render-Cache", "miss")
	start(t, Config{}).post("/render?size=32&format=jpeg", ring).has("Etag", tag)

	f.post("/render", ring).has("Content-Type", "image/png")
	f.post("/info", ring).has("Content-Type", "application/json")

	files := []string{"square.obj", square, "square.mtl", skin("a.png"), "a.png"}
	f.postForm("/render?size=16", append(files, plain(red, 2))...).shows(red)
	f.postForm("/render?size=16", append(files, plain(red, 2))...).has("Render-Cache", "hit") // with another boundary
	f.postForm("/render?size=16", append(files, plain(blue, 2))...).shows(blue)
}

func TestCacheFollowsTheEnvironment(t *testing.T) {
	const header = "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 2\n"
	dir := write(t, t.TempDir(), "sky.hdr", header+"\xff\x00\x00\x80\xff\x00\x00\x80")
	f := start(t, Config{Settings: thumbnail.Settings{Environment: filepath.Join(dir, "sky.hdr")}})
	f.post("/render?size=16&color=white", []byte(square)).shows(red)
	write(t, dir, "sky.hdr", header+"\x00\x00\xff\x80\x00\x00\xff\x80\n")
	f.post("/render?size=16&color=white", []byte(square)).shows(blue)
}

func TestCacheKeepsTheLastUsedWithinItsSize(t *testing.T) {
	c := newCache(100_000)
	get := func(key byte, size int) outcome {
		_, how, _ := c.get(t.Context(), digest{key}, func() (*answer, error) { return newAnswer("", make([]byte, size)), nil })
		return how
	}
	for key := range byte(50) {
		get(key, 10_000)
		if get(0, 10_000) != hit || c.bytes() > 100_000 {
			t.Fatalf("after %d answers the cache has %d bytes, or lacks the one in use", key, c.bytes())
		}
	}
	if get(99, 90_000); get(49, 10_000) != hit || get(1, 10_000) != miss {
		t.Error("the cache does not hold the latest of the small answers alone")
	}
}

func TestEqualRequestsAreDrawnOnce(t *testing.T) {
	failure := errors.New("broken")
	for _, c := range []struct {
		first error // what the first attempt gives
		draws int
	}{{nil, 1}, {failure, 1}, {context.Canceled, 2}} {
		synctest.Test(t, func(t *testing.T) {
			cache, proceed, draws := newCache(1<<20), make(chan struct{}), 0
			errs := make(chan error)
			for range 10 {
				go func() {
					_, _, err := cache.get(t.Context(), digest{}, func() (*answer, error) {
						<-proceed
						if draws++; draws == 1 {
							return newAnswer("", nil), c.first
						}
						return newAnswer("", nil), nil
					})
					errs <- err
				}()
			}
			synctest.Wait()
			close(proceed)
			failed := 0
			for range 10 {
				if <-errs != nil {
					failed++
				}
			}
			// A broken model is so for all, but a hang-up is one client's own.
			if want := map[error]int{failure: 10, context.Canceled: 1}[c.first]; draws != c.draws || failed != want {
				t.Errorf("after %v: %d draws and %d failures, want %d and %d", c.first, draws, failed, c.draws, want)
			}
		})
	}
}
