package pipeline_test

import (
	"fmt"
	"image"
	"math/rand/v2"
	"testing"

	"github.com/trigon/trigon/cull"
	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/material"
	"github.com/trigon/trigon/pipeline"
	"github.com/trigon/trigon/texture"
)

// timeFrames reports the time of a frame, and what that comes to for each triangle and shaded pixel.
func timeFrames(b *testing.B, f *pipeline.Frame, queue func(*pipeline.Frame)) {
	f.Camera = pipeline.Camera{View: geom.LookAt(geom.Vec3{.4, .8, 2.6}, geom.Vec3{}, geom.Vec3{0, 1, 0}), Projection: geom.Perspective(.8, float64(f.Width)/float64(f.Height), .1, 20)}
	img := image.NewNRGBA(image.Rect(0, 0, f.Width, f.Height))
	render := func() {
		queue(f)
		if err := f.RenderInto(b.Context(), img); err != nil {
			b.Fatal(err)
		}
	}
	render()
	for b.Loop() {
		render()
	}
	ns, stats := float64(b.Elapsed())/float64(b.N), f.Stats()
	b.ReportMetric(ns/1e6, "ms/frame")
	b.ReportMetric(ns/float64(stats.Triangles), "ns/triangle")
	b.ReportMetric(ns/float64(stats.Fragments), "ns/fragment")
}

var benchLighting = &material.Lighting{Lights: []material.Light{{Color: [3]float32{3, 3, 3}, Direction: geom.Vec3{-1, -1, -1}}}}

func once(m *pipeline.Mesh, shader pipeline.Shader, state pipeline.State) func(*pipeline.Frame) {
	return func(f *pipeline.Frame) { f.Draw(m, shader, state) }
}

// scattered makes primitives whose corners lie at random, up to a size from the first.
func scattered(topology pipeline.Topology, n int, size func(corner int) float64) *pipeline.Mesh {
	random := rand.New(rand.NewPCG(1, 1))
	point := func() geom.Vec3 {
		return geom.Vec3{random.Float64(), random.Float64(), random.Float64()}.Sub(geom.Vec3{.5, .5, .5})
	}
	var v pipeline.Vertices
	for range n {
		first := point().Scale(1.5)
		for corner := range topology.Corners() {
			v.Positions = append(v.Positions, first.Add(point().Scale(size(corner))).Narrow())
		}
	}
	return checked(pipeline.NewUnindexedMesh(topology, v))
}

func BenchmarkKinds(b *testing.B) {
	lit := material.NewPBR([4]float32{.5, .6, .7, 1}).Under(benchLighting)
	leaves := material.NewPBR([4]float32{1, 1, 1, 1})
	holes := checkers(256, 8)
	for i := 0; i < len(holes.Pix); i += 4 {
		holes.Pix[i+3] = holes.Pix[i]
	}
	leaves.Alpha, leaves.ColorMap = material.Mask, material.Map{Texture: texture.New(holes)}
	shells := func(shader pipeline.Shader, state pipeline.State) func(*pipeline.Frame) {
		var sizes []geom.Mat4
		for i := range 8 {
			sizes = append(sizes, geom.Scale(geom.Vec3{1, 1, 1}.Scale(float64(i+13)/20)).Mul(geom.Rotate(geom.Vec3{1, 2, 3}, float64(i))))
		}
		shell := globeMesh(pipeline.Triangles, 32, 16)
		return func(f *pipeline.Frame) { f.DrawInstances(shell, shader, state, sizes) }
	}
	for _, c := range []struct {
		name string
		make func() func(*pipeline.Frame)
	}{
		{"surface", func() func(*pipeline.Frame) {
			return once(globeMesh(pipeline.Triangles, 1000, 500), lit, pipeline.State{})
		}},
		{"soup", func() func(*pipeline.Frame) {
			return once(scattered(pipeline.Triangles, 1e6, func(int) float64 { return .01 }), lit, pipeline.State{})
		}},
		{"points", func() func(*pipeline.Frame) {
			return once(scattered(pipeline.Points, 1e6, func(int) float64 { return 0 }), lit, pipeline.State{PointSize: 2})
		}},
		{"lines", func() func(*pipeline.Frame) {
			return once(scattered(pipeline.Lines, 1e5, func(int) float64 { return .2 }), lit, pipeline.State{})
		}},
		{"wireframe", func() func(*pipeline.Frame) {
			return once(globeMesh(pipeline.Triangles, 300, 150), lit, pipeline.State{Wireframe: true})
		}},
		{"slivers", func() func(*pipeline.Frame) {
			return once(scattered(pipeline.Triangles, 2e4, func(corner int) float64 { return []float64{.002, .002, 3}[corner] }), lit, pipeline.State{})
		}},
		{"huge-and-tiny", func() func(*pipeline.Frame) {
			n := 0
			return once(scattered(pipeline.Triangles, 2e5, func(int) float64 { n++; return .005 + float64(1-min(n/3%1000, 1)) }), lit, pipeline.State{})
		}},
		{"masked", func() func(*pipeline.Frame) { return shells(leaves.Under(benchLighting), pipeline.State{}) }},
		{"blended", func() func(*pipeline.Frame) {
			return shells(material.Unlit{Map: leaves.ColorMap}, pipeline.State{Blend: pipeline.Over})
		}},
		{"100k-draws", func() func(*pipeline.Frame) {
			var places []geom.Mat4
			for _, p := range scattered(pipeline.Points, 1e5, func(int) float64 { return 0 }).Vertices().Positions {
				places = append(places, geom.Translate(geom.Widen(p)).Mul(geom.Scale(geom.Vec3{.004, .004, .004})))
			}
			cube := checked(pipeline.NewMesh(pipeline.Triangles, cubeVertices(), cubeIndices))
			return func(f *pipeline.Frame) { f.DrawInstances(cube, lit, pipeline.State{Cull: cull.Back}, places) }
		}},
	} {
		b.Run(c.name, func(b *testing.B) { timeFrames(b, &pipeline.Frame{Width: 1024, Height: 1024, Samples: 4}, c.make()) })
	}
}

func BenchmarkScale(b *testing.B) {
	lit := material.NewPBR([4]float32{.5, .6, .7, 1}).Under(benchLighting)
	for _, c := range []struct{ columns, width, threads int }{
		{316, 1920, 0}, {1000, 1920, 0}, {3162, 1920, 0}, {316, 3840, 0}, {316, 7680, 0}, {1000, 1920, 1}, {1000, 1920, 64},
	} {
		b.Run(fmt.Sprintf("triangles=%d/width=%d/threads=%d", c.columns*c.columns, c.width, c.threads), func(b *testing.B) {
			f := &pipeline.Frame{Width: c.width, Height: c.width * 9 / 16, Threads: c.threads}
			timeFrames(b, f, once(globeMesh(pipeline.Triangles, c.columns, c.columns/2), lit, pipeline.State{Cull: cull.Back}))
		})
	}
}
