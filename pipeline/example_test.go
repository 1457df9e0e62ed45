package pipeline_test

import (
	"context"
	"image"
	"image/color"
	"log"
	"math"
	"testing"

	"github.com/trigon/trigon/cull"
	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/golden"
	"github.com/trigon/trigon/material"
	"github.com/trigon/trigon/pipeline"
	"github.com/trigon/trigon/texture"
)

func Example_triangle() {
	corners := pipeline.Vertices{
		Positions: [][3]float32{{-.9, -.8, 0}, {.9, -.8, 0}, {0, .8, 0}},
		Colors:    [][4]float32{{1, 0, 0, 1}, {0, 1, 0, 1}, {0, 0, 1, 1}},
	}
	frame := pipeline.NewFrame(160, 160)
	frame.DrawVertices(pipeline.Triangles, corners, material.Unlit{}, pipeline.State{})
	if err := frame.SavePNG(context.Background(), "triangle.png"); err != nil {
		log.Fatal(err)
	}
}

func Example_cube() {
	cube, err := pipeline.NewMesh(pipeline.Triangles, pipeline.Vertices{
		Positions: [][3]float32{{-1, -1, 1}, {1, -1, 1}, {1, 1, 1}, {-1, 1, 1},
			{-1, -1, -1}, {1, -1, -1}, {1, 1, -1}, {-1, 1, -1}},
		Colors: [][4]float32{{0, 0, 1, 1}, {1, 0, 1, 1}, {1, 1, 1, 1}, {0, 1, 1, 1},
			{0, 0, 0, 1}, {1, 0, 0, 1}, {1, 1, 0, 1}, {0, 1, 0, 1}},
	}, []uint16{0, 1, 2, 2, 3, 0, 1, 5, 6, 6, 2, 1, 7, 6, 5, 5, 4, 7,
		4, 0, 3, 3, 7, 4, 4, 5, 1, 1, 0, 4, 3, 2, 6, 6, 7, 3})
	if err != nil {
		log.Fatal(err)
	}
	frame := pipeline.NewFrame(160, 160)
	frame.Samples = 4
	frame.Camera.View = geom.LookAt(geom.Vec3{-3, 2.5, 4}, geom.Vec3{}, geom.Vec3{0, 1, 0})
	frame.Camera.Projection = geom.Perspective(geom.Radians(40), 1, .1, 100)
	frame.Draw(cube, material.Unlit{}, pipeline.State{Cull: cull.Back})
	if err := frame.SavePNG(context.Background(), "cube.png"); err != nil {
		log.Fatal(err)
	}
}

func Example_strips() {
	var zigzag pipeline.Vertices
	for i := range 10 {
		zigzag.Positions = append(zigzag.Positions, [3]float32{float32(2*i-9) / 10, float32(1-i%2*2) / 2, 0})
	}
	const restart = math.MaxUint16
	strips, err := pipeline.NewMesh(pipeline.TriangleStrip, zigzag, []uint16{0, 1, 2, 3, 4, 5, restart, 6, 7, 8, 9})
	if err != nil {
		log.Fatal(err)
	}
	frame := pipeline.NewFrame(320, 120)
	frame.Samples = 4
	frame.Draw(strips, material.Unlit{Color: [4]float32{1, .6, .1, 1}}, pipeline.State{})
	frame.Draw(strips, material.Unlit{Color: [4]float32{.3, .1, 0, 1}},
		pipeline.State{Wireframe: true, LineWidth: 2, DepthBias: .001})
	if err := frame.SavePNG(context.Background(), "strips.png"); err != nil {
		log.Fatal(err)
	}
}

