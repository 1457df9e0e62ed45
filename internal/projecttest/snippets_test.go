package projecttest

import (
	"image"
	"image/color"
	"image/png"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/trigon/trigon/golden"
	"github.com/trigon/trigon/golden/unused"
	"github.com/trigon/trigon/internal/props"
	"github.com/trigon/trigon/model"
	"github.com/trigon/trigon/pipeline"
	"github.com/trigon/trigon/scene"
	"github.com/trigon/trigon/server"
	"github.com/trigon/trigon/studio"
	"github.com/trigon/trigon/thumbnail"
)

// The manual quotes these tests.

func TestMain(m *testing.M) { os.Exit(unused.Run(m)) }

const tetrahedron = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n"

func besideModel(t *testing.T, name string) {
	t.Chdir(t.TempDir())
	check(t, os.WriteFile(name, []byte(tetrahedron), 0o666))
}

func drawChart() image.Image {
	chart := image.NewGray(image.Rect(0, 0, 8, 8))
	for x := range 8 {
		for y := 7 - x; y < 8; y++ {
			chart.Set(x, y, color.White)
		}
	}
	return chart
}

func TestChart(t *testing.T) {
	golden.Assert(t, "chart", drawChart())
}

func TestThumbnailOfAFile(t *testing.T) {
	besideModel(t, "part.stl")
	ctx := t.Context()
	img, err := thumbnail.File(ctx, "part.stl", thumbnail.Options{View: thumbnail.Top, Background: "white"})
	check(t, err)
	if white := (color.NRGBA{255, 255, 255, 255}); img.At(0, 0) != white || img.At(100, 400) == white {
		t.Errorf("the corner is %v, and the model %v", img.At(0, 0), img.At(100, 400))
	}
}

func TestLoader(t *testing.T) {
	besideModel(t, "part.obj")
	ctx := t.Context()
	loader := model.Loader{Limits: model.Limits{Triangles: 5_000_000}, Strict: true}
	loaded, err := loader.Load(ctx, "part.obj", model.Options{}) // or LoadFS, or Read
	check(t, err)
	if loaded.Scene.Format != "OBJ" || len(loaded.Files) != 1 {
		t.Errorf("got %s from %v", loaded.Scene.Format, loaded.Files)
	}
}

func TestStudio(t *testing.T) {
	ctx, frame := t.Context(), pipeline.NewFrame(16, 16)
	model := &scene.Scene{Roots: []*scene.Node{{Parts: []scene.Part{{Mesh: props.Sphere(8)}}}}}
	var lights studio.Studio // keep it for the next picture
	painter := &scene.Painter{Default: studio.DefaultMaterial()}
	err := lights.Paint(ctx, frame, painter, model, studio.Look{GroundShadow: true})
	check(t, err)
	img, err := frame.Render(ctx)
	check(t, err)
	if middle := img.NRGBAAt(8, 8); middle.A != 255 || middle.B <= middle.R {
		t.Errorf("the ball is %v, not blue-grey", middle)
	}
}

func TestMountedServer(t *testing.T) {
	mux, answer := http.NewServeMux(), httptest.NewRecorder()
	thumbnails, err := server.New(server.Config{NoAuth: true}) // behind the application's own login
	check(t, err)
	mux.Handle("/thumbnails/", http.StripPrefix("/thumbnails", thumbnails))
	mux.ServeHTTP(answer, httptest.NewRequest(http.MethodPost, "/thumbnails/render?size=16", strings.NewReader(tetrahedron)))
	if picture, err := png.DecodeConfig(answer.Body); err != nil || picture.Width != 16 {
		t.Errorf("status %d, width %d: %v", answer.Code, picture.Width, err)
	}
}
