package raster_test

import (
	"fmt"
	"image"

	"github.com/trigon/trigon/raster"
)

// triangleAt returns a batch of one triangle, with corners in pixels.
func triangleAt(id int32, corners [3][2]float32) *raster.Corners {
	batch := new(raster.Corners)
	for k, p := range corners {
		batch.At[k][0][0], batch.At[k][1][0], batch.At[k][2][0], batch.At[k][3][0] = p[0], p[1], .5, 1
	}
	batch.ID[0] = id
	return batch
}

// The centres on the shared edge go to the triangle whose left edge it is.
func ExampleRasterizer() {
	var rule raster.Rule
	rule.SetWindow(image.Rect(0, 0, raster.TileSize, raster.TileSize))
	tile, rasterizer := new(raster.Tile), new(raster.Rasterizer)
	rasterizer.Begin(tile, image.Point{})
	rasterizer.Draw(triangleAt(1, [3][2]float32{{0, 0}, {4, 4}, {0, 4}}), 1, &rule, raster.Fill)
	rasterizer.Draw(triangleAt(2, [3][2]float32{{0, 0}, {4, 0}, {4, 4}}), 1, &rule, raster.Fill)
	for row := range 4 {
		fmt.Println(tile.Planes[0][0].ID[4*row:][:4])
	}
	// Output:
	// [2 2 2 2]
	// [1 2 2 2]
	// [1 1 2 2]
	// [1 1 1 2]
}

func ExampleBinner() {
	var rule raster.Rule
	rule.SetWindow(image.Rect(0, 0, 3*raster.TileSize, raster.TileSize))
	binner := new(raster.Binner)
	binner.Reset(image.Pt(3, 1))
	binner.Add(triangleAt(7, [3][2]float32{{10, 10}, {100, 10}, {10, 50}}), 1, &rule)
	fmt.Println(binner.Bins)
	// Output: [[7] [7] []]
}
