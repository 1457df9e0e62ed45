package pipeline_test

import (
	"errors"
	"image"
	"image/color"
	"strings"
	"testing"

	"github.com/trigon/trigon/cull"
	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/pipeline"
	"github.com/trigon/trigon/texture"
)

func TestEachInterpolationOfAnAttribute(t *testing.T) {
	// A wall that fills the view, from 1 away on the left to 3 away on the right.
	v := pipeline.Vertices{Positions: [][3]float32{{-1, 1, -1}, {-1, -1, -1}, {3, -3, -3}, {3, 3, -3}}}
	for _, how := range []pipeline.Interpolation{pipeline.Perspective, pipeline.Linear, pipeline.Flat} {
		v.Extra = append(v.Extra, pipeline.Attribute{Values: []float32{.2, .2, 1, 1}, Size: 1, Interpolation: how})
	}
	f := newSheet()
	f.Camera.Projection = geom.Perspective(geom.Radians(90), 1, .5, 10)
	f.DrawVertices(pipeline.TriangleFan, v, pipeline.PixelFunc(func(p pipeline.Fragment) [4]float32 {
		return [4]float32{p.Attribute(0)[0], p.Attribute(1)[0], p.Attribute(2)[0], 1 - p.Attribute(0)[1]}
	}), pipeline.State{Blend: pipeline.Replace})
	wantPixels(t, checked(f.Render(t.Context())), func(x, _ int) [4]float64 {
		s := (float64(x) + .5) / sheetSize
		return [4]float64{.2 + .8*(s/3)/(1-s+s/3), .2 + .8*s, .2, 1}
	})
}

func TestWhatAFragmentSees(t *testing.T) {
	at := func(n int) float64 { return (float64(n) + .5) / sheetSize }
	// The second triangle is the upper right one, and holds the diagonal.
	for name, c := range map[string]struct {
		shade pipeline.PixelFunc
		want  func(x, y int) [4]float64
	}{
		"pixel and primitive": {
			func(p pipeline.Fragment) [4]float32 {
				x, y := p.Pixel()
				return [4]float32{float32(x) / 255, float32(y) / 255, float32(p.Primitive()), 1}
			},
			func(x, y int) [4]float64 {
				return [4]float64{float64(x) / 255, float64(y) / 255, float64(min(max(x-y+1, 0), 1)), 1}
			},
		},
		"barycentrics": {
			func(p pipeline.Fragment) [4]float32 { b := p.Barycentrics(); return [4]float32{b[0], b[1], b[2], 1} },
			func(x, y int) [4]float64 {
				if x >= y {
					return [4]float64{1 - at(x), at(y), at(x) - at(y), 1}
				}
				return [4]float64{1 - at(y), at(y) - at(x), at(x), 1}
			},
		},
		"position and UV": {
			func(p pipeline.Fragment) [4]float32 {
				return [4]float32{float32(p.Position()[0] / sheetSize), p.UV(0).V, float32(p.Position()[2]), 1}
			},
			func(x, y int) [4]float64 { return [4]float64{at(x), at(y), .4, 1} },
		},
		"directions": { // the sheet is a mirror image, so its fronts face away
			func(p pipeline.Fragment) [4]float32 {
				tangent, _ := p.Tangent()
				return [4]float32{float32(-p.Normal()[2]), float32(p.ToEye()[2]), float32(tangent[0]), 1}
			},
			func(int, int) [4]float64 { return [4]float64{1, 1, 1, 1} },
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := newSheet()
			f.Draw(patch(wholeSheet, .4), c.shade, pipeline.State{})
			wantPixels(t, checked(f.Render(t.Context())), c.want)
		})
	}
}

func TestFrontFollowsWindingAndMirrors(t *testing.T) {
	f, mirror := newSheet(), geom.Translate(geom.Vec3{sheetSize, 0, 0}).Mul(geom.Scale(geom.Vec3{-1, 1, 1}))
	fronts := pipeline.CutoutFunc(func(p pipeline.Fragment) ([4]float32, bool) { return [4]float32{1, 1, 1, 1}, p.Front() })
	f.Draw(patch(image.Rect(0, 0, 10, 10), .5), fronts, pipeline.State{})
	f.Draw(patch(image.Rect(0, 20, 10, 30), .5), fronts, pipeline.State{Front: cull.Clockwise})
	f.Draw(patch(image.Rect(0, 40, 10, 50), .5), fronts, pipeline.State{Transform: mirror})
	wantWhite(t, checked(f.Render(t.Context())), image.Rect(0, 0, 10, 10), image.Rect(86, 40, 96, 50))
}

