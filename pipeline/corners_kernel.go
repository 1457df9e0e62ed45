//go:build kernel

package pipeline

import (
	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/internal/lane"
	"github.com/trigon/trigon/raster"
)

// countUp sets n ids to consecutive numbers.
//
//trigon:kernel
func countUp(t *triangles, first, n int) {
	for i := range lane.Range(n) {
		t.ID[i] = int32(first + i)
	}
}

// findVertices finds the vertices of n ids. A line's start and end are the first and the last.
//
//trigon:kernel
func findVertices(t *triangles, s *source, n int) {
	shape := s.shape
	for i := range lane.Range(n) {
		// Spare lanes repeat the first triangle, whose vertices are in the cache.
		number := lane.Select(int32(i) < int32(n), t.ID[i], t.ID[0]) - s.firstID
		if s.form == wires {
			number >>= wireShift
		} else if s.form != faces {
			number >>= 1
		}
		t.offsets[0][i] = number * shape.corners
	}
	for i := range lane.Range(n) {
		at := t.offsets[0][i]
		v := [3]int32{at, at + 1, at + 2}
		if s.form == lines || s.form == points {
			v = [3]int32{at, at, at + shape.corners - 1}
			if shape.indexed {
				start := int32(shape.indices[at])
				v = [3]int32{start, start, int32(shape.indices[v[2]])}
			}
		} else if shape.indexed {
			a, b, c, _ := lane.Load4(shape.indices, at)
			v = [3]int32{int32(a), int32(b), int32(c)}
		}
		if s.form == wires {
			edge := (t.ID[i] - s.firstID) >> 1 & 3
			v = lane.Select(edge == 0, [3]int32{v[1], v[2], v[0]}, lane.Select(edge == 1, [3]int32{v[2], v[0], v[1]}, v))
		}
		for k := range 3 {
			t.vertices[k][i] = v[k]
		}
	}
}

func (t *triangles) setOffsets(size int32, n int) {
	for i := range lane.Range(n) {
		for k := range 3 {
			t.offsets[k][i] = t.vertices[k][i] * size
		}
	}
}

// fetchFour reads four numbers at each corner, from an attribute with so many for each vertex.
//
//trigon:kernel
func fetchFour(out *cornerValues, t *triangles, values []float32, size int32, n int) {
	t.setOffsets(size, n)
	for i := range lane.Range(n) {
		for k := range 3 {
			out[k][0][i], out[k][1][i], out[k][2][i], out[k][3][i] = lane.Load4(values, t.offsets[k][i])
		}
	}
}

// fetchTwo reads two numbers at each corner.
//
//trigon:kernel
func fetchTwo(out *cornerValues, t *triangles, values []float32, n int) {
	t.setOffsets(2, n)
	for i := range lane.Range(n) {
		for k := range 3 {
			out[k][0][i], out[k][1][i] = lane.Load2(values, t.offsets[k][i])
		}
	}
}

// subtract takes the pivot off positions.
//
//trigon:kernel
func subtract(positions *cornerValues, pivot *[3]float32, n int) {
	for i := range lane.Range(n) {
		for k := range 3 {
			lane.RGB(&positions[k], i).Sub(lane.Vec(*pivot)).PutRGB(&positions[k], i)
		}
	}
}

// project multiplies positions by a matrix. Unless they are homogeneous, their w is 1.
//
//trigon:kernel
func project(out *raster.Corners, positions *cornerValues, matrix *geom.Rows, homogeneous bool, n int) {
	rows := *matrix
	for i := range lane.Range(n) {
		for k := range 3 {
			v, last := lane.RGB(&positions[k], i), [4]float32{rows[0][3], rows[1][3], rows[2][3], rows[3][3]}
			if homogeneous {
				for r := range 4 {
					last[r] *= positions[k][3][i]
				}
			}
			for r := range 4 {
				out.At[k][r][i] = v.X*rows[r][0] + v.Y*rows[r][1] + (v.Z*rows[r][2] + last[r])
			}
		}
	}
}

// widen makes each triangle half of a point's square or of a line's ribbon. Corners move by a
// multiple of w, which is a fixed width in the picture even where a line passes behind the eye.
//
//trigon:kernel
func widen(t *triangles, positions *cornerValues, s *source, n int) {
	for i := range lane.Range(n) {
		number, a, b, half := t.ID[i]-s.firstID, t.Corner(0, i), t.Corner(2, i), s.halfWidth
		if s.form == wires {
			clockwise := planar(a).Dot(planar(t.Corner(1, i)).Cross(planar(b))) > 0
			half = lane.Select(number>>1&3 == 3 || clockwise && s.hideWires.Clockwise || !clockwise && s.hideWires.CounterClockwise, 0, half)
		}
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
		t.vertices[1][i] = lane.Select(second, t.vertices[2][i], t.vertices[0][i])
		lane.Select(second, lane.RGB(&positions[2], i), lane.RGB(&positions[0], i)).PutRGB(&positions[1], i)
		middle := lane.Select(second, float32(-1), 1)
		corners, alongs, sides := [3]raster.Corner{a, lane.Select(second, b, a), b}, [3]float32{-1, -middle, 1}, [3]float32{-1, middle, 1}
		for k := range 3 {
			c := corners[k]
			c.X, c.Y = c.X+(along*alongs[k]+acrossX*sides[k])*c.W, c.Y+acrossY*sides[k]*c.W
			t.Put(k, i, c)
		}
	}
}

func planar(c raster.Corner) lane.Vec3 { return lane.Vec3{X: c.X, Y: c.Y, Z: c.W} }

// prefetchPrimitives asks for the indices of n corners, or without indices for their positions.
//
//trigon:kernel
func prefetchPrimitives(s *shape, first, n int) {
	const line = 16 // numbers
	if s.indexed {
		for at := first; at < first+n; at += line {
			lane.Prefetch(s.indices, at)
		}
	} else {
		for at := 3 * first; at < 3*(first+n); at += line {
			lane.Prefetch(s.positions, at)
		}
	}
}
