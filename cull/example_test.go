package cull_test

import (
	"fmt"
	"image"

	"github.com/trigon/trigon/cull"
	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/pipeline"
)

func ExampleFace_Drops() {
	fmt.Printf("%+v\n", cull.Back.Drops(cull.CounterClockwise))
	// Output: {CounterClockwise:false Clockwise:true}
}

// A frustum says whether an object is worth loading or queueing.
func ExampleFrustum() {
	camera, window := pipeline.Camera{Projection: geom.Perspective(geom.Radians(60), 1, 1, 100)}, image.Rect(0, 0, 512, 512)
	frustum := cull.NewFrustum(new(camera.ToScreen(window)), window)
	ahead := geom.Box{Min: geom.Vec3{-1, -1, -11}, Max: geom.Vec3{1, 1, -9}}
	behind := ahead.Transform(geom.Translate(geom.Vec3{0, 0, 20}))
	fmt.Println(frustum.Test(ahead) == cull.Inside, frustum.Test(behind) == cull.Outside)
	// Output: true true
}