func Example_culling() {
	pair := pipeline.Vertices{Positions: [][3]float32{
		{-.9, -.7, 0}, {-.1, -.7, 0}, {-.5, .7, 0}, // counter-clockwise, pointing up
		{.1, .7, 0}, {.9, .7, 0}, {.5, -.7, 0}, // clockwise, pointing down
	}}
	frame := pipeline.NewFrame(360, 80)
	for i, face := range []cull.Face{cull.None, cull.Back, cull.Front} {
		frame.DrawVertices(pipeline.Triangles, pair, material.Unlit{Color: [4]float32{.1, .4, 1, 1}},
			pipeline.State{Cull: face, Viewport: image.Rect(130*i, 0, 130*i+100, 80)})
	}
	if err := frame.SavePNG(context.Background(), "culling.png"); err != nil {
		log.Fatal(err)
	}
}

func Example_texture() {
	tiles := image.NewNRGBA(image.Rect(0, 0, 2, 2))
	for i, grey := range []uint8{255, 90, 90, 255} {
		tiles.Set(i%2, i/2, color.Gray{grey})
	}
	floor := pipeline.Vertices{
		Positions: [][3]float32{{-2, -1, -2}, {2, -1, -2}, {-2, -1, -30}, {2, -1, -30}},
		UVs:       [][2]float32{{0, 28}, {4, 28}, {0, 0}, {4, 0}},
		Colors:    [][4]float32{{1, .3, .1, 1}, {.1, .5, 1, 1}, {1, 1, 1, 1}, {1, 1, 1, 1}},
	}
	tiled := material.Unlit{Map: material.Map{
		Texture: texture.New(tiles),
		Sampler: texture.Sampler{Magnify: texture.Nearest},
	}}
	frame := pipeline.NewFrame(320, 160)
	frame.Samples = 4
	frame.Camera.View = geom.Rotate(geom.Vec3{1, 0, 0}, geom.Radians(15))
	frame.Camera.Projection = geom.Perspective(geom.Radians(35), 2, 1, 50)
	frame.DrawVertices(pipeline.TriangleStrip, floor, tiled, pipeline.State{})
	if err := frame.SavePNG(context.Background(), "texture.png"); err != nil {
		log.Fatal(err)
	}
}

func ExampleCutoutFunc() {
	square := pipeline.Vertices{Positions: [][3]float32{{-1, -1, 0}, {1, -1, 0}, {-1, 1, 0}, {1, 1, 0}}}
	rings := pipeline.CutoutFunc(func(p pipeline.Fragment) ([4]float32, bool) {
		radius := p.Position().Length()
		wave := float32(geom.Cos(25*radius)+1) / 2
		return [4]float32{wave, .2, 1 - wave, 1}, radius < .95
	})
	frame := pipeline.NewFrame(160, 160)
	frame.DrawVertices(pipeline.TriangleStrip, square, rings, pipeline.State{})
	if err := frame.SavePNG(context.Background(), "rings.png"); err != nil {
		log.Fatal(err)
	}
}

func ExampleShaderFunc() {
	square := pipeline.Vertices{Positions: [][3]float32{{-1, -1, 0}, {1, -1, 0}, {-1, 1, 0}, {1, 1, 0}}}
	glow := pipeline.ShaderFunc(func(f *pipeline.Fragments) {
		position := f.Position()
		for i := range f.N {
			x, y := position[0][i], position[1][i]
			heat := .05 / (float32(x*x) + float32(y*y))
			f.SetColor(i, [4]float32{heat, heat / 3, heat / 9, 1})
		}
	})
	frame := pipeline.NewFrame(160, 160)
	frame.DrawVertices(pipeline.TriangleStrip, square, glow, pipeline.State{})
	if err := frame.SavePNG(context.Background(), "glow.png"); err != nil {
		log.Fatal(err)
	}
}

func TestWedge(t *testing.T) {
	wedge := pipeline.Vertices{Positions: [][3]float32{{-1, -1, 0}, {1, -1, 0}, {1, 1, 0}}}
	frame := pipeline.NewFrame(64, 64)
	frame.DrawVertices(pipeline.Triangles, wedge, material.Unlit{Color: [4]float32{1, 0, 0, 1}}, pipeline.State{})
	img, err := frame.Render(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	golden.Assert(t, "guide/wedge", img)
}
