package batch

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"image/png"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/trigon/trigon/golden"
	"github.com/trigon/trigon/thumbnail"
)

var small = thumbnail.Options{Size: thumbnail.Size{Width: 24, Height: 24}}

// statuses runs a batch and returns "NAME:STATUS" for each input, sorted.
func statuses(t *testing.T, b Batch, args ...string) string {
	t.Helper()
	var all []string
	err := b.Run(t.Context(), find(t, args...), func(r Result) {
		status := "drawn"
		switch {
		case r.Err != nil:
			status = "failed"
		case r.Skipped:
			status = "skipped"
		case r.Unsupported:
			status = "unsupported"
		}
		all = append(all, r.Input.Name+":"+status)
	})
	if err != nil {
		t.Fatal(err)
	}
	slices.Sort(all)
	return strings.Join(all, " ")
}

func filesUnder(root string) string {
	var paths []string
	_ = fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			paths = append(paths, path)
		}
		return nil
	})
	return strings.Join(paths, " ")
}

func expect(t *testing.T, what, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %q, want %q", what, got, want)
	}
}

func TestMirrorsTheTreeAndGoesOn(t *testing.T) {
	inTree(t, "in/a/p.off", "in/b/p.off")
	write(t, "in/a/bad.stl", "<html>")
	write(t, "in/photos.zip", "PK\x05\x06"+strings.Repeat("\x00", 18))
	expect(t, "results", statuses(t, Batch{Options: small, Folder: "out"}, "in"), "a/bad.stl:failed a/p.off:drawn b/p.off:drawn photos.zip:unsupported")
	expect(t, "files", filesUnder("out"), "a/p.off.png b/p.off.png")
}

func TestSizesAndModes(t *testing.T) {
	inTree(t, "p.off")
	b := Batch{
		Options: thumbnail.Options{Format: thumbnail.JPEG}, File: "out/a.jpeg",
		Sizes: []thumbnail.Size{{Width: 8, Height: 8}, {Width: 16, Height: 8}, {Width: 8, Height: 8}}, Also: []thumbnail.Mode{thumbnail.Depth},
	}
	statuses(t, b, "p.off")
	expect(t, "files", filesUnder("out"), "a.16x8.depth.png a.16x8.jpeg a.8x8.depth.png a.8x8.jpeg")
}

func TestPicturesDoNotDependOnTheirCompany(t *testing.T) {
	inTree(t)
	for i := range 12 {
		write(t, fmt.Sprintf("in/%d.off", i), strings.Replace(tetrahedron, "0 0 1\n", fmt.Sprintf("0 0 %d\n", i+1), 1))
	}
	statuses(t, Batch{Options: small, Folder: "out", Settings: thumbnail.Settings{Threads: 5}}, "in")
	for _, input := range find(t, "in") {
		alone, errAlone := thumbnail.File(t.Context(), input.Path, small)
		together, _, errTogether := golden.ReadFile(filepath.Join("out", input.Name+".png"))
		result, err := golden.Compare(alone, together)
		if err := errors.Join(errAlone, errTogether, err); err != nil || !result.Match {
			t.Errorf("%s: %v, %v", input.Name, result, err)
		}
	}
}

func writeTexturedModel(t *testing.T) {
	var texture bytes.Buffer
	if err := png.Encode(&texture, image.NewGray(image.Rect(0, 0, 2, 2))); err != nil {
		t.Fatal(err)
	}
	write(t, "in/m.obj", "mtllib m.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n")
	write(t, "in/m.mtl", "newmtl a\nmap_Kd m.obj.png\n")
	write(t, "in/m.obj.png", texture.String())
}

func TestSkipFresh(t *testing.T) {
	for _, format := range []thumbnail.Format{thumbnail.PNG, thumbnail.JPEG, thumbnail.WebP} {
		inTree(t, "in/p.off")
		writeTexturedModel(t)
		b := Batch{Options: small.With(thumbnail.Options{Format: format}), Folder: "out"}
		statuses(t, b, "in")
		b.SkipFresh = true
		expect(t, "unchanged", statuses(t, b, "in"), "m.obj:skipped p.off:skipped")

		b.Options.View = thumbnail.Iso
		expect(t, "other options", statuses(t, b, "in"), "m.obj:drawn p.off:drawn")

		write(t, "in/p.off", tetrahedron+"\n")
		touch(t, "in/p.off", -time.Hour)
		expect(t, "replaced by an older file", statuses(t, b, "in"), "m.obj:skipped p.off:drawn")

		touch(t, "in/m.obj.png", time.Hour)
		expect(t, "a newer texture", statuses(t, b, "in"), "m.obj:drawn p.off:skipped")
	}
}

func touch(t *testing.T, path string, fromNow time.Duration) {
	if err := os.Chtimes(path, time.Time{}, time.Now().Add(fromNow)); err != nil {
		t.Fatal(err)
	}
}

func TestNeverReplacesASource(t *testing.T) {
	inTree(t, "in/p.off")
	writeTexturedModel(t)
	before, _ := os.ReadFile("in/m.obj.png")
	expect(t, "in place", statuses(t, Batch{Options: small, Folder: "in"}, "in"), "m.obj:failed p.off:drawn")
	sheet := Batch{Options: small, File: "in/m.obj.png", Sheet: true}
	if err := sheet.Run(t.Context(), find(t, "in"), func(Result) {}); err == nil {
		t.Error("a sheet over a texture gives no error")
	}
	if after, _ := os.ReadFile("in/m.obj.png"); !bytes.Equal(before, after) {
		t.Error("the texture was replaced")
	}
}

func TestTimeoutStopsAStalledStream(t *testing.T) {
	inTree(t)
	stalled, writer := io.Pipe()
	defer writer.Close()
	var result Result
	b := Batch{File: "a.png", Stdin: stalled, Timeout: 10 * time.Millisecond}
	if err := b.Run(t.Context(), []Input{{Path: "-"}}, func(r Result) { result = r }); err != nil {
		t.Fatal(err)
	}
	if !errors.Is(result.Err, context.DeadlineExceeded) || !strings.Contains(result.Err.Error(), "standard input: stopped after the timeout of 10ms") {
		t.Errorf("got %v", result.Err)
	}
}

func TestCancellingLeavesOnlyWholePictures(t *testing.T) {
	inTree(t)
	for i := range 50 {
		write(t, fmt.Sprintf("in/%d.off", i), tetrahedron)
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var reported []string
	b := Batch{Options: small, Folder: "out", Settings: thumbnail.Settings{Threads: 2}}
	err := b.Run(ctx, find(t, "in"), func(r Result) {
		reported = append(reported, r.Input.Name+".png")
		cancel()
	})
	if !errors.Is(err, context.Canceled) || len(reported) > 2 {
		t.Errorf("got %v after %d models", err, len(reported))
	}
	slices.Sort(reported)
	expect(t, "files", filesUnder("out"), strings.Join(reported, " "))
}

func TestModelsOverTheBudgetAreStillDrawn(t *testing.T) {
	inTree(t, "a.off", "b.off")
	expect(t, "results", statuses(t, Batch{Options: small, Folder: "out", Memory: 1}, "."), "a.off:drawn b.off:drawn")
}
