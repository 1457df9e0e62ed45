package draco

import (
	"math"
	"math/bits"
)

// An octahedron is the square grid, from 0 to 2*center, that normals are quantized on.
// The diamond within it holds the directions of positive x.
type octahedron struct {
	center int32
	step   float32
}

func (d *decoder) octahedron(depth uint8) octahedron {
	if depth < 2 || depth > 30 {
		d.unsupported("normal depth", depth)
		depth = 2
	}
	center := int32(1)<<(depth-1) - 1
	return octahedron{center, 2 / float32(2*center)}
}

func (d *decoder) readOctahedron() octahedron {
	largest := d.fixed(4)
	d.int32() // the centre, which follows from it
	return d.octahedron(uint8(bits.Len32(largest)))
}

func abs[T int32 | int64 | float32](v T) T {
	if v < 0 {
		return -v
	}
	return v
}

func (o octahedron) unitVector(s, t int32) (x, y, z float32) {
	y, z = float32(float32(s)*o.step)-1, float32(float32(t)*o.step)-1
	if x = 1 - abs(y) - abs(z); x < 0 {
		y, z = fold(y, x), fold(z, x)
	}
	scale := 1 / float32(math.Sqrt(float64(float32(x*x)+float32(y*y)+float32(z*z))))
	return x * scale, y * scale, z * scale
}

func fold(v, by float32) float32 {
	if v < 0 {
		return v - by
	}
	return v + by
}

// correct applies a correction, in place. The encoder measured it after moving
// the prediction into the diamond and turning it into the bottom left quarter.
func (o octahedron) correct(s, t int32, value []int32) {
	s, t = s-o.center, t-o.center
	outside := abs(s)+abs(t) > o.center
	if outside {
		s, t = o.mirror(s, t)
	}
	turns := 0
	switch {
	case s >= 0 && t < 0:
		turns = 1
	case s > 0:
		turns = 2
	case t > 0:
		turns = 3
	}
	s, t = turn(s, t, turns)
	s, t = turn(o.wrap(s+value[0]), o.wrap(t+value[1]), 4-turns)
	if outside {
		s, t = o.mirror(s, t)
	}
	value[0], value[1] = s+o.center, t+o.center
}

func turn(s, t int32, quarters int) (int32, int32) {
	if quarters&1 != 0 {
		s, t = t, -s
	}
	if quarters&2 != 0 {
		s, t = -s, -t
	}
	return s, t
}

// mirror reflects a centred point in the nearest side of the diamond.
func (o octahedron) mirror(s, t int32) (int32, int32) {
	switch {
	case s >= 0 && t >= 0:
		return o.center - t, o.center - s
	case s <= 0 && t <= 0:
		return -o.center - t, -o.center - s
	case s > 0:
		return t + o.center, s - o.center
	}
	return t - o.center, s + o.center
}

func (o octahedron) wrap(v int32) int32 {
	if v > o.center {
		return v - (2*o.center + 1)
	}
	if v < -o.center {
		return v + (2*o.center + 1)
	}
	return v
}

// project returns the grid point of a direction, or of its opposite.
func (o octahedron) project(n vector, flip bool) (s, t int32) {
	const longest = 1 << 29
	if length := abs(n.x) + abs(n.y) + abs(n.z); length > longest {
		n = n.div(length / longest)
	}
	x, y, z := o.center, int32(0), int32(0)
	if length := abs(n.x) + abs(n.y) + abs(n.z); length != 0 {
		x, y = int32(n.x*int64(o.center)/length), int32(n.y*int64(o.center)/length)
		if z = o.center - abs(x) - abs(y); n.z < 0 {
			z = -z
		}
	}
	if flip {
		x, y, z = -x, -y, -z
	}
	side := 2 * o.center
	s, t = y+o.center, z+o.center
	if x < 0 {
		if s = abs(z); y >= 0 {
			s = side - s
		}
		if t = abs(y); z >= 0 {
			t = side - t
		}
	}
	// A direction on the square's border has several points: take the agreed one.
	switch {
	case s == 0 && (t == 0 || t == side), s == side && t == 0:
		return side, side
	case s == 0 && t > o.center, s == side && t < o.center:
		return s, side - t
	case t == side && s < o.center, t == 0 && s > o.center:
		return side - s, t
	}
	return s, t
}

func (d *decoder) predictNormalsFromPrevious(a *attribute) {
	grid := d.readOctahedron()
	var s, t int32
	for value := a.values; len(value) >= 2; value = value[2:] {
		grid.correct(s, t, value)
		s, t = value[0], value[1]
	}
}

// predictNormalsFromFaces predicts the area-weighted normal of the faces around each vertex.
func (d *decoder) predictNormalsFromFaces(a, positions *attribute) {
	grid, flips := d.readOctahedron(), d.flagStream()
	sums := make([]vector, len(a.order.corners))
	for c := int32(0); int(c) < len(a.order.vertex); c += 3 {
		origin := positions.at(c)
		normal := positions.at(c + 1).sub(origin).cross(positions.at(c + 2).sub(origin))
		for _, v := range a.order.vertex[c : c+3] {
			sum := &sums[a.order.entries[v]]
			*sum = sum.add(normal)
		}
	}
	for entry, sum := range sums {
		s, t := grid.project(sum, flips.next())
		grid.correct(s, t, a.values[2*entry:])
	}
}
