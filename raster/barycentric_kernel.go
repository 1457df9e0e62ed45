//go:build kernel

package raster

import "github.com/trigon/trigon/internal/lane"

// setBarycentrics is Barycentrics.Set.
//
//trigon:kernel
func setBarycentrics(b *Barycentrics, c *Corners, n int) {
	for i := range lane.Range(n) {
		var p [3]lane.Vec3
		var originX, originY float32
		for k := range 3 {
			v := c.Corner(k, i)
			at, usable := v.project()
			x, y := float32(at.x)*(1./256), float32(at.y)*(1./256)
			if k == 0 {
				originX, originY = lane.Select(usable, x, 0), lane.Select(usable, y, 0)
			}
			p[k] = lane.Vec3{X: (x - originX) * v.W, Y: (y - originY) * v.W, Z: v.W}
			if !usable {
				p[k].X, p[k].Y = v.X-originX*v.W, v.Y-originY*v.W
			}
		}
		first, second, third := p[1].Cross(p[2]), p[2].Cross(p[0]), p[0].Cross(p[1])
		b.X[i], b.Y[i], b.Turn[i] = originX, originY, first.Dot(p[0])
		second.Put(&b.Second, i)
		third.Put(&b.Third, i)
		first.Add(second).Add(third).Put(&b.Sum, i)
	}
}

// At returns the weights of the picked triangles' second and third corners at a point, and 1 over Sum there.
func (b *Barycentrics) At(p lane.Pick, x, y float32) (second, third, scale float32) {
	x, y = x-p.From(&b.X), y-p.From(&b.Y)
	scale = 1 / planeAt(p.Vec3(&b.Sum), x, y)
	second, third = planeAt(p.Vec3(&b.Second), x, y)*scale, planeAt(p.Vec3(&b.Third), x, y)*scale
	// A pixel's centre can lie outside a multisampled triangle, and even on its horizon.
	return lane.Clamp(second, -1e4, 1e4), lane.Clamp(third, -1e4, 1e4), scale
}

// Within is At for a point that may lie just outside, which it moves straight to the nearest edge.
// Clamping the weights alone would slide it far along a sliver.
func (b *Barycentrics) Within(p lane.Pick, x, y float32) (float32, float32, float32) {
	second, third, scale := b.At(p, x, y)
	if least := min(1-second-third, second, third); lane.Any(least < 0) {
		edge := p.Vec3(&b.Sum).Sub(p.Vec3(&b.Second)).Sub(p.Vec3(&b.Third))
		edge = lane.Select(least == second, p.Vec3(&b.Second), lane.Select(least == third, p.Vec3(&b.Third), edge)).Scale(scale)
		step := least / (edge.X*edge.X + edge.Y*edge.Y)
		u, v, there := b.At(p, x-edge.X*step, y-edge.Y*step)
		u, v = max(u, 0), max(v, 0)
		shrink := 1 / max(u+v, 1)
		if least < 0 {
			second, third, scale = u*shrink, v*shrink, there
		}
	}
	return second, third, scale
}

func planeAt(plane lane.Vec3, x, y float32) float32 { return plane.X*x + plane.Y*y + plane.Z }

// Change returns how a value changes from pixel to pixel along an axis, 0 for x or 1 for y. It takes the value's
// excess over that at the first corner: at the other two corners, and here. scale comes from At.
func (b *Barycentrics) Change(p lane.Pick, axis int, second, third, here, scale float32) float32 {
	return (second*p.From(&b.Second[axis]) + third*p.From(&b.Third[axis]) - here*p.From(&b.Sum[axis])) * scale
}
