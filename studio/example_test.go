package studio_test

import (
	"context"
	"fmt"
	"log"

	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/pipeline"
	"github.com/trigon/trigon/scene"
	"github.com/trigon/trigon/studio"
)

// A pyramid in the studio, over a shadow that darkens whatever page the picture is put on.
func ExampleStudio_Paint() {
	pyramid, err := pipeline.NewMesh(pipeline.Triangles, pipeline.Vertices{
		Positions: [][3]float32{{0, 1, 0}, {-1, 0, 1}, {1, 0, 1}, {1, 0, -1}, {-1, 0, -1}},
	}, []uint16{0, 1, 2, 0, 2, 3, 0, 3, 4, 0, 4, 1})
	if err != nil {
		log.Fatal(err)
	}
	model := &scene.Scene{Roots: []*scene.Node{{Parts: []scene.Part{{Mesh: pyramid}}}}}

	frame := pipeline.NewFrame(128, 128)
	frame.Samples = 4
	frame.Camera = pipeline.Camera{
		View:       geom.LookAt(geom.Vec3{0, 4, 6}, geom.Vec3{}, geom.Vec3{0, 1, 0}),
		Projection: geom.Perspective(geom.Radians(30), 1, 1, 20),
	}
	var lights studio.Studio
	ctx, painter := context.Background(), &scene.Painter{Default: studio.DefaultMaterial()}
	if err := lights.Paint(ctx, frame, painter, model, studio.Look{GroundShadow: true}); err != nil {
		log.Fatal(err)
	}
	img, err := frame.Render(ctx)
	if err != nil {
		log.Fatal(err)
	}
	shadow := img.NRGBAAt(64, 87).A
	fmt.Println("the pyramid is opaque:", img.NRGBAAt(64, 64).A == 255)
	fmt.Println("its shadow is translucent:", shadow > 0 && shadow < 255)
	// Output:
	// the pyramid is opaque: true
	// its shadow is translucent: true
}