func TestDiscardedFragmentsWriteNothing(t *testing.T) {
	single := pipeline.CutoutFunc(func(p pipeline.Fragment) ([4]float32, bool) {
		x, _ := p.Pixel()
		return [4]float32{1, 0, 0, 1}, x%2 == 0
	})
	batch := pipeline.DiscarderFunc(func(f *pipeline.Fragments) {
		for i, x := range f.Pixel()[0][:f.N] {
			f.SetColor(i, [4]float32{1, 0, 0, 1})
			f.Discarded()[i] = float32(int(x) % 2)
		}
	})
	withSamples(t, func(t *testing.T, f *pipeline.Frame) {
		for _, shader := range []pipeline.Shader{single, batch} {
			for _, state := range []pipeline.State{{}, {Blend: pipeline.Over, DepthWrite: pipeline.WriteAlways}} {
				f.Draw(patch(wholeSheet, .75), shader, state)
				f.Draw(patch(wholeSheet, .5), ink(0, 1, 0, 1), pipeline.State{})
				wantPixels(t, checked(f.Render(t.Context())), func(x, _ int) [4]float64 {
					return [4]float64{float64(1 - x%2), float64(x % 2), 0, 1}
				})
			}
		}
	})
}

func TestSamplingPicksTheMipLevel(t *testing.T) {
	// Squares of 2 texels survive one halving and are grey after two.
	board, point := texture.New(checkers(32, 2)), texture.Sampler{Magnify: texture.Nearest, Minify: texture.Nearest, Mip: texture.MipNearest}
	for texels, want := range map[float32]func(x, y int) float64{ // for each pixel
		1: func(x, y int) float64 { return float64((x/2 + y/2) % 2) },
		2: func(x, y int) float64 { return float64((x + y) % 2) },
		4: func(int, int) float64 { return .5 },
	} {
		repeats := texels * sheetSize / 32
		scaled := patchVertices(wholeSheet, .5)
		scaled.UVs = [][2]float32{{0, 0}, {0, repeats}, {repeats, repeats}, {repeats, 0}}
		f := newSheet()
		for scale, v := range map[float32]pipeline.Vertices{1: scaled, repeats: patchVertices(wholeSheet, .5)} {
			f.DrawVertices(pipeline.TriangleFan, v, pipeline.PixelFunc(func(p pipeline.Fragment) [4]float32 {
				return p.Sample(board, point, p.UV(0).Scale(scale, scale))
			}), pipeline.State{})
			wantPixels(t, checked(f.Render(t.Context())), func(x, y int) [4]float64 { c := want(x, y); return [4]float64{c, c, c, 1} })
		}
	}
}

func TestSamplingManyTexturesInOneShader(t *testing.T) {
	var greys []*texture.Texture
	for i := range 7 {
		img := image.NewGray(image.Rect(0, 0, 1, 1))
		img.SetGray(0, 0, color.Gray{uint8(30 * i)})
		greys = append(greys, texture.New(img))
	}
	f := newSheet()
	f.Raw = false
	f.Draw(patch(wholeSheet, .5), pipeline.PixelFunc(func(p pipeline.Fragment) [4]float32 {
		x, y := p.Pixel()
		c := p.Sample(greys[x%7], texture.Sampler{}, p.UV(0))
		c[3] = .2 + p.SampleRaw(greys[y%7], texture.Sampler{}, p.UV(0))[0]
		return c
	}), pipeline.State{Blend: pipeline.Replace})
	wantPixels(t, checked(f.Render(t.Context())), func(x, y int) [4]float64 {
		c := float64(x%7) * 30 / 255
		return [4]float64{c, c, c, .2 + float64(y%7)*30/255}
	})
}

func TestPanicInAShaderIsAnError(t *testing.T) {
	f, board := newSheet(), texture.New(checkers(2, 1))
	for want, shader := range map[string]pipeline.Shader{
		"no ink": pipeline.PixelFunc(func(p pipeline.Fragment) [4]float32 {
			p.Sample(board, texture.Sampler{}, p.UV(0))
			panic("no ink")
		}),
		"out of range": pipeline.PixelFunc(func(p pipeline.Fragment) [4]float32 { return p.Attribute(3) }),
		"nil pointer":  pipeline.PixelFunc(func(p pipeline.Fragment) [4]float32 { return p.Sample(nil, texture.Sampler{}, p.UV(0)) }),
		"Discards":     pipeline.ShaderFunc(func(f *pipeline.Fragments) { f.Discarded() }),
	} {
		f.Draw(patch(wholeSheet, .5), shader, pipeline.State{Blend: pipeline.Over})
		_, err := f.Render(t.Context())
		if cause, ok := errors.AsType[*pipeline.PanicError](err); !ok || !strings.Contains(cause.Message, want) {
			t.Errorf("got %v, want a panic with %q", err, want)
		}
		f.Draw(patch(image.Rect(5, 5, 80, 9), .5), ink(1, 1, 1, 1), pipeline.State{})
		wantWhite(t, checked(f.Render(t.Context())), image.Rect(5, 5, 80, 9))
	}
}
