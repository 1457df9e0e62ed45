package scene_test

import (
	"context"
	"fmt"
	"log"

	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/material"
	"github.com/trigon/trigon/pipeline"
	"github.com/trigon/trigon/scene"
)

// Package model loads scenes from files. This one is made in code, with one node in two places.
func ExamplePainter() {
	square, err := pipeline.NewUnindexedMesh(pipeline.TriangleStrip,
		pipeline.Vertices{Positions: [][3]float32{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {1, 1, 0}}})
	if err != nil {
		log.Fatal(err)
	}
	tile := &scene.Node{Parts: []scene.Part{{Mesh: square, Material: material.NewPBR([4]float32{1, 0, 0, 1})}}}
	moved := &scene.Node{Transform: geom.Translate(geom.Vec3{2, 0, 0}), Children: []*scene.Node{tile}}
	model := &scene.Scene{Roots: []*scene.Node{tile, moved}}

	box := model.Bounds()
	frame := pipeline.NewFrame(3, 1)
	frame.KeepIDs = true
	frame.Camera.Projection = geom.Orthographic(box.Min[0], box.Max[0], box.Min[1], box.Max[1], -1, 1)
	painter := scene.Painter{Lighting: &material.Lighting{Ambient: [3]float32{1, 1, 1}}}
	painter.Paint(frame, model)
	if _, err := frame.Render(context.Background()); err != nil {
		log.Fatal(err)
	}
	fmt.Println(box.Size(), frame.IDs())
	// Output: [3 1 0] [1 0 2]
}
