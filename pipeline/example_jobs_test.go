package pipeline_test

import (
	"context"
	"image/color"
	"log"
	"math"

	"github.com/fogleman/fauxgl"

	"github.com/trigon/trigon/cull"
	"github.com/trigon/trigon/fauxcompat"
	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/material"
	"github.com/trigon/trigon/mesh"
	"github.com/trigon/trigon/pipeline"
)

// A height map becomes one strip for each row, and is coloured by height.
func Example_terrain() {
	const n, restart = 128, math.MaxUint32
	var grid pipeline.Vertices
	var strips []uint32
	for i := range uint32(n * n) {
		x, z := float64(i%n)/n, float64(i/n)/n
		height := geom.Sin(7*x)*geom.Cos(9*z)/11 + geom.Sin(23*z)*geom.Sin(19*x)/47
		grid.Positions = append(grid.Positions, geom.Vec3{x, height, z}.Narrow())
		if i >= n {
			if strips = append(strips, i-n, i); i%n == n-1 {
				strips = append(strips, restart)
			}
		}
	}
	land, err := pipeline.NewMesh(pipeline.TriangleStrip, grid, strips)
	if err != nil {
		log.Fatal(err)
	}
	toSun := geom.Vec3{-2, 2, 1}.Unit()
	ground := pipeline.PixelFunc(func(p pipeline.Fragment) [4]float32 {
		light := float32(max(p.Normal().Dot(toSun), .1))
		if p.Position()[1] > .07 {
			return [4]float32{light, light, light, 1}
		}
		return [4]float32{light / 8, light / 3, light / 20, 1}
	})
	frame := pipeline.NewFrame(320, 200)
	frame.Samples = 4
	frame.Camera.View = geom.LookAt(geom.Vec3{1.3, .9, 1.7}, geom.Vec3{.5, -.1, .5}, geom.Vec3{0, 1, 0})
	frame.Camera.Projection = geom.Perspective(geom.Radians(32), 1.6, .1, 10)
	frame.Draw(mesh.SmoothNormals(land, math.Pi), ground, pipeline.State{})
	sea := pipeline.Vertices{Positions: [][3]float32{{0, -.03, 0}, {0, -.03, 1}, {1, -.03, 0}, {1, -.03, 1}}}
	water := material.Unlit{Color: pipeline.Color(color.NRGBA{20, 90, 170, 200})}
	frame.DrawVertices(pipeline.TriangleStrip, sea, water, pipeline.State{Blend: pipeline.Over})
	if err := frame.SavePNG(context.Background(), "terrain.png"); err != nil {
		log.Fatal(err)
	}
}

// A toon shader lights in bands. The outline is the back of the same mesh, swollen along its normals.
func ExampleVertexShader() {
	ball, err := fauxcompat.Shape(fauxgl.NewSphere(3), math.Pi)
	if err != nil {
		log.Fatal(err)
	}
	toLight := geom.Vec3{-1, 2, 2}.Unit()
	toon := pipeline.PixelFunc(func(p pipeline.Fragment) [4]float32 {
		band := float32(math.Ceil(3*max(p.Normal().Dot(toLight), 0))+1) / 4
		return [4]float32{band, band / 3, band / 10, 1}
	})
	swell := &pipeline.VertexShader{Writes: pipeline.OutPositions, Shade: func(b *pipeline.VertexBatch) {
		for i, p := range b.In.Positions {
			b.Out.Positions[i] = geom.Widen(p).Add(geom.Widen(b.In.Normals[i]).Scale(.06)).Narrow()
		}
	}}
	places := []geom.Mat4{geom.Translate(geom.Vec3{-.7, 0, 0}), geom.Translate(geom.Vec3{.8, .2, -2})}
	frame := pipeline.NewFrame(320, 200)
	frame.Samples = 4
	frame.Camera.Projection = geom.Orthographic(-2.4, 2.4, -1.5, 1.5, -5, 5)
	frame.DrawInstances(ball, toon, pipeline.State{Cull: cull.Back}, places)
	frame.DrawInstances(ball, material.Unlit{Color: [4]float32{.02, 0, 0, 1}},
		pipeline.State{Cull: cull.Front, Vertex: swell}, places)
	if err := frame.SavePNG(context.Background(), "toon.png"); err != nil {
		log.Fatal(err)
	}
}

// A shadow takes two passes: depth as the light sees it, and then a shader that asks what the light saw.
func ExampleDepthMap() {
	box, err := fauxcompat.Shape(fauxgl.NewCube(), 0)
	if err != nil {
		log.Fatal(err)
	}
	places := []geom.Mat4{
		geom.Scale(geom.Vec3{5, .1, 4}),
		geom.Translate(geom.Vec3{.5, .55, .5}),
		geom.Translate(geom.Vec3{-1, 1.2, 0}).Mul(geom.Rotate(geom.Vec3{1, 1, 0}, 1)),
	}
	toSun, up := geom.Vec3{-2, 2, .6}.Unit(), geom.Vec3{0, 1, 0}

	sun := pipeline.NewFrame(512, 512)
	sun.Camera.View = geom.LookAt(toSun, geom.Vec3{}, up)
	sun.Camera.Projection = geom.Orthographic(-3, 3, -3, 3, -5, 5)
	sun.DrawInstances(box, nil, pipeline.State{DepthBias: -.001, SlopeBias: -2}, places)
	shadows, err := sun.RenderDepthMap(context.Background())
	if err != nil {
		log.Fatal(err)
	}

	frame := pipeline.NewFrame(320, 200)
	frame.Samples = 4
	frame.Camera.View = geom.LookAt(geom.Vec3{2, 4.5, 7}, geom.Vec3{0, .1, 0}, up)
	frame.Camera.Projection = geom.Perspective(geom.Radians(32), 1.6, 1, 20)
	frame.DrawInstances(box, pipeline.PixelFunc(func(p pipeline.Fragment) [4]float32 {
		light := float32(max(p.Normal().Dot(toSun), 0)*shadows.Visible(p.Position())) + .08
		return [4]float32{light, light / float32(1+p.Instance()), light / 3, 1}
	}), pipeline.State{Centroid: true}, places)
	if err := frame.SavePNG(context.Background(), "shadow.png"); err != nil {
		log.Fatal(err)
	}
}
