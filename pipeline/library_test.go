package pipeline_test

import (
	"bytes"
	"image"
	"image/color"
	"math"
	"testing"

	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/pipeline"
)

// The tests of the library's interface draw on this sheet: a raw frame whose world is its pixels,
// with y down and z from 0 on the far plane to 1 on the near one. It spans more than one tile.
const sheetSize = 96

func newSheet() *pipeline.Frame {
	f := pipeline.NewFrame(sheetSize, sheetSize)
	f.Raw, f.Camera.Projection = true, geom.Orthographic(0, sheetSize, sheetSize, 0, -1, 0)
	return f
}

// patchVertices is a rectangle as a fan, counter-clockwise on the sheet.
func patchVertices(r image.Rectangle, z float32) pipeline.Vertices {
	x0, y0, x1, y1 := float32(r.Min.X), float32(r.Min.Y), float32(r.Max.X), float32(r.Max.Y)
	return pipeline.Vertices{
		Positions: [][3]float32{{x0, y0, z}, {x0, y1, z}, {x1, y1, z}, {x1, y0, z}},
		UVs:       [][2]float32{{0, 0}, {0, 1}, {1, 1}, {1, 0}},
	}
}

func patch(r image.Rectangle, z float32) *pipeline.Mesh {
	return checked(pipeline.NewUnindexedMesh(pipeline.TriangleFan, patchVertices(r, z)))
}

var wholeSheet = image.Rect(0, 0, sheetSize, sheetSize)

func checked[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func ink(r, g, b, a float32) pipeline.Shader {
	return pipeline.PixelFunc(func(pipeline.Fragment) [4]float32 { return [4]float32{r, g, b, a} })
}

var vertexInk = pipeline.PixelFunc(pipeline.Fragment.VertexColor)

// wantPixels checks every pixel, to within rounding.
func wantPixels(t *testing.T, img *image.NRGBA, want func(x, y int) [4]float64) {
	t.Helper()
	for y := range img.Rect.Dy() {
		for x := range img.Rect.Dx() {
			c, w := img.NRGBAAt(img.Rect.Min.X+x, img.Rect.Min.Y+y), want(x, y)
			for k, got := range [4]uint8{c.R, c.G, c.B, c.A} {
				if !(math.Abs(float64(got)-255*w[k]) <= .6) {
					t.Fatalf("pixel %d,%d is %v, want 255 times %.4f", x, y, c, w)
				}
			}
		}
	}
}

// wantWhite checks that just the given rectangles are drawn.
func wantWhite(t *testing.T, img *image.NRGBA, rects ...image.Rectangle) {
	t.Helper()
	wantPixels(t, img, func(x, y int) [4]float64 {
		for _, r := range rects {
			if image.Pt(x, y).In(r) {
				return [4]float64{1, 1, 1, 1}
			}
		}
		return [4]float64{}
	})
}

func wantSame(t *testing.T, got, want *image.NRGBA) {
	t.Helper()
	if !bytes.Equal(got.Pix, want.Pix) {
		t.Error("the pictures differ")
	}
	if bytes.Count(want.Pix, want.Pix[:4]) == len(want.Pix)/4 {
		t.Error("the picture is blank")
	}
}

func checkers(size, square int) *image.NRGBA {
	img := image.NewNRGBA(image.Rect(0, 0, size, size))
	for y := range size {
		for x := range size {
			c := uint8(255 * ((x/square + y/square) % 2))
			img.SetNRGBA(x, y, color.NRGBA{c, c, c, 255})
		}
	}
	return img
}
