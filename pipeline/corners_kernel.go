//go:build kernel

package pipeline

import (
	"github.com/trigon/trigon/internal/lane"
	"github.com/trigon/trigon/raster"
)

// vertices returns the vertex numbers of a primitive. A line or point repeats its last.
func (s *shape) vertices(primitive int32) [3]int32 {
	at := primitive * s.corners
	v := [3]int32{at, at + 1, at + 2}
	if int(s.corners) == 3 {
		if s.indexed {
			a, b, c, _ := lane.Load4(s.indices, at)
			v = [3]int32{int32(a), int32(b), int32(c)}
		}
	} else {
		if s.indexed {
			a, b := lane.Load2(s.indices, at)
			v[0], v[1] = int32(a), int32(b)
		}
		if int(s.corners) == 1 {
			v[1] = v[0]
		}
		v[2] = v[1]
	}
	return v
}

// fetch returns three positions, and the number that follows each.
func (s *shape) fetch(v [3]int32) ([3]lane.Vec3, [3]float32) {
	size := int32(3)
	if s.homogeneous {
		size = 4
	}
	var p [3]lane.Vec3
	var w [3]float32
	for k := range 3 {
		p[k].X, p[k].Y, p[k].Z, w[k] = lane.Load4(s.positions, v[k]*size)
	}
	return p, w
}

func (p *projection) apply(v lane.Vec3, w float32) raster.Corner {
	var c [4]float32
	for k := range 4 {
		row := &p.rows[k]
		c[k] = v.X*row[0] + v.Y*row[1] + (v.Z*row[2] + w*row[3])
	}
	return raster.Corner{X: c[0], Y: c[1], Z: c[2], W: c[3]}
}

// A triangle is what is rasterized: a mesh's triangle, or half of the quad that stands for a line or point.
type triangle struct {
	vertices  [3]int32
	positions [3]lane.Vec3 // less the pivot
	corners   [3]raster.Corner
}

// triangle fetches and transforms the triangle with an id. Nothing is cached
// between stages: transforming again is cheaper than keeping the results in memory.
func (s *source) triangle(id int32) triangle {
	var t triangle
	number := id - s.firstID
	primitive := number
	if s.form == wires {
		primitive = number >> wireShift
	} else if s.form != faces {
		primitive = number >> 1
	}
	t.vertices = s.shape.vertices(primitive)
	p, w := s.shape.fetch(t.vertices)
	if s.shape.homogeneous {
		for k := range 3 {
			t.corners[k] = s.apply(p[k], w[k])
		}
	} else {
		for k := range 3 {
			p[k] = p[k].Sub(lane.Vec(s.pivot))
			t.corners[k] = s.apply(p[k], 1)
		}
	}
	t.positions = p
	if s.form != faces {
		t = s.quadHalf(t, number)
	}
	return t
}

// quadHalf returns half of a point's square, of a line's ribbon, or of the ribbon along one edge of a triangle.
// Corners move by a multiple of w, which is a fixed width in the picture even where a line passes behind the eye.
func (s *source) quadHalf(t triangle, number int32) triangle {
	half := s.halfWidth
	if s.form == wires {
		edge := number >> 1 & 3
		_, clockwise := raster.NewBarycentrics(t.corners)
		half = lane.Select(edge == 3 || clockwise && s.hideWires.Clockwise || !clockwise && s.hideWires.CounterClockwise, 0, half)
		t = lane.Select(edge == 1, t.pick(1, 2, 2), lane.Select(edge == 2, t.pick(2, 0, 0), t))
	}
	a, b := t.corners[0], t.corners[1]
	dx, dy := b.X*a.W-a.X*b.W, b.Y*a.W-a.Y*b.W
	var along, acrossX, acrossY float32
	if s.form == points {
		along, acrossY = half, half
	} else if s.thin { // one pixel in each column or row
		steep := lane.Abs(dy) > lane.Abs(dx)
		acrossX, acrossY = lane.Select(steep, half, 0), lane.Select(steep, 0, half)
	} else {
		longer := 1 / max(lane.Abs(dx), lane.Abs(dy), 1e-30)
		dx, dy = dx*longer, dy*longer
		scale := half / lane.Sqrt(max(dx*dx+dy*dy, 1e-30))
		acrossX, acrossY = -dy*scale, dx*scale
	}
	// The halves are start-left, start-right, end-right and start-left, end-left, end-right.
	second := number&1 != 0
	t = lane.Select(second, t.pick(0, 1, 1), t.pick(0, 0, 1))
	middle := lane.Select(second, float32(-1), 1)
	alongs, sides := [3]float32{-1, -middle, 1}, [3]float32{-1, middle, 1}
	for k := range 3 {
		t.corners[k].X += (along*alongs[k] + acrossX*sides[k]) * t.corners[k].W
		t.corners[k].Y += acrossY * sides[k] * t.corners[k].W
	}
	return t
}

func (t triangle) pick(a, b, c int) triangle {
	return triangle{
		[3]int32{t.vertices[a], t.vertices[b], t.vertices[c]},
		[3]lane.Vec3{t.positions[a], t.positions[b], t.positions[c]},
		[3]raster.Corner{t.corners[a], t.corners[b], t.corners[c]},
	}
}

// transform fills in the corners of the first n ids. If first is above 0, it first sets the ids to count up from that.
//
//trigon:kernel
func transform(out *raster.Corners, s *source, first, n int) {
	for i := range lane.Range(n) {
		if first > 0 {
			out.ID[i] = int32(first + i)
		}
		// Spare lanes repeat the first triangle, whose vertices are in the cache.
		t := s.triangle(lane.Select(int32(i) < int32(n), out.ID[i], out.ID[0]))
		for k := range 3 {
			out.Put(k, i, t.corners[k])
		}
	}
}
