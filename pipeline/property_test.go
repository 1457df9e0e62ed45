package pipeline_test

import (
	"context"
	"errors"
	"image"
	"image/color"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/trigon/trigon/cull"
	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/golden"
	"github.com/trigon/trigon/internal/simd/simdtest"
	"github.com/trigon/trigon/material"
	"github.com/trigon/trigon/pipeline"
	"github.com/trigon/trigon/texture"
)

// globe is a closed sphere of radius 1, with smooth normals and UVs.
func globe(columns, rows int) (v pipeline.Vertices, indices []uint32) {
	for row := range rows + 1 {
		for column := range columns + 1 {
			down, around := math.Pi*float64(row)/float64(rows), 2*math.Pi*float64(column%columns)/float64(columns)
			radius := geom.Sin(down) * float64(min(row%rows, 1))
			p := geom.Vec3{radius * geom.Sin(around), geom.Cos(down), radius * geom.Cos(around)}.Narrow()
			v.Positions, v.Normals = append(v.Positions, p), append(v.Normals, p)
			v.UVs = append(v.UVs, [2]float32{float32(3*column) / float32(columns), float32(2*row) / float32(rows)})
			if at := uint32(len(v.UVs) - 1); row < rows && column < columns {
				below := at + uint32(columns) + 1
				indices = append(indices, at, below, below+1, below+1, at+1, at)
			}
		}
	}
	return v, indices
}

func globeMesh(topology pipeline.Topology, columns, rows int) *pipeline.Mesh {
	v, indices := globe(columns, rows)
	return checked(pipeline.NewMesh(topology, v, indices))
}

// From inside a closed mesh, adding up every triangle must give each sample exactly once.
func TestMeshesAreWatertightAndNoSampleIsDrawnTwice(t *testing.T) {
	withSamples(t, func(t *testing.T, f *pipeline.Frame) {
		random := rand.New(rand.NewPCG(8, 9))
		point := func() geom.Vec3 {
			return geom.Vec3{random.Float64(), random.Float64(), random.Float64()}.Sub(geom.Vec3{.5, .5, .5})
		}
		for trial := range 60 {
			// Narrow views and a close near plane put corners far outside the guard band.
			fov := []float64{2.8, 1, .003}[trial%3]
			f.Background, f.Camera = [4]float32{3: 1}, pipeline.Camera{View: geom.LookAt(point().Scale(.5), point(), point()), Projection: geom.Perspective(fov, 1, 1e-4, 9)}
			f.Draw(globeMesh(pipeline.Triangles, 4+random.IntN(20), 3+random.IntN(10)), ink(.4, 0, 0, 1), pipeline.State{Blend: pipeline.Add})
			wantPixels(t, checked(f.Render(t.Context())), func(int, int) [4]float64 { return [4]float64{.4, 0, 0, 1} })
		}
	})
}

// busyScene queues a little of everything.
func busyScene(f *pipeline.Frame) {
	f.Width, f.Height = 203, 150
	f.Camera = pipeline.Camera{View: geom.LookAt(geom.Vec3{.5, 1.5, 5}, geom.Vec3{}, geom.Vec3{0, 1, 0}), Projection: geom.Perspective(.9, 203./150, .5, 14)}
	spots := image.NewNRGBA(image.Rect(0, 0, 30, 17))
	for i := range 30 * 17 {
		spots.SetNRGBA(i%30, i/30, color.NRGBA{uint8(i % 30 * 8), uint8(i / 30 * 15), uint8(i % 30 / 5 % 2 * 255), uint8(min(i%30/10+i/150, 2) * 127)})
	}
	spotted := material.Unlit{Map: material.Map{Texture: texture.New(spots)}}
	cutout := material.NewPBR([4]float32{1, 1, 1, 1})
	cutout.Unlit, cutout.Alpha, cutout.ColorMap = true, material.Mask, spotted.Map
	frames := pipeline.ShaderFunc(func(f *pipeline.Fragments) {
		normal, tangent, place := f.Normal(), f.Tangent(0), f.Position()
		for i := range f.N {
			f.Color[0][i], f.Color[1][i], f.Color[2][i] = max(normal[0][i], place[1][i]), tangent[0][i], normal[2][i]*f.Facing()[i]
		}
	})
	at := func(x, y, z float64) geom.Mat4 { return geom.Translate(geom.Vec3{x, y, z}) }
	fine, coarse := globeMesh(pipeline.Triangles, 160, 80), globeMesh(pipeline.Triangles, 10, 6)
	f.Draw(coarse, spotted, pipeline.State{Transform: at(0, -3, 0).Mul(geom.Scale(geom.Vec3{30, 2, 30})), Cull: cull.Back})
	f.Draw(fine, frames, pipeline.State{Transform: at(-2.8, 0, 0), Cull: cull.Back})
	f.Draw(fine, cutout.Under(nil), pipeline.State{Transform: at(-.8, 0, 0)})
	f.Draw(coarse, spotted, pipeline.State{Transform: at(.3, -.2, .8), Blend: pipeline.Over})
	f.Draw(coarse, frames, pipeline.State{Transform: at(2, 0, 0), Wireframe: true, Cull: cull.Back})
	f.Draw(globeMesh(pipeline.Points, 12, 6), frames, pipeline.State{Transform: at(1.5, 1.5, -3), PointSize: 2.5})
	f.Draw(globeMesh(pipeline.LineLoop, 3, 2), ink(1, 1, 0, .5), pipeline.State{Transform: at(-1.5, 1.3, -2), LineWidth: 3, Blend: pipeline.Over})
}

