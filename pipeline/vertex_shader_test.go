package pipeline_test

import (
	"errors"
	"image"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/pipeline"
)

// hills is a grid from -1 to 1, with enough vertices for several batches.
func hills(height float64) (v pipeline.Vertices, indices []uint32) {
	const n = 40
	for i := range uint32(n * n) {
		x, z := float32(i%n)/(n/2)-1, float32(i/n)/(n/2)-1
		v.Positions = append(v.Positions, [3]float32{x, hill(x, z, height), z})
		if i%n < n-1 && i/n < n-1 {
			indices = append(indices, i, i+n, i+1, i+1, i+n, i+n+1)
		}
	}
	return v, indices
}

func hill(x, z float32, height float64) float32 {
	return float32(height * geom.Sin(5*float64(x)) * geom.Cos(4*float64(z)))
}

func raiseHills(b *pipeline.VertexBatch) {
	for i, p := range b.In.Positions {
		b.Out.Positions[i][1] = hill(p[0], p[2], .2)
	}
}

func overHills() *pipeline.Frame {
	f := pipeline.NewFrame(128, 128)
	f.Raw = true
	f.Camera = pipeline.Camera{View: geom.LookAt(geom.Vec3{0, .8, .9}, geom.Vec3{}, geom.Vec3{0, 1, 0}), Projection: geom.Perspective(1, 1, .7, 9)}
	return f
}

var placeAndSlope = pipeline.PixelFunc(func(p pipeline.Fragment) [4]float32 {
	return [4]float32{float32(p.Position()[0]) + .5, float32(p.Position()[1]) + .5, float32(p.Normal()[1]), 1}
})

func TestMovedVerticesEqualAMeshOfThem(t *testing.T) {
	flat, indices := hills(0)
	raised, _ := hills(.2)
	f, state := overHills(), pipeline.State{Transform: geom.Rotate(geom.Vec3{0, 1, 0}, .4).Mul(geom.Scale(geom.Vec3{-1, 1, 1}))}
	f.Draw(checked(pipeline.NewMesh(pipeline.Triangles, raised, indices)), placeAndSlope, state)
	want := checked(f.Render(t.Context()))
	for f.Threads = range 4 {
		state.Vertex = &pipeline.VertexShader{Shade: raiseHills, Writes: pipeline.OutPositions}
		f.Draw(checked(pipeline.NewMesh(pipeline.Triangles, flat, indices)), placeAndSlope, state)
		wantSame(t, checked(f.Render(t.Context())), want)
	}

	// Clip positions round differently, which may move a pixel across an edge.
	state.Vertex = &pipeline.VertexShader{Writes: pipeline.OutPositions | pipeline.OutClip, Shade: func(b *pipeline.VertexBatch) {
		raiseHills(b)
		b.Project()
	}}
	f.DrawIndexed(pipeline.Triangles, flat, indices, placeAndSlope, state)
	differing := 0
	for i, got := range checked(f.Render(t.Context())).Pix {
		if d := int(got) - int(want.Pix[i]); d < -1 || d > 1 {
			differing++
		}
	}
	if differing > 8 || f.Stats().Clipped == 0 {
		t.Errorf("%d channels differ, with %d triangles clipped", differing, f.Stats().Clipped)
	}
}

func TestClipPositionsIgnoreTheCameraAndBounds(t *testing.T) {
	corners := [][4]float32{{-2, 2, 0, 2}, {-2, 0, 0, 2}, {0, 0, 0, 2}, {0, 2, 0, 2}}
	f := newSheet()
	f.KeepDepth = true
	f.Draw(patch(wholeSheet.Add(image.Pt(1e6, 0)), 50), ink(1, 1, 1, 1), pipeline.State{
		Viewport: image.Rect(10, 20, 90, 60),
		Vertex:   &pipeline.VertexShader{Writes: pipeline.OutClip, Shade: func(b *pipeline.VertexBatch) { copy(b.Clip, corners) }},
	})
	wantWhite(t, checked(f.Render(t.Context())), image.Rect(10, 20, 50, 40))
	if got := f.Depth()[25*sheetSize+15]; got != .5 {
		t.Errorf("the depth is %v, want 0.5", got)
	}
}

