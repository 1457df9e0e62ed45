package pipeline_test

import (
	"fmt"
	"image"
	"math"
	"testing"

	"github.com/trigon/trigon/cull"
	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/pipeline"
)

// withSamples runs a test on a sheet with each number of samples.
func withSamples(t *testing.T, test func(*testing.T, *pipeline.Frame)) {
	for _, samples := range []int{1, 4} {
		t.Run(fmt.Sprint(samples, " samples"), func(t *testing.T) {
			f := newSheet()
			f.Samples = samples
			test(t, f)
		})
	}
}

func TestViewportAndScissorBoundADraw(t *testing.T) {
	withSamples(t, func(t *testing.T, f *pipeline.Frame) {
		huge, white := patch(wholeSheet.Inset(-500), .5), ink(1, 1, 1, 1)
		for _, blend := range []pipeline.Blend{pipeline.Opaque, pipeline.Over} {
			f.Draw(huge, white, pipeline.State{Blend: blend, Viewport: image.Rect(3, 5, 70, 41), Scissor: image.Rect(9, -4, 200, 38)})
			f.Draw(huge, white, pipeline.State{Blend: blend, Scissor: image.Rect(50, 50, 50, 60)})
			f.Draw(huge, white, pipeline.State{Blend: blend, Scissor: image.Rect(200, 200, 300, 300)})
			f.Draw(patch(image.Rect(48, 0, 96, 48), .5), white, pipeline.State{Blend: blend, Viewport: image.Rect(-10, 60, 30, 140)})
			wantWhite(t, checked(f.Render(t.Context())), image.Rect(9, 5, 70, 38), image.Rect(10, 60, 30, 96))
		}
	})
}

func TestEachDepthTest(t *testing.T) {
	withSamples(t, func(t *testing.T, f *pipeline.Frame) {
		for test, passes := range map[pipeline.DepthTest][3]bool{ // nearer, level, farther
			pipeline.Less: {true, false, false}, pipeline.LessEqual: {true, true, false}, pipeline.Equal: {false, true, false},
			pipeline.GreaterEqual: {false, true, true}, pipeline.Greater: {false, false, true}, pipeline.Always: {true, true, true},
		} {
			f.Draw(patch(wholeSheet, .5), nil, pipeline.State{})
			var want []image.Rectangle
			for i, z := range []float32{.75, .5, .25} {
				r := image.Rect(30*i+1, 3, 30*i+30, 90)
				if f.Draw(patch(r, z), ink(1, 1, 1, 1), pipeline.State{DepthTest: test}); passes[i] {
					want = append(want, r)
				}
			}
			wantWhite(t, checked(f.Render(t.Context())), want...)
		}
	})
}

func TestDepthWriteAndBias(t *testing.T) {
	withSamples(t, func(t *testing.T, f *pipeline.Frame) {
		slope := patchVertices(wholeSheet, .25)
		slope.Positions[2][2], slope.Positions[3][2] = .25+sheetSize/256., .25+sheetSize/256.
		f.KeepDepth = true
		for _, c := range []struct {
			state pipeline.State
			want  float64 // less the surface's depth, or NaN for none
		}{
			{pipeline.State{}, 0},
			{pipeline.State{Blend: pipeline.Replace}, 0},
			{pipeline.State{Blend: pipeline.Over}, math.NaN()},
			{pipeline.State{Blend: pipeline.Over, DepthWrite: pipeline.WriteAlways}, 0},
			{pipeline.State{DepthWrite: pipeline.WriteNever}, math.NaN()},
			{pipeline.State{DepthBias: -.125}, -.125},
			{pipeline.State{SlopeBias: 2}, 2. / 256},
		} {
			f.DrawVertices(pipeline.TriangleFan, slope, ink(1, 1, 1, 1), c.state)
			wantWhite(t, checked(f.Render(t.Context())), wholeSheet)
			x := 70.5
			if f.Samples == 4 {
				x = 70.875 // the nearest sample
			}
			want := .25 + x/256 + c.want
			if math.IsNaN(want) {
				want = 0
			}
			if got := f.Depth()[9*sheetSize+70]; math.Abs(float64(got)-want) > 1e-6 {
				t.Errorf("%+v: depth %v, want %v", c.state, got, want)
			}
		}
	})
}

