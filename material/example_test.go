package material_test

import (
	"context"
	"fmt"
	"log"
	"math"

	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/material"
	"github.com/trigon/trigon/pipeline"
)

// A red surface under a coat of varnish, in sunlight.
func ExamplePBR_Under() {
	triangle, err := pipeline.NewUnindexedMesh(pipeline.Triangles, pipeline.Vertices{
		Positions: [][3]float32{{-1, -1, 0}, {1, -1, 0}, {0, 1, 0}},
	})
	if err != nil {
		log.Fatal(err)
	}
	paint := material.NewPBR([4]float32{.5, 0, 0, 1})
	paint.Clearcoat = &material.Clearcoat{Factor: 1, Roughness: .1}
	shader := paint.Under(&material.Lighting{
		Lights:  []material.Light{{Color: [3]float32{math.Pi, math.Pi, math.Pi}, Direction: geom.Vec3{0, -1, -1}}},
		Ambient: [3]float32{.2, .2, .2},
		ToneMap: material.Neutral,
	})

	frame := pipeline.NewFrame(64, 64)
	frame.Camera.Projection = geom.Orthographic(-1, 1, -1, 1, -1, 1)
	frame.Draw(triangle, shader, pipeline.State{Blend: shader.Blend()})
	img, err := frame.Render(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(img.At(32, 32))
	// Output: {174 12 12 255}
}
