package pipeline_test

import (
	"image"
	"image/color"
	"path/filepath"
	"testing"

	"github.com/trigon/trigon/golden"
	"github.com/trigon/trigon/pipeline"
	"github.com/trigon/trigon/texture"
)

func TestColorComesBackFromAFile(t *testing.T) {
	path, want := filepath.Join(t.TempDir(), "out.png"), color.NRGBA{200, 100, 7, 51}
	f := pipeline.NewFrame(3, 2)
	f.Background = pipeline.Color(want)
	if err := f.SavePNG(t.Context(), path); err != nil {
		t.Fatal(err)
	}
	f.Draw(nil, nil, pipeline.State{})
	if f.SavePNG(t.Context(), path) == nil {
		t.Error("a faulty draw gives no error")
	}
	img, _, err := golden.ReadFile(path)
	if err != nil || img.Bounds() != image.Rect(0, 0, 3, 2) || img.At(2, 1) != want {
		t.Errorf("got %v, %v", img, err)
	}
}

func TestFrameAsATextureHasNoFringe(t *testing.T) {
	for _, raw := range []bool{true, false} {
		f := newSheet()
		f.Raw, f.Samples, f.Background = raw, 4, [4]float32{0, 1, 0, 0}
		f.DrawVertices(pipeline.Triangles, pipeline.Vertices{Positions: [][3]float32{{9, 5, .5}, {20, 90, .5}, {88, 40, .5}}}, ink(1, 0, 1, 1), pipeline.State{})
		picture := checked(f.RenderTexture(t.Context()))
		f.Background = [4]float32{1, 0, 0, 1}
		f.Draw(patch(image.Rect(0, 0, 70, 70), .5), pipeline.PixelFunc(func(p pipeline.Fragment) [4]float32 {
			return p.Sample(picture, texture.Sampler{}, p.UV(0))
		}), pipeline.State{Blend: pipeline.Premultiplied})
		img, edge := checked(f.Render(t.Context())), 0
		for i := 0; i < len(img.Pix); i += 4 {
			if img.Pix[i] < 254 || img.Pix[i+1] != 0 { // magenta over red is full of red everywhere
				t.Fatalf("raw %v: pixel %d is %v", raw, i/4, img.Pix[i:i+4])
			}
			if img.Pix[i+2] > 20 && img.Pix[i+2] < 235 {
				edge++
			}
		}
		if edge < 100 || img.NRGBAAt(25, 30) != (color.NRGBA{255, 0, 255, 255}) {
			t.Errorf("raw %v: %d pixels of edge, and %v inside", raw, edge, img.NRGBAAt(25, 30))
		}
	}
}