func TestEachBlendModeAndMask(t *testing.T) {
	withSamples(t, func(t *testing.T, f *pipeline.Frame) {
		for _, c := range []struct {
			state pipeline.State
			want  [4]float64
		}{
			{pipeline.State{}, [4]float64{.2, .4, 0, 1}},
			{pipeline.State{Blend: pipeline.Over}, [4]float64{.5, .45, .5, 1}},
			{pipeline.State{Blend: pipeline.Premultiplied}, [4]float64{.6, .65, .5, 1}},
			{pipeline.State{Blend: pipeline.Add}, [4]float64{.9, .7, 1, 1}},
			{pipeline.State{Blend: pipeline.Multiply}, [4]float64{.48, .35, .5, 1}},
			{pipeline.State{Blend: pipeline.Replace}, [4]float64{.2, .4, 0, .5}},
			{pipeline.State{Keep: pipeline.Green}, [4]float64{.2, .5, 0, 1}},
			{pipeline.State{Blend: pipeline.Over, Keep: pipeline.Red | pipeline.Blue}, [4]float64{.8, .45, 1, 1}},
			{pipeline.State{Keep: pipeline.AllChannels}, [4]float64{.8, .5, 1, 1}},
		} {
			t.Run(fmt.Sprint(c.state.Blend, c.state.Keep), func(t *testing.T) {
				f.Draw(patch(wholeSheet, .25), ink(.8, .5, 1, 1), pipeline.State{})
				f.Draw(patch(wholeSheet, .5), ink(.2, .4, 0, .5), c.state)
				wantPixels(t, checked(f.Render(t.Context())), func(int, int) [4]float64 { return c.want })
			})
		}
	})
}

func TestWidthsOfLinesPointsAndWires(t *testing.T) {
	withSamples(t, func(t *testing.T, f *pipeline.Frame) {
		white := ink(1, 1, 1, 1)
		f.DrawVertices(pipeline.Lines, pipeline.Vertices{Positions: [][3]float32{{4, 10, .5}, {90, 10, .5}, {-2, 20, .5}, {-2, 30, .5}}}, white, pipeline.State{LineWidth: 6})
		f.DrawVertices(pipeline.Lines, pipeline.Vertices{Positions: [][3]float32{{20.5, 80, .5}, {20.5, 40, .5}}}, white, pipeline.State{})
		f.DrawVertices(pipeline.Points, pipeline.Vertices{Positions: [][3]float32{{64, 64, .5}, {98, 90, .5}}}, white, pipeline.State{PointSize: 8})
		wantWhite(t, checked(f.Render(t.Context())),
			image.Rect(4, 7, 90, 13), image.Rect(0, 20, 1, 30), image.Rect(20, 40, 21, 80), image.Rect(60, 60, 68, 68), image.Rect(94, 86, 96, 94))

		triangle := pipeline.Vertices{Positions: [][3]float32{{10, 10, .5}, {10, 80, .5}, {80, 80, .5}}}
		f.DrawVertices(pipeline.LineLoop, triangle, white, pipeline.State{LineWidth: 4})
		want := checked(f.Render(t.Context()))
		f.DrawVertices(pipeline.Triangles, triangle, white, pipeline.State{Wireframe: true, LineWidth: 4, Cull: cull.Back})
		wantSame(t, checked(f.Render(t.Context())), want)
		f.DrawVertices(pipeline.Triangles, triangle, white, pipeline.State{Wireframe: true, LineWidth: 4, Cull: cull.Front})
		wantWhite(t, checked(f.Render(t.Context())))
	})
}

func TestInstancesDepthAndIDs(t *testing.T) {
	withSamples(t, func(t *testing.T, f *pipeline.Frame) {
		f.KeepDepth, f.KeepIDs = true, true
		byInstance := pipeline.PixelFunc(func(p pipeline.Fragment) [4]float32 { return [4]float32{float32(p.Instance()) / 5, 0, 0, 1} })
		queue := func() {
			f.DrawInstances(patch(image.Rect(0, 0, 10, 10), .25), byInstance, pipeline.State{ID: 7, Transform: geom.Scale(geom.Vec3{2, 1, 1})},
				[]geom.Mat4{{}, geom.Translate(geom.Vec3{10, 0, 0}), geom.Translate(geom.Vec3{20, 0, 0})})
			f.Draw(patch(image.Rect(50, 0, 90, 10), .75), nil, pipeline.State{ID: 9})
		}
		check := func() {
			t.Helper()
			for at, want := range map[int]struct {
				depth float32
				id    uint32
			}{5: {.25, 7}, 49: {.25, 7}, 50: {.75, 9}, 89: {.75, 9}, 90: {}, 80 * sheetSize: {}} {
				if f.Depth()[at] != want.depth || f.IDs()[at] != want.id {
					t.Errorf("pixel %d has depth %v and id %d, want %v", at, f.Depth()[at], f.IDs()[at], want)
				}
			}
		}
		queue()
		wantPixels(t, checked(f.Render(t.Context())), func(x, y int) [4]float64 {
			if x >= 60 || y >= 10 {
				return [4]float64{}
			}
			return [4]float64{float64(x/20) / 5, 0, 0, 1}
		})
		check()
		queue()
		if err := f.RenderDepth(t.Context()); err != nil {
			t.Fatal(err)
		}
		check()
	})
}

