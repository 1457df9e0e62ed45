package raster

import "github.com/trigon/trigon/geom"

// Barycentrics gives the perspective-correct weights of a batch of triangles' corners, anywhere in the picture.
type Barycentrics struct {
	// X and Y are the origin of the planes, near each triangle to keep their precision.
	X, Y geom.Lanes
	// Each plane is a, b and c of a*x + b*y + c. The weight of the second corner is Second/Sum.
	Second, Third, Sum [3]geom.Lanes
	// Turn is positive where the corners run clockwise in the picture.
	Turn geom.Lanes
}

// Set makes the planes of the first n triangles. It works from the corners before division, so that
// clipping does not matter, but with those that the rasterizer can snap moved to where it snaps them.
func (b *Barycentrics) Set(c *Corners, n int) { setBarycentrics(b, c, n) }