func TestVaryingsAndReplacedAttributes(t *testing.T) {
	v := patchVertices(image.Rect(0, 0, 48, 96), .5)
	v.Extra = []pipeline.Attribute{{Values: []float32{.2, .2, .2, .2}, Size: 1}}
	shader := &pipeline.VertexShader{
		Writes: pipeline.OutColors | pipeline.OutUVs, Varyings: []pipeline.Varying{{Size: 3}, {Size: 1, Interpolation: pipeline.Flat}},
		Shade: func(b *pipeline.VertexBatch) {
			for i := range b.In.Positions {
				b.Out.Colors[i][0] += float32(b.Instance) / 2
				b.Out.UVs[i][1] /= 2
				b.Out.Extra[0].Values[3*i+2] += 2 * b.In.Extra[0].Values[i]
				b.Out.Extra[1].Values[i] += float32(b.First+i) + .4
			}
		},
	}
	mesh, f := checked(pipeline.NewUnindexedMesh(pipeline.TriangleFan, v)), newSheet()
	for range 2 { // the second picture finds the first's results in the frame's memory
		f.DrawInstances(mesh, pipeline.PixelFunc(func(p pipeline.Fragment) [4]float32 {
			return [4]float32{p.VertexColor()[0], p.UV(0).V, p.Attribute(0)[0] + p.Attribute(1)[2], p.Attribute(2)[0]}
		}), pipeline.State{Vertex: shader, Blend: pipeline.Replace}, []geom.Mat4{{}, geom.Translate(geom.Vec3{48, 0, 0})})
		wantPixels(t, checked(f.Render(t.Context())), func(x, y int) [4]float64 {
			return [4]float64{float64(x/48) / 2, (float64(y) + .5) / sheetSize / 2, .6, .4}
		})
	}
	if got := mesh.Vertices(); got.UVs[1][1] != 1 || len(got.Extra) != 1 {
		t.Errorf("the mesh has changed to %v", got)
	}
}

func TestVertexShaderRunsOnceForEachVertexInView(t *testing.T) {
	v, indices := hills(.2)
	mesh := checked(pipeline.NewMesh(pipeline.Triangles, v, indices))
	var count atomic.Int64
	shader := &pipeline.VertexShader{Shade: func(b *pipeline.VertexBatch) { count.Add(int64(len(b.In.Positions))) }}
	for _, instances := range []int{3, 2} {
		f := overHills()
		f.DrawInstances(mesh, placeAndSlope, pipeline.State{Vertex: shader}, []geom.Mat4{{}, geom.Translate(geom.Vec3{99, 0, 0}), {}})
		checked(f.Render(t.Context()))
		if got := int(count.Swap(0)); got != instances*len(v.Positions) || f.Stats().Triangles != 3*mesh.Len() {
			t.Errorf("%d vertices shaded, want %d; %+v", got, instances*len(v.Positions), f.Stats())
		}
		shader.Bounds = new(mesh.Bounds())
	}
}

func TestFaultyVertexShaderIsAnError(t *testing.T) {
	f := newSheet()
	for want, shader := range map[string]*pipeline.VertexShader{
		"draw 0: the vertex shader has no Shade": {},
		"Varyings[0] has size 5":                 {Shade: raiseHills, Varyings: []pipeline.Varying{{Size: 5}}},
		"index out of range":                     {Shade: raiseHills},
	} {
		f.Draw(patch(wholeSheet, .5), nil, pipeline.State{Vertex: shader})
		_, err := f.Render(t.Context())
		if _, panicked := errors.AsType[*pipeline.PanicError](err); err == nil || !strings.Contains(err.Error(), want) || panicked != strings.HasPrefix(want, "index") {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	wantWhite(t, checked(f.Render(t.Context())))
}