func TestTheSamePixelsWhateverThePathThreadsAndWaves(t *testing.T) {
	for name, samples := range map[string]int{"busy": 1, "busy-multisampled": 4} {
		simdtest.Each(t, func(t *testing.T) {
			f := &pipeline.Frame{Samples: samples}
			cases := [][2]int{{2, 5000}, {1, 0}, {3, 0}, {64, 0}, {1, 1}} // threads and wave size
			if testing.Short() {
				cases = cases[:1]
			}
			for _, c := range cases {
				f.Threads = c[0]
				f.SetWaveSize(int64(c[1]))
				busyScene(f)
				golden.Assert(t, name, checked(f.Render(t.Context())))
			}
		})
	}
}

func TestCullingByBoundsChangesNoPixel(t *testing.T) {
	whole, f := globeMesh(pipeline.Triangles, 64, 48), lookingFrom(geom.Vec3{})
	shader := pipeline.PixelFunc(func(p pipeline.Fragment) [4]float32 {
		return [4]float32{float32(p.Normal()[0]), float32(p.Normal()[1]), 1, 1}
	})
	for _, state := range []pipeline.State{{}, {Wireframe: true, LineWidth: 9}} {
		f.Camera = pipeline.Camera{View: geom.LookAt(geom.Vec3{.2, .3, 1.4}, geom.Vec3{.5, .7, 0}, geom.Vec3{0, 1, 0}), Projection: geom.Perspective(.6, 1, .5, 1.1)}
		f.Draw(whole, shader, state)
		want := checked(f.Render(t.Context()))
		if stats := f.Stats(); stats.Outside < stats.Triangles/2 || stats.Clipped == 0 {
			t.Fatalf("the view should cut the globe: %+v", stats)
		}
		// Two far triangles with no area keep each piece from being culled.
		v := whole.Vertices()
		v = pipeline.Vertices{Positions: append(slices.Clone(v.Positions), [3]float32{-9, -9, -9}, [3]float32{9, 9, 9}), Normals: append(slices.Clone(v.Normals), v.Normals[:2]...)}
		for piece := range slices.Chunk(whole.Indices(), 3*200) {
			low, high := uint32(len(v.Positions)-2), uint32(len(v.Positions)-1)
			f.Draw(checked(pipeline.NewMesh(pipeline.Triangles, v, slices.Concat(piece, []uint32{low, low, low, high, high, high}))), shader, state)
		}
		wantSame(t, checked(f.Render(t.Context())), want)
	}
}

func TestWildTrianglesLeaveNoStrayPixel(t *testing.T) {
	nan, inf := float32(math.NaN()), float32(math.Inf(1))
	simdtest.Each(t, func(t *testing.T) {
		v := pipeline.Vertices{Positions: [][3]float32{
			{nan, 0, .5}, {0, 90, .5}, {90, 0, .5}, {0, 0, nan}, {0, 90, .5}, {90, 0, .5},
			{inf, 0, .5}, {0, 90, .5}, {0, 0, .5}, {0, -inf, .5}, {inf, inf, .5}, {-inf, inf, .5},
			{5, 5, .5}, {50, 50, .5}, {95, 95, .5}, {7.5, 7.5, .5}, {7.5, 7.5, .5}, {7.5, 7.5, .5},
			{3e38, 0, .5}, {3e38, 3e38, .5}, {1e38, 50, .5}, {0, 0, 2}, {0, 90, 1e30}, {90, 0, 2},
			{48, -1e7, .5}, {48, 1e7, .5}, {-1e7, 0, .5}, // only this one shows
		}}
		f, mesh := newSheet(), checked(pipeline.NewUnindexedMesh(pipeline.Triangles, v))
		wantWhite(t, picture(t, f, mesh, pipeline.State{}), image.Rect(0, 0, 48, 96))
		if box := mesh.Bounds(); !box.Min.Finite() || !box.Max.Finite() {
			t.Error("the bounds are", box)
		}
		wantWhite(t, picture(t, f, mesh, pipeline.State{Transform: geom.Scale(geom.Vec3{math.NaN(), 1, 1})}))
	})
}

