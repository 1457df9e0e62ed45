package pipeline_test

import (
	"context"
	"fmt"
	"image"
	"image/color"
	"log"

	"github.com/trigon/trigon/cull"
	"github.com/trigon/trigon/material"
	"github.com/trigon/trigon/pipeline"
	"github.com/trigon/trigon/texture"
)

func ExampleVerticesOf() {
	type vertex struct {
		Position [3]float32
		Tex      [2]uint16   `vertex:"uv"`
		Color    color.NRGBA `vertex:",srgb"`
		Heat     float32     `vertex:",flat"`
	}
	v, err := pipeline.VerticesOf([]vertex{{[3]float32{1, 2, 3}, [2]uint16{0, 65535}, color.NRGBA{255, 0, 0, 255}, 40}})
	fmt.Println(v.Positions, v.UVs, v.Colors, v.Extra[0].Values, err)
	// Output: [[1 2 3]] [[0 1]] [[1 0 0 1]] [40] <nil>
}

func ExampleLayout() {
	layout := pipeline.Layout{
		Stride:   8,
		Position: pipeline.Element{Offset: 0, Size: 2, Format: pipeline.Snorm16},
		Color:    pipeline.Element{Offset: 4, Size: 3, Format: pipeline.Unorm8},
	}
	v, err := layout.Vertices([]byte{0xff, 0x7f, 0x01, 0x80, 255, 51, 0, 0})
	fmt.Println(v.Positions, v.Colors, err)
	// Output: [[1 -1 0]] [[1 0.2 0 1]] <nil>
}

func ExampleFrame_IDs() {
	wedge := pipeline.Vertices{Positions: [][3]float32{{-1, -1, .5}, {1, -1, .5}, {1, 1, .5}}}
	frame := pipeline.NewFrame(4, 1)
	frame.KeepIDs = true
	frame.DrawVertices(pipeline.Triangles, wedge, nil, pipeline.State{ID: 7})
	if err := frame.RenderDepth(context.Background()); err != nil {
		log.Fatal(err)
	}
	fmt.Println(frame.Depth(), frame.IDs())
	// Output: [0 0 0.25 0.25] [0 0 7 7]
}

func ExampleFrame_RenderInto() {
	square := pipeline.Vertices{Positions: [][3]float32{{-1, -1, 0}, {1, -1, 0}, {-1, 1, 0}, {1, 1, 0}}}
	frame, img := pipeline.NewFrame(64, 64), image.NewNRGBA(image.Rect(0, 0, 64, 64))
	shader := new(material.Unlit)
	for step := range 3 {
		shader.Color = [4]float32{float32(step) / 2, 0, 0, 1}
		frame.DrawVertices(pipeline.TriangleStrip, square, shader, pipeline.State{})
		if err := frame.RenderInto(context.Background(), img); err != nil {
			log.Fatal(err)
		}
		fmt.Println(img.NRGBAAt(0, 0))
	}
	// Output:
	// {0 0 0 255}
	// {188 0 0 255}
	// {255 0 0 255}
}

func ExampleFrame_RenderTexture() {
	first := pipeline.NewFrame(16, 16)
	first.Background = pipeline.Color(color.NRGBA{255, 128, 0, 255})
	picture, err := first.RenderTexture(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	swap := pipeline.PixelFunc(func(p pipeline.Fragment) [4]float32 {
		c := p.Sample(picture, texture.Sampler{}, p.UV(0).Scale(4, 4))
		return [4]float32{c[2], c[1], c[0], c[3]}
	})
	second := pipeline.NewFrame(16, 16)
	second.DrawVertices(pipeline.Triangles, pipeline.Vertices{
		Positions: [][3]float32{{-1, -1, 0}, {3, -1, 0}, {-1, 3, 0}},
		UVs:       [][2]float32{{0, 1}, {2, 1}, {0, -1}},
	}, swap, pipeline.State{})
	img, err := second.Render(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(img.NRGBAAt(8, 8))
	// Output: {0 128 255 255}
}

func ExampleFrame_Stats() {
	frame := pipeline.NewFrame(64, 64)
	frame.DrawVertices(pipeline.Triangles, pipeline.Vertices{Positions: [][3]float32{
		{0, 0, 0}, {1, 0, 0}, {0, 1, 0},
		{0, 0, 0}, {0, 1, 0}, {1, 0, 0}, // clockwise
		{0, 0, 5}, {1, 0, 5}, {0, 1, 5}, // past the far plane
	}}, material.Unlit{}, pipeline.State{Cull: cull.Back})
	if _, err := frame.Render(context.Background()); err != nil {
		log.Fatal(err)
	}
	s := frame.Stats()
	fmt.Println(s.Drawn, "drawn,", s.Culled, "culled,", s.Outside, "outside,", s.Empty, "empty")
	// Output: 1 drawn, 1 culled, 1 outside, 0 empty
}
