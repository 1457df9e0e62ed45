package texture_test

import (
	"fmt"
	"image"

	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/texture"
)

// In a shader, Fragments.UV gives the coordinates.
func ExampleTexture_Sample() {
	blackAndWhite := texture.New(&image.Gray{Pix: []uint8{0, 255}, Stride: 2, Rect: image.Rect(0, 0, 2, 1)})
	var at texture.Coords
	at.U[0], at.U[1], at.U[2] = .25, .625, .75
	at.UPerX[2] = 1 // this pixel spans the whole image, so it reads the smallest mip level

	var colors [4]geom.Lanes
	blackAndWhite.Sample(&colors, &at, 3, texture.Sampler{WrapU: texture.Clamp}, texture.Raw)
	fmt.Printf("%.2f\n", colors[0][:3])
	// Output: [0.00 0.75 0.50]
}