func TestRangeWithBaseVertex(t *testing.T) {
	left, right := image.Rect(0, 0, 10, 10), image.Rect(70, 70, 90, 80)
	v := pipeline.Vertices{Positions: append(patchVertices(left, .5).Positions, patchVertices(right, .5).Positions...)}
	v.Extra = []pipeline.Attribute{{Values: []float32{0, 0, 0, 0, 1, 1, 1, 1}, Size: 1}}
	whole := checked(pipeline.NewMesh(pipeline.Triangles, v, []uint8{4, 5, 6, 0, 1, 2, 0, 2, 3}))
	f := newSheet()
	f.Draw(checked(whole.Range(1, 2, 4)), pipeline.PixelFunc(func(p pipeline.Fragment) [4]float32 {
		return [4]float32{p.Attribute(0)[0], 1, 1, 1}
	}), pipeline.State{})
	f.Draw(checked(whole.Range(3, 0, 0)), ink(1, 0, 0, 1), pipeline.State{})
	wantWhite(t, checked(f.Render(t.Context())), right)
	for _, r := range [][3]int{{0, 1, 4}, {2, 2, 0}, {-1, 1, 0}, {0, 1, 9}} {
		if _, err := whole.Range(r[0], r[1], r[2]); err == nil {
			t.Errorf("the range %v gives no error", r)
		}
	}
}

func TestRenderIntoPartOfAnImage(t *testing.T) {
	canvas, place := checkers(200, 1), wholeSheet.Add(image.Pt(101, 104))
	f := newSheet()
	f.Draw(patch(image.Rect(1, 2, 30, 96), .5), ink(1, 1, 1, 1), pipeline.State{})
	if err := f.RenderInto(t.Context(), canvas.SubImage(place).(*image.NRGBA)); err != nil {
		t.Fatal(err)
	}
	wantPixels(t, canvas, func(x, y int) [4]float64 {
		switch p := image.Pt(x, y); {
		case p.In(image.Rect(102, 106, 131, 200)):
			return [4]float64{1, 1, 1, 1}
		case p.In(place):
			return [4]float64{}
		}
		c := float64((x + y) % 2)
		return [4]float64{c, c, c, 1}
	})
	if f.RenderInto(t.Context(), canvas) == nil || f.RenderInto(t.Context(), nil) == nil {
		t.Error("an image of the wrong size gives no error")
	}
}

func TestRestartThatMayBeAVertexIsAnError(t *testing.T) {
	grid := pipeline.Vertices{Positions: make([][3]float32, 16*16)}
	if _, err := pipeline.NewMesh(pipeline.TriangleStrip, grid, []uint8{238, 254, 239, 255}); err == nil {
		t.Error("the last vertex is taken for a restart")
	}
	checked(pipeline.NewMesh(pipeline.TriangleStrip, grid, []uint8{238, 254, 239}))
	checked(pipeline.NewMesh(pipeline.Triangles, grid, []uint8{254, 239, 255}))
}

func TestCentroidStaysBesideItsPixelOnASliver(t *testing.T) {
	withSamples(t, func(t *testing.T, f *pipeline.Frame) {
		shaded := 0
		f.Threads = 1
		sliver := pipeline.Vertices{Positions: [][3]float32{{10, 2, .5}, {10.125, 2, .5}, {30, 90, .5}}}
		f.DrawVertices(pipeline.Triangles, sliver, pipeline.ShaderFunc(func(batch *pipeline.Fragments) {
			pixel, position := batch.Pixel(), batch.Position()
			second, third := batch.Barycentrics()
			for i := range batch.N {
				shaded++
				away := math.Hypot(float64(position[0][i]-pixel[0][i]), float64(position[1][i]-pixel[1][i]))
				if away > .5 || min(second[i], third[i]) < 0 || second[i]+third[i] > 1+1e-6 {
					t.Errorf("pixel %g, %g is shaded %g away, with shares %g and %g", pixel[0][i], pixel[1][i], away, second[i], third[i])
				}
			}
		}), pipeline.State{Centroid: true})
		if checked(f.Render(t.Context())); shaded == 0 {
			t.Error("nothing was shaded")
		}
	})
}
