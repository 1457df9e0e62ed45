package source

import (
	"math"
	"slices"

	"github.com/trigon/trigon/geom"
)

const (
	// A model this many times its own size from the origin has lost 8 of float32's 24 bits.
	farAway = 256
	// Beyond 2 to the power of this, or its inverse, products of coordinates overflow float32.
	maxExponent = 24
)

// A Frame fits a file's coordinates into float32 without losing the detail of
// a model that is far from the origin, huge or tiny. The zero value only rounds.
type Frame struct {
	origin geom.Vec3
	scale  float64 // a power of two; 0 if coordinates are kept as they are
}

// NewFrame returns the frame for a model, given some of its vertices: a few
// hundred at most, and spread over it if possible. Stray ones do no harm.
func NewFrame(samples []geom.Vec3) Frame {
	samples = slices.DeleteFunc(slices.Clone(samples), func(p geom.Vec3) bool { return !p.Finite() })
	if len(samples) == 0 {
		return Frame{}
	}
	var middle geom.Vec3
	values := make([]float64, len(samples))
	for axis := range middle {
		for i, p := range samples {
			values[i] = p[axis]
		}
		slices.Sort(values)
		middle[axis] = values[len(values)/2]
	}
	for i, p := range samples {
		values[i] = reach(p.Sub(middle))
	}
	values = slices.DeleteFunc(values, func(distance float64) bool { return distance == 0 })
	size := reach(middle)
	if len(values) > 0 {
		slices.Sort(values)
		size = values[(len(values)-1)/2]
	}

	var frame Frame
	if reach(middle) > farAway*size {
		frame = Frame{middle, 1}
	}
	if _, exponent := math.Frexp(size); exponent < -maxExponent || exponent > maxExponent {
		frame.scale = math.Ldexp(1, min(max(-exponent, -1000), 1000))
	}
	return frame
}

func reach(p geom.Vec3) float64 { return max(math.Abs(p[0]), math.Abs(p[1]), math.Abs(p[2])) }

// Narrow returns a point of the file as a mesh's position.
func (f *Frame) Narrow(x, y, z float64) [3]float32 {
	if f.scale != 0 {
		x, y, z = (x-f.origin[0])*f.scale, (y-f.origin[1])*f.scale, (z-f.origin[2])*f.scale
	}
	return [3]float32{float32(x), float32(y), float32(z)}
}

// Moves reports whether the frame does more than round.
func (f *Frame) Moves() bool { return f.scale != 0 }

// Transform returns the node transform that takes such positions back to the file's coordinates.
func (f *Frame) Transform() geom.Mat4 {
	if f.scale == 0 {
		return geom.Identity()
	}
	return geom.Translate(f.origin).Mul(geom.Scale(geom.Vec3{1 / f.scale, 1 / f.scale, 1 / f.scale}))
}