func TestEdgesOnATransparentBackgroundHaveNoFringe(t *testing.T) {
	f, partial := lookingFrom(geom.Vec3{0, 0, 4}), 0
	f.Raw, f.Samples = false, 4
	f.Draw(globeMesh(pipeline.Triangles, 9, 7), ink(float32(geom.DecodeSRGB(.8)), float32(geom.DecodeSRGB(.2)), 1, 1), pipeline.State{})
	for pixel := range slices.Chunk(checked(f.Render(t.Context())).Pix, 4) {
		if pixel[3] > 0 && [3]uint8(pixel) != [3]uint8{204, 51, 255} {
			t.Fatal("a pixel is", pixel)
		}
		partial += min(int(pixel[3]%255), 1)
	}
	if partial < 100 {
		t.Error("pixels partly covered:", partial)
	}
}

func TestFarMeshesKeepTheirPrecision(t *testing.T) {
	v, f := cubeVertices(), lookingFrom(geom.Vec3{3, 2.5, 4})
	want := picture(t, f, checked(pipeline.NewMesh(pipeline.Triangles, v, cubeIndices)), pipeline.State{})
	v = cubeVertices()
	for i := range v.Positions {
		v.Positions[i][0] += 4e6
	}
	wantSame(t, picture(t, f, checked(pipeline.NewMesh(pipeline.Triangles, v, cubeIndices)), pipeline.State{Transform: geom.Translate(geom.Vec3{-4e6, 0, 0})}), want)
}

func TestExtentIsTight(t *testing.T) {
	m := geom.Perspective(1, 1, 1, 9).Mul(geom.LookAt(geom.Vec3{1, 2, 3}, geom.Vec3{.3, 0, 0}, geom.Vec3{0, 1, 0}))
	for _, topology := range []pipeline.Topology{pipeline.Triangles, pipeline.Lines, pipeline.Points} {
		mesh, want := globeMesh(topology, 150, 90), geom.EmptyBox()
		for _, i := range mesh.Indices() {
			want = want.Include(m.Point(geom.Widen(mesh.Vertices().Positions[i])))
		}
		if got := mesh.Extent(m); got.Min.Sub(want.Min).Length() > 1e-6 || got.Max.Sub(want.Max).Length() > 1e-6 {
			t.Errorf("topology %d: got %v, want %v", topology, got, want)
		}
	}
}

func TestAFrameStopsWhenCancelledAndWorksAgain(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var calls atomic.Int32
	f := newSheet()
	f.Threads = 2
	for range 1000 {
		f.Draw(patch(wholeSheet, .5), pipeline.ShaderFunc(func(*pipeline.Fragments) { cancel(); calls.Add(1) }), pipeline.State{Blend: pipeline.Over})
	}
	if _, err := f.Render(ctx); !errors.Is(err, context.Canceled) || calls.Load() > 2 {
		t.Errorf("got %v after %d batches", err, calls.Load())
	}
	wantWhite(t, picture(t, f, patch(image.Rect(1, 2, 70, 9), .5), pipeline.State{}), image.Rect(1, 2, 70, 9))
}

func TestBadMeshesAndFramesSayWhy(t *testing.T) {
	three := make([][3]float32, 3)
	problem := func(_ *pipeline.Mesh, err error) error { return err }
	render := func(f *pipeline.Frame) error { _, err := f.Render(t.Context()); return err }
	for want, err := range map[string]error{
		"index 3, at position 2":      problem(pipeline.NewMesh(pipeline.Triangles, pipeline.Vertices{Positions: three}, []uint8{0, 1, 3})),
		"index 255, at position 0":    problem(pipeline.NewMesh(pipeline.Triangles, pipeline.Vertices{Positions: three}, []uint8{255, 1, 2})),
		"4 indices do not make whole": problem(pipeline.NewMesh(pipeline.Triangles, pipeline.Vertices{Positions: three}, []uint8{0, 1, 2, 0})),
		"Normals has 2 values for 3":  problem(pipeline.NewUnindexedMesh(pipeline.Points, pipeline.Vertices{Positions: three, Normals: three[:2]})),
		"not 16385x1":                 render(&pipeline.Frame{Width: pipeline.MaxSize + 1, Height: 1}),
		"1 or 4 samples, not 2":       render(&pipeline.Frame{Width: 1, Height: 1, Samples: 2}),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
