//go:build kernel

package raster

import "github.com/trigon/trigon/internal/lane"

// Barycentrics gives the perspective-correct weights of a triangle's corners anywhere in the picture.
type Barycentrics struct {
	x, y float32 // the origin of the planes, near the triangle to keep their precision
	// Each is a*x + b*y + c. The weight of the second corner is second/sum.
	second, third, sum lane.Vec3
}

// NewBarycentrics works from the corners before division, so that clipping does not
// matter, but with those that the rasterizer can snap moved to where it snaps them.
// It also reports whether they run clockwise in the picture.
func NewBarycentrics(c [3]Corner) (Barycentrics, bool) {
	var b Barycentrics
	var p [3]lane.Vec3
	for k := range 3 {
		at, usable := c[k].project()
		x, y := float32(at.x)*(1./256), float32(at.y)*(1./256)
		if k == 0 {
			b.x, b.y = lane.Select(usable, x, 0), lane.Select(usable, y, 0)
		}
		w := c[k].W
		p[k] = lane.Vec3{X: lane.Select(usable, (x-b.x)*w, c[k].X-b.x*w), Y: lane.Select(usable, (y-b.y)*w, c[k].Y-b.y*w), Z: w}
	}
	first := p[1].Cross(p[2])
	b.second, b.third = p[2].Cross(p[0]), p[0].Cross(p[1])
	b.sum = first.Add(b.second).Add(b.third)
	return b, first.Dot(p[0]) > 0
}

// A Weight is one corner's share at a point, and its change from pixel to pixel.
type Weight struct{ Value, PerX, PerY float32 }

// At returns the weights of the second and third corners at a point.
func (b Barycentrics) At(x, y float32) (second, third Weight) {
	x, y = x-b.x, y-b.y
	scale := 1 / (b.sum.X*x + b.sum.Y*y + b.sum.Z)
	return b.weight(b.second, x, y, scale), b.weight(b.third, x, y, scale)
}

func (b Barycentrics) weight(plane lane.Vec3, x, y, scale float32) Weight {
	// A pixel's centre can lie outside a multisampled triangle, and even on its horizon.
	value := lane.Clamp((plane.X*x+plane.Y*y+plane.Z)*scale, -1e4, 1e4)
	return Weight{value, (plane.X - value*b.sum.X) * scale, (plane.Y - value*b.sum.Y) * scale}
}
